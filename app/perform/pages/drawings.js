// Pictures of the folding trick's steps that are easier seen than read.

import { svg } from "/static/dom.js";

const card = (x, y, side) => svg("rect", { class: side, x, y, width: 34, height: 48, rx: 4 });
const stack = (x, y, sides) => sides.map((side, n) => card(x + 7 * n, y - 7 * n, side));
const text = (x, y, words, kind) => svg("text", { x, y, class: kind }, words);
const way = (d) => svg("path", { class: "way", d });
const drawing = (label, viewBox, ...parts) =>
  svg("svg", { class: "drawing", role: "img", "aria-label": label, viewBox }, parts);

const pairs = () =>
  drawing(
    "Two cards at a time go to a new pile, as they are or turned over together, eight times",
    "0 0 340 200",
    stack(6, 88, ["back", "face", "back", "back"]),
    text(34, 156, "top two"),
    way("M 70 84 L 128 52 m -11 -1 l 11 1 l -6 9"),
    way("M 70 110 L 128 142 m -6 -10 l 6 10 l -11 1"),
    stack(146, 18, ["back", "back"]),
    text(167, 85, "as is"),
    stack(146, 122, ["face", "face"]),
    text(167, 189, "flip"),
    way("M 202 52 L 260 84 m -6 -10 l 6 10 l -11 1"),
    way("M 202 142 L 260 110 m -11 -1 l 11 1 l -6 9"),
    stack(274, 88, ["back", "back", "face"]),
    text(300, 156, "new pile"),
    text(300, 46, "× 8", "large"),
  );

const snake = () =>
  drawing(
    "Four rows of four, laid left to right and then right to left in turn",
    "0 0 200 226",
    Array.from({ length: 16 }, (_, n) =>
      card(11 + 48 * (n % 4), 4 + 56 * Math.floor(n / 4), "back"),
    ),
    way("M 28 28 H 172 V 84 H 28 V 140 H 172 V 196 H 28 m 9 -7 l -9 7 l 9 7"),
    svg("circle", { class: "large", cx: 28, cy: 28, r: 6 }),
  );

/** The picture of a step, if it has one. */
export const drawingOf = (step) => ({ pairs, snake })[step]?.();
