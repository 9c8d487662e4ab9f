// The key to the colours of the overlays that are switched on.

import { element } from "./dom.js";

/** @import { Header, KeyEntry } from "./protocol.js" */

export class Key {
  /** @type {Record<string, KeyEntry[] | undefined>} */
  #entries = {};
  #shown = "";

  /**
   * @param {Header} header
   * @param {string[]} switches Those that are on.
   */
  take({ key }, switches) {
    this.#entries = key ?? this.#entries;
    if (key || switches.join() !== this.#shown) {
      this.#shown = switches.join();
      element("key", HTMLElement).replaceChildren(...switches.flatMap((name) => this.#entries[name] ?? []).map(row));
    }
  }
}

/** @param {KeyEntry} entry */
function row({ colours, text }) {
  const item = document.createElement("li");
  for (const colour of colours) {
    item.appendChild(document.createElement("i")).style.background = colour;
  }
  item.append(text);
  return item;
}
