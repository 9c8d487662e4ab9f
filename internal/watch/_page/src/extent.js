// Finds where a scene's bodies are, for the camera to look at.

import { SIZE } from "./protocol.js";

/** @import { Vec3 } from "./vector.js" */
/** @import { Layer } from "./protocol.js" */

/** The share of bodies at each end of an axis that may be strays, such as one that fell off the floor. */
const STRAYS = 0.01;

/**
 * Returns a sphere around nearly all of a layer's bodies, or nothing if it has none.
 * @param {Layer} layer
 * @param {(mesh: number) => number} radiusOf
 * @returns {{ center: Vec3, radius: number } | undefined}
 */
export function extent({ bytes, batches }, radiusOf) {
  const floats = new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const bodies = batches.flatMap(({ mesh, offset, count }) =>
    Array.from({ length: count }, (_, i) => ({ at: (offset + i * SIZE.instance) / 4, radius: radiusOf(mesh) })),
  );
  if (bodies.length === 0) {
    return undefined;
  }
  const strays = Math.floor(bodies.length * STRAYS);
  /** @type {(axis: number, side: number) => number} */
  const edge = (axis, side) => -side * Float32Array.from(bodies, ({ at, radius }) => -side * floats[at + axis] - radius).sort()[strays];
  const [x, y, z] = [0, 1, 2].map((axis) => {
    const [low, high] = [edge(axis, -1), edge(axis, 1)];
    return { middle: (low + high) / 2, half: (high - low) / 2 };
  });
  return { center: [x.middle, y.middle, z.middle], radius: Math.hypot(x.half, y.half, z.half) };
}
