// The folding trick on the audience's page: sixteen backs that fold as the real cards do.

import { cardElement } from "/static/cards.js";
import { $, $$, el } from "/static/dom.js";
import { written } from "/static/words.js";

const SEALED = "A prediction, sealed before you began";

/** Draw the board and the prediction, or take both away. */
export function showBoard({ board, prediction }) {
  $("#board").hidden = !board;
  $("#prediction").hidden = !(board || prediction);
  $("#prediction").classList.toggle("open", Boolean(prediction));
  $("#prediction").replaceChildren(el("span", {}, written(prediction ?? SEALED)));
  if (!board) return;
  if (!$("#sheet .tile"))
    $("#sheet").append(...board.cards.map(() => el("div", { class: "tile" }, cardElement("down"))));
  const middle = (axis) => {
    const lines = board.cards.map((card) => card[axis]);
    return (Math.min(...lines) + Math.max(...lines)) / 2;
  };
  $$("#sheet .tile").forEach((tile, at) => {
    const [row, column, turns] = board.cards[at];
    const place = { row: row - middle(0), column: column - middle(1), turns };
    for (const [name, value] of Object.entries(place))
      tile.style.setProperty(`--${name}`, `${value}`);
  });
  $("#choice").textContent = board.caption;
}
