// Naming a card with two taps or two keys: its rank and its suit.

import { RANKS, SUITS, suitSign } from "./cards.js";
import { el } from "./dom.js";

const TEN_KEYS = ["T", "0", "1"];

/** What a key press names, as { rank } or { suit }; null for any other key. */
function cardKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return null;
  const key = event.key.toUpperCase();
  if (TEN_KEYS.includes(key)) return { rank: "10" };
  if (RANKS.includes(key)) return { rank: key };
  return Object.hasOwn(SUITS, key) ? { suit: key } : null;
}

/**
 * A keypad that calls `onPick("10H")`. Put `element` on the page and hand `press` your keydown
 * events; it returns whether it used the key. `extras` maps further choices to their labels.
 */
export function cardPicker(onPick, extras = {}) {
  let chosen = {};
  const buttons = [];

  function choose(part) {
    chosen = { ...chosen, ...part };
    const { rank, suit } = chosen;
    if (rank && suit) chosen = {};
    light();
    if (rank && suit) onPick(rank + suit);
  }

  function light() {
    for (const [button, { rank, suit }] of buttons) {
      button.setAttribute("aria-pressed", rank ? rank === chosen.rank : suit === chosen.suit);
    }
  }

  function key(part, label, content) {
    const attributes = { type: "button", "aria-label": label, onclick: () => choose(part) };
    const button = el("button", attributes, content);
    buttons.push([button, part]);
    return button;
  }

  const suitKey = ([suit, name]) => key({ suit }, name, suitSign(suit));
  const extraKey = ([value, label]) =>
    el("button", { type: "button", onclick: () => onPick(value) }, label);
  const element = el(
    "div",
    { class: "picker" },
    el(
      "div",
      { class: "ranks" },
      RANKS.map((rank) => key({ rank }, rank, rank)),
    ),
    el("div", { class: "suits" }, Object.entries(SUITS).map(suitKey)),
    el("div", { class: "extras" }, Object.entries(extras).map(extraKey)),
  );

  return {
    element,
    press(event) {
      const part = cardKey(event);
      // Keys go rank first, so that one lost key cannot pair each suit with the next card's rank.
      if (part?.rank || (part && chosen.rank)) choose(part);
      return Boolean(part);
    },
    clear() {
      chosen = {};
      light();
    },
  };
}
