// The audience's page, and at /overlay its layout for OBS. It is told no card until the reveal.

import { stayAwake } from "/static/awake.js";
import { click, fullScreen, PASS } from "/static/clicker.js";
import { $, redraw, stored } from "/static/dom.js";
import { connect } from "/static/link.js";
import { theatre } from "/static/theatre.js";
import { hush, say } from "/static/voice.js";
import { showBoard } from "./board.js";
import { slideNodes } from "./slides.js";

const isOverlay = location.pathname === "/overlay";
const scenes = theatre((line) => last.aloud && !isOverlay && say(line, 0.95));
let last;

function show(state) {
  const before = last;
  last = state;
  if (!state.aloud) hush();
  $("#table").hidden = !state.table;
  if (state.table) $("#table").src = state.table;
  else $("#table").removeAttribute("src");
  redraw($("#slide"), state.slide, (slide) => slide && slideNodes(slide));
  showBoard(state);
  scenes.follow(state, before, hush);
}

// Errors are the performer's business: this page never shows one.
const send = connect("/audience/line", show, () => {});

document.documentElement.classList.toggle("overlay", isOverlay);
addEventListener("keydown", (event) => {
  if (event.key.toLowerCase() === "f" && !event.ctrlKey && !event.metaKey) fullScreen();
  click(event, (name) => {
    const pass = stored((storage) => storage.getItem(PASS));
    if (pass) send(name, { pass });
  });
});

let resting;
if (!isOverlay) {
  addEventListener("click", fullScreen);
  addEventListener("pointermove", () => {
    document.body.classList.add("pointing");
    clearTimeout(resting);
    resting = setTimeout(() => document.body.classList.remove("pointing"), 2000);
  });
  stayAwake();
}
