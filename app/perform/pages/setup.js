// The Set-up dialog.

import { stayAwake } from "/static/awake.js";
import { $, el, redraw, toast } from "/static/dom.js";
import { ask, isHere, unpairPhones } from "/static/link.js";
import { cameraPanel } from "/static/shell.js";
import { prefer, preferences } from "./preferences.js";
import { canVibrate } from "./vibration.js";

const SCENES = {
  waiting: "While it waits",
  blind: "While the lens is covered",
  locked: "Once the row is locked",
  stalling: "While it stalls",
  again: "After a wrong card",
};
const NO_PHONES =
  "To open this page on a phone, put both on one network. Then let phones in on the home page, or start cheney with --lan.";

const complain = (error) => toast(error.message);
const valueOf = (input) => (input.type === "checkbox" ? input.checked : input.value);

// The code holds the token, so it stays folded away from any camera in the room until asked for.
async function showPhoneLinks() {
  const links = await (await ask("/performer/phone")).json();
  const link = ({ url, qr }) =>
    el(
      "details",
      {},
      el("summary", {}, `Show the code for ${new URL(url).hostname}`),
      el("img", { src: qr, alt: "QR code of the performer’s page" }),
      el("p", { class: "quiet" }, `The audience’s page is at ${new URL(url).origin}`),
    );
  const stays = el(
    "p",
    { class: "quiet" },
    "A phone stays paired after a restart, until it is unpaired on the laptop.",
  );
  $("#phone").replaceChildren(
    ...(links.length ? [...links.map(link), stays] : [el("p", {}, NO_PHONES)]),
  );
}

async function showAddresses(method) {
  const controls = await (await ask("/performer/controls", { method })).json();
  const address = ([label, value]) =>
    el(
      "label",
      {},
      label,
      el("input", {
        type: "text",
        readonly: true,
        value,
        onfocus: ({ target }) => target.select(),
      }),
    );
  const all = { "A transparent browser source for OBS": `${location.origin}/overlay`, ...controls };
  $("#addresses").replaceChildren(...Object.entries(all).map(address));
}

/** Wire the dialog up, and return the function that shows a state in it. */
export function setUp(send, onPreference) {
  const dialog = $("#setup");
  let last;

  function open() {
    dialog.showModal();
    showPhoneLinks().catch(complain);
    if (isHere) showAddresses("GET").catch(complain);
  }

  $("#open-setup").onclick = open;
  $("#connect").onclick = () => {
    $("#camera-setup").open = true;
    open();
  };
  for (const name of ["calibrate", "restart"]) {
    $(`#${name}`).onclick = () => {
      dialog.close();
      send(name);
    };
  }
  for (const name of ["intake", "aloud"])
    $(`#${name}`).onchange = ({ target }) => send(name, { value: valueOf(target) });
  for (const name of ["pace", "table", "lock_first"]) {
    $(`#${name}`).onchange = ({ target }) => send("stage", { name, value: valueOf(target) });
  }
  for (const name of ["cue-by", "vibrate"]) {
    $(`#${name}`).value = preferences[name];
    $(`#${name}`).onchange = ({ target }) => {
      prefer(name, target.value);
      onPreference();
    };
  }
  $("#number").onchange = ({ target }) => send("number", { value: target.valueAsNumber });
  $("#unpair").onclick = () =>
    unpairPhones()
      .then(showPhoneLinks)
      .then(() => toast("Every phone is unpaired, a camera’s too."), complain);
  $("#renew").onclick = () => showAddresses("POST").catch(complain);
  $("#unpair").hidden = $("#streaming").hidden = !isHere;
  $("#vibration").hidden = !canVibrate;
  cameraPanel($("#sender"));
  stayAwake((awake) => {
    $("#awake").textContent = awake
      ? "This screen is being kept awake."
      : "Touch the page to keep this screen awake.";
  });

  // A box is refilled only while it is not being typed in.
  function showWording(act, patter) {
    const box = (scene) =>
      el(
        "label",
        {},
        SCENES[scene],
        el("textarea", {
          name: scene,
          onchange: ({ target }) => send("word", { scene, value: target.value }),
        }),
      );
    redraw($("#wording"), act, () => Object.keys(patter).map(box));
    for (const area of dialog.querySelectorAll("textarea:not(:focus)")) {
      Object.assign(area, {
        value: patter[area.name].join("\n"),
        rows: patter[area.name].length + (innerWidth < 600),
      });
    }
  }

  return (state) => {
    $("#intake").value = state.intake;
    $("#intake").disabled = state.folding;
    $("#aloud").checked = state.aloud;
    $("#pace").value = state.staging.pace;
    for (const name of ["table", "lock_first"]) $(`#${name}`).checked = state.staging[name];
    $("#seat").textContent = state.seat;
    $("#rules").textContent =
      `Playing ${state.rules}. Choose another on the home page or the command line.`;
    if (state.round !== last?.round) $("#number").value = state.round;
    showWording(state.act, state.patter);
    last = state;
  };
}
