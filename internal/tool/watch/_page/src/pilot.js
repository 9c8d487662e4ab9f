// Driving a vehicle and walking a character by keyboard, with the camera in tow.

import { element, setText } from "./dom.js";
import { claim, onKey } from "./keyboard.js";

/** @import { Camera } from "./camera.js" */
/** @import { Act, Dashboard, Header, Keys } from "./protocol.js" */

/**
 * Keys go by their place, so that WASD is the same four on any layout.
 * @type {Record<string, string | undefined>}
 */
const ROLES = {
  KeyW: "ahead", ArrowUp: "ahead", KeyS: "back", ArrowDown: "back", KeyA: "left", ArrowLeft: "left", KeyD: "right", ArrowRight: "right",
  KeyE: "jump", KeyX: "up", KeyZ: "down",
};

/** How far the camera starts from what it follows, at most, in m. */
const DISTANCE = 14;

export class Pilot {
  #camera;
  #act;
  /** The ID of the body that is steered, or nothing. */
  #body = "";
  #choosing = false;
  #drivable = false;
  /** @type {Dashboard | null} */
  #dashboard = null;
  /** The codes of the keys that are down, and of those pressed since the last request: a tap may fit between two. */
  #held = new Set(/** @type {string[]} */ ([]));
  #tapped = new Set(this.#held);
  #run = false;

  /**
   * @param {Camera} camera
   * @param {Act} act
   */
  constructor(camera, act) {
    this.#camera = camera;
    this.#act = act;
    element("drive", HTMLButtonElement).addEventListener("click", () => (this.#body ? this.leave() : this.#choose()));
    onKey("c", () => this.#drivable && this.#choose());
    onKey("escape", () => this.leave());
    addEventListener("keydown", (event) => this.#down(event));
    addEventListener("keyup", ({ code, shiftKey }) => {
      this.#held.delete(code);
      this.#run = shiftKey;
    });
    addEventListener("blur", () => this.#held.clear());
  }

  leave() {
    this.#body = "";
    this.#dashboard = null;
  }

  /**
   * Returns the keys for the next request.
   * @returns {Keys | null}
   */
  takeKeys() {
    if (!this.#body) {
      return null;
    }
    const [down, tapped] = [[...this.#held, ...this.#tapped], [...this.#tapped]].map((codes) => codes.map((code) => ROLES[code]));
    this.#tapped.clear();
    /** @type {(roles: unknown[], more: string, less: string) => number} */
    const axis = (roles, more, less) => Number(roles.includes(more)) - Number(roles.includes(less));
    return {
      body: this.#body, forward: axis(down, "ahead", "back"), right: axis(down, "right", "left"), shift: axis(tapped, "up", "down"),
      jump: down.includes("jump"), run: this.#run, yaw: this.#camera.yaw % (2 * Math.PI),
    };
  }

  /**
   * @param {Header} header
   * @param {Keys | null} keys Those that it answers.
   */
  take({ drivable, pilot }, keys) {
    this.#drivable = drivable;
    if (keys?.body === this.#body) {
      this.#dashboard = pilot;
      this.#body = pilot ? this.#body : "";
    }
    element("drive", HTMLElement).hidden = !drivable;
    setText("drive", this.#body ? "Leave" : "Drive");
    setText("dashboard", this.#dashboard?.text ?? "");
    setText("steering", this.#hints());
  }

  /**
   * Keeps the camera on the body, and behind a vehicle that is being driven.
   * @param {number} seconds Since the last call.
   */
  follow(seconds) {
    if (this.#dashboard) {
      const { at, forward, vehicle } = this.#dashboard;
      this.#camera.chase(at, vehicle && this.#held.size > 0 ? forward : undefined, seconds);
    }
  }

  #hints() {
    const d = this.#dashboard;
    if (!d) {
      return this.#drivable ? "WASD or arrows to drive or walk" : "";
    }
    const keys = d.vehicle ? `drive · E handbrake${d.manual ? " · Z and X change gear" : ""}` : "walk · Shift to run · E to jump";
    return `WASD or arrows to ${keys} · C for the next · Esc to leave`;
  }

  /** @param {KeyboardEvent} event */
  #down(event) {
    this.#run = event.shiftKey;
    // On some layouts one of these places holds a shortcut, which has had the key already.
    if (!ROLES[event.code] || !this.#drivable || event.defaultPrevented || !claim(event) || event.repeat) {
      return;
    }
    this.#held.add(event.code);
    this.#tapped.add(event.code);
    if (!this.#body) {
      this.#choose();
    }
  }

  /** Takes the body after this one, or else the one nearest to the middle of the view. */
  async #choose() {
    if (!this.#choosing) {
      this.#choosing = true;
      const { body } = await this.#act({ do: "drive", ray: this.#camera.ray(0, 0), body: this.#body || "0" });
      this.#body = body ?? "";
      this.#camera.distance = Math.min(this.#camera.distance, DISTANCE);
      this.#choosing = false;
    }
  }
}
