// The home page. Its views are chosen by the address's fragment: "#check", or "#check/tour".

import { cardElement } from "/static/cards.js";
import { $, el, redraw, toast } from "/static/dom.js";
import { connect, isHere, showPicture, unpairPhones, withToken } from "/static/link.js";
import { cameraPanel, refresh } from "/static/shell.js";
import { chooser } from "./chooser.js";
import { dropView } from "./drops.js";
import { guideView } from "./guide.js";

const VIEWS = { "": "home", camera: "camera", check: "guide", round: "guide", files: "files" };
const ART = {
  perform: ["3S", "KD", "7C", "AH", "down"],
  rehearse: ["down", "down", "QH"],
  check: ["AS", "2H", "3C", "4D"],
};
const RUNNING = { "/performer": "A show is on.", "/rehearse": "A rehearsal is open." };
const BLANK = { "": "Your table will show here.", none: "You will tap the cards in by hand." };

let state;
let place;
let drawnLan;

const send = connect("/home/line", (latest) => {
  const before = state;
  state = latest;
  if (state.choices.camera !== before?.choices.camera) refresh();
  if (before) draw();
  else arrive();
});
const choose = (name, value) => send("choose", { name, value });
const views = { camera: chooser(choose), guide: guideView(send, choose), files: dropView(send) };

function arrive() {
  if (!state) return;
  const [name, tour] = location.hash.slice(1).split("/");
  place = { name: name in VIEWS ? name : "", tour: tour === "tour" };
  const view = VIEWS[place.name];
  if (view === "guide") send("guide", { value: place.name });
  else send("leave");
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== `${view}-view`;
  const screenPlace = $(`#${view}-view .screen-place`);
  screenPlace?.append($("#screen"));
  $("#screen").hidden = !screenPlace;
  $("#steps").hidden = !place.tour;
  $("#motto").hidden = place.tour;
  $("#back").hidden = view === "home";
  for (const step of $("#steps").children)
    step.ariaCurrent = step.dataset.step === place.name ? "step" : null;
  scrollTo(0, 0);
  draw();
}

function draw() {
  $("#fault").hidden = !state.fault;
  $("#fault").textContent = state.fault;
  drawScreen();
  (views[VIEWS[place.name]] ?? drawHome)(state, place);
}

function drawScreen() {
  const { camera } = state.choices;
  const guiding = VIEWS[place.name] === "guide";
  const pairing = camera === "phone" && !state.picture;
  $("#screen").dataset.live = Boolean(state.picture);
  $("#screen .frame").hidden = pairing;
  $("#screen .frame p").textContent =
    (!guiding && BLANK[camera]) ||
    (camera !== "browser" && state.trouble) ||
    "Starting the camera…";
  $("#pairing").hidden = Boolean(state.picture) && place.name !== "camera";
}

function drawHome({ choices, offers, rules, phones, use, seat, drop, camera }) {
  $("#welcome").hidden = choices.welcomed;
  $("#perform").href = withToken("/performer");
  $("#rehearse").href = withToken("/rehearse");
  $("#running").hidden = !(use in RUNNING);
  $("#running span").textContent = `${RUNNING[use]} Changing a choice below starts it afresh.`;
  $("#camera-name").textContent = camera;
  $("#change").textContent = choices.camera ? "Change" : "Choose";
  const needsSeat = !["", "none", "demo"].includes(choices.camera);
  redraw(
    $("#seat"),
    [needsSeat, seat],
    () =>
      needsSeat &&
      (seat ?? [
        "Not calibrated, so a row could be read from the wrong end. ",
        el("a", { href: "#check" }, "Calibrate"),
      ]),
  );
  for (const [name, entries] of Object.entries(offers)) {
    const list = $(`select[name="${name}"]`);
    const option = ({ value, label }) =>
      el("option", { value, selected: value === choices[name] }, label);
    redraw(list, [entries, choices[name]], () => entries.map(option));
  }
  redraw($("#rules ul"), rules, () => Object.values(rules ?? {}).map((rule) => el("li", {}, rule)));
  $("#variant-note").textContent = offers.variant.find(
    ({ value }) => value === choices.variant,
  ).note;
  if (choices.lan !== drawnLan) $("[name=lan]").checked = drawnLan = choices.lan;
  $("[name=lan]").disabled = !isHere;
  redraw($("#phones"), [choices.lan, phones], () => choices.lan && isHere && phoneNodes(phones));
  $("#last-drop").hidden = !drop;
}

// The code holds the token, so it stays folded away from any camera in the room until asked for.
function phoneNodes(phones) {
  if (!phones.length)
    return el("p", { class: "warn" }, "This computer is on no network that a phone could join.");
  const code = ({ url, qr }) =>
    el(
      "details",
      {},
      el(
        "summary",
        {},
        phones.length > 1 ? `Show the code for ${new URL(url).hostname}` : "Show the code to scan",
      ),
      el("img", { src: qr, alt: "QR code of this page" }),
      el(
        "p",
        { class: "quiet" },
        "Scan it on the same Wi-Fi, then tap Perform. The phone stays paired.",
      ),
    );
  const unpair = () =>
    unpairPhones().then(
      () => toast("Every phone is unpaired."),
      ({ message }) => toast(message),
    );
  return [
    phones.map(code),
    el("button", { class: "bare link", onclick: unpair }, "Unpair all phones"),
  ];
}

for (const [use, cards] of Object.entries(ART)) {
  const turned = (card, at) =>
    el("span", { style: `--at: ${at - (cards.length - 1) / 2}` }, cardElement(card));
  $(`#${use} .art`).append(...cards.map(turned));
  $(`#${use} .art`).ariaHidden = true;
}
for (const list of document.querySelectorAll("select[name]"))
  list.onchange = () => choose(list.name, list.value);
$("[name=lan]").onchange = ({ target }) => choose("lan", target.checked);
$("#skip").onclick = () => choose("welcomed", true);
$("#stop").onclick = () => send("stop");
$("#quit").onclick = () => {
  send("quit");
  document.body.classList.add("closed");
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== "closed-view";
};

addEventListener("hashchange", arrive);
showPicture($("#screen canvas"), "/home/picture");
cameraPanel($("#pairing"));
