// Orbiting by mouse and touch: one pointer turns, and two or the wheel zoom.

/** Radians for a drag over the picture's height. */
const TURN = 3;
const STEEPEST = 1.55;

export class Orbit {
  yaw = 0;
  pitch = 0;
  zoom = 1;
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, event);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#pointers.delete(event.pointerId);
    canvas.onpointermove = (event) => this.#move(event, canvas.clientHeight);
    canvas.ondblclick = () => this.reset();
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.#zoomBy(Math.exp(event.deltaY / 1000));
    };
  }

  reset() {
    [this.yaw, this.pitch, this.zoom] = [0, 0, 1];
  }

  /**
   * Where the eye of the scene's camera has been moved to.
   * @param {import("gnist").Camera} camera
   * @returns {number[]}
   */
  eye({ eye, target }) {
    if (this.yaw === 0 && this.pitch === 0 && this.zoom === 1) return eye;
    const [x, y, z] = eye.map((place, axis) => place - target[axis]);
    const own = Math.atan2(y, Math.hypot(x, z));
    const pitch = Math.min(Math.max(own + this.pitch, -STEEPEST), STEEPEST);
    this.pitch = pitch - own;
    const yaw = Math.atan2(x, z) + this.yaw;
    const way = [Math.cos(pitch) * Math.sin(yaw), Math.sin(pitch), Math.cos(pitch) * Math.cos(yaw)];
    return way.map((share, axis) => target[axis] + share * Math.hypot(x, y, z) * this.zoom);
  }

  /**
   * @param {PointerEvent} now
   * @param {number} height
   */
  #move(now, height) {
    const before = this.#pointers.get(now.pointerId);
    if (!before) return;
    const other = [...this.#pointers.values()].find((pointer) => pointer !== before);
    this.#pointers.set(now.pointerId, now);
    if (other) {
      const [from, to] = [before, now].map(({ x, y }) => Math.max(Math.hypot(x - other.x, y - other.y), 1));
      this.#zoomBy(from / to);
    } else {
      this.yaw -= (TURN * (now.x - before.x)) / height;
      this.pitch += (TURN * (now.y - before.y)) / height;
    }
  }

  /** @param {number} factor */
  #zoomBy(factor) {
    this.zoom = Math.min(Math.max(this.zoom * factor, 0.02), 50);
  }
}
