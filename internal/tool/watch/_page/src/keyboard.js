// The keyboard's shortcuts, which work wherever the pointer has left the focus.

/** Whether the focus was last moved by Tab. Only then does a control keep its own keys. */
let tabbed = false;
addEventListener("keydown", ({ key }) => (tabbed ||= key === "Tab"), true);
addEventListener("pointerdown", () => (tabbed = false), true);

/**
 * Takes a key for the page, unless it means something to the browser or to a control that Tab has reached.
 * @param {KeyboardEvent} event
 */
export function claim(event) {
  const { target, key } = event;
  const taken = tabbed && target !== document.body && (key === " " || target instanceof HTMLSelectElement);
  if (taken || event.ctrlKey || event.metaKey || event.altKey) {
    return false;
  }
  event.preventDefault();
  if (!tabbed && target instanceof HTMLElement) {
    target.blur(); // a button may act when Space comes up, whatever became of its going down
  }
  return true;
}

/**
 * Binds a key.
 * @param {string} key
 * @param {() => unknown} press
 * @param {boolean} repeats Whether holding the key presses it again and again.
 */
export function onKey(key, press, repeats = false) {
  addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() === key && claim(event) && (repeats || !event.repeat)) {
      press();
    }
  });
}
