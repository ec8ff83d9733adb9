// The home page. The address's fragment chooses its view: "#check", or "#check/tour".

import { $, $$, redraw } from "/static/dom.js";
import { showPicture } from "/static/link.js";
import { ignoreDoubleTaps } from "/static/presses.js";
import { askConvention } from "/static/questions.js";
import { cameraPanel, refresh } from "/static/shell.js";
import { cameraView } from "./cameras.js";
import { dropView } from "./drops.js";
import { guideView, isAnswered } from "./guides.js";
import { connectHome, isBusy, isMine, pageAddress, RUNNING } from "./line.js";
import { overview } from "./overview.js";

const VIEW_OF = {
  camera: "camera",
  check: "guide",
  round: "guide",
  learn: "guide",
  convention: "convention",
  files: "files",
};
const NO_PICTURE = { "": "Your table will show here.", none: "You will tap the cards in by hand." };

let state;
let place;

const line = connectHome((latest) => {
  const before = state;
  state = latest;
  if (state.choices.camera !== before?.choices.camera) refresh();
  if (before) draw();
  else arrive();
});
const views = {
  home: overview(line),
  camera: cameraView(line),
  guide: guideView(line),
  convention: () => {},
  files: dropView(line),
};

function arrive() {
  if (!state) return;
  const [name, from] = location.hash.slice(1).split("/");
  const view = Object.hasOwn(VIEW_OF, name) ? VIEW_OF[name] : "home";
  place = { name, view, tour: from === "tour", visit: (place?.visit ?? 0) + 1 };
  if (state.activity !== name) line.send("leave");
  if (name === "performer" || name === "rehearse") offerToOpen(name);
  if (view === "convention") findConvention(from === "files" ? from : "");
  show(view);
  const screenPlace = $(`#${view}-view .screen-place`);
  screenPlace?.append($("#screen"));
  $("#screen").hidden = !screenPlace;
  $("#steps").hidden = !place.tour;
  $("#motto").hidden = place.tour;
  $("#back").hidden = view === "home";
  scrollTo(0, 0);
  draw();
}

function show(view) {
  for (const main of $$("main")) main.hidden = main.id !== `${view}-view`;
}

/** cheney sends the browser here when a page is asked for while something else is running. */
async function offerToOpen(name) {
  history.replaceState(null, "", "#");
  if (await line.agrees("Only one can have the camera.", "End it and go on"))
    location.assign(pageAddress(name, true));
}

async function findConvention(backTo) {
  const chosen = await line.choose("convention", await askConvention($("#convention-view")));
  if (chosen && backTo && state.drop) line.send("read", state.drop.chosen);
  location.hash = backTo;
}

function draw() {
  redraw($("#fault"), state.fault, () => state.fault);
  $("#fault").hidden = !state.fault;
  $("#running").hidden = !isBusy(state) || isMine(state);
  $("#running span").textContent = RUNNING[state.activity] ?? "";
  const step = { camera: "camera", check: "camera" }[place.name];
  const current = step ?? (isAnswered(state) ? "round" : "questions");
  for (const item of $$("#steps li"))
    item.setAttribute("aria-current", item.dataset.step === current ? "step" : "false");
  drawScreen();
  views[place.view](state, place);
}

function drawScreen() {
  const { camera, choices } = state;
  $("#screen").dataset.live = camera.picture;
  $("#screen .frame").hidden = choices.camera === "phone" && !camera.picture;
  $("#screen .frame p").textContent =
    (!isMine(state) && NO_PICTURE[choices.camera]) ||
    (choices.camera !== "browser" && camera.trouble) ||
    "Starting the camera…";
  $("#pairing").hidden = camera.picture && place.name !== "camera";
}

$("#stop").onclick = () => line.send("stop");
$("#quit").onclick = async () => {
  if (!(await line.agrees("Quitting ends it.", "Quit"))) return;
  if (!(await line.send("quit"))) return;
  document.body.classList.add("closed");
  show("closed");
};

addEventListener("hashchange", arrive);
ignoreDoubleTaps();
showPicture($("#screen canvas"), "/home/picture");
cameraPanel($("#pairing"));
