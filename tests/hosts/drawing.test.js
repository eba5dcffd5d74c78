// The library on ANGLE, against the native program.

import assert from "node:assert/strict";
import { test } from "node:test";
import { count, native, nativePicture, open, psnr, screenshot } from "./browser.js";

const [WIDTH, HEIGHT] = [320, 180];

/** Runs in the page. The host has left its own objects bound, and state that would spoil the picture. */
async function draw({ name, mode, size: [width, height], attributes, hasOwnTarget }) {
  const gnist = await import("gnist");
  await gnist.default();
  const gl = new OffscreenCanvas(width, height).getContext("webgl2", { antialias: false, ...attributes });
  const effect = gnist.Effect.builtin(name);
  const [player, view, renderer] = [new gnist.Player(effect), new gnist.View(), new gnist.Renderer(gl)];
  player.seek(effect.preview);
  player.aim(view, width / height);
  renderer.setMode(mode);
  if (hasOwnTarget) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    for (const [format, attachment] of [[gl.RGBA8, gl.COLOR_ATTACHMENT0], [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT]]) {
      const buffer = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorage(gl.RENDERBUFFER, format, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
    }
  }
  gl.clearColor(...player.background);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bindVertexArray(gl.createVertexArray());
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  gl.enable(gl.CULL_FACE);
  gl.colorMask(true, false, true, true);
  const names = `TEXTURE_BINDING_2D ARRAY_BUFFER_BINDING VERTEX_ARRAY_BINDING FRAMEBUFFER_BINDING RENDERBUFFER_BINDING
    CURRENT_PROGRAM UNPACK_FLIP_Y_WEBGL CULL_FACE BLEND DEPTH_WRITEMASK COLOR_WRITEMASK VIEWPORT`.split(/\s+/);
  const state = () => names.map((name) => gl.getParameter(gl[name])).map((it) => (it?.length ? String(it) : it));
  const before = state();
  player.draw(renderer, view);
  const changed = state().flatMap((value, index) => (value === before[index] ? [] : names[index]));

  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const rows = Array.from({ length: height }, (_, row) => pixels.subarray(4 * width * row, 4 * width * (row + 1)));
  const picture = btoa(rows.reverse().map((row) => String.fromCharCode(...row)).join(""));
  const error = gl.getError();
  gl.getExtension("WEBGL_lose_context").loseContext();
  return { text: effect.text, picture, changed, error };
}

const CASES = [
  ["smoke", "sprite"],
  ["smoke", "quad"],
  ["fire-small", "sprite"],
  ["sparks", "splat"],
  ["slash", "sprite"],
  ["missiles", "quad"],
  ["bees", "sprite"],
  ["fireworks", "sprite"],
  ["pickup", "sprite"],
  ["shield", "quad"],
  ["campfire", "sprite"],
  ["explosion", "quad", { hasOwnTarget: true }],
  ["campfire", "quad", { attributes: { antialias: true, alpha: false } }],
  ["portal", "quad", { attributes: { stencil: true } }],
];

test("pictures agree with the native ones, and the host's state is kept", async (context) => {
  const page = await open("empty");
  for (const [name, mode, host] of CASES) {
    await context.test(`${name} as ${mode}s ${JSON.stringify(host ?? "")}`, async (context) => {
      const { text, picture, changed, error } = await page.evaluate(draw, { name, mode, size: [WIDTH, HEIGHT], ...host });
      const score = psnr(Buffer.from(picture, "base64"), nativePicture(text, "--mode", mode, "--size", `${WIDTH}x${HEIGHT}`));
      context.diagnostic(`${score.toFixed(1)} dB`);
      assert.deepEqual([changed, error, page.faults.splice(0)], [[], 0, []]);
      assert.ok(score > 35, `${score} dB`);
    });
  }
  await page.close();
});

test("the particles are the native ones", async () => {
  const page = await open("empty");
  for (const name of ["smoke", "five-rings", "sparks", "campfire", "magic-missile"]) {
    const { text, particles } = await page.evaluate(async (name) => {
      const gnist = await import("gnist");
      await gnist.default();
      const effect = gnist.Effect.builtin(name);
      const player = new gnist.Player(effect);
      player.seek(effect.preview);
      const rows = (system) => player.particles(system).map(({ id, position }) => [`${system},${id}`, position]);
      return { text: effect.text, particles: effect.systems.flatMap(rows) };
    }, name);
    const [heading, ...rows] = native("dump", text).trim().split("\n").map((line) => line.split(","));
    const found = new Map(particles);
    assert.ok(rows.length > 0 && rows.length === found.size, `${name}: ${rows.length} against ${found.size}`);
    for (const row of rows) {
      const position = found.get(`${row[0]},${row[heading.indexOf("id")]}`);
      const expected = ["x", "y", "z"].map((axis) => Number(row[heading.indexOf(axis)]));
      const error = Math.hypot(...position.map((place, axis) => place - expected[axis]));
      assert.ok(error <= 1e-4 * (1 + Math.hypot(...expected)), `${name} ${row} ${position}`);
    }
  }
  await page.close();
});

test("it shares a context with three.js", async () => {
  const page = await open("with-three.html", { viewport: { width: 480, height: 300 } });
  const isThere = (pixels) =>
    count(pixels, (red, _, blue) => red > 240 && blue < 140) > 60 && count(pixels, (red, _, blue) => blue > red + 80) > 60;
  for (let tries = 0; !isThere(await screenshot(page)); tries++) assert.ok(tries < 200, "no fire and sparks");
  assert.deepEqual(page.faults, []);
  await page.close();
});
