// The pointer on the view: it orbits, pans, zooms, drags a body and throws a ball.

import { onKey } from "./keyboard.js";

/** @import { Camera } from "./camera.js" */
/** @import { Act, Through } from "./protocol.js" */

export class Pointer {
  #canvas;
  #camera;
  #act;
  #through;
  #x = 0;
  #y = 0;
  /**
   * The press under way. It is "asking" until the server has said whether it met a body.
   * @type {{ mode: "asking" | "drag" | "orbit" | "pan" } | undefined}
   */
  #press;
  /**
   * Where each finger is, in pixels. Two of them zoom and pan.
   * @type {Map<number, [number, number]>}
   */
  #fingers = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {Act} act
   * @param {() => Through} through
   */
  constructor(canvas, camera, act, through) {
    this.#through = through;
    this.#canvas = canvas;
    this.#camera = camera;
    this.#act = act;
    const throwBall = () => act({ do: "throw", ...this.#sight(), range: camera.distance });
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointercancel", (event) => this.#up(event));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("dblclick", throwBall);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    onKey("b", throwBall, true);
  }

  /** The pointer's ray, while it drags a body. */
  get hand() {
    return this.#press?.mode === "drag" ? this.#ray() : null;
  }

  #ray() {
    return this.#camera.ray(this.#x, this.#y);
  }

  #sight() {
    return { ray: this.#ray(), focus: this.#camera.focus, through: this.#through() };
  }

  /**
   * Notes where the pointer is, and returns how far it has moved.
   * @param {PointerEvent} event
   */
  #track({ offsetX, offsetY }) {
    const [x, y, { clientWidth, clientHeight }] = [this.#x, this.#y, this.#canvas];
    this.#x = (2 * offsetX - clientWidth) / clientHeight;
    this.#y = 1 - (2 * offsetY) / clientHeight;
    return { dx: this.#x - x, dy: this.#y - y };
  }

  /** @param {PointerEvent} event */
  async #down(event) {
    this.#track(event);
    this.#canvas.setPointerCapture(event.pointerId);
    if (this.#fingers.set(event.pointerId, [event.offsetX, event.offsetY]).size > 1) {
      this.#letGo();
      return;
    }
    this.#press = { mode: event.shiftKey || event.button === 1 ? "pan" : event.button === 0 ? "asking" : "orbit" };
    const press = this.#press;
    if (press.mode === "asking") {
      const { held } = await this.#act({ do: "grab", ...this.#sight() });
      press.mode = held ? "drag" : "orbit";
      if (held && !this.#press) {
        this.#act({ do: "release" });
      }
    }
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (this.#fingers.size > 1) {
      this.#pinch(event);
      return;
    }
    if (this.#fingers.has(event.pointerId)) {
      this.#fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
    }
    const { dx, dy } = this.#track(event);
    const mode = this.#press?.mode;
    if (mode === "orbit" || mode === "pan") {
      this.#camera[mode](dx, dy);
    }
  }

  /** @param {PointerEvent} event */
  #pinch({ pointerId, offsetX, offsetY }) {
    const [from, other] = [this.#fingers.get(pointerId), [...this.#fingers].find(([id]) => id !== pointerId)?.[1]];
    if (from && other) {
      const span = (/** @type {number[]} */ [x, y]) => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
      this.#camera.zoom(span(from) / span([offsetX, offsetY]));
      // The point between the fingers moves half as far as one of them.
      this.#camera.pan((offsetX - from[0]) / this.#canvas.clientHeight, (from[1] - offsetY) / this.#canvas.clientHeight);
      this.#fingers.set(pointerId, [offsetX, offsetY]);
    }
  }

  /** @param {PointerEvent} event */
  #up({ pointerId }) {
    this.#fingers.delete(pointerId);
    this.#letGo();
  }

  #letGo() {
    if (this.#press?.mode === "drag") {
      this.#act({ do: "release" });
    }
    this.#press = undefined;
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 32);
    this.#camera.zoom(Math.exp(pixels / 800));
  }
}
