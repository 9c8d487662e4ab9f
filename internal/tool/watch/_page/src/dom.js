// Finding and filling elements. Whatever comes from the server is only ever set as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${type.name} #${id}`);
  }
  return found;
}

/**
 * Sets an element's text, and spares the layout if it is the same.
 * @param {Element | string} target The element or its id.
 * @param {string} text
 */
export function setText(target, text) {
  const node = typeof target === "string" ? element(target, HTMLElement) : target;
  if (node.textContent !== text) {
    node.textContent = text;
  }
}

/**
 * Gives an element a number of children. It keeps those that it has, which may be under the pointer.
 * @param {HTMLElement} parent
 * @param {number} count
 * @param {(index: number) => HTMLElement} make
 */
export function setChildren(parent, count, make) {
  while (parent.children.length > count) {
    parent.lastElementChild?.remove();
  }
  while (parent.children.length < count) {
    parent.append(make(parent.children.length));
  }
  return /** @type {HTMLElement[]} */ ([...parent.children]);
}

/**
 * Fills a description list, and returns its terms.
 * @param {string} id
 * @param {[term: string, value: string][]} rows
 */
export function setRows(id, rows) {
  const cells = setChildren(element(id, HTMLElement), 2 * rows.length, (i) => document.createElement(i % 2 ? "dd" : "dt"));
  rows.flat().forEach((text, i) => setText(cells[i], text));
  return cells.filter((_, i) => i % 2 === 0);
}

/**
 * Gives a canvas a pixel for each of the screen's, up to two for one of the page's.
 * @param {HTMLCanvasElement} canvas
 */
export function fitPixels(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.max(1, Math.round(size * Math.min(devicePixelRatio, 2))));
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
  }
}
