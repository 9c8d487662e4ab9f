// The running chart of stage times, and its legend.

import { element, fitPixels, setRows, setText } from "./dom.js";

/** @import { Header } from "./protocol.js" */

const COLOURS = ["#8f9bb0", "#a983e8", "#f08fb7", "#5b9df0", "#3fb8af", "#7cc65f", "#f2994a", "#e85d5d", "#f2cf5b", "#b98d6b", "#dde3ee", "#c6ff3d", "#3df2ff"];

/** How many steps the chart shows, and over how many of them the legend takes its means. */
const SHOWN = 120;
const AVERAGED = 30;

/** @type {(values: number[]) => number} */
const sum = (values) => values.reduce((a, b) => a + b, 0);

export class Chart {
  #canvas = element("chart", HTMLCanvasElement);
  /**
   * Each stage's milliseconds, in each recent step.
   * @type {number[][]}
   */
  #samples = [];
  #world = "";
  #step = -1;

  /** @param {Header} header */
  take({ world, step, stepTime, stats, times }) {
    const names = stats.Stages?.map(({ Name }) => Name);
    if (!names || !times?.length || (world === this.#world && step === this.#step)) {
      return;
    }
    [this.#world, this.#step] = [world, step];
    this.#samples = Array.from({ length: times.length / names.length }, (_, i) =>
      times.slice(i * names.length, (i + 1) * names.length).map((time) => time / 1e6),
    );
    this.#legend(names, stepTime / 1e6);
    this.#plot(stepTime / 1e6);
  }

  /**
   * @param {string[]} names
   * @param {number} budget The length of a step, in ms.
   */
  #legend(names, budget) {
    const recent = this.#samples.slice(-AVERAGED);
    const means = names.map((_, stage) => sum(recent.map((times) => times[stage])) / recent.length);
    const terms = setRows("stages", names.map((name, stage) => [name, means[stage].toFixed(2)]));
    terms.forEach((term, stage) => term.style.setProperty("--swatch", COLOURS[stage % COLOURS.length]));
    setText("total", `${sum(means).toFixed(2)} ms, ${Math.round((100 * sum(means)) / budget)}% of ${budget.toFixed(1)} ms`);
  }

  /** @param {number} budget */
  #plot(budget) {
    fitPixels(this.#canvas);
    const { width, height } = this.#canvas;
    const context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    // The scale leaves out the slowest tenth, so that one hiccup does not flatten the rest.
    const totals = Float64Array.from(this.#samples, sum).sort();
    const top = 2 ** Math.ceil(Math.log2(Math.max(1.2 * totals[Math.floor(0.9 * totals.length)], 0.1)));
    const edge = (/** @type {number} */ i) => Math.round((width * (SHOWN - this.#samples.length + i)) / SHOWN);
    context.clearRect(0, 0, width, height);
    this.#samples.forEach((times, i) => {
      let y = height;
      times.forEach((time, stage) => {
        y -= (height * time) / top;
        context.fillStyle = COLOURS[stage % COLOURS.length];
        context.fillRect(edge(i), y, edge(i + 1) - edge(i), (height * time) / top);
      });
    });
    context.fillStyle = "#dde3ee";
    context.fillRect(0, Math.round(height * (1 - budget / top)), width, 1);
    context.font = `${height / 7}px system-ui, sans-serif`;
    context.fillText(`${top} ms`, height / 16, height / 6);
  }
}
