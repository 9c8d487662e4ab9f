// The requests that the server takes, and the frames that it answers with.

/** @import { Vec3 } from "./vector.js" */

/** @typedef {{ origin: Vec3, direction: Vec3 }} Ray */

/**
 * @typedef {object} FrameRequest
 * @property {string[]} overlays
 * @property {Vec3} focus What the camera looks at.
 * @property {string} world The last header's.
 * @property {string} scenery The last header's.
 * @property {number} meshes How many of that world's meshes the page has.
 * @property {Ray | null} hand The pointer, while it drags a body.
 */

/**
 * @typedef {{ do: "pause" | "resume" | "step" | "release" } | { do: "load", scene: string }
 *   | { do: "grab", ray: Ray } | { do: "throw", ray: Ray, range: number }} Action
 */

/**
 * Physics.Stats. Times are in nanoseconds.
 * @typedef {{ Backend: string, Stages: { Name: string, Time: number }[] | null } & Record<Count, number>} Stats
 * @typedef {"Workers" | "Static" | "Kinematic" | "Awake" | "Asleep" | "Pairs" | "Contacts" | "Joints" | "Swept"
 *   | "Islands" | "LargestIsland" | "Colours" | "LaneOccupancy"} Count
 */

/**
 * @typedef {object} Header
 * @property {string} world Changes when another world is shown, which voids all meshes.
 * @property {string} name
 * @property {string[] | null} scenes Those that can be loaded.
 * @property {boolean} paused
 * @property {number} step
 * @property {number} stepTime In nanoseconds.
 * @property {Stats} stats
 * @property {number[] | null} times Each stage's nanoseconds in each recent step, oldest first.
 * @property {{ text: string, at: Vec3 }[] | null} islands The largest that are awake.
 * @property {number} shownStatic How many static bodies the scenery holds.
 * @property {string} scenery Changes when the static bodies do.
 * @property {MeshLayout[] | null} meshes Those that the page lacks.
 * @property {LayerLayout[]} layers What moves, and then the scenery if the page lacks it.
 */

/** @typedef {{ vertices: number, indices: number, radius: number, center: Vec3, half: Vec3, ball: boolean, box: boolean, open: boolean }} MeshLayout */
/** @typedef {{ batches: [mesh: number, count: number][] | null, boxes: number, lines: number, points: number, full: boolean }} LayerLayout */
/** @typedef {{ layout: MeshLayout, vertices: Uint8Array, indices: Uint8Array }} MeshData */

/**
 * A run of records, by its offset in bytes.
 * @typedef {{ offset: number, count: number }} Run
 * @typedef {{ bytes: Uint8Array, batches: (Run & { mesh: number })[], boxes: Run, lines: Run, points: Run, full: boolean }} Layer
 * @typedef {{ header: Header, meshes: MeshData[], moving: Layer, scenery: Layer | undefined }} Frame
 */

/** The sizes of records, in bytes. All but a vertex end in four bytes of colour. */
export const SIZE = { vertex: 24, instance: 32, stroke: 28, point: 16 };

/**
 * Waits for the simulation's next frame.
 * @param {FrameRequest} request
 * @returns {Promise<Frame>}
 */
export async function fetchFrame(request) {
  return decode(await (await post("frame", request)).arrayBuffer());
}

/**
 * Has the simulation do something, and resolves to whether a body is held afterwards.
 * @param {Action} action
 * @returns {Promise<boolean>}
 */
export async function sendAction(action) {
  return (await (await post("action", action)).json()).held;
}

/**
 * @param {string} route Relative, so that the page works under any prefix.
 * @param {object} body
 */
async function post(route, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(route, options).catch(() => {
    throw new Error("the simulation cannot be reached");
  });
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response;
}

/**
 * @param {ArrayBuffer} buffer
 * @returns {Frame}
 */
function decode(buffer) {
  let offset = 4;
  const take = (/** @type {number} */ length) => {
    offset += length;
    return new Uint8Array(buffer, offset - length, length);
  };
  /** @type {Header} */
  const header = JSON.parse(new TextDecoder().decode(take(new DataView(buffer).getUint32(0, true))));
  const meshes = (header.meshes ?? []).map((layout) => ({
    layout,
    vertices: take(layout.vertices * SIZE.vertex),
    indices: take(layout.indices * 4),
  }));
  const [moving, scenery] = header.layers.map((layout) => decodeLayer(layout, take));
  return { header, meshes, moving, scenery };
}

/**
 * @param {LayerLayout} layout
 * @param {(length: number) => Uint8Array} take
 * @returns {Layer}
 */
function decodeLayer(layout, take) {
  let length = 0;
  const run = (/** @type {number} */ count, /** @type {number} */ size) => {
    length += count * size;
    return { offset: length - count * size, count };
  };
  return {
    batches: (layout.batches ?? []).map(([mesh, count]) => ({ mesh, ...run(count, SIZE.instance) })),
    boxes: run(layout.boxes, SIZE.stroke),
    lines: run(layout.lines, SIZE.stroke),
    points: run(layout.points, SIZE.point),
    bytes: take(length),
    full: layout.full,
  };
}
