// The cards that were read, and correcting or entering them by tap or by key.

import { cardElement, cardName, RANKS, SUITS } from "/static/cards.js";
import { $, el, redraw } from "/static/dom.js";
import { cardPicker } from "/static/picker.js";
import { written } from "/static/words.js";

const MARK_KEYS = { "[": -1, "]": 1, ",": -1 };

export function seenCards(send) {
  const dialog = $("#correction");
  let state;
  let round;
  let marked; // set while the performer has moved the mark off cheney's least sure card
  let onDeck; // what to do with the card that is picked while the deck is open

  const mark = () => marked ?? state.marked;

  // A correction names the card that it replaces, in case the table changes on the way.
  function correct(place, card) {
    send("correct", { index: place.index, was: place.card, card });
  }

  function pick(card) {
    if (dialog.open) {
      dialog.close();
      onDeck(card);
    } else if (state.entering) send("enter", { card });
    else if (mark() !== null) correct({ ...state.seen[mark()], index: mark() }, card);
  }

  let picker = cardPicker(pick);

  function openDeck(title, extras, onPick) {
    onDeck = onPick;
    picker.clear();
    const button = (card, label = written(card)) =>
      el("button", { "aria-label": cardName(card), onclick: () => pick(card) }, label);
    const deck = Object.keys(SUITS).map((suit) => RANKS.map((rank) => button(rank + suit)));
    dialog.replaceChildren(
      el("h2", {}, written(title)),
      el("div", { class: "deck" }, deck),
      el(
        "div",
        { class: "choices" },
        Object.entries(extras).map(([card, label]) => button(card, label)),
        el("button", { autofocus: true, onclick: () => dialog.close() }, "Cancel"),
      ),
    );
    dialog.showModal();
  }

  function cardButton(place) {
    const chosen = !state.entering && place.index === mark();
    return el(
      "button",
      {
        class: chosen ? "bare marked" : "bare",
        "aria-label": `Correct ${place.card ? cardName(place.card) : "the unread card"}`,
        onclick: () =>
          openDeck(
            place.card ? `Not ${place.card}? It is…` : "That card is…",
            state.extras,
            (card) => correct(place, card),
          ),
      },
      place.card
        ? cardElement(place.card, { plain: true })
        : el("span", { class: "card unread" }, "?"),
    );
  }

  function groups() {
    const places = state.seen.map((place, index) => ({ ...place, index }));
    const group = (name) => {
      const cards = places.filter((place) => place.group === name).map(cardButton);
      return el("div", {}, el("p", {}, name), el("div", { class: "cards" }, cards));
    };
    return [...new Set(places.map((place) => place.group))].map(group);
  }

  function draw() {
    redraw($("#seen"), [state.seen, state.entering, mark()], groups);
    redraw($("#keypad"), [state.entering, state.extras], () => {
      picker = cardPicker(pick, state.extras);
      return state.entering && picker.element;
    });
  }

  return {
    show(next, number) {
      if (JSON.stringify(next.seen) !== JSON.stringify(state?.seen)) marked = undefined;
      if (number !== round) picker.clear();
      [state, round] = [next, number];
      draw();
    },
    /** Ask which card to reveal. */
    name() {
      const { down, ...faces } = state.extras;
      openDeck("Reveal this card", faces, (value) => send("name", { value }));
    },
    /** Use a key press if it names a card or moves the mark, and say whether it did. */
    press(event) {
      if (event.key in MARK_KEYS && mark() !== null) {
        marked = (mark() + MARK_KEYS[event.key] + state.seen.length) % state.seen.length;
        draw();
      } else if (event.key.toLowerCase() === "x" && state.extras.down) pick("down");
      else return picker.press(event);
      return true;
    },
  };
}
