// The ways to answer a question by tapping. Each form gives { element, press(keydown event) }.

import { cardName } from "/static/cards.js";
import { el } from "/static/dom.js";
import { cardPicker } from "/static/picker.js";
import { actions, button, captioned, cardRow, picture } from "./pieces.js";

const named = (card) => (/^\d+$/.test(card) ? card : cardName(card));

const cardButton = (card, onclick, attributes = {}) =>
  button(picture(card), onclick, { class: "bare", "aria-label": named(card), ...attributes });

/** The place that a digit key names, from 0, if it is one of `count`. */
function digit(event, count) {
  const place = /^[1-9]$/.test(event.key) ? Number(event.key) - 1 : count;
  return place < count ? place : null;
}

const byDigit = (answers, answer) => (event) => {
  const place = digit(event, answers.length);
  if (place !== null) answer(answers[place]);
  return place !== null;
};

/** Buttons for a variant's coin or extra signal, which ends the answer. */
function signalChoice(signals, changed) {
  let chosen = "";
  const choose = (name) => () => {
    chosen = name;
    for (const one of buttons) one.ariaPressed = one.textContent === name;
    changed();
  };
  const buttons = signals.map((name) => button(name, choose(name)));
  return {
    buttons,
    ready: () => chosen !== "" || !signals.length,
    after: (cards) => `${cards} ${chosen}`.trim(),
  };
}

/** Tap cards of the hand to lay them in order; tap one in the row to take it back. */
function row(question, answer) {
  const { cards, slots, turnable, signals = [], hidden } = question;
  const laid = Array(slots).fill(null);
  const down = new Set();
  const signal = signalChoice(signals, () => draw());
  const element = el("div", { class: "form" });
  const ready = () => !laid.includes(null) && signal.ready();

  function toggle(place) {
    if (cards[place] === hidden) return;
    down.delete(place);
    if (laid.includes(place)) laid[laid.indexOf(place)] = null;
    else if (laid.includes(null)) laid[laid.indexOf(null)] = place;
    draw();
  }

  function turn(place) {
    if (!down.delete(place)) down.add(place);
    draw();
  }

  function send() {
    const words = laid.map((place) => (down.has(place) ? "down" : cards[place]));
    if (ready()) answer(signal.after(words.join(" ")));
  }

  function slot(place, at) {
    if (place === null) return captioned(null, at + 1);
    return el(
      "figure",
      {},
      cardButton(down.has(place) ? "down" : cards[place], () => toggle(place)),
      turnable ? button("Turn", () => turn(place)) : el("figcaption", {}, at + 1),
    );
  }

  function draw() {
    const inHand = (card, place) =>
      cardButton(card, () => toggle(place), { class: laid.includes(place) ? "bare laid" : "bare" });
    const how = slots < cards.length ? " The one left over is hidden." : "";
    element.replaceChildren(
      el("div", { class: "cards hand" }, cards.map(inHand)),
      el("p", { class: "quiet" }, `Tap the cards in the order of your row.${how}`),
      el("div", { class: "cards row" }, laid.map(slot)),
      actions(signal.buttons, button("Check", send, { class: "primary", disabled: !ready() })),
    );
  }

  function press(event) {
    const place = digit(event, cards.length);
    const last = laid.filter((one) => one !== null).at(-1);
    if (place !== null) toggle(place);
    else if (event.key === "Backspace" && last !== undefined) toggle(last);
    else if (event.key === "Enter" && ready()) send();
    else return false;
    return true;
  }

  draw();
  return { element, press };
}

function card({ cards, jokers, signals = [] }, answer) {
  const signal = signalChoice(signals, () => (picker.element.hidden = false));
  const picker = cardPicker((picked) => answer(signal.after(picked)), jokers);
  picker.element.hidden = !signal.ready();
  const parts = [cardRow(cards), actions(signal.buttons), picker.element];
  const element = el("div", { class: "form" }, parts);
  return { element, press: picker.press };
}

function choice({ cards }, answer) {
  const buttons = cards.map((one) => cardButton(one, () => answer(one)));
  const element = el("div", { class: "form" }, el("div", { class: "cards hand" }, buttons));
  return { element, press: byDigit(cards, answer) };
}

function distance({ cards }, answer) {
  const numbers = [..."123456"];
  const keys = el(
    "div",
    { class: "numbers" },
    numbers.map((n) => button(n, () => answer(n))),
  );
  const element = el("div", { class: "form" }, cardRow(cards), keys);
  return { element, press: byDigit(numbers, answer) };
}

function number({ cards }, answer) {
  const field = el("input", { type: "text", inputmode: "numeric", "aria-label": "The number" });
  const onsubmit = (event) => {
    event.preventDefault();
    answer(field.value);
  };
  const entry = actions(field, el("button", { class: "primary" }, "Check"));
  requestAnimationFrame(() => field.focus());
  return { element: el("form", { class: "form", onsubmit }, cardRow(cards), entry) };
}

function cell({ cards }, answer) {
  const where = (at) => `${Math.floor(at / 4) + 1} ${(at % 4) + 1}`;
  const cells = cards.map((one, at) => cardButton(one, () => answer(where(at))));
  return { element: el("div", { class: "form" }, el("div", { class: "grid" }, cells)) };
}

const FORMS = { row, card, choice, distance, number, cell };

export const formFor = (question, answer) => FORMS[question.form](question, answer);
