// The Set-up dialog.

import { stayAwake } from "/static/awake.js";
import { $, el, redraw, toast } from "/static/dom.js";
import { ask, isHere } from "/static/link.js";
import { cameraPanel, pairingPanel } from "/static/shell.js";
import { wireCueSettings } from "./panel.js";
import { prefer, preferences } from "./preferences.js";

const SCENES = {
  waiting: "While it waits",
  blind: "While the lens is covered",
  locked: "Once the row is locked",
  stalling: "While it stalls",
  again: "After a wrong card",
};

const complain = (error) => toast(error.message);
const inputValue = (input) => (input.type === "checkbox" ? input.checked : input.value);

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

async function showSiteCode() {
  const path = `/performer/site-code?address=${encodeURIComponent($("#site").value)}`;
  const { url, qr } = await (await ask(path)).json();
  prefer("site", $("#site").value);
  const code = el("img", { class: "code", src: qr, alt: "QR code of the site" });
  $("#site-code").replaceChildren(el("a", { href: url, target: "_blank" }, code));
}

/** Wire the dialog up, and return the function that shows a state in it. */
export function setUp(send, onPreference, askConvention) {
  const dialog = $("#setup");
  let round;

  function open() {
    $("#site-code").replaceChildren(); // the convention may have changed
    dialog.showModal();
    if (isHere) showAddresses("GET").catch(complain);
  }

  $("#open-setup").onclick = open;
  $("#connect").onclick = () => {
    $("#camera-setup").open = true;
    open();
  };
  for (const name of ["calibrate", "forget-seat", "restart"]) {
    $(`#${name}`).onclick = () => {
      dialog.close();
      send(name);
    };
  }
  $("#change-convention").onclick = () => {
    dialog.close();
    askConvention();
  };
  for (const name of ["intake", "aloud"])
    $(`#${name}`).onchange = ({ target }) => send(name, { value: inputValue(target) });
  for (const name of ["pace", "table", "lock_first"]) {
    $(`#${name}`).onchange = ({ target }) => send("stage", { name, value: inputValue(target) });
  }
  wireCueSettings(onPreference);
  $("#number").onchange = ({ target }) => send("number", { value: target.valueAsNumber });
  $("#site").value = preferences.site ?? "";
  $("#show-site-code").onclick = () => showSiteCode().catch(complain);
  $("#renew").onclick = () => showAddresses("POST").catch(complain);
  $("#pairing").hidden = $("#streaming").hidden = !isHere;
  cameraPanel($("#sender"));
  pairingPanel($("#phone"), "/performer");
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

  return ({ set_up: shown, ...state }) => {
    for (const name of ["intake", "pace"]) $(`#${name}`).value = shown[name];
    for (const name of ["aloud", "table", "lock_first"]) $(`#${name}`).checked = shown[name];
    $("#intake").disabled = shown.folding;
    $("#seat").textContent = shown.seat;
    $("#rules").textContent = `Playing ${state.rules}.`;
    if (state.round !== round) $("#number").value = round = state.round;
    showWording(state.act, shown.patter);
  };
}
