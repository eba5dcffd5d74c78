// Chromium, with the built site's files handed to it straight from the disk.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const folder = mkdtempSync(join(tmpdir(), "gnist-"));
const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Its `faults` are its exceptions and what WebGL complains of. */
export async function open(address, options = {}, before = () => {}) {
  const page = await browser.newPage({ viewport: { width: 900, height: 500 }, ...options });
  page.setDefaultTimeout(120_000);
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (line) => /INVALID_|RENDER WARNING|feedback/.test(line.text()) && page.faults.push(line.text()));
  await page.route("**", (route) => {
    const path = new URL(route.request().url()).pathname;
    const empty = '<script type="importmap">{ "imports": { "gnist": "./gnist/gnist.js" } }</script>';
    return route.fulfill(path === "/empty" ? { contentType: "text/html", body: empty } : { path: `.${path}` });
  });
  await page.addInitScript(before);
  await page.goto(`http://127.0.0.1/${address}`);
  return page;
}

export function native(command, text, ...flags) {
  writeFileSync(join(folder, "scene.toml"), text);
  return execFileSync(process.env.GNIST, [command, "scene.toml", ...flags], { cwd: folder, encoding: "utf8", maxBuffer: 1e9 });
}

export function nativePicture(text, ...flags) {
  native("render", text, "-o", "native.png", ...flags);
  return PNG.sync.read(readFileSync(join(folder, "native.png"))).data;
}

export async function screenshot(locator) {
  return PNG.sync.read(await locator.screenshot()).data;
}

export function psnr(first, second) {
  const squares = first.reduce((sum, byte, index) => sum + (index % 4 < 3 ? (byte - second[index]) ** 2 : 0), 0);
  return 10 * Math.log10((255 ** 2 * first.length * 0.75) / squares);
}

export function count(pixels, test) {
  return pixels.filter((red, index) => index % 4 === 0 && test(red, pixels[index + 1], pixels[index + 2])).length;
}
