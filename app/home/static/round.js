// A first round, in the routine that Perform will open on.

import { cardElement } from "/static/cards.js";
import { el } from "/static/dom.js";
import { isHere } from "/static/link.js";
import { spoken, written } from "/static/words.js";
import { pageAddress } from "./line.js";
import { actions, button, cards, heading, link, paragraph, textButton } from "./parts.js";

const ACTIONS = { deal: "Deal five cards", lay: "Lay the row for me", reveal: "Reveal" };

function revealed({ revealed: card, title, as_magician }, { send }) {
  const inAShow = as_magician
    ? "In a show, you work out the order, and the audience’s screen names the card."
    : "In a show, your partner reads the row and names the card.";
  return [
    el("div", { id: "revealed" }, cardElement(card), heading(title)),
    paragraph(`That is the trick: the order of the four cards named the fifth. ${inAShow}`),
    actions(
      isHere && link("Perform it", pageAddress("performer"), "primary"),
      isHere && link("Learn it", pageAddress("rehearse")),
      textButton("Again", () => send("again")),
    ),
  ];
}

function whichFirst({ ends }, { send }) {
  const end = (card) =>
    el(
      "button",
      { class: "bare", "aria-label": spoken(card), onclick: () => send("first-card", { card }) },
      cardElement(card),
    );
  return [
    heading("Which card is first?"),
    paragraph("The camera cannot tell which end the row starts at. Tap the first card."),
    el("div", { class: "end-cards" }, ends.map(end)),
    paragraph("cheney remembers this for the camera.", "quiet"),
  ];
}

function layTheExample({ example: { hand, hidden, row, working }, drawn, one_by_one }) {
  const how = one_by_one
    ? "Show the other four to the camera one at a time, in this order:"
    : "Deal the other four into a row, one at a time, in this order:";
  return [
    heading("Lay four cards"),
    paragraph(`Say that a spectator picks ${hand.join(" ")}. You hide ${hidden}.`),
    paragraph(drawn ? "The other four go in this order:" : how),
    cards(row),
    el(
      "details",
      {},
      el("summary", {}, "Why this order?"),
      el(
        "ol",
        {},
        working.map((step) => el("li", {}, written(step))),
      ),
    ),
  ];
}

function dealFive({ drawn, one_by_one }) {
  const how = one_by_one
    ? "Show the camera any five, one at a time."
    : "Any five, face up, where the camera sees them all.";
  return [
    heading("Deal five cards"),
    paragraph(`${drawn ? "" : how} cheney will read them, and tell you which to hide.`),
    cards(Array(5).fill(null)),
  ];
}

function step(round) {
  const { cue, action, dealt, as_magician, drawn, so_far } = round;
  if (action === "reveal") {
    return [
      heading("The row is read"),
      paragraph("Those four cards, in that order, name the hidden one."),
      cards(["down"]),
    ];
  }
  if ((as_magician || !dealt) && cue.tone === "wait") {
    const start = as_magician ? layTheExample(round) : dealFive(round);
    const taken = so_far.length > 0 && paragraph(`Taken so far: ${so_far.join(" ")}`, "good");
    return [start, taken, !drawn && paragraph(cue.why, "quiet")];
  }
  return [
    heading(cue.headline, cue.tone),
    paragraph(cue.detail),
    cue.row.length > 0 && cards(cue.row.map(({ card }) => card)),
    cue.warnings.map((words) => paragraph(words, "warn")),
  ];
}

export function firstRound(round, line, { tour }) {
  if (round.revealed) return revealed(round, line);
  if (round.ends.length) return whichFirst(round, line);
  const { action, drawn, one_by_one } = round;
  const otherWay = textButton(
    one_by_one ? "Lay them in a row instead" : "Show them one by one instead",
    () => line.choose("handling", one_by_one ? "table" : "in-turn"),
  );
  return [
    step(round),
    actions(
      action && button(ACTIONS[action], () => line.send("go-on")),
      round.doubted && link("Calibrate", tour ? "#check/tour" : "#check"),
      !drawn && action !== "reveal" && otherWay,
    ),
  ];
}
