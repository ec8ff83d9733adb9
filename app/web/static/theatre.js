// Playing scenes on a page that has theatre.css and the markup of theatre.html.

import { cardElement } from "./cards.js";
import { $, el, svg } from "./dom.js";

const MUSING_MS = 5000;
const LONG_LINE = 70;
const SPOKEN_SCENES = ["stalling", "again", "locked"];

/**
 * Draw the stage, and return its scenes.
 * @param {(line: string) => unknown} [speak] is given each line that could be said aloud
 */
export function theatre(speak = () => {}) {
  let timer;

  function stage(scene, line, spoken) {
    document.body.dataset.scene = scene;
    $("#line").replaceChildren(el("span", { class: line.length > LONG_LINE && "long" }, line));
    if (spoken) speak(line);
  }

  function lay(cards) {
    const leaf = (card) =>
      el("div", { class: "leaf" }, cardElement("down"), card && cardElement(card));
    $("#cards").replaceChildren(...cards.map(leaf));
  }

  function clear() {
    clearTimeout(timer);
    if ($("#cards .card + .card") || !$("#cards .card")) lay([null]);
  }

  const ray = (n) =>
    svg("path", { d: `M 0 ${n % 6 ? -91 : -84} V -96`, transform: `rotate(${n * 5})` });
  const rings = [98, 96, 80].map((r) => svg("circle", { r }));
  const rays = Array.from({ length: 72 }, (_, n) => ray(n));
  $("#halo").append(svg("svg", { viewBox: "-100 -100 200 200" }, rings, rays));
  clear();

  /** Show a face-down card, and these lines in turn. Each is spoken once, if at all. */
  function muse(scene, lines, spoken = false, turn = 0) {
    clear();
    stage(scene, lines[turn % lines.length], spoken && turn < lines.length);
    if (lines.length > 1) timer = setTimeout(() => muse(scene, lines, spoken, turn + 1), MUSING_MS);
  }

  /** Give each of the beats for `seconds`, then turn the cards over and call `then`. */
  function reveal({ cards, title, beats, seconds }, spoken = true, then = () => {}) {
    clear();
    if (beats.length) {
      stage("thinking", beats[0], spoken);
      const rest = { cards, title, beats: beats.slice(1), seconds };
      timer = setTimeout(() => reveal(rest, spoken, then), seconds * 1000);
      return;
    }
    lay(cards);
    stage("reveal", title, spoken);
    then();
  }

  /** Go from one state of the audience's page to the next. `onChange` runs before a new scene. */
  function follow(state, before, onChange = () => {}) {
    const moment = (one) => JSON.stringify([one?.scene, one?.lines, one?.cards]);
    if (moment(state) === moment(before)) return;
    onChange();
    // A page that opens after the reveal, or comes back from its slides, does not play it again.
    const late = !before || before.scene === "explaining";
    if (state.scene === "reveal") reveal(late ? { ...state, beats: [] } : state, !late);
    else muse(state.scene, state.lines ?? [""], SPOKEN_SCENES.includes(state.scene));
  }

  return { muse, reveal, follow };
}
