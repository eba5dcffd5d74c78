// Update + fill in WebAssembly: `node web.mjs PACKAGE SCENE INSTANCES`. Prints the median nanoseconds for each particle.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, scene, instances] = process.argv.slice(2);
const { initSync, DrawList, Effect, View, World } = await import(pathToFileURL(`${folder}/gnist.js`).href);
initSync({ module: readFileSync(`${folder}/gnist_bg.wasm`) });

const [effect, world, list, view] = [Effect.parse(scene), new World(), new DrawList(), new View()];
// The camera is 200 away, and sees all.
view.setMatrices([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -200, 1], [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2, 0]);
for (let index = 0; index < Number(instances); index++) {
  world.spawn(effect, { position: [index % 32, 0, Math.floor(index / 32)] });
}
const costs = Array.from({ length: 480 }, () => {
  const start = performance.now();
  world.update(1 / 60);
  world.fill(list, view);
  return (1e6 * (performance.now() - start)) / list.vertexCount;
}).slice(360);
console.log(costs.sort((first, second) => first - second)[costs.length / 2]);
