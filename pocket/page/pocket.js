// cheney on one phone: this starts the worker and the camera, and asks the first visit's questions.

import { stayAwake } from "/static/awake.js";
import { chooseConvention, option, showQuestion } from "/static/convention.js";
import { $, $$, el, toast } from "/static/dom.js";
import { ignoreDoubleTaps } from "/static/presses.js";
import { canShareWindow, shareWindow } from "/static/window.js";
import { camera } from "./camera.js";
import { choices, keepRound, lastRound, remember } from "./choices.js";
import { site, startWorker } from "./engine.js";
import { showMarks } from "./marks.js";
import { explained, keepOffline, obstacle, stop } from "./start.js";
import { view } from "./view.js";

const STARTING = "Starting the camera…";
const MODES = [
  ["magician", "It reads minds", "A spectator points it at four cards, and it names the fifth."],
  ["assistant", "It cues me", "It glances at five cards, and tells you which to hide."],
  ["check", "Practise", "Show it five cards, lay your row, and it grades you."],
];
const logsLines = new URLSearchParams(location.search).has("lines");
const show = view(send);
let ask;
let state;
let timer;
let isRestored = false;
let isWatching = false;

function hear(next) {
  if (!next) return;
  state = next;
  show(state);
  if (state.trouble) $("#trouble span").textContent = state.trouble;
  else $("#retry").hidden = true;
  if (logsLines && isWatching && state.line) console.log(JSON.stringify(state.line));
  clearTimeout(timer);
  if (state.refresh_in !== null) timer = setTimeout(send, 1000 * state.refresh_in + 20, "refresh");
  if (!isRestored) return;
  remember({ act: state.act, handling: state.handling });
  keepRound(state.round);
}

function fail(error) {
  if (error.name === "Refusal") return toast(error.message);
  console.error(error.message);
  stop(explained(error));
}

/** Give the worker a command. Resolves to whether it was carried out. */
function send(name, fields = {}) {
  return ask({ do: name, ...fields }).then(
    (next) => hear(next) ?? true,
    (error) => fail(error) ?? false,
  );
}

async function asking(question) {
  const node = el("div");
  $("#question").replaceChildren(node);
  document.body.classList.add("asking");
  const answer = await question(node);
  document.body.classList.remove("asking");
  return answer;
}

async function useConvention(fragment) {
  const isUsed = await send("convention", { value: fragment });
  if (isUsed) remember({ convention: fragment });
  return isUsed;
}

async function askConvention(mayCancel = false) {
  const presets = await ask({ do: "conventions" });
  const find = (examples) => ask({ do: "find", examples });
  const name = await asking(
    (node) =>
      new Promise((resolve) => {
        chooseConvention(node, presets, find).then(resolve);
        if (mayCancel) node.after(el("button", { onclick: () => resolve(null) }, "Cancel"));
      }),
  );
  if (name) await useConvention(Object.hasOwn(presets, name) ? `convention=${name}` : name);
}

/** Use the convention in the address, if it has one. It is then dropped, so that a later choice holds. */
async function followLink() {
  const fragment = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  return useConvention(fragment);
}

const hasLink = () => location.hash.startsWith("#convention");

const askMode = (node) =>
  new Promise((resolve) => {
    const options = MODES.map(([act, label, detail]) => option(label, detail, () => resolve(act)));
    const tip = el("p", { class: "quiet" }, "In a show, ⋯ in the corner leads back to the others.");
    showQuestion(node, "What shall it do?", options, tip);
  });

async function chooseMode(act) {
  await send("backstage", { value: act !== "magician" });
  if (act !== state.act) await send("act", { value: act }); // which would end a reveal
}

/** Bring back the last visit's choices, and ask for any that were never made. */
async function restore() {
  const saved = choices.convention ?? (logsLines && "convention=rank-first");
  const isKnown = hasLink()
    ? await followLink()
    : saved && (await send("convention", { value: saved }));
  if (!isKnown) await askConvention();
  await chooseMode(choices.act ?? (logsLines ? "magician" : await asking(askMode)));
  if (choices.handling) await send("intake", { value: choices.handling });
  await send("number", { value: lastRound() });
  isRestored = true;
  hear({ ...state, line: null });
  addEventListener("hashchange", async () => {
    if (hasLink() && (await followLink())) toast(`Convention: ${state.rules}.`);
  });
}

function watch() {
  const use = camera($("#camera video"), {
    async onOpen(held) {
      await send("lose", { value: STARTING });
      await send("held", { value: held || logsLines });
    },
    async onFrame(picture, time, crop) {
      const size = { width: picture.width, height: picture.height };
      isWatching = true;
      // A frame that cannot be read loses the picture, but not the round or the keypad.
      await ask({ do: "frame", time }, picture).then(hear, (error) => {
        console.error(error.message);
        return send("lose", { value: explained(error) });
      });
      showMarks($("#marks"), state.marks, size, crop);
    },
    async onTrouble(words) {
      isWatching = true;
      await send("lose", { value: words });
      $("#retry").hidden = false;
    },
  });
  const choose = (shared) => {
    $("#setup").close();
    $("#lens").hidden = !shared;
    use(shared);
  };
  $("#retry").onclick = $("#lens").onclick = () => choose(null);
  $("#window").hidden = !canShareWindow;
  $("#window").onclick = () => shareWindow().then((shared) => shared && choose(shared));
  use();
}

function showProgress(share) {
  if ($("#start progress").hidden) return; // a failure has taken its place
  const words = share < 1 ? `Downloading, this once: ${Math.floor(100 * share)}%` : "Starting…";
  $("#start progress").value = share;
  $("#start p").textContent = words;
  if (state)
    $("#trouble span").textContent = share < 1 ? `The camera will follow. ${words}` : STARTING;
}

/** The keypad works as soon as Python does, and goes on working if the camera's part cannot start. */
async function start() {
  ask = startWorker(showProgress);
  await ask({ do: "start-python", site });
  await send("lose", { value: STARTING });
  const restored = restore().then(() => document.body.classList.remove("starting"));
  const failure = await ask({ do: "start-camera" }).catch((error) => error);
  if (!failure) keepOffline();
  await restored;
  if (!failure) return watch();
  await send("lose", { value: explained(failure) });
  Object.assign($("#retry"), { hidden: false, onclick: () => location.reload() });
}

for (const tab of $$("nav button")) tab.onclick = () => chooseMode(tab.value);
$("#change-convention").onclick = () => {
  $("#setup").close();
  askConvention(true).catch(fail);
};
ignoreDoubleTaps();
stayAwake();
if (obstacle()) stop(obstacle());
else start().catch(fail);
