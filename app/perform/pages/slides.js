// Drawing the slides of "Explain this hand" and "Explain this grid".

import { cardElement, RANKS } from "/static/cards.js";
import { el, svg } from "/static/dom.js";
import { written } from "/static/words.js";

const labelled = (card, label, kind) =>
  el("figure", { class: kind }, cardElement(card), el("figcaption", {}, label));

function row({ row, base, hidden }) {
  const kind = (n) => (base === undefined ? null : n === base ? "lit" : "dim");
  const cards = row.map((card, n) => labelled(card, n === base ? "its twin" : "", kind(n)));
  return el("div", { class: "cards spread" }, cards, labelled(hidden, "hidden", "lit apart"));
}

/** The point at `hour` of 13, with the king at the top. */
function onClock(hour, radius) {
  const angle = (2 * Math.PI * hour) / RANKS.length;
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
}

function clock({ path }) {
  const hours = path.map((card) => RANKS.indexOf(card.slice(0, -1)) + 1);
  const way = (hours[1] - hours[0] + 13) % 13 === 1 ? 1 : -1;
  const text = (words, at, kind) => svg("text", { x: at[0], y: at[1], class: kind }, words);
  const mark = (rank, n) => {
    const [cx, cy] = onClock(n + 1, 84);
    const kind = [hours[0], hours.at(-1)].includes(n + 1)
      ? "end"
      : hours.includes(n + 1) && "passed";
    return svg("g", { class: kind }, svg("circle", { cx, cy, r: 14 }), text(rank, [cx, cy]));
  };
  const hop = (hour, n) =>
    svg(
      "g",
      { class: "hop", style: `--turn: ${n}` },
      svg("path", {
        d: `M ${onClock(hour, 67)} Q ${onClock(hour + way / 2, 48)} ${onClock(hour + way * 0.9, 64)}`,
      }),
      svg("path", {
        class: "head",
        d: "M 0 -69 L -3.5 -61 L 3.5 -61 Z",
        transform: `rotate(${((hour + way * 0.95) * 360) / 13}) rotate(${way * 35} 0 -67)`,
      }),
      text(n + 1, onClock(hour + way / 2, 45), "count"),
    );
  const face = svg(
    "svg",
    { class: "clock", viewBox: "-100 -100 200 200" },
    RANKS.map(mark),
    hours.slice(0, -1).map(hop),
  );
  return el(
    "div",
    { class: "beside" },
    labelled(path[0], "start"),
    face,
    labelled(path.at(-1), "hidden", "lit"),
  );
}

function order({ three, labels, table, distance }) {
  const bars = (pattern) => [...pattern].map((size) => el("i", { class: size }));
  const entry = (pattern, n) =>
    el(
      "li",
      { "aria-current": n + 1 === distance && "true" },
      el("span", {}, bars(pattern)),
      n + 1,
    );
  const cards = el(
    "div",
    { class: "cards three" },
    three.map((card, n) => labelled(card, labels[n])),
  );
  return el("div", { class: "beside" }, cards, el("ol", { class: "orders" }, table.map(entry)));
}

function grid({ cells }) {
  const square = ({ card, dark, lit, note }) =>
    el(
      "div",
      {
        class: [dark !== undefined && (dark ? "dark" : "light"), lit && "lit"]
          .filter(Boolean)
          .join(" "),
      },
      cardElement(card, { plain: true }),
      note && el("b", {}, note),
    );
  return el("div", { class: "squares" }, cells.map(square));
}

/** The nodes of one slide. */
export const slideNodes = (slide) => [
  el("h1", {}, slide.title),
  { row, clock, order, grid }[slide.kind](slide),
  el(
    "div",
    { class: slide.lines.length > 2 ? "lines many" : "lines" },
    slide.lines.map((line) => el("p", {}, written(line))),
  ),
];
