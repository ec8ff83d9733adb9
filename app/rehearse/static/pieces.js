// Small parts that the lesson, the questions and the grades share.

import { cardElement, suitSign } from "/static/cards.js";
import { el } from "/static/dom.js";
import { ask } from "/static/link.js";

// On a phone the corner of a full face is too small to read.
const NARROW = 600;
const CARD_IN_TEXT = /\b((?:10|[2-9AJQK])[CDHS])\b/;

/** A card's picture. The variants that use numbers get a card with the number on it. */
export const picture = (card, plain = innerWidth < NARROW) =>
  /^\d+$/.test(card ?? "")
    ? el("span", { class: "card numbered", "data-card": card }, card)
    : cardElement(card, { plain });

/** A card above its caption. */
export const captioned = (card, caption, { kind = "", plain = undefined } = {}) =>
  el("figure", { class: kind }, picture(card, plain), el("figcaption", {}, caption));

export const cardRow = (cards, plain) =>
  el(
    "div",
    { class: "cards" },
    cards.map((card) => picture(card, plain)),
  );

/** A sentence in which "10H" is drawn as a rank and a suit sign. */
export const prose = (text) =>
  text.split(CARD_IN_TEXT).map((part, at) => {
    if (at % 2 === 0) return part;
    const attributes = { class: `chip ${part.at(-1)}`, role: "img", "aria-label": part };
    return el("span", attributes, part.slice(0, -1), suitSign(part.at(-1)));
  });

export const button = (label, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, label);

export const actions = (...buttons) => el("div", { class: "actions" }, buttons);

export const option = (value, label, chosen) =>
  el("option", { value, selected: value === chosen }, label);

export const panel = (title, ...content) =>
  el("div", { class: "panel" }, el("h3", {}, title), content);

/** The address of something below this page, which is the host's or a pupil's. */
export const below = (name) => `${location.pathname}/${name}`;

/** Fetch JSON from below this page, or throw cheney's complaint. */
export const load = async (name) => (await ask(below(name))).json();
