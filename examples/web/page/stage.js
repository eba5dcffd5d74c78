// The canvas: it plays one effect, and comes back after its context has been lost.

import { Player, Renderer, View } from "gnist";
import { Orbit } from "./orbit.js";

/** In seconds. A tab that was hidden does not catch up. */
const LONGEST_FRAME = 0.1;

export class Stage {
  /** @type {"sprite" | "quad"} */
  mode = "sprite";
  isPaused = false;
  /** @type {Player | undefined} */
  player;
  /** @type {Renderer | undefined} */
  #renderer;
  #view = new View();
  #canvas;
  #gl;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(notice: string) => void} tell says why nothing is drawn, or is given ""
   */
  constructor(canvas, tell) {
    this.#canvas = canvas;
    this.orbit = new Orbit(canvas);
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false });
    this.#gl = gl;
    if (!gl) {
      tell("This browser has no WebGL2, or has it switched off. gnist cannot draw without it.");
      return;
    }
    const begin = () => {
      this.#renderer = new Renderer(gl);
      tell("");
    };
    canvas.addEventListener("webglcontextrestored", begin);
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      this.#renderer?.free();
      this.#renderer = undefined;
      tell("The browser has taken the WebGL context away. The scene goes on when it is given back.");
    });
    begin();
  }

  /**
   * @param {import("gnist").Effect} effect
   * @param {number} time
   */
  play(effect, time) {
    this.player?.free();
    this.player = new Player(effect);
    this.player.seek(time);
  }

  /**
   * @param {number} seconds since the last frame
   * @returns {string[]} the ways in which the drawing departed from the mode
   */
  frame(seconds) {
    const [canvas, gl, player, renderer] = [this.#canvas, this.#gl, this.player, this.#renderer];
    if (!gl || !player || !renderer || gl.isContextLost()) return [];
    if (!this.isPaused) {
      if (player.isFinished) player.seek(0);
      player.update(Math.min(seconds, LONGEST_FRAME));
    }
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * density) || 1);
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];

    const [red, green, blue] = player.background;
    gl.viewport(0, 0, width, height);
    gl.clearColor(red, green, blue, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    player.aim(this.#view, width / height, this.orbit.eye(player.camera));
    renderer.setMode(this.mode);
    return player.draw(renderer, this.#view);
  }
}
