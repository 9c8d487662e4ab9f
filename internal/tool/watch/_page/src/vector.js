// The little linear algebra that a camera needs. Matrices are column-major, as WebGL takes them.

/** @typedef {[number, number, number]} Vec3 */
/** @typedef {{ right: Vec3, up: Vec3, back: Vec3 }} Basis */

/** @type {(a: Vec3, b: Vec3, s: number) => Vec3} */
export const addScaled = (a, b, s) => [a[0] + b[0] * s, a[1] + b[1] * s, a[2] + b[2] * s];

/** @type {(a: Vec3, b: Vec3) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec3) => Vec3} */
export const normalize = (a) => addScaled([0, 0, 0], a, 1 / Math.hypot(...a));

/**
 * Returns the axes of a viewer who has turned by yaw about Y, and looks down by pitch.
 * @param {number} yaw
 * @param {number} pitch
 * @returns {Basis}
 */
export function basis(yaw, pitch) {
  const [sy, cy, sp, cp] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  return { right: [cy, 0, -sy], up: [-sy * sp, cp, -cy * sp], back: [sy * cp, sp, cy * cp] };
}

/**
 * Returns the matrix each of whose rows is an axis times a scale, and then an offset.
 * @param {[axis: Vec3, scale: number, offset: number][]} rows
 */
export function matrix(rows) {
  return new Float32Array([0, 1, 2, 3].flatMap((column) => rows.map(([axis, scale, offset]) => (column < 3 ? axis[column] * scale : offset))));
}
