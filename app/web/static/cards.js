// Playing cards, drawn as SVG from their notation. A back is "down", a joker "JK".

import { el, svg } from "./dom.js";

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
export const SUITS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king".split(" ");

// Each suit sign fills a box of 100 about the origin.
const STEM = "M -3 8 Q -4 38 -19 50 L 19 50 Q 4 38 3 8 Z";
const leaf = (x, y) => `M ${x - 23} ${y} a 23 23 0 1 0 46 0 a 23 23 0 1 0 -46 0 Z`;
const SIGNS = {
  C: `${leaf(0, -27)} ${leaf(-25, 11)} ${leaf(25, 11)} ${leaf(0, -4)} ${STEM}`,
  D: "M 0 -50 Q 17 -22 40 0 Q 17 22 0 50 Q -17 22 -40 0 Q -17 -22 0 -50 Z",
  H: "M 0 48 C -12 26 -47 6 -47 -21 C -47 -52 -8 -55 0 -24 C 8 -55 47 -52 47 -21 C 47 6 12 26 0 48 Z",
  S: `M 0 -50 C -12 -28 -45 -12 -45 13 C -45 39 -11 42 0 17 C 11 42 45 39 45 13 C 45 -12 12 -28 0 -50 Z ${STEM}`,
};
const CROWNS = {
  J: "M -30 18 L -36 -10 L -14 2 L 0 -20 L 14 2 L 36 -10 L 30 18 Z",
  Q: "M -32 18 L -42 -12 Q -24 6 -20 -18 Q -8 4 0 -24 Q 8 4 20 -18 Q 24 6 42 -12 L 32 18 Z",
  K: "M -34 18 L -42 -20 L -20 0 L -5 -17 V -23 H -11 V -30 H -5 V -36 H 5 V -30 H 11 V -23 H 5 V -17 L 20 0 L 42 -20 L 34 18 Z",
};

// Where the pips go: the heights of the two side columns, then of the middle one.
const [THREE_HIGH, FOUR_HIGH] = [
  [-1, 0, 1],
  [-1, -1 / 3, 1 / 3, 1],
];
const PIPS = {
  2: [[], [-1, 1]],
  3: [[], THREE_HIGH],
  4: [[-1, 1], []],
  5: [[-1, 1], [0]],
  6: [THREE_HIGH, []],
  7: [THREE_HIGH, [-0.5]],
  8: [THREE_HIGH, [-0.5, 0.5]],
  9: [FOUR_HIGH, [0]],
  10: [FOUR_HIGH, [-2 / 3, 2 / 3]],
};

const split = (card) => [card.slice(0, -1), card.slice(-1)];
const isJoker = (card) => ["JK", "BJ", "RJ"].includes(card);
const colour = (suit) => (suit === "D" || suit === "H" ? "red" : "black");

/** A card in words, as it is spoken. */
export function cardName(card) {
  if (card === "down") return "a face-down card";
  if (isJoker(card)) return "joker";
  const [rank, suit] = split(card);
  return `${RANK_NAMES[RANKS.indexOf(rank)]} of ${SUITS[suit]}`;
}

const sign = (suit, x, y, size, upended = false) =>
  svg("path", {
    d: SIGNS[suit],
    transform: `translate(${x} ${y}) scale(${size / 100}) rotate(${upended ? 180 : 0})`,
  });

const lettering = (text, x, y, size) =>
  svg("text", { x, y, "font-size": size, "letter-spacing": text === "10" ? -size / 12 : 0 }, text);

const border = (inset, attributes) =>
  svg("rect", {
    x: inset - 125,
    y: inset - 175,
    width: 250 - 2 * inset,
    height: 350 - 2 * inset,
    rx: 16 - inset / 2,
    ...attributes,
  });

/** A suit sign to stand in a line of text. */
export const suitSign = (suit) =>
  svg("svg", { class: `suit ${colour(suit)}`, viewBox: "-50 -50 100 100" }, sign(suit, 0, 0, 100));

function middle(rank, suit) {
  if (rank === "A") return sign(suit, 0, 0, 120);
  if (rank in CROWNS) {
    return [
      svg("rect", { class: "trim", x: -68, y: -128, width: 136, height: 256, rx: 6 }),
      svg("path", { class: "gilt", d: CROWNS[rank], transform: "translate(0 -78)" }),
      lettering(rank, 0, 36, 108),
      sign(suit, 0, 88, 50),
    ];
  }
  const [sides, centre] = PIPS[rank];
  const column = (x, heights) => heights.map((y) => sign(suit, x, y * 108, 52, y > 0));
  return [column(-46, sides), column(46, sides), column(0, centre)];
}

function face(card, plain) {
  const [rank, suit] = split(card);
  if (plain) return [lettering(rank, 0, -18, 176), sign(suit, 0, 80, 140)];
  const index = (turn) =>
    svg("g", { transform: turn }, lettering(rank, -98, -128, 42), sign(suit, -98, -103, 28));
  return [index("rotate(0)"), index("rotate(180)"), middle(rank, suit)];
}

function back() {
  const petal = (n) => svg("ellipse", { rx: 20, ry: 78, transform: `rotate(${n * 15})` });
  return [
    border(11, { class: "cloth" }),
    svg(
      "g",
      { class: "trim" },
      border(21),
      Array.from({ length: 12 }, (_, n) => petal(n)),
    ),
    svg("g", { class: "gilt" }, sign("D", 0, 0, 26), sign("D", 0, -118, 30), sign("D", 0, 118, 30)),
  ];
}

const joker = () => [
  svg("path", { class: "gilt", d: CROWNS.Q, transform: "translate(0 -40) scale(2)" }),
  lettering("JOKER", 0, 76, 58),
];

/**
 * A card, as wide as the CSS variable --card. null draws an empty place.
 * `plain` draws one large rank and sign, to be read at a glance or at a small size.
 */
export function cardElement(card, { plain = false } = {}) {
  if (card == null) return el("span", { class: "card empty" });
  const art = card === "down" ? back() : isJoker(card) ? joker() : face(card, plain);
  const ink = colour(split(card)[1]);
  return el(
    "span",
    { class: `card ${ink}`, role: "img", "aria-label": cardName(card), "data-card": card },
    svg("svg", { viewBox: "-125 -175 250 350" }, border(0, { class: "paper" }), art),
  );
}
