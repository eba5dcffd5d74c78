// The page, by its controls.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { count, open, psnr, screenshot } from "./browser.js";

const RED = 'format = 2\n[[system]]\nlook = { texture = "square", size = 1, color = "#ff0000" }\nemitter.life = 999';
const isRed = (red, green) => red > 200 && green < 30;
const shows = (page, id, words) => page.locator(id, { hasText: words }).waitFor();
const picture = (page) => screenshot(page.locator("canvas"));

async function eventually(page, holds) {
  for (let tries = 0; !holds(await picture(page)); tries++) assert.ok(tries < 100, `never ${holds}`);
}

test("it lists the scenes, toggles the mode and orbits", async () => {
  const page = await open("index.html#smoke");
  await shows(page, "#status", /^[1-9]\d\d particles/);
  const groups = await page.locator("optgroup").evaluateAll((groups) => groups.map((group) => group.label));
  assert.match(groups.join(), /^Tutorial A.*Tutorial B.*Tutorial C.*Game effects$/);
  assert.notEqual(await page.textContent("#description"), "");
  await page.click("#pause");
  const sprites = await picture(page);
  await page.keyboard.press("m");
  assert.equal(await page.getAttribute("#quad", "aria-pressed"), "true");
  assert.ok(psnr(sprites, await picture(page)) > 35);
  await page.mouse.move(200, 200);
  await page.mouse.down();
  await page.mouse.move(300, 330);
  assert.ok(psnr(sprites, await picture(page)) < 35);
  assert.deepEqual(page.faults, []);
  await page.close();
});

test("typed text plays, stays text, shows its errors and outlasts a look at another scene", async () => {
  const page = await open("index.html");
  await shows(page, "#status", "particles");
  const markup = "<img src=x onerror=alert(1)>";
  const typed = `title = "${markup}"\ncaption = [{ at = 0, text = "${markup}" }]\n${RED}`;
  await page.fill("#text", typed);
  await Promise.all(["#title", "#caption"].map((id) => shows(page, id, markup)));
  await page.fill("#text", `${typed}\n"${markup}" = 1`);
  await shows(page, "#error", /:7:1: .*<img/);
  await page.click("#next");
  await page.click("#previous");
  await shows(page, "#error", ":7:1");
  await eventually(page, (pixels) => count(pixels, isRed) > 1000);
  assert.equal(await page.locator("img").count(), 0);
  await page.close();
});

test("a scene with its picture, or another tool's effect, can be dropped on it", async () => {
  const page = await open("index.html");
  await shows(page, "#status", "particles");
  const drop = (files) =>
    page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]]));
  const white = PNG.sync.write({ width: 2, height: 2, data: Buffer.alloc(16, 255) });
  const scene = RED.replace("square", "art/White.png");
  await drop({ "mine.toml": scene });
  await shows(page, "#error", "White.png");
  await drop({ "white.png": white, "mine.toml": scene });
  await eventually(page, (pixels) => count(pixels, isRed) > 1000);

  const pex = `<particleEmitterConfig><texture name="white.png"/><maxParticles value="50"/><particleLifeSpan value="1"/>
    <speed value="50"/><angleVariance value="180"/><startParticleSize value="20"/><finishParticleSize value="20"/>
    <startColor red="0" green="1" blue="0" alpha="1"/><finishColor red="0" green="1" blue="0" alpha="1"/>
    <duration value="-1"/><emitterType value="0"/><blendFuncSource value="770"/><blendFuncDestination value="1"/>
    </particleEmitterConfig>`;
  await drop({ "green.pex": pex, "white.png": white });
  await shows(page, "#title", "green");
  await eventually(page, (pixels) => count(pixels, (red, green) => green > 200 && red < 30) > 1000);
  assert.match(await page.inputValue("#text"), /Imported from green.pex/);
  await page.close();
});

test("it fits a phone, and a finger orbits", async () => {
  const page = await open("index.html#figure-5", { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });
  await shows(page, "#status", /^[1-9]\d+ particles/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.tap("#pause");
  const before = await picture(page);
  const session = await page.context().newCDPSession(page);
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 100, y: 50 }] });
  await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 200, y: 200 }] });
  await eventually(page, (pixels) => psnr(before, pixels) < 45);
  await page.close();
});

test("it says so where WebGL2 is missing or the context is lost, and comes back", async () => {
  const without = await open("index.html", {}, () => (HTMLCanvasElement.prototype.getContext = () => null));
  await shows(without, "#notice", "no WebGL2");
  await without.close();

  const page = await open("index.html");
  await shows(page, "#status", "particles");
  await page.fill("#text", RED);
  const loser = await page.evaluateHandle(() => document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"));
  await loser.evaluate((it) => it.loseContext());
  await shows(page, "#notice", "taken the WebGL context away");
  await loser.evaluate((it) => it.restoreContext());
  await page.locator("#notice").waitFor({ state: "hidden" });
  await eventually(page, (pixels) => count(pixels, isRed) > 1000);
  assert.deepEqual(page.faults, []);
  await page.close();
});
