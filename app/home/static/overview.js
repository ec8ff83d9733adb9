// The home page's first view: what to do, the camera, and the choices.

import { cardElement } from "/static/cards.js";
import { $, $$, el, redraw } from "/static/dom.js";
import { isHere, withToken } from "/static/link.js";
import { pairingPanel } from "/static/shell.js";
import { pageAddress } from "./line.js";

const TILE_CARDS = {
  perform: ["3S", "KD", "7C", "AH", "down"],
  rehearse: ["down", "down", "QH"],
  folding: ["AC", "down", "AH", "down"],
  check: ["AS", "2H", "3C", "4D"],
};
const NO_SEAT = "cheney will see which end a row starts at from your first deal, or ask you.";

export function overview({ choose }) {
  let drawnLan;
  let shown;

  for (const [tile, cards] of Object.entries(TILE_CARDS)) {
    const fanned = (card, at) =>
      el("span", { style: `--at: ${at - (cards.length - 1) / 2}` }, cardElement(card));
    $(`#${tile} .art`).append(...cards.map(fanned));
    $(`#${tile} .art`).setAttribute("aria-hidden", "true");
  }
  for (const list of $$("select[name]"))
    list.onchange = async () => {
      if (!(await choose(list.name, list.value))) list.value = shown[list.name] ?? "";
    };
  for (const panel of $$("#phones [data-page]"))
    pairingPanel(panel, panel.dataset.page, panel.dataset.label);
  $("[name=lan]").onchange = ({ target }) => choose("lan", target.checked);
  $("[name=lan]").disabled = !isHere;
  $("#perform").hidden = $("#rehearse").hidden = $("#folding").hidden = !isHere;
  $("#skip").onclick = () => choose("welcomed", true);

  function drawList(name, offers) {
    const chosen = shown[name];
    const option = ({ value, label }) => el("option", { value, selected: value === chosen }, label);
    redraw($(`select[name="${name}"]`), [offers, chosen], () => [
      !offers.some(({ value }) => value === chosen) &&
        el("option", { value: "", selected: true, disabled: true }, "Not chosen yet"),
      offers.map(option),
    ]);
    $(`#${name}-note`)?.replaceChildren(offers.find(({ value }) => value === chosen)?.note ?? "");
  }

  return ({ choices, shared, offers, camera, phones_let_in, drop }) => {
    shown = { ...choices, ...shared };
    $("#welcome").hidden = choices.welcomed;
    $("#perform").href = pageAddress("performer");
    $("#rehearse").href = pageAddress("rehearse");
    $("#folding").href = `${pageAddress("rehearse")}#learn/folding`;
    $("#mind-reader").href = withToken("/home/mind-reader");
    $("#camera-name").textContent = camera.name;
    $("#change").textContent = choices.camera ? "Change" : "Choose";
    $("#unsaved").textContent = camera.unsaved;
    $("#seat").textContent = choices.camera && camera.real ? (camera.seat ?? NO_SEAT) : "";
    for (const [name, entries] of Object.entries(offers)) drawList(name, entries);
    if (choices.lan !== drawnLan) $("[name=lan]").checked = drawnLan = choices.lan;
    $("#phones").hidden = !(phones_let_in && isHere);
    $("#last-drop").hidden = !drop;
  };
}
