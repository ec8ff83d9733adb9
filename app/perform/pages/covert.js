// The dark screen: black until it is pressed. Nothing is done by a tap, only by a slide.

import { $, el, redraw } from "/static/dom.js";
import { written } from "/static/words.js";
import { prefer, preferences } from "./preferences.js";

const SHORTEST_SLIDE = 60;

function peekNodes({ headline, detail, row, ends, warnings, outs }, standing) {
  const place = ({ card, position, state }) =>
    el("span", { class: state }, position ?? written(card));
  const end = (card) =>
    el("p", { class: "drop", "data-command": "first", "data-value": card }, written(card));
  const small = (words) => words && el("p", { class: "small" }, written(words));
  return [
    el("h1", {}, written(headline)),
    row.length > 0 &&
      el("p", { class: row[0].position ? "order digits" : "order" }, row.map(place)),
    ends.length > 0 && el("div", { class: "ends" }, ends.map(end)),
    [ends.length > 0 ? "Slide sideways onto it." : detail, ...warnings, standing].map(small),
    outs.length > 0 && small("Leave the dark for an out."),
  ];
}

/** Set the dark screen up. A slide calls `choose(command, value)`, and each press `onPress`. */
export function darkScreen(choose, onPress) {
  const dark = $("#dark");
  let press;

  function setDark(on) {
    prefer("dark", on);
    dark.hidden = !on;
  }

  // A slide up or down that stops short must not choose a card, so cards need a sideways one.
  function target(event) {
    if (event.pointerId !== press?.pointerId) return null;
    /** @type {HTMLElement} */
    const drop = document.elementFromPoint(event.x, event.y)?.closest(".drop");
    const [across, down] = [Math.abs(event.x - press.x), Math.abs(event.y - press.y)];
    const slid = drop?.closest(".ends") ? across > down && across : down;
    return slid > SHORTEST_SLIDE ? drop : null;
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
    const drop = target(event);
    release();
    if (drop?.id === "leave") setDark(false);
    else if (drop) choose(drop.dataset.command, drop.dataset.value);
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
