// The camera's page. It is told nothing about the cards, and shows the picture only when asked to.

import { stayAwake } from "./awake.js";
import { $, el, stored } from "./dom.js";
import { sendCamera } from "./sender.js";
import { canShareWindow, shareWindow } from "./window.js";

const LENS = "cheney-lens";
const AIMING_MS = 60_000;
const STATES = {
  starting: "Starting the camera…",
  sending: "Connected",
  away: "The camera is off until cheney is in reach",
  paused: "The camera is paused",
  busy: "Another app is using the camera",
  absent: "This device has no camera",
};
const ENDINGS = {
  refused: [
    "The camera is not allowed",
    "Allow it for this site, from the button beside the address, then try again.",
    "Try again",
  ],
  displaced: ["Another page is the camera", "Only one can be at a time.", "Use this one"],
  unshared: ["The window is no longer shared", "Share it again, or use a camera.", "Use a camera"],
  unpaired: ["This phone is no longer paired", "Scan the code on the laptop again."],
};

let lens = stored((store) => store.getItem(LENS));
let torch = false;
let track;
let stopper;
let running;
let dimming;

function report(state) {
  if (document.body.dataset.state === state) return;
  document.body.dataset.state = state;
  $("#state").textContent = STATES[state] ?? "Not connected";
}

async function offerControls(opened) {
  track = opened;
  $("#aim").hidden = false;
  $("#torch").hidden = !track.getCapabilities?.().torch;
  if (torch) light(true);
  const lenses = (await navigator.mediaDevices.enumerateDevices()).filter(
    ({ kind }) => kind === "videoinput",
  );
  const option = ({ deviceId, label }, at) =>
    el("option", { value: deviceId }, label || `Lens ${at + 1}`);
  $("#lens").replaceChildren(...lenses.map(option));
  $("#lens").value = track.getSettings().deviceId;
  $("#lens").hidden = lenses.length < 2;
}

async function light(on) {
  torch = await track
    .applyConstraints({ ...track.getConstraints(), advanced: [{ torch: on }] })
    .then(
      () => on,
      () => false,
    );
  $("#torch").ariaPressed = torch;
}

function aim(on) {
  document.body.classList.toggle("aiming", on);
  $("#aim").textContent = on ? "Hide the picture" : "Show the picture";
  clearTimeout(dimming);
  if (on) dimming = setTimeout(aim, AIMING_MS, false);
}

async function start(shared) {
  // A phone can have only one lens open, so the last is let go of first.
  stopper?.abort();
  stopper = new AbortController();
  const { signal } = stopper;
  await running;
  if (signal.aborted) return;
  $("#notice").hidden = true;
  report("starting");
  running = sendCamera($("video"), { lens, shared, signal, report, onTrack: offerControls });
  const ending = await running;
  if (ending === "stopped") return;
  const [title, advice, action] = ENDINGS[ending];
  report(ending);
  for (const name of ["#lens", "#torch", "#aim"]) $(name).hidden = true;
  $("#notice h1").textContent = title;
  $("#notice p").textContent = advice;
  Object.assign($("#notice button"), { textContent: action ?? "", hidden: !action });
  $("#notice").hidden = false;
}

$("#lens").onchange = ({ target }) => {
  lens = target.value;
  stored((store) => store.setItem(LENS, lens));
  aim(true);
  start();
};
$("#torch").onclick = () => light(!torch);
$("#aim").onclick = () => aim(!document.body.classList.contains("aiming"));
$("#notice button").onclick = () => start();
$("#window").hidden = !canShareWindow;
$("#window").onclick = async () => {
  const shared = await shareWindow();
  if (shared) start(shared);
};
stayAwake();
start();
