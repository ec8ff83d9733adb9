// What the private pages share: the way home, unexpected errors, and a browser as the camera.
// Importing this lets a page send its own browser's camera, when that has been chosen.

import { $, el, redraw } from "./dom.js";
import { ask, isHere, pause, timeout, withToken } from "./link.js";
import { phoneSteps } from "./pairing.js";
import { sendCamera } from "./sender.js";
import { canShareWindow, shareWindow } from "./window.js";

export { pairingPanel } from "./pairing.js";

const POLL_MS = 1000;
const OWN_TROUBLE = {
  refused: "This browser was told not to use the camera. Allow it beside the address, and reload.",
  busy: "Another program is using the camera. Close it.",
  absent: "This browser finds no camera.",
  unshared: "The window is no longer shared. Share it again, or reload to use the camera.",
  paused: "This browser’s camera has stopped giving new pictures.",
};

const watchers = [];
let facts;
let own;
let ownState;
let sharing;
let shownFault;

for (const href of ["/static/shell.css", "/static/window.css"])
  document.head.append(el("link", { rel: "stylesheet", href }));

const load = async (path) => (await ask(path, { signal: timeout(5 * POLL_MS) })).json();

/** Ask again now how things stand. */
export async function refresh() {
  try {
    const latest = await load("/facts");
    if (latest.camera?.phone && isHere) latest.camera.links = (await load("/phones/camera")).links;
    facts = latest;
  } catch {
    return;
  }
  if (facts.camera?.own && isHere) own ??= sendOwnCamera();
  else if (!(facts.camera && sharing)) {
    own?.abort();
    own = ownState = sharing = undefined;
  }
  if (facts.fault && facts.fault.id !== shownFault) showFault(facts.fault);
  for (const watcher of watchers) watcher(facts);
}

async function poll() {
  for (;;) {
    await refresh();
    await pause(POLL_MS);
  }
}

function showFault({ id, sentence }) {
  shownFault = id;
  $(".fault-note")?.remove();
  const close = el("button", { onclick: () => note.remove() }, "Close");
  const note = el("p", { class: "fault-note panel warn", role: "alert" }, sentence, close);
  document.body.append(note);
}

function watch(watcher) {
  watchers.push(watcher);
  if (facts) watcher(facts);
}

/**
 * Of this browser's tabs one sends at a time. The next in line takes over when it closes. A shared
 * window does not wait its turn: it displaces whichever page is the camera.
 */
function sendOwnCamera(shared) {
  const stopper = new AbortController();
  const { signal } = stopper;
  function report(state) {
    ownState = state;
    // Safari pauses the camera of a tab that is out of view, so that tab gives up its turn.
    if (shared || state !== "paused" || !document.hidden) return;
    stopper.abort();
    own = undefined;
  }
  const send = async () => {
    const video = el("video", { class: "own-camera", playsinline: true, "aria-hidden": "true" });
    video.muted = true;
    document.body.append(video);
    const ending = await sendCamera(video, { signal, report, shared });
    if (!signal.aborted) ownState = ending;
    video.remove();
  };
  if (shared) send();
  else navigator.locks.request("cheney-camera", { signal }, send).catch(() => {});
  return stopper;
}

async function sendWindow() {
  const shared = await shareWindow();
  if (!shared) return;
  own?.abort();
  [own, sharing] = [sendOwnCamera(shared), true];
}

/** Under `cheney start`, on the laptop, make an element a link to the home page. */
export function homeLink(node) {
  const link = el("a", { class: "home-link", title: "Home", "aria-label": "cheney’s home page" });
  watch(({ home }) => {
    if (!home || !isHere) return;
    link.href = withToken(home);
    if (link.isConnected) return;
    link.append(...node.childNodes);
    node.append(link);
  });
}

function cameraNodes({ sending, own, phone, links }, state) {
  const note = (tone, words) => el("p", { class: tone }, words);
  if (!isHere) {
    if (sending) return note("good", "The camera is connected.");
    return note("quiet", "Connect the camera from cheney’s page on the laptop.");
  }
  const share = canShareWindow && el("button", { onclick: sendWindow }, "A window on this screen");
  if (own) {
    const which = sharing ? "The shared window" : "This browser’s camera";
    if (sending) return [note("good", `${which} is connected.`), share];
    if (state in OWN_TROUBLE) return [note("warn", OWN_TROUBLE[state]), share];
    return [note("quiet", "Allow the camera when the browser asks."), share];
  }
  const tab = { href: withToken("/camera"), target: "_blank" };
  const ways = phone
    ? phoneSteps(links, "Allow the camera, and stand the phone up facing the table.")
    : [
        el("p", {}, el("a", tab, "Use this computer’s browser as the camera")),
        share,
        note("quiet", "For a phone as the camera, start cheney with --lan."),
      ];
  if (!sending) return ways;
  return [
    note("good", "The camera is connected."),
    el("details", {}, el("summary", {}, "Connect another"), ways),
  ];
}

/** Keep an element showing how to connect a browser's camera. With another source it is empty. */
export function cameraPanel(node) {
  node.classList.add("camera-panel");
  watch(({ camera }) =>
    redraw(node, [camera, ownState, sharing], () => camera && cameraNodes(camera, ownState)),
  );
}

poll();
