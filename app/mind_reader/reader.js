// A spectator taps four cards, and the page names the fifth.

import { cardElement, cardName } from "/static/cards.js";
import { chooseConvention } from "/static/convention.js";
import { $, el, stored } from "/static/dom.js";
import { cardPicker } from "/static/picker.js";
import { ignoreDoubleTaps } from "/static/presses.js";
import { theatre } from "/static/theatre.js";

const DATA = JSON.parse($("#data").textContent);
const STORED_CONVENTION = "cheney-mind-reader";
// Left and right would depend on the side of the table at which the spectator sits.
const ASKS = [
  "Four cards lie before you. Show me the one that was laid first.",
  "And the one beside it?",
  "The third?",
  "And the last.",
];

/** The card that a row signals in a round, or null if it is impossible. */
function fifth(row, round) {
  const cards = row.map((card) => tables.cards[card]);
  const total = cards.reduce((sum, { value }) => sum + value, 0);
  const [base] = cards.splice(tables.slots[(round - 1) % tables.slots.length][total % 4] - 1, 1);
  const pattern = cards.map(
    ({ place }) => "LMH"[cards.filter((other) => other.place < place).length],
  );
  const card = base.reaches[pattern.join("")];
  return row.includes(card) ? null : card;
}

const scenes = theatre();
const keypad = cardPicker(take);
const counter = $("#round input");
let row = [null, null, null, null];
let place = 0; // the slot that the next card goes to; -1 when the row is full
let answering = false;
let convention = ""; // its name, if the page had to ask for it
let tables;

// The address keeps the round and the convention, for a reload or for a link sent to a spectator.
function setRound(number) {
  counter.value = Number.isInteger(number) && number > 0 ? number : 1;
  if (tables.rotates || convention) location.replace(`#${counter.value}/${convention}`);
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
      DATA.stall,
      "Have I seen them rightly? Touch any card that I mistook.",
    ]);
    draw("Show the cards again", begin);
    return;
  }
  answering = true;
  draw("Once more", null);
  scenes.reveal({ cards: [card], ...DATA.reveals[card], seconds: DATA.seconds }, false, () =>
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

/** The convention that the address names, or that this browser remembers, or that is chosen now. */
async function conventionToUse(named) {
  let name = named || stored((storage) => storage.getItem(STORED_CONVENTION));
  if (Object.hasOwn(DATA.offered, name)) return name;
  $("#backstage").hidden = false;
  name = await chooseConvention($("#backstage div"), DATA.offered);
  $("#backstage").hidden = true;
  stored((storage) => storage.setItem(STORED_CONVENTION, name));
  return name;
}

ignoreDoubleTaps();
const [firstRound, named] = decodeURIComponent(location.hash.slice(1)).split("/");
if (DATA.offered) convention = await conventionToUse(named);
tables = DATA.tables[convention];
$("#keys").append(keypad.element);
$("#round").hidden = !tables.rotates;
counter.onchange = () => setRound(counter.valueAsNumber);
addEventListener("keydown", (event) => event.target !== counter && keypad.press(event));
setRound(Number(firstRound));
begin();
