// Finds where a scene's bodies are, for the camera to look at.

import { SIZE } from "./protocol.js";

/** @import { Vec3 } from "./vector.js" */
/** @import { Layer } from "./protocol.js" */

/** The share of bodies at each end of an axis that may be strays, such as one that fell off the floor. */
const STRAYS = 0.01;

/** In a view this many times as wide as the largest body, all bodies would be specks. */
const SPECKS = 500;

/** A lone body is shown with this many times its radius around it. */
const ROOM = 6;

/** @typedef {{ center: Vec3, radius: number }} Sphere */

/**
 * Returns a sphere around nearly all of a layer's bodies, or around one if they are very far apart.
 * @param {Layer} layer It must hold a body.
 * @param {(mesh: number) => number} radiusOf
 * @returns {Sphere}
 */
export function extent({ bytes, batches }, radiusOf) {
  const floats = new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  /** @type {Sphere[]} */
  const bodies = batches.flatMap(({ mesh, offset, count }) =>
    Array.from({ length: count }, (_, i) => {
      const at = (offset + i * SIZE.instance) / 4;
      return { center: /** @type {Vec3} */ ([floats[at], floats[at + 1], floats[at + 2]]), radius: radiusOf(mesh) };
    }),
  );
  const largest = bodies.reduce((a, b) => (b.radius > a.radius ? b : a));
  const [x, y, z] = [0, 1, 2].map((axis) => {
    const [low, high] = [-reach(bodies, axis, -1), reach(bodies, axis, 1)];
    return { middle: (low + high) / 2, half: (high - low) / 2 };
  });
  const radius = Math.hypot(x.half, y.half, z.half);
  if (bodies.length === 1 || radius > SPECKS * largest.radius) {
    return { center: largest.center, radius: ROOM * largest.radius };
  }
  return { center: [x.middle, y.middle, z.middle], radius };
}

/**
 * Returns how far the bodies that are no strays reach along one direction of an axis.
 * @param {Sphere[]} bodies
 * @param {number} axis
 * @param {number} side
 */
function reach(bodies, axis, side) {
  const along = (/** @type {Sphere} */ body) => side * body.center[axis];
  const last = Float32Array.from(bodies, along).sort()[bodies.length - 1 - Math.floor(bodies.length * STRAYS)];
  return bodies.reduce((most, body) => (along(body) - body.radius > last ? most : Math.max(most, along(body) + body.radius)), last);
}
