// The performer's page: it shows the state that cheney publishes, and sends back what is pressed.

import { click, PASS } from "/static/clicker.js";
import { $, el, redraw, stored, targetOf, toast } from "/static/dom.js";
import { connect, showPicture } from "/static/link.js";
import { ignoreDoubleTaps } from "/static/presses.js";
import { askConvention, askRoutine } from "/static/questions.js";
import { homeLink } from "/static/shell.js";
import { darkScreen } from "./covert.js";
import { earpiece } from "./earpiece.js";
import { showPanel, vibrateOnChange } from "./panel.js";
import { prefer, preferences } from "./preferences.js";
import { seenCards } from "./seen.js";
import { setUp } from "./setup.js";
import { vibrate } from "./vibration.js";

const KEYS = { backspace: "back", n: "next", l: "lock", e: "explain", w: "again" };
// For each question, what asks it and the command that carries its answer.
const QUESTIONS = {
  routine: { ask: askRoutine, command: "act" },
  convention: { ask: askConvention, command: "convention" },
};

const send = connect("/performer/line", hear);
const seen = seenCards(send);
const speak = earpiece();
const showSetUp = setUp(send, draw, () => showQuestion("convention", true));
const showDark = darkScreen(
  choose,
  () => state?.cue.positions.length && preferences.vibrate === "positions" && vibrate(state.cue),
);
let state;
let device;

function hear(next, from) {
  const before = state;
  [state, device] = [next, from];
  if (state.clicker_pass !== before?.clicker_pass) leavePass(state.clicker_pass);
  if (state.question !== before?.question) showQuestion(state.question);
  vibrateOnChange(state.cue, before?.cue);
  draw();
}

/** Put a question in place of the cue, or with none, bring the cue back. */
async function showQuestion(name, optional = false) {
  const node = el("div");
  const cancel = el("button", { onclick: () => showQuestion(state.question) }, "Cancel");
  document.body.classList.toggle("asking", Boolean(name));
  $("#question").replaceChildren(node, optional ? cancel : "");
  if (!name) return;
  try {
    send(QUESTIONS[name].command, { value: await QUESTIONS[name].ask(node) });
    if (optional) showQuestion(state.question);
  } catch (error) {
    toast(error.message);
    node.append(el("button", { onclick: () => showQuestion(name, optional) }, "Try again"));
  }
}

function draw() {
  if (!state) return;
  const { buttons, desk, trouble } = state;
  const { cue, words } = showPanel(state, choose);
  const atDesk = desk.needed || preferences.desk;
  const modes = { entering: desk.entering, troubled: trouble, "at-desk": atDesk };
  for (const [name, on] of Object.entries(modes)) document.body.classList.toggle(name, Boolean(on));
  document.body.dataset.intake = state.set_up.intake;

  redraw($("#round"), [state.round, state.rules], () => [
    el("b", {}, `Round ${state.round}`),
    el("span", {}, ` · ${state.rules}`),
  ]);
  $("#act").value = state.act;
  $("#open-desk").setAttribute("aria-pressed", preferences.desk);
  Object.assign($("#trouble"), { hidden: !trouble, textContent: trouble });

  seen.show(desk, state.round);
  showSetUp(state);
  showDark(cue, words, buttons.advance);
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
  if (stored((storage) => storage.setItem(PASS, pass)) === null)
    toast("This browser blocks site data, so keys will not work in the audience’s window.");
}

function pressKey(event) {
  const busy = $(".asking, dialog[open]:not(#correction)");
  if (!state || busy || event.ctrlKey || event.metaKey || event.altKey) return;
  // A letter would otherwise pick another routine from a list that has kept the focus.
  if (targetOf(event).matches("select") && event.key.length === 1) event.preventDefault();
  if ($("#correction").open) return seen.press(event);
  if (click(event, send) || event.repeat) return;
  const key = event.key.toLowerCase();
  if (Object.hasOwn(KEYS, key)) send(KEYS[key]);
  else if (seen.press(event) && !state.desk.entering && !state.desk.needed) showDesk(true);
}

for (const name of ["advance", "back", "next", "lock"]) $(`#${name}`).onclick = () => send(name);
$("#open-desk").onclick = () => showDesk(!preferences.desk);
$("#act").onchange = ({ target }) => {
  send("act", { value: target.value });
  target.blur();
};
addEventListener("keydown", pressKey);
// Firefox would press the focused button as well.
addEventListener(
  "keyup",
  (event) => event.key === " " && !$(".asking, dialog[open]") && event.preventDefault(),
);

ignoreDoubleTaps();
homeLink($("header .brand"));
showPicture($("canvas.picture"));
