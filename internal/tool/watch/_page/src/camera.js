// An orbiting camera. Its matrices take positions relative to the eye, which keeps float32 precise
// far from the origin.

import { addScaled, basis, dot, matrix, normalize } from "./vector.js";

/** @import { Vec3 } from "./vector.js" */
/** @import { Ray } from "./protocol.js" */

/** The tangent of half the vertical field of view. */
const SLOPE = 0.4;

/** How fast the camera catches up with what it follows, and swings behind it, in 1/s. */
const CHASE = 12;
const SWING = 2;

/** The axes of the sun, which shines along −back. */
export const SUN = basis(-0.35, 0.95);

/** @type {(x: number, low: number, high: number) => number} */
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

export class Camera {
  /** @type {Vec3} */
  focus = [0, 0, 0];
  distance = 20;
  yaw = 0.45;
  pitch = 0.4;
  aspect = 1;

  get axes() {
    return basis(this.yaw, this.pitch);
  }

  get eye() {
    return addScaled(this.focus, this.axes.back, this.distance);
  }

  /**
   * Turns by a drag, which is in half-heights of the view, as are all places on the screen.
   * @param {number} dx
   * @param {number} dy
   */
  orbit(dx, dy) {
    this.yaw -= 2 * dx;
    this.pitch = clamp(this.pitch - 2 * dy, -1.55, 1.55);
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    const scale = -this.distance * SLOPE;
    this.focus = addScaled(addScaled(this.focus, this.axes.right, dx * scale), this.axes.up, dy * scale);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.distance = clamp(this.distance * factor, 0.05, 1e5);
  }

  /**
   * Brings a sphere into view.
   * @param {{ center: Vec3, radius: number }} sphere
   */
  fit({ center, radius }) {
    this.focus = center;
    this.distance = radius;
    this.zoom(1.1 / SLOPE / Math.min(this.aspect, 1));
  }

  /**
   * Moves towards a point, and turns towards a heading.
   * @param {Vec3} at
   * @param {Vec3 | undefined} heading
   * @param {number} seconds
   */
  chase(at, heading, seconds) {
    const gap = addScaled(at, this.focus, -1);
    // Arriving spares the painting of a still picture.
    this.focus = Math.hypot(...gap) < 1e-3 ? at : addScaled(this.focus, gap, 1 - Math.exp(-CHASE * seconds));
    if (heading) {
      const turn = Math.atan2(-heading[0], -heading[2]) - this.yaw;
      this.yaw += Math.atan2(Math.sin(turn), Math.cos(turn)) * (1 - Math.exp(-SWING * seconds));
    }
  }

  /**
   * Returns the ray through a place on the screen, whose middle is at 0, 0.
   * @param {number} x
   * @param {number} y
   * @returns {Ray}
   */
  ray(x, y) {
    const { right, up, back } = this.axes;
    const across = addScaled(addScaled([0, 0, 0], right, x * SLOPE), up, y * SLOPE);
    return { origin: this.eye, direction: normalize(addScaled(across, back, -1)) };
  }

  /** Returns a perspective with no far plane. */
  projection() {
    const { right, up, back } = this.axes;
    const near = this.distance / 50;
    return matrix([[right, 1 / (SLOPE * this.aspect), 0], [up, 1 / SLOPE, 0], [back, -1, -2 * near], [back, -1, 0]]);
  }

  /** Returns the sun's parallel view of what is around the focus. */
  sunProjection() {
    const toFocus = addScaled([0, 0, 0], this.axes.back, -this.distance);
    /** @type {(axis: Vec3, scale: number) => [Vec3, number, number]} */
    const row = (axis, scale) => [axis, scale, -dot(axis, toFocus) * scale];
    const scale = 1 / this.distance;
    return matrix([row(SUN.right, scale), row(SUN.up, scale), row(SUN.back, -scale / 4), [SUN.back, 0, 1]]);
  }
}
