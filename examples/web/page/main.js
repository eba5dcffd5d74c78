// The page's controls. All that comes from a scene is shown by `say`, and so only ever as text.

import init, { Effect } from "gnist";
import { readEffect } from "./dropped.js";
import { Stage } from "./stage.js";

/** Milliseconds from the last key until the text is read. */
const TYPING_PAUSE = 250;

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const scenes = /** @type {HTMLSelectElement} */ (element("scenes"));
const text = /** @type {HTMLTextAreaElement} */ (element("text"));
const files = /** @type {HTMLInputElement} */ (element("files"));

/**
 * @param {string} id
 * @param {string} words
 */
function say(id, words) {
  if (element(id).textContent !== words) element(id).textContent = words;
}

await init().catch((error) => {
  say("notice", `This browser cannot run gnist, which needs WebAssembly with vector instructions. ${error}`);
  throw error;
});
const stage = new Stage(/** @type {HTMLCanvasElement} */ (element("picture")), (notice) => say("notice", notice));

/**
 * Each scene that has been opened, with what its box holds. So no edit is lost by looking at another.
 * @type {Map<string, { effect: Effect, typed: string }>}
 */
const opened = new Map();

/**
 * Shows the error of `work`, if it has one.
 * @param {() => unknown} work
 */
async function attempt(work) {
  try {
    await work();
    say("error", "");
  } catch (error) {
    say("error", error instanceof Error ? error.message : String(error));
  }
}

/** @returns {{ effect: Effect, typed: string }} */
function current() {
  const known = opened.get(scenes.value);
  if (known) return known;
  const effect = Effect.builtin(scenes.value);
  const fresh = { effect, typed: effect.text };
  opened.set(scenes.value, fresh);
  return fresh;
}

/** @param {number} time */
function play(time) {
  const { effect } = current();
  say("title", effect.title || scenes.selectedOptions[0].text);
  say("description", effect.description);
  say("warnings", effect.warnings.join("\n"));
  stage.play(effect, time);
}

/** A mistake leaves the last good scene playing. */
function readText() {
  const scene = current();
  if (scene.typed === scene.effect.text) return;
  const effect = scene.effect.withText(scene.typed);
  scene.effect.free();
  scene.effect = effect;
  play(stage.player?.time ?? 0);
}

function showScene() {
  text.value = current().typed;
  history.replaceState(null, "", `#${scenes.value}`);
  stage.orbit.reset();
  play(0);
  attempt(readText);
}

/** @param {number} step */
function stepScene(step) {
  scenes.selectedIndex = (scenes.selectedIndex + step + scenes.length) % scenes.length;
  showScene();
}

/**
 * @param {string} heading
 * @param {HTMLOptionElement} option
 */
function list(heading, option) {
  const known = [...scenes.querySelectorAll("optgroup")].find((group) => group.label === heading);
  (known ?? scenes.appendChild(Object.assign(document.createElement("optgroup"), { label: heading }))).append(option);
}

/** @param {FileList | null | undefined} chosen */
function openFiles(chosen) {
  const all = [...(chosen ?? [])];
  attempt(async () => {
    const effect = await readEffect(all);
    const key = `own-${scenes.length}`;
    opened.set(key, { effect, typed: effect.text });
    list("Your own", new Option(effect.title || all[0].name, key, false, true));
    showScene();
  });
}

/** @param {"sprite" | "quad"} mode */
function setMode(mode) {
  stage.mode = mode;
  for (const id of ["sprite", "quad"]) element(id).ariaPressed = String(id === mode);
}

function togglePause() {
  stage.isPaused = !stage.isPaused;
  element("pause").ariaPressed = String(stage.isPaused);
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = { m: () => setMode(stage.mode === "sprite" ? "quad" : "sprite"), p: togglePause, r: () => play(0) };

let typing = 0;
text.oninput = () => {
  current().typed = text.value;
  clearTimeout(typing);
  typing = setTimeout(() => attempt(readText), TYPING_PAUSE);
};
scenes.onchange = showScene;
files.onchange = () => {
  openFiles(files.files);
  files.value = "";
};
element("previous").onclick = () => stepScene(-1);
element("next").onclick = () => stepScene(1);
element("sprite").onclick = () => setMode("sprite");
element("quad").onclick = () => setMode("quad");
element("pause").onclick = togglePause;
element("restart").onclick = () => play(0);
onkeydown = (event) => {
  if (event.target !== text && event.target !== scenes && !event.ctrlKey && !event.metaKey) KEYS[event.key]?.();
};
ondragover = (event) => event.preventDefault();
ondrop = (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  openFiles(event.dataTransfer.files);
};

for (const { name, group } of Effect.builtins()) list(group, new Option(name, name, false, (location.hash || "#smoke") === `#${name}`));
showScene();

let before = performance.now();
requestAnimationFrame(function frame(now) {
  requestAnimationFrame(frame);
  try {
    const notes = stage.frame(Math.max(now - before, 0) / 1000);
    say("caption", stage.player?.caption ?? "");
    say("status", [`${stage.player?.activeCount.toLocaleString("en")} particles`, ...notes].join("; "));
  } catch (error) {
    say("error", String(error));
  }
  before = now;
});
