// Choosing the camera.

import { cardElement } from "/static/cards.js";
import { $, el, redraw, svg } from "/static/dom.js";
import { ask, isHere, pause } from "/static/link.js";

const RETRY_MS = 3000;

const icon = (d) => svg("svg", { class: "icon", viewBox: "0 0 48 48" }, svg("path", { d }));
const PHONE =
  "M17 5h14a3 3 0 0 1 3 3v32a3 3 0 0 1-3 3H17a3 3 0 0 1-3-3V8a3 3 0 0 1 3-3zM21 13a3 3 0 1 0 6 0 3 3 0 1 0-6 0";
const LAPTOP = "M9 11h30v22H9zM4 38h40M23.5 15h1";
const KEYS =
  "M9 11h8v8H9zM20 11h8v8h-8zM31 11h8v8h-8zM9 22h8v8H9zM20 22h8v8h-8zM31 22h8v8h-8zM9 34h30v5H9z";
const LENS =
  "M11 21a13 13 0 1 0 26 0 13 13 0 1 0-26 0M19 21a5 5 0 1 0 10 0 5 5 0 1 0-10 0M24 34v8M15 42h18";

const others = () => [
  ["phone", "A phone", "The best picture. Nothing to install.", icon(PHONE)],
  ...(isHere ? [["browser", "This browser", "If your camera is not listed.", icon(LAPTOP)]] : []),
  [
    "demo",
    "Drawn cards",
    "A demo, to try cheney out.",
    el(
      "span",
      { class: "cards" },
      ["3S", "KD", "7C"].map((card) => cardElement(card)),
    ),
  ],
  ["none", "No camera", "Tap the cards in by hand.", icon(KEYS)],
];

/** Show a still from a camera. It may be busy, or waiting for the system's permission. */
async function preview(holder, camera) {
  while (holder.isConnected) {
    if (holder.offsetParent) {
      const answer = await ask(`/home/preview?camera=${encodeURIComponent(camera)}`).catch(
        () => null,
      );
      if (answer)
        return holder.replaceChildren(
          el("img", { src: URL.createObjectURL(await answer.blob()), alt: "" }),
        );
    }
    await pause(RETRY_MS);
  }
}

export function cameraView({ choose }) {
  const option = ([value, label, note, art]) =>
    el(
      "button",
      { class: "camera-option", value, onclick: () => choose("camera", value) },
      el("span", { class: "thumb", "aria-hidden": "true" }, art),
      el("span", {}, el("b", {}, label), el("small", {}, note)),
    );

  let submitted;
  $("#stream form").onsubmit = (event) => {
    event.preventDefault();
    submitted = $("#stream input").value;
    choose("camera", submitted.trim());
  };

  return ({ camera, choices }, { tour }) => {
    const { devices } = camera;
    redraw($("#cameras"), devices, () => {
      const own = devices.map(({ value, label }) =>
        option([value, label, "On this computer.", icon(LENS)]),
      );
      for (const button of own) queueMicrotask(() => preview($(".thumb", button), button.value));
      return [own, others().map(option)];
    });
    for (const button of $("#cameras").children)
      button.setAttribute("aria-pressed", button.value === choices.camera);
    const done = $("#camera-done");
    done.hidden = !choices.camera;
    done.textContent = tour ? "Continue" : "Done";
    done.href = tour ? "#round/tour" : "#";
    $("#camera-check").hidden = !(tour && choices.camera && camera.real);
    // Once it works, a password need not stay on the screen.
    if (camera.unsaved && camera.picture && $("#stream input").value === submitted)
      $("#stream input").value = "";
    redraw($("#stream p"), camera.unsaved, () => camera.unsaved);
  };
}
