// The world's counts, and what each of them means.

import { setRows, setText } from "./dom.js";

/** @import { Count, Stats } from "./protocol.js" */

/**
 * The rows of each list, by its id.
 * @type {Record<string, [count: Count, name: string, meaning: string][]>}
 */
const LISTS = {
  counts: [
    ["Awake", "awake", "Dynamic bodies that are simulated."],
    ["Asleep", "asleep", "Dynamic bodies at rest, which cost nothing until they are woken."],
    ["Kinematic", "kinematic", "Bodies that the game moves, and characters."],
    ["Static", "static", "Bodies that never move."],
    ["Pairs", "pairs", "Two bodies whose fat bounds overlap, awake or asleep."],
  ],
  solved: [
    ["Contacts", "contacts", "Contact manifolds that the step solved."],
    ["Joints", "joints", "Joints that the step solved."],
    ["Islands", "islands", "Groups of awake bodies that touch or are joined. Each sleeps as one."],
    ["LargestIsland", "largest island", "How many bodies the largest awake island has."],
    ["Swept", "swept", "Bodies so fast that their paths were searched for impacts."],
    ["Colours", "solver colours", "Batches of constraints that share no body, in the island that needs most. They are solved in turn, so fewer is faster."],
    ["LaneOccupancy", "SIMD lanes full", "The share of the solver's vector lanes that held a constraint. The rest is wasted work."],
  ],
};

export class Counts {
  constructor() {
    setRows("glossary", Object.values(LISTS).flat().map(([, name, meaning]) => [name, meaning]));
  }

  /** @param {Stats} stats */
  take(stats) {
    /** @param {Count} count */
    const format = (count) => stats[count].toLocaleString("en", { style: count === "LaneOccupancy" ? "percent" : "decimal" });
    for (const [id, rows] of Object.entries(LISTS)) {
      setRows(id, rows.map(([count, name]) => [name, format(count)])).forEach((term, i) => (term.title = rows[i][2]));
    }
    setText("backend", `${stats.Backend}, ${stats.Workers} ${stats.Workers === 1 ? "worker" : "workers"}`);
  }
}
