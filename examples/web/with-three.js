// gnist on the context of three.js. The pillar hides the fire, and the sparks bounce off it. A click sets off an explosion.

import init, { Effect, Renderer, View, World } from "gnist";
import * as THREE from "three";

const SPARKS = `
format = 2
[[system]]
emitter = { rate = 250, life = 2.5, velocity = [-3.2, 3.5, 0], velocity_noise = 0.9 }
forces.gravity = [0, -9.8, 0]
look = { texture = "spark", size = 0.04, stretch = 0.03, color = ["#bfe8ff", "#2060ff00"] }`;

const three = new THREE.WebGLRenderer({ antialias: true });
three.setSize(innerWidth, innerHeight);
document.body.append(three.domElement);
const camera = new THREE.PerspectiveCamera(45, innerWidth / innerHeight, 0.1, 100);
const stone = new THREE.MeshStandardMaterial({ color: 0x77808c });
const floor = new THREE.Mesh(new THREE.CircleGeometry(5, 64).rotateX(-Math.PI / 2), stone);
const pillar = new THREE.Mesh(new THREE.BoxGeometry(0.6, 2.4, 0.6), stone).translateX(1).translateY(1.2);
const glow = new THREE.PointLight(0xff9040, 14).translateX(-1).translateY(0.9);
const scene = new THREE.Scene().add(floor, pillar, glow, new THREE.HemisphereLight(0x405080, 0x000000, 1.5));

await init();
const renderer = new Renderer(three.getContext());
const [world, view, explosion] = [new World(), new View(), Effect.builtin("explosion")];
world.addCollider({ kind: "plane" });
world.addCollider({ kind: "box", point: pillar.position.toArray(), halfSize: [0.3, 1.2, 0.3] });
world.spawn(Effect.builtin("fire-small"), { position: [-1, 0, 0] });
world.spawn(Effect.parse(SPARKS), { position: [3, 1, 0] });
onclick = () => world.spawn(explosion, { position: [0, 0.5, -2], scale: 0.5 });

let before = 0;
three.setAnimationLoop((now) => {
  camera.position.setFromSphericalCoords(8, 1.25, now / 6000);
  camera.lookAt(0, 1, 0);
  three.render(scene, camera);

  world.update(Math.min((now - before) / 1000, 0.1));
  view.setMatrices(camera.matrixWorldInverse.elements, camera.projectionMatrix.elements);
  world.draw(renderer, view);
  before = now;
});
