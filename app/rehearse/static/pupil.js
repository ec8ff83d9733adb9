// What a pupil's page has of its own: a name, a hand to raise, and a way to leave.

import { $, el, redraw, toast } from "/static/dom.js";
import { ask } from "/static/link.js";
import { below, button } from "./pieces.js";

async function leave({ guest }) {
  const after = guest
    ? "Your rounds will be forgotten."
    : "The teacher will have to let you in again.";
  if (!confirm(`Leave the class? ${after}`)) return;
  try {
    await ask(below("leave"), { method: "POST" });
    document.body.replaceChildren(
      el("main", { id: "left" }, el("h2", {}, "You have left the class.")),
    );
  } catch (error) {
    toast(error.message);
  }
}

/** Returns { show(state) }. */
export function owner(send) {
  const corner = ([pupil, up]) => [
    el("bdi", { class: "quiet" }, pupil.name),
    button(up ? "Hand is up" : "Ask for help", () => send("hand", { up: !up }), {
      "aria-pressed": String(up),
    }),
  ];
  const foot = (pupil) => button("Leave the class", () => leave(pupil), { class: "bare quiet" });
  return {
    show({ learner: pupil, hand_up: up }) {
      redraw($("#who"), [pupil, up], corner);
      redraw($("#phones"), pupil, foot);
    },
  };
}
