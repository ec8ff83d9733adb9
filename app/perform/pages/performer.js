// The performer's page: it shows the state that cheney publishes, and sends back what is pressed.

import { click, PASS } from "/static/clicker.js";
import { $, el, redraw, toast } from "/static/dom.js";
import { connect, showPicture } from "/static/link.js";
import { homeLink } from "/static/shell.js";
import { darkScreen } from "./covert.js";
import { cueNodes } from "./cue.js";
import { earpiece } from "./earpiece.js";
import { asPreferred } from "./positions.js";
import { prefer, preferences } from "./preferences.js";
import { seenCards } from "./seen.js";
import { setUp } from "./setup.js";
import { vibrate } from "./vibration.js";

const KEYS = { backspace: "back", n: "next", l: "lock", e: "explain", w: "again" };
const SCENES = {
  stalling: ["Stalling the audience", "warn"],
  again: ["Second try", "warn"],
  reveal: ["The audience sees it", ""],
  explaining: ["Explaining", ""],
};

const send = connect("/performer/line", hear);
const seen = seenCards(send);
const speak = earpiece();
const showSetUp = setUp(send, draw);
const showDark = darkScreen(
  () => send("advance"),
  () => state?.cue.positions.length && preferences.vibrate === "positions" && vibrate(state.cue),
);
let state;
let device;

/** Whether it is safe to signal, in words, and their colour. */
function standing() {
  if (state.safe) return [state.locked ? "Locked: safe to signal" : "Safe to signal", "good"];
  if (state.calibrating) return ["Calibrating", ""];
  return SCENES[state.scene] ?? [state.sure ? "Signal for the next step" : "Do not signal yet", ""];
}

function hear(next, from) {
  const before = state;
  [state, device] = [next, from];
  if (state.pass !== before?.pass) leavePass(state.pass);
  const felt = ({ cue }) => JSON.stringify([cue.spoken, cue.positions]);
  if (before && state.cue.spoken && felt(state) !== felt(before)) vibrate(state.cue);
  draw();
}

function draw() {
  if (!state) return;
  const { entering, locked, trouble } = state;
  const cue = asPreferred(state.cue);
  const [words, colour] = standing();
  const modes = { entering, locked, troubled: trouble, "at-desk": state.desk || preferences.desk };
  for (const [name, on] of Object.entries(modes)) document.body.classList.toggle(name, Boolean(on));
  Object.assign(document.body.dataset, { intake: state.intake, scene: state.scene });

  $("#cue").dataset.tone = cue.tone;
  $("#cue").classList.toggle("dimmed", cue.dimmed);
  redraw($("#cue"), [cue, locked], () => cueNodes(cue, locked, choose));
  redraw($("#round"), [state.round, state.rules], () => [
    el("b", {}, `Round ${state.round}`),
    el("span", {}, ` · ${state.rules}`),
  ]);
  $("#act").value = state.act;
  $("#open-desk").setAttribute("aria-pressed", preferences.desk);
  Object.assign($("#trouble"), { hidden: !trouble, textContent: trouble });
  Object.assign($("#scene"), { textContent: words, className: colour });
  Object.assign($("#back"), { hidden: !state.back, textContent: state.back });
  $("#next").hidden = ["reveal", "explaining"].includes(state.scene) || state.calibrating;
  $("#lock").hidden = !state.lockable;
  $("#advance").textContent = state.advance;
  $("#advance").classList.toggle("unsure", !state.sure);

  seen.show(state);
  showSetUp(state);
  showDark(cue, words, state.advance);
  speak(state, cue, device);
}

function choose(command, value) {
  if (command === "name") seen.name();
  else send(command, { value });
}

function showDesk(shown) {
  prefer("desk", shown);
  draw();
}

function leavePass(pass) {
  try {
    localStorage.setItem(PASS, pass);
  } catch {
    toast("This browser blocks site data, so keys will not work in the audience’s window.");
  }
}

// Between the two taps of a double one, another button may have come under the finger.
let tapped;
function ignoreSlip(event) {
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.textContent !== tapped) event.stopPropagation();
  else tapped = button?.textContent;
}
for (const part of ["#cue", "footer"])
  $(part).addEventListener("click", ignoreSlip, { capture: true });

for (const name of ["advance", "back", "next", "lock"]) $(`#${name}`).onclick = () => send(name);
$("#open-desk").onclick = () => showDesk(!preferences.desk);
$("#act").onchange = ({ target }) => {
  send("act", { value: target.value });
  target.blur();
};

addEventListener("keydown", (event) => {
  if (
    !state ||
    $("dialog[open]:not(#correction)") ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  )
    return;
  // A letter would otherwise pick another routine from a list that has kept the focus.
  if (event.target.matches("select") && event.key.length === 1) event.preventDefault();
  if ($("#correction").open) return seen.press(event);
  if (click(event, send) || event.repeat) return;
  const key = event.key.toLowerCase();
  if (Object.hasOwn(KEYS, key)) send(KEYS[key]);
  else if (seen.press(event) && !state.entering && !state.desk) showDesk(true);
});
// Firefox would press the focused button as well.
addEventListener(
  "keyup",
  (event) => event.key === " " && !$("dialog[open]") && event.preventDefault(),
);

homeLink($("header .brand"));
showPicture($("canvas.picture"));
