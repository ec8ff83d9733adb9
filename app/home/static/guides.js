// The guided views: checking the set-up, a first round, and learning a deck.

import { $, el, redraw } from "/static/dom.js";
import { askConvention, askRoutine } from "/static/questions.js";
import { deckLesson } from "./deck.js";
import { isMine } from "./line.js";
import { actions, button, cards, heading, link, paragraph, verdict, verdicts } from "./parts.js";
import { firstRound } from "./round.js";

const GUIDES = { check: setupCheck, round: firstRound, learn: deckLesson };
const NEEDS_A_CAMERA = {
  check: "There is no camera to check",
  learn: "Learning a deck needs a camera",
};

/** Whether the two questions that come before a first reveal have been answered. */
export const isAnswered = ({ shared }) => Boolean(shared.routine && shared.convention);

function setupCheck({ row, read, advice, warnings, seat }, { send }, { tour }) {
  const next = tour ? "#round/tour" : "#";
  const save = () => {
    send("go-on");
    location.hash = next;
  };
  const found = warnings.length ? "It works, and could be better" : "All set";
  return [
    heading(seat ? found : "Lay an ace, 2, 3 and 4"),
    paragraph("Any suits, rising from left to right as the magician will read the row."),
    cards(row),
    verdicts(
      read
        ? verdict("yes", "All four cards are read.")
        : verdict("wait", advice ?? "Looking for the cards…"),
      warnings.map((words) => verdict("no", words)),
      read && !warnings.length && verdict("yes", "Light, focus and distance are good."),
      seat && verdict("yes", seat),
    ),
    actions(
      button(tour ? "Save and continue" : "Save", save, { disabled: !seat }),
      tour && el("a", { href: next }, "Skip this step"),
    ),
  ];
}

export function guideView(line) {
  const panel = $("#guide");
  let opened;

  async function open(name) {
    if (!(await line.openGuide(name))) location.hash = "";
  }

  function question(name, ask) {
    const holder = el("div");
    queueMicrotask(async () => {
      if (!(await line.choose(name, await ask(holder)))) location.hash = "";
    });
    return holder;
  }

  return (state, place) => {
    const { name, tour } = place;
    if (name in NEEDS_A_CAMERA && !state.camera.real) {
      return redraw(panel, [name, tour], () => [
        heading(NEEDS_A_CAMERA[name]),
        paragraph(`The camera is set to “${state.camera.name}”.`),
        actions(link("Choose a camera", tour ? "#camera/tour" : "#camera", "primary")),
      ]);
    }
    if (name === "round" && !isAnswered(state)) {
      const asked = state.shared.routine ? "convention" : "routine";
      return redraw(panel, [asked, place.visit], () =>
        question(asked, asked === "routine" ? askRoutine : askConvention),
      );
    }
    if (opened !== place) open(name);
    opened = place;
    const running = state.activity === name && isMine(state);
    const guide = running ? state.guide : null;
    if (guide?.revealed && !state.choices.welcomed) line.choose("welcomed", true);
    redraw(panel, [name, tour, running, guide], () => {
      if (!running) return actions(button("Start", () => open(name)));
      return guide ? GUIDES[name](guide, line, place) : paragraph("One moment…", "quiet");
    });
  };
}
