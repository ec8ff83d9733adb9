// Small elements that the home page's views share.

import { cardElement } from "/static/cards.js";
import { el } from "/static/dom.js";
import { written } from "/static/words.js";

export const heading = (text, tone = "") => el("h1", { class: tone }, written(text));
export const paragraph = (text, tone = "") =>
  Boolean(text) && el("p", { class: tone }, written(text));
export const actions = (...children) => el("div", { class: "actions" }, children);
export const button = (label, onclick, more = {}) =>
  el("button", { class: "primary", onclick, ...more }, label);
export const textButton = (label, onclick) => el("button", { class: "bare link", onclick }, label);
export const link = (label, href, kind = "") => el("a", { class: `button ${kind}`, href }, label);

export const cards = (names) =>
  el(
    "div",
    { class: "cards" },
    names.map((name) => cardElement(name)),
  );

/** A list of `verdict`s. */
export const verdicts = (...items) => el("ul", { class: "verdicts" }, items);

/** A line marked "yes", "no" or "wait". */
export const verdict = (mark, text, ...more) => el("li", { class: mark }, written(text), more);
