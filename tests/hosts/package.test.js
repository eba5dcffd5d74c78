// The packed package, installed in an empty folder. Values follow from x = v·t + g·t²/2.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";

const folder = mkdtempSync(join(tmpdir(), "gnist-"));
after(() => rmSync(folder, { recursive: true }));
const packed = resolve("gnist.tgz");
execFileSync("npm", ["install", "--offline", "--prefix", folder, packed]);
writeFileSync(join(folder, "user.mjs"), 'export * from "gnist";');
const { initSync, DrawList, Effect, View, World } = await import(join(folder, "user.mjs"));
initSync({ module: readFileSync(join(folder, "node_modules/gnist/gnist_bg.wasm")) });

const BALL = "format = 2\n[[system]]\nname = 'ball'\nemitter = { life = 9, velocity = [2, 0, 0] }\nforces.gravity = [0, -10, 0]";
const near = (found, expected) => assert.ok(found.every((it, axis) => Math.abs(it - expected[axis]) < 1e-3), `${found}`);

test("it stays under 1.7 MB", () => assert.ok(statSync(packed).size < 1.7e6, `${statSync(packed).size} bytes`));

test("it plays an effect", () => {
  const [world, list, view] = [new World(), new DrawList(), new View()];
  world.view2d(view, -500, -500, 1000, 1000, false);
  world.spawn(Effect.builtin("smoke"));
  world.update(4.005);
  world.fill(list, view);
  assert.deepEqual([world.activeCount, list.vertexCount], [1250, 1250]);
});

test("an instance takes keys, hits a level and tells of it", () => {
  const world = new World();
  const ball = world.spawn(Effect.parse(BALL), { position: [0, 5, 0], tag: 7 });
  world.addCollider({ kind: "mesh", triangles: [-50, 0, -50, 50, 0, -50, 0, 0, 50], restitution: 0.5 });
  world.listen("collision");
  world.set(ball, "ball.look.color", [1, 0, 0]);
  world.setBudget(Infinity);
  world.setFactor(ball, "opacity", 0.5);
  world.update(1.2);
  const [{ kind, instance, tag, position, velocity }] = world.events;
  assert.deepEqual([kind, instance, tag], ["collision", ball, 7]);
  near([...position, ...velocity], [2, 0, 0, 2, 5, 0]);
  const [particle] = world.particles(ball, "ball");
  near([...particle.position, ...particle.color], [2.4, 0.8, 0, 1, 0, 0, 0.5]);
});

test("a mistake throws, and an instance that has ended is no mistake", () => {
  const world = new World();
  const ball = world.spawn(Effect.parse(BALL));
  assert.throws(() => Effect.builtin("smok"), /smoke/);
  assert.throws(() => world.update(NaN), /NaN/);
  assert.throws(() => world.move(ball, { position: [1, 2] }), /3 numbers/);
  assert.throws(() => world.control(ball, "paus"), /pause/);
  assert.throws(() => world.particles(ball, 0), /must be a string/);
  assert.throws(() => world.move(ball, [5, 5, 5]), /must be an object/);
  assert.throws(() => world.addCollider({ kind: "box", size: [1, 2, 3] }), /halfSize/);
  assert.throws(() => world.setBudget(NaN), /whole number/);
  assert.throws(() => Effect.load("a.toml", async () => new Uint8Array()), /promise/);
  assert.deepEqual([world.remove(ball), world.has(ball), world.move(ball, {})], [true, false, false]);
});
