// The pointer on the view: it orbits, pans, zooms, drags a body and throws a ball.

import { onKey } from "./panel.js";

/** @import { Camera } from "./camera.js" */
/** @import { Action } from "./protocol.js" */

export class Pointer {
  #canvas;
  #camera;
  #act;
  #x = 0;
  #y = 0;
  /**
   * The press under way. It is "asking" until the server has said whether it met a body.
   * @type {{ mode: "asking" | "drag" | "orbit" | "pan" } | undefined}
   */
  #press;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {(action: Action) => Promise<boolean>} act
   */
  constructor(canvas, camera, act) {
    this.#canvas = canvas;
    this.#camera = camera;
    this.#act = act;
    const throwBall = () => act({ do: "throw", ray: this.#ray(), range: camera.distance });
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", () => this.#up());
    canvas.addEventListener("pointercancel", () => this.#up());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("dblclick", throwBall);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    onKey("b", throwBall);
  }

  /** The pointer's ray, while it drags a body. */
  get hand() {
    return this.#press?.mode === "drag" ? this.#ray() : null;
  }

  #ray() {
    return this.#camera.ray(this.#x, this.#y);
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
    this.#press = { mode: event.shiftKey || event.button === 1 ? "pan" : event.button === 0 ? "asking" : "orbit" };
    const press = this.#press;
    if (press.mode === "asking") {
      const held = await this.#act({ do: "grab", ray: this.#ray() });
      press.mode = held ? "drag" : "orbit";
      if (held && !this.#press) {
        this.#act({ do: "release" });
      }
    }
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const { dx, dy } = this.#track(event);
    const mode = this.#press?.mode;
    if (mode === "orbit" || mode === "pan") {
      this.#camera[mode](dx, dy);
    }
  }

  #up() {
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
