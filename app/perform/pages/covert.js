// The dark screen: black until it is pressed. Nothing is done by a tap, only by a slide.

import { $, el, redraw } from "/static/dom.js";
import { written } from "/static/words.js";
import { prefer, preferences } from "./preferences.js";

const SHORTEST_SLIDE = 60;

function peekNodes({ headline, detail, row, warnings, outs }, standing) {
  const place = ({ card, position, state }) =>
    el("span", { class: state }, position ?? written(card));
  const small = (words) => words && el("p", { class: "small" }, written(words));
  return [
    el("h1", {}, written(headline)),
    row.length > 0 &&
      el("p", { class: row[0].position ? "order digits" : "order" }, row.map(place)),
    [detail, ...warnings, standing].map(small),
    outs.length > 0 && small("Leave the dark for an out."),
  ];
}

/** Set the dark screen up. `onPress` is called at each press, and `advance` gives the signal. */
export function darkScreen(advance, onPress) {
  const dark = $("#dark");
  let press;

  function setDark(on) {
    prefer("dark", on);
    dark.hidden = !on;
    for (const part of document.querySelectorAll("body > :is(header, main, footer)"))
      part.inert = on;
  }

  function target(event) {
    const slid =
      event.pointerId === press?.pointerId &&
      Math.abs(event.clientY - press.clientY) > SHORTEST_SLIDE;
    return slid ? document.elementFromPoint(event.clientX, event.clientY)?.closest(".drop") : null;
  }

  function light(over) {
    for (const drop of dark.querySelectorAll(".drop")) drop.classList.toggle("over", drop === over);
  }

  function release() {
    press = undefined;
    dark.classList.remove("pressed");
    light(null);
  }

  dark.onpointerdown = (event) => {
    press = event;
    dark.setPointerCapture(event.pointerId);
    dark.classList.add("pressed");
    onPress();
  };
  dark.onpointermove = (event) => light(target(event));
  dark.onpointerup = (event) => {
    const dropped = target(event)?.id;
    release();
    if (dropped === "leave") setDark(false);
    if (dropped === "signal") advance();
  };
  dark.onpointercancel = release;
  dark.oncontextmenu = (event) => event.preventDefault();
  addEventListener("blur", release);

  $("#go-dark").onclick = () => {
    const dialog = $("#about-dark");
    const go = () => {
      dialog.close();
      prefer("knows-dark", true);
      setDark(true);
    };
    if (preferences["knows-dark"]) return go();
    $("button", dialog).onclick = go;
    dialog.showModal();
  };
  setDark(preferences.dark);

  return (cue, standing, signal) => {
    $("#signal").textContent = `Slide here: ${signal}`;
    $("#peek").classList.toggle("dimmed", cue.dimmed);
    redraw($("#peek"), [cue, standing], () => peekNodes(cue, standing));
  };
}
