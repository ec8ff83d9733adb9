// Sentences with cards in them: "Swap 7C and KD" gets its suit signs, and its spoken form.

import { cardName, suitSign } from "./cards.js";
import { el } from "./dom.js";

const CARD = /\b((?:10|[2-9AJQK])[CDHS]|JK)\b/;

const eachCard = (text, change) => text.split(CARD).map((part, n) => (n % 2 ? change(part) : part));

const signed = (card) =>
  card === "JK"
    ? "joker"
    : el(
        "span",
        { class: "named", "data-card": card },
        card.slice(0, -1),
        suitSign(card.slice(-1)),
      );

/** The text as nodes for the page. */
export const written = (text) => eachCard(text, signed);

/** The text as it is to be said. */
export const spoken = (text) => eachCard(text, cardName).join("");
