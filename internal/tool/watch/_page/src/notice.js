// The line of text over the view.

import { setText } from "./dom.js";

/** How long the error of an action stays, in ms. */
const LINGER = 6000;

export class Notice {
  #standing = "";
  #passing = "";
  #timer = 0;

  /**
   * Says something that holds until it is replaced.
   * @param {unknown} what
   */
  stand(what) {
    this.#standing = sentence(what);
    this.#show();
  }

  /**
   * Says something for a while, over what stands.
   * @param {unknown} what
   */
  pass(what) {
    this.#passing = sentence(what);
    this.#show();
    clearTimeout(this.#timer);
    if (this.#passing) {
      this.#timer = setTimeout(() => this.pass(""), LINGER);
    }
  }

  #show() {
    setText("notice", this.#passing || this.#standing);
  }
}

/** @param {unknown} what */
function sentence(what) {
  const text = (what instanceof Error ? what.message : String(what)).trim();
  return text.charAt(0).toUpperCase() + text.slice(1);
}
