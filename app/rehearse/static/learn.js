// The Learn view: the lesson, a step at a time.

import { RANKS } from "/static/cards.js";
import { el, svg } from "/static/dom.js";
import { actions, button, captioned, picture, prose } from "./pieces.js";

/** The thirteen ranks as a clock face, with the ranks of `walk` lit and counted. */
function clock(walk) {
  const hour = (rank, at) => {
    const angle = ((at + 1) * 2 * Math.PI) / 13;
    const point = (radius) => [Math.sin(angle) * radius, -Math.cos(angle) * radius];
    const [[x, y], [nearX, nearY]] = [point(100), point(68)];
    const step = walk.indexOf(rank);
    const kind = step === 0 || step === walk.length - 1 ? "end" : step > 0 ? "passed" : "";
    return svg(
      "g",
      { class: kind },
      svg("circle", { cx: x, cy: y, r: 19 }),
      svg("text", { x, y: y + 6 }, rank),
      step > 0 && svg("text", { class: "count", x: nearX, y: nearY + 5 }, step),
    );
  };
  const label = `Counting ${walk.join(", ")}`;
  const attributes = {
    class: "clock",
    viewBox: "-122 -122 244 244",
    role: "img",
    "aria-label": label,
  };
  return svg("svg", attributes, RANKS.map(hour));
}

function pattern({ cards, captions }, at) {
  const place = (card, slot) => captioned(card, captions[slot], { plain: true });
  return el("li", {}, el("b", {}, at + 1), cards.map(place));
}

const patterns = (table) => el("ol", { class: "patterns" }, table.map(pattern));

function figure({ cards, captions }) {
  const place = (card, at) => (captions.length ? captioned(card, captions[at]) : picture(card));
  return el("div", { class: "cards" }, cards.map(place));
}

/** The step `at`, from 0. `practise(setup, midLesson)` starts a round of something. */
export function lessonStep(steps, at, practise) {
  const { title, text, layout, walk, table, role, skill, chapter, drawing } = steps[at];
  const own = steps.filter((step) => step.chapter === chapter);
  const number = own.indexOf(steps[at]) + 1;
  const other = chapter === "folding" ? "five-card" : "folding";
  const go = (to) => () => {
    location.hash = `learn/${to + 1}`;
    scrollTo(0, 0);
  };
  const last = number === own.length;
  return [
    el(
      "p",
      { class: "quiet chapters" },
      el("span", {}, `Step ${number} of ${own.length}`),
      el("a", { href: `#learn/${other}` }, `Learn the ${other} trick`),
    ),
    el("h2", {}, title),
    el(
      "div",
      { class: "reasons" },
      text.map((line) => el("p", {}, prose(line))),
    ),
    el(
      "div",
      { class: "figures" },
      layout && figure(layout),
      drawing &&
        el("img", { src: `data:image/svg+xml,${encodeURIComponent(drawing)}`, alt: title }),
      walk.length > 0 && clock(walk),
      table.length > 0 && patterns(table),
    ),
    actions(
      number > 1 && button("Back", go(at - 1)),
      role &&
        button(last ? "Start practising" : "Try it", () => practise({ role, skill }, !last), {
          class: last && "primary",
        }),
      !last && button("Next", go(at + 1), { class: "primary" }),
    ),
  ];
}
