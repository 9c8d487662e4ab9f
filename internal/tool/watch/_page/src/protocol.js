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
 * @property {Keys | null} keys
 * @property {boolean} fit Asks for the header's extent.
 * @property {boolean} keepers Marks the bodies that keep the listed islands awake.
 */

/**
 * What the keyboard asks of a body. Shift is a change of gear.
 * @typedef {{ body: string, forward: number, right: number, yaw: number, run: boolean, jump: boolean, shift: number }} Keys
 * @typedef {{ text: string, vehicle: boolean, manual: boolean, at: Vec3, forward: Vec3 }} Dashboard
 */

/**
 * A line of sight, and what the page sees through along it.
 * @typedef {{ ray: Ray, focus: Vec3, through: Through }} Sight
 * @typedef {"" | "walls" | "static"} Through
 */

/**
 * @typedef {{ do: "pause" | "resume" | "step" | "release" } | { do: "load", scene: string }
 *   | ({ do: "grab" } & Sight) | ({ do: "throw", range: number } & Sight) | { do: "drive", ray: Ray, body: string }} Action
 * @typedef {{ held?: boolean, body?: string }} Outcome Whether a body is dragged, and the one that "drive" has chosen.
 * @typedef {(action: Action) => Promise<Outcome>} Act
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
 * @property {string} problem What is wrong with the scene, until a load succeeds.
 * @property {number} edits Changes when the picture does between two steps.
 * @property {number} step
 * @property {number} stepTime In nanoseconds.
 * @property {Stats} stats
 * @property {number[] | null} times Each stage's nanoseconds in each recent step, oldest first.
 * @property {{ text: string, at: Vec3 }[] | null} islands The largest that are awake.
 * @property {number} moreIslands How many others are awake.
 * @property {boolean} drivable Whether there is a vehicle or a character.
 * @property {Dashboard | null} pilot That of the request's keys, if their body can be steered.
 * @property {Record<string, KeyEntry[]>} [key] What each switch's colours mean. It comes with a new world.
 * @property {{ center: Vec3, radius: number }} [extent] What the view should hold. It comes with a new world, or on request.
 * @property {number} shownStatic How many static bodies the scenery holds.
 * @property {string} scenery Changes when the static bodies do.
 * @property {MeshLayout[] | null} meshes Those that the page lacks.
 * @property {MeshLayout[] | null} skins The meshes of soft bodies, for this frame alone. Their numbers count down from −1.
 * @property {LayerLayout[]} layers What moves, and then the scenery if the page lacks it.
 */

/** @typedef {{ colours: string[], text: string }} KeyEntry */
/** @typedef {{ vertices: number, indices: number, center: Vec3, half: Vec3 } & Record<"ball" | "box" | "open" | "wheel", boolean>} MeshLayout */
/** @typedef {{ batches: [mesh: number, count: number, finish: number][] | null, boxes: number, lines: number, points: number, full: boolean }} LayerLayout */
/** @typedef {{ layout: MeshLayout, vertices: Uint8Array, indices: Uint8Array }} MeshData */

/**
 * A run of records, by its offset in bytes.
 * @typedef {{ offset: number, count: number }} Run
 * @typedef {{ bytes: Uint8Array, batches: (Run & { mesh: number, finish: number })[], boxes: Run, lines: Run, points: Run, full: boolean }} Layer
 * @typedef {{ header: Header, meshes: MeshData[], skins: MeshData[], moving: Layer, scenery: Layer | undefined }} Frame
 */

/** The sizes of records, in bytes. All but a vertex end in four bytes of colour. */
export const SIZE = { vertex: 24, instance: 32, stroke: 28, point: 16 };

/** How a batch is shaded. What is marked is in another batch as well. */
export const FINISH = { opaque: 0, translucent: 1, marked: 2 };

/**
 * Waits for the simulation's next frame.
 * @param {FrameRequest} request
 * @returns {Promise<Frame>}
 */
export async function fetchFrame(request) {
  return decode(await (await post("frame", request)).arrayBuffer());
}

/**
 * Has the simulation do something.
 * @param {Action} action
 * @returns {Promise<Outcome>}
 */
export async function sendAction(action) {
  return (await post("action", action)).json();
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
  const [meshes, skins] = [header.meshes, header.skins].map((layouts) =>
    (layouts ?? []).map((layout) => ({ layout, vertices: take(layout.vertices * SIZE.vertex), indices: take(layout.indices * 4) })),
  );
  const [moving, scenery] = header.layers.map((layout) => decodeLayer(layout, take));
  return { header, meshes, skins, moving, scenery };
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
    batches: (layout.batches ?? []).map(([mesh, count, finish]) => ({ mesh, finish, ...run(count, SIZE.instance) })),
    boxes: run(layout.boxes, SIZE.stroke),
    lines: run(layout.lines, SIZE.stroke),
    points: run(layout.points, SIZE.point),
    bytes: take(length),
    full: layout.full,
  };
}
