// Spoken cues. They start off, need a sound check, and never share a device with the audience's voice.

import { $, el, redraw, toast } from "/static/dom.js";
import { hush, say } from "/static/voice.js";
import { spoken } from "/static/words.js";

const TEST = "Sound check. Only you should hear this.";
const SHARED =
  "This device speaks to the audience, so it will not speak cues. Use the earpiece with a phone.";

export function earpiece() {
  let mode = "off"; // then "checking", then "on"
  let barred = true;
  let words = "";

  function become(next) {
    mode = next;
    if (mode === "off") hush();
    if (mode === "on" && words) say(spoken(words));
    draw();
  }

  function check() {
    if (say(TEST)) become("checking");
    else
      toast("This browser has no voice of its own. Install one in the system’s speech settings.");
  }

  function stop(why) {
    if (mode === "off") return;
    become("off");
    toast(why);
  }

  const button = (label, onclick) => el("button", { onclick }, label);
  const panels = {
    off: () => [
      el("p", {}, "Spoken cues are off. Put the earpiece in first."),
      button("Sound check", check),
    ],
    checking: () => [
      el("p", {}, "Did you hear that in the earpiece, and nowhere else?"),
      el(
        "div",
        { class: "choices" },
        button("Yes, speak my cues", () => become("on")),
        button("No", () => become("off")),
      ),
    ],
    on: () => [
      el("p", { class: "good" }, "Cues are spoken."),
      button("Stop speaking", () => become("off")),
    ],
  };

  function draw() {
    redraw(
      $("#earpiece"),
      [mode, barred],
      barred ? () => el("p", { class: "quiet" }, SHARED) : panels[mode],
    );
  }

  // An earpiece that drops out hands its sound to the loudspeaker.
  navigator.mediaDevices?.addEventListener("devicechange", () =>
    stop("The sound devices changed, so spoken cues are off. Do the sound check again."),
  );

  return (state, cue, device) => {
    barred = state.loud.includes(device);
    if (barred) stop(SHARED);
    const changed = cue.spoken !== words;
    words = cue.spoken;
    if (changed && mode === "on") words ? say(spoken(words)) : hush();
    draw();
  };
}
