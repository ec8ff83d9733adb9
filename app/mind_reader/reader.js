// A spectator taps four cards, and the page names the fifth.

import { cardElement, cardName } from "../web/static/cards.js";
import { $, el } from "../web/static/dom.js";
import { cardPicker } from "../web/static/picker.js";
import { theatre } from "../web/static/theatre.js";

const TABLES = JSON.parse($("#tables").textContent);
const ASKS = [
  "Four cards lie before you. Show me the first, on your left.",
  "And the second?",
  "The third?",
  "And the last.",
];

/** The card that a row signals in a round, or null if it is impossible. */
function fifth(row, round) {
  const cards = row.map((card) => TABLES.cards[card]);
  const total = cards.reduce((sum, { value }) => sum + value, 0);
  const [base] = cards.splice(TABLES.slots[(round - 1) % TABLES.slots.length][total % 4] - 1, 1);
  const pattern = cards.map(
    ({ place }) => "LMH"[cards.filter((other) => other.place < place).length],
  );
  const card = base.reaches[pattern.join("")];
  return row.includes(card) ? null : card;
}

const scenes = theatre();
const keypad = cardPicker(take);
const counter = $("#sitting input");
let row = [null, null, null, null];
let place = 0; // the slot that the next card goes to; -1 when the row is full
let answering = false;

// The round's number is kept in the address, so that a reload keeps it.
function setRound(number) {
  counter.value = Number.isInteger(number) && number > 0 ? number : 1;
  if (TABLES.rotates) location.replace(`#${counter.value}`);
}

function draw(label, action) {
  const slot = (card, n) =>
    el(
      "button",
      {
        class: "bare",
        "aria-label": card ? `Change ${cardName(card)}` : `Card ${n + 1}`,
        "aria-current": String(n === place),
        disabled: answering,
        onclick: () => ask(n),
      },
      cardElement(card, { plain: true }),
    );
  $("#row").replaceChildren(...row.map(slot));
  $("#keys").hidden = place < 0;
  Object.assign($("#go"), { hidden: place >= 0, textContent: label, onclick: action });
}

function ask(next = row.indexOf(null), line = row[next] ? "Which card lies there?" : ASKS[next]) {
  place = next;
  keypad.clear();
  scenes.muse("asking", [line ?? "Now think of the card that I cannot see."]);
  draw("Read my mind", answer);
}

function take(card) {
  if (place < 0) return;
  if (row.some((other, n) => other === card && n !== place)) {
    ask(place, "I have seen that one. Show me another.");
    return;
  }
  row[place] = card;
  ask();
}

function answer() {
  const card = fifth(row, counter.valueAsNumber);
  if (card === null) {
    scenes.muse("stalling", [
      TABLES.stall,
      "Have I seen them rightly? Touch any card that I mistook.",
    ]);
    draw("Show the cards again", begin);
    return;
  }
  answering = true;
  draw("Once more", null);
  scenes.reveal({ cards: [card], ...TABLES.cards[card], seconds: TABLES.seconds }, false, () =>
    draw("Once more", () => {
      setRound(counter.valueAsNumber + 1);
      begin();
    }),
  );
}

function begin() {
  row = row.map(() => null);
  answering = false;
  ask();
}

$("#keys").append(keypad.element);
$("#sitting").hidden = !TABLES.rotates;
counter.onchange = () => setRound(counter.valueAsNumber);
addEventListener("keydown", (event) => event.target !== counter && keypad.press(event));
setRound(Number(location.hash.slice(1)));
begin();
