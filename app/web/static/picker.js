// Naming a card with two taps or two keys: its rank, then its suit.

import { RANKS, SUITS, suitSign } from "./cards.js";
import { el } from "./dom.js";

const TEN_KEYS = ["T", "0", "1"];

/**
 * A keypad that calls `onPick("10H")`. Put `element` on the page and hand `press` your keydown
 * events; it returns whether it used the key. `extras` maps further choices to their labels.
 *
 * A suit counts only after a rank. Otherwise one doubled or lost tap would pair every later rank
 * with the suit of the card before it, and give another valid row.
 */
export function cardPicker(onPick, extras = {}) {
  let rank = null;

  function chooseRank(next) {
    rank = next;
    for (const key of suitKeys) key.style.opacity = rank ? "" : "0.55";
    for (const key of rankKeys) key.setAttribute("aria-pressed", String(key.textContent === rank));
  }

  function pick(card) {
    chooseRank(null);
    onPick(card);
  }

  function chooseSuit(suit) {
    if (rank) pick(rank + suit);
    else for (const key of rankKeys) key.animate({ borderColor: ["#e9c46a", "#e9c46a"] }, 500);
  }

  const key = (label, onclick, content = label) =>
    el("button", { type: "button", "aria-label": label, onclick }, content);
  const rankKeys = RANKS.map((one) => key(one, () => chooseRank(one)));
  const suitKeys = Object.entries(SUITS).map(([suit, name]) =>
    key(name, () => chooseSuit(suit), suitSign(suit)),
  );
  const extraKeys = Object.entries(extras).map(([card, label]) => key(label, () => pick(card)));
  const element = el(
    "div",
    { class: "picker" },
    el("div", { class: "ranks" }, rankKeys),
    el("div", { class: "suits" }, suitKeys),
    el("div", { class: "extras" }, extraKeys),
  );
  chooseRank(null);

  return {
    element,
    press(event) {
      if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return false;
      const typed = event.key.toUpperCase();
      if (TEN_KEYS.includes(typed)) chooseRank("10");
      else if (RANKS.includes(typed)) chooseRank(typed);
      else if (Object.hasOwn(SUITS, typed)) chooseSuit(typed);
      else return false;
      return true;
    },
    clear: () => chooseRank(null),
  };
}
