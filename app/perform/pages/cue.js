// The large panel: a round's cue, a step of the folding trick, or the calibration.

import { cardElement } from "/static/cards.js";
import { el, svg } from "/static/dom.js";
import { written } from "/static/words.js";
import { drawingOf } from "./drawings.js";

const PADLOCK = "M6 10V7a6 6 0 0 1 12 0v3h3v13H3V10zm3 0h6V7a3 3 0 0 0-6 0z";

const plain = (card) => cardElement(card, { plain: true });
const line = (kind, words) => Boolean(words) && el("p", { class: kind }, written(words));

function slot({ card, state, position }, index) {
  const number = position ? "" : index + 1;
  const caption = { done: "✓", turned: `${number} down` }[state] ?? number;
  return el(
    "figure",
    { class: state },
    position && el("b", {}, position),
    plain(card),
    el("figcaption", {}, caption),
  );
}

function grid(rows) {
  const cell = ({ card, suspect }) => {
    const node = plain(card);
    node.classList.toggle("suspect", suspect);
    return node;
  };
  return el("div", { class: "grid", style: `--columns: ${rows[0].length}` }, rows.flat().map(cell));
}

function steps(names, current) {
  const step = (name) => el("li", { "aria-current": name === current && "step" }, name);
  return el("ol", { class: "steps" }, names.map(step));
}

/** The folds' buttons, which stay out of sight until they are asked for or one has been tapped. */
const optional = (folds, piles) =>
  el(
    "details",
    { open: piles.flat().length < 16 },
    el("summary", {}, "Tap the folds that the camera does not see"),
    folds,
  );

/** The nodes for a cue. Its buttons call `choose(command, value)`. */
export function cueNodes(cue, locked, choose) {
  const button = ({ label, command, value, chosen }) =>
    el(
      "button",
      { "aria-pressed": String(chosen), onclick: () => choose(command, value) },
      written(label),
    );
  const buttons = (kind, choices) =>
    choices.length > 0 && el("div", { class: kind }, choices.map(button));
  const end = (card) =>
    el("button", { class: "bare", onclick: () => choose("first", card) }, plain(card));
  return [
    cue.steps.length > 0 && steps(cue.steps, cue.step),
    locked &&
      svg(
        "svg",
        { class: "padlock", viewBox: "0 0 24 24", role: "img", "aria-label": "Locked" },
        svg("path", { d: PADLOCK }),
      ),
    el("h1", {}, written(cue.headline)),
    cue.card && el("div", { class: cue.row.length ? "lead" : "lead alone" }, plain(cue.card)),
    cue.ends.length > 0 && el("div", { class: "ends" }, cue.ends.map(end)),
    line("detail", cue.detail),
    cue.row.length > 0 &&
      el("div", { class: cue.row[0].position ? "cards positions" : "cards" }, cue.row.map(slot)),
    cue.grid.length > 0 ? grid(cue.grid) : drawingOf(cue.step),
    cue.warnings.map((warning) => line("detail warn", warning)),
    buttons("outs", cue.outs),
    cue.step === "fold"
      ? optional(buttons("choices", cue.choices), cue.grid)
      : buttons("choices", cue.choices),
    line("quiet", cue.why),
    line("quiet working", cue.working),
  ];
}
