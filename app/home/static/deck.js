// Teaching cheney a deck that it reads badly, a suit at a time.

import { el } from "/static/dom.js";
import {
  actions,
  button,
  cards,
  heading,
  link,
  paragraph,
  textButton,
  verdict,
  verdicts,
} from "./parts.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const SUITS = ["clubs", "diamonds", "hearts", "spades"];
const FIRST_ROW = 7;

function naming({ name, taken }, { send }) {
  const input = el("input", { type: "text", value: name, maxlength: 40, required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    send("name-deck", { name: input.value, replace: false });
  };
  return [
    heading("Teach cheney your deck"),
    paragraph("Sort the deck into suits, ace to king, without the jokers. You will lay each suit."),
    el(
      "form",
      { onsubmit },
      el("label", {}, "A name for it ", input),
      taken && paragraph("A deck has this name already. Give another, or replace it.", "warn"),
      actions(
        el("button", { class: "primary" }, "Begin"),
        taken &&
          el(
            "button",
            { type: "button", onclick: () => send("name-deck", { name, replace: true }) },
            `Replace ${name}`,
          ),
      ),
    ),
  ];
}

function status({ in_view, must_clear, misplaced, order_unknown }) {
  if (must_clear) return verdict("wait", "Clear the table first.");
  if (misplaced) return verdict("no", misplaced);
  if (order_unknown) {
    const check = el("a", { href: "#check" }, "check your set-up");
    const cause = "The ranks do not show which end is the ace. Put them in order, or ";
    return verdict("no", cause, check, " first.");
  }
  return verdict("wait", in_view === 13 ? "Hold still…" : `${in_view} of 13 in view.`);
}

function showing({ progress }, { send }) {
  const suit = RANKS.map((rank) => rank + progress.suit[0].toUpperCase());
  const done = SUITS.slice(0, SUITS.indexOf(progress.suit));
  return [
    heading(`Lay the ${progress.suit}`),
    paragraph("Ace to king, in rows, a little apart, with every corner in view."),
    el(
      "div",
      { class: "suit-layout" },
      cards(suit.slice(0, FIRST_ROW)),
      cards(suit.slice(FIRST_ROW)),
    ),
    verdicts(
      done.map((name) => verdict("yes", `The ${name} are taken.`)),
      status(progress),
    ),
    actions(textButton("Start again", () => send("again"))),
  ];
}

const STAGES = {
  naming,
  showing,
  fitting: () => [heading("Learning…"), paragraph("This can take a minute."), el("progress")],
  learned: ({ name, result }) => [
    heading("The deck is learned"),
    el("p", {}, `cheney now reads the cards as the deck “${name}”.`),
    result.map((sentence) => paragraph(sentence, "quiet")),
    actions(link("Done", "#", "primary")),
  ],
  failed: ({ result }, { send }) => [
    heading("The deck was not learned", "warn"),
    result.map((sentence) => paragraph(sentence)),
    actions(button("Start again", () => send("again"))),
  ],
};

export const deckLesson = (lesson, line) => STAGES[lesson.stage](lesson, line);
