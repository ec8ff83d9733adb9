// Building pages. Strings only ever become text nodes, never markup.

/**
 * The first element that matches. A selector says nothing of its kind, so the caller may.
 * @type {(selector: string, root?: ParentNode) => any}
 */
export const $ = (selector, root = document) => root.querySelector(selector);

/**
 * Every element that matches, as an array.
 * @type {(selector: string, root?: ParentNode) => any[]}
 */
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/**
 * The element that an event is aimed at.
 * @type {(event: Event) => HTMLElement}
 */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) =>
  children.flat(Infinity).filter((child) => child != null && child !== false);

/**
 * An HTML element: el("button", { class: "primary", onclick: go }, "Go").
 * @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes?: object, ...children: unknown[]) => HTMLElementTagNameMap[Tag]}
 */
export const el = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/**
 * The same for SVG.
 * @type {(tag: string, attributes?: object, ...children: unknown[]) => SVGElement}
 */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Call `use(localStorage)`, or give null where the browser blocks site data. */
export function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const drawn = new WeakMap();

/** Refill `node` from `build(value)`, only if `value` has changed: a tap is not lost to a redraw. */
export function redraw(node, value, build) {
  const key = JSON.stringify(value) ?? "";
  if (drawn.get(node) === key) return;
  drawn.set(node, key);
  node.replaceChildren(...present([build(value)]));
}

/** Show a line at the foot of the page for a few seconds, above any open dialog. */
export function toast(text) {
  $(".toast")?.remove();
  const note = el("p", { class: "toast", role: "alert" }, text);
  ($("dialog[open]") ?? document.body).append(note);
  setTimeout(() => note.remove(), 6000);
}
