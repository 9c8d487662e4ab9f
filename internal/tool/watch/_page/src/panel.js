// The side panel: its buttons and switches, and what it tells of the world.

import { Chart } from "./chart.js";
import { Counts } from "./counts.js";
import { element, setChildren, setText } from "./dom.js";
import { Key } from "./key.js";
import { onKey } from "./keyboard.js";

/** @import { Act, Header, Through } from "./protocol.js" */
/** @import { Vec3 } from "./vector.js" */

/**
 * @typedef {object} Controls
 * @property {Act} act
 * @property {() => void} fit Brings the bodies into view.
 * @property {(at: Vec3) => void} lookAt
 */

export class Panel {
  #chart = new Chart();
  #counts = new Counts();
  #key = new Key();
  #scenes = element("scenes", HTMLSelectElement);
  #controls;
  /** @type {Header | undefined} */
  #header;

  /** @param {Controls} controls */
  constructor(controls) {
    this.#controls = controls;
    const { act, fit } = controls;
    /** @type {[id: string, key: string, press: () => unknown][]} */
    const buttons = [
      ["pause", " ", () => act({ do: this.#header?.paused ? "resume" : "pause" })],
      ["single", ".", () => act({ do: "step" })],
      ["restart", "r", () => this.#header?.scenes && act({ do: "load", scene: this.#header.name })],
      ["fit", "f", fit],
    ];
    for (const [id, key, press] of buttons) {
      element(id, HTMLButtonElement).addEventListener("click", press);
      onKey(key, press, id === "single");
    }
    this.#scenes.addEventListener("change", async () => {
      await act({ do: "load", scene: this.#scenes.value });
      this.#scenes.blur();
    });
  }

  /** The names of the overlays that are switched on. */
  get overlays() {
    return [...element("overlays", HTMLElement).querySelectorAll("input")].filter((box) => box.checked && !box.id).map((box) => box.value);
  }

  get keepers() {
    return element("keepers", HTMLInputElement).checked;
  }

  /**
   * What the view shows as glass or not at all, and the pointer therefore passes.
   * @returns {Through}
   */
  get through() {
    return !this.overlays.includes("static") ? "static" : this.look.cutaway ? "walls" : "";
  }

  /** The switches that the page acts on by itself. */
  get look() {
    return { shadows: element("shadows", HTMLInputElement).checked, cutaway: element("cutaway", HTMLInputElement).checked };
  }

  /** @param {Header} header */
  take(header) {
    this.#header = header;
    setText("step", `step ${header.step.toLocaleString("en")}`);
    setText("pause", header.paused ? "Resume" : "Pause");
    this.#showScenes(header);
    this.#key.take(header, this.keepers ? [...this.overlays, "keepers"] : this.overlays);
    this.#counts.take(header.stats);
    this.#showIslands(header);
    this.#chart.take(header);
  }

  /** @param {Header} header */
  #showScenes({ name, scenes }) {
    setText("name", name);
    setText(/** @type {Element} */ (document.querySelector("title")), name ? `${name} · Archipelago` : "Archipelago");
    element("name", HTMLElement).hidden = !name || !!scenes;
    element("restart", HTMLElement).hidden = this.#scenes.hidden = !scenes;
    if (scenes && document.activeElement !== this.#scenes) {
      setChildren(this.#scenes, scenes.length, () => new Option()).forEach((option, i) => {
        setText(option, scenes[i]);
        option.setAttribute("value", scenes[i]);
      });
      this.#scenes.value = name;
    }
  }

  /** @param {Header} header */
  #showIslands({ islands, moreIslands }) {
    setText("more", moreIslands ? `and ${moreIslands.toLocaleString("en")} more, none of them larger` : "");
    const items = setChildren(element("islands", HTMLElement), islands?.length ?? 0, (i) => {
      const [item, button] = [document.createElement("li"), document.createElement("button")];
      button.addEventListener("click", () => {
        const island = this.#header?.islands?.[i];
        if (island) {
          this.#controls.lookAt(island.at);
        }
      });
      item.append(button);
      return item;
    });
    islands?.forEach(({ text }, i) => {
      setText(items[i].children[0], text);
      items[i].title = "Click to look at it";
    });
  }
}
