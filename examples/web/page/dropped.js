// Reads the files that were dropped or chosen together: one effect, and what it names.

import { Effect } from "gnist";

const EFFECT = /\.(toml|txt|pex|plist|p)$/i;

/**
 * A drop has no folders, so only the last part of a name counts.
 * @param {string} name
 * @returns {string}
 */
function plain(name) {
  return name.replace(/^.*[/\\]/, "").normalize().toLowerCase();
}

/**
 * @param {File[]} files
 * @returns {Promise<Effect>}
 */
export async function readEffect(files) {
  const effects = files.filter((file) => EFFECT.test(file.name));
  if (effects.length !== 1) throw new Error("Give one .toml, .pex, .plist or .p file, with the files that it names.");
  /** @type {Map<string, Uint8Array>} */
  const bytes = new Map();
  for (const file of files) bytes.set(plain(file.name), new Uint8Array(await file.arrayBuffer()));
  return Effect.load(effects[0].name, (name) => bytes.get(plain(name)));
}
