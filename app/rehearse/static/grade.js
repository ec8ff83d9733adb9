// A grade: what went wrong, and the smallest fix drawn on the cards.

import { el, svg } from "/static/dom.js";
import { captioned, picture, prose } from "./pieces.js";

/** An arrow over the cards for each swap. A card and its gap are 100 wide. */
function arrows(swaps, count) {
  const middle = (slot) => slot * 100 + 45;
  const head = (x) => svg("path", { class: "head", d: `M ${x - 8} -14 h 16 l -8 12 Z` });
  const arrow = ([from, to], at) => {
    const shift = (at - (swaps.length - 1) / 2) * 19;
    const [left, right] = [middle(Math.min(from, to)) + shift, middle(Math.max(from, to)) + shift];
    const [centre, top] = [(left + right) / 2, -30 - 24 * at];
    const d = `M ${left} -12 V ${top + 12} q 0 -12 12 -12 H ${right - 12} q 12 0 12 12 V -12`;
    return [
      svg("path", { d }),
      head(left),
      head(right),
      svg("rect", { x: centre - 34, y: top - 10, width: 68, height: 20, rx: 10 }),
      svg("text", { x: centre, y: top + 5 }, swaps.length > 1 ? `swap ${at + 1}` : "swap"),
    ];
  };
  const height = 18 + 24 * swaps.length;
  const viewBox = `0 ${-height} ${count * 100 - 10} ${height}`;
  return svg("svg", { class: "swaps", viewBox, "aria-hidden": "true" }, swaps.map(arrow));
}

function layout(title, { cards, captions }, swaps = [], kind = "") {
  const moved = new Set(swaps.flat());
  const place = (card, at) => {
    const marks = [moved.has(at) && "moved", captions[at] === "hidden" && "aside"];
    return captioned(card, captions[at], { kind: marks.filter(Boolean).join(" "), plain: true });
  };
  return el(
    "div",
    { class: `layout ${kind}` },
    title && el("h3", {}, title),
    swaps.length > 0 && arrows(swaps, cards.length),
    el("div", { class: "cards" }, cards.map(place)),
  );
}

function grid({ cards }, marked) {
  const cell = (card, at) =>
    el("figure", { class: marked.includes(at) ? "moved" : "" }, picture(card));
  return el("div", { class: "grid" }, cards.map(cell));
}

function drawing({ laid, fixed, swaps, suspects }) {
  if (laid?.cards.length === 16) return grid(laid, suspects);
  return el(
    "div",
    { class: "layouts" },
    laid && layout(fixed && "You laid", laid, swaps, "laid"),
    fixed &&
      layout(laid && (swaps.length ? "The smallest fix" : "A right way"), fixed, [], "fixed"),
  );
}

export function gradeView(grade) {
  const { correct, headline, lines, seconds, hints, remark, struck } = grade;
  const facts = [
    seconds !== null && `${seconds.toFixed(1)} s`,
    hints > 0 && `${hints} ${hints > 1 ? "hints" : "hint"}`,
    remark,
    struck && "struck out: it does not count",
  ];
  const verdict = el("h2", { class: correct ? "good" : "warn" }, correct ? "✓ " : "✗ ", headline);
  return el(
    "div",
    { id: "grade", class: struck ? "struck" : "" },
    verdict,
    el("p", { class: "quiet" }, facts.filter(Boolean).join(" · ")),
    drawing(grade),
    el(
      "div",
      { class: "reasons" },
      lines.map((line) => el("p", {}, prose(line))),
    ),
  );
}
