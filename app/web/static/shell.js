// What the private pages share: the way home, and a browser as the camera.
// Importing this lets a page send its own browser's camera, when that has been chosen.

import { el, redraw } from "./dom.js";
import { ask, isHere, withToken } from "./link.js";
import { sendCamera } from "./sender.js";

const POLL_MS = 1000;
const OWN_TROUBLE = {
  refused: "This browser was told not to use the camera. Allow it beside the address, and reload.",
  busy: "Another program is using the camera. Close it.",
  absent: "This browser finds no camera.",
};
const WARNING_STEPS = {
  iPhone: [
    "Tap ",
    el("b", {}, "Show Details"),
    ", then ",
    el("b", {}, "visit this website"),
    " and ",
    el("b", {}, "Visit Website"),
    ".",
  ],
  Android: ["Tap ", el("b", {}, "Advanced"), ", then ", el("b", {}, "Proceed"), "."],
};

const watchers = [];
let facts;
let own;
let ownState;

document.head.append(el("link", { rel: "stylesheet", href: "/static/shell.css" }));

/** Ask again now how things stand. */
export async function refresh() {
  facts = await ask("/facts").then(
    (answer) => answer.json(),
    () => facts,
  );
  if (!facts) return;
  if (facts.camera?.own && isHere) own ??= sendOwnCamera();
  else {
    own?.abort();
    own = ownState = undefined;
  }
  for (const watcher of watchers) watcher(facts);
}

async function poll() {
  await refresh();
  setTimeout(poll, POLL_MS);
}

function watch(watcher) {
  watchers.push(watcher);
  if (facts) watcher(facts);
}

/** Of this browser's tabs one sends at a time. The next in line takes over when it closes. */
function sendOwnCamera() {
  const stopper = new AbortController();
  const { signal } = stopper;
  function report(state) {
    ownState = state;
    // Safari pauses the camera of a tab that is out of view, so that tab gives up its turn.
    if (state !== "paused" || !document.hidden) return;
    stopper.abort();
    own = undefined;
  }
  const send = async () => {
    const video = el("video", { class: "own-camera", playsinline: true, "aria-hidden": "true" });
    video.muted = true;
    document.body.append(video);
    ownState = await sendCamera(video, { signal, report });
    video.remove();
  };
  navigator.locks.request("cheney-camera", { signal }, send).catch(() => {});
  return stopper;
}

/** Under `cheney start`, make an element a link to the home page. */
export function homeLink(node) {
  const link = el("a", { class: "home-link", title: "Home", "aria-label": "cheney’s home page" });
  watch(({ home }) => {
    if (!home) return;
    link.href = withToken(home);
    if (link.isConnected) return;
    link.append(...node.childNodes);
    node.append(link);
  });
}

function phoneSteps(phones) {
  if (!phones.length) {
    return el(
      "p",
      { class: "warn" },
      "This computer is on no network. Join the phone’s Wi-Fi or its hotspot.",
    );
  }
  const code = ({ url, qr }) =>
    el("img", { class: "code", src: qr, alt: "QR code of the camera’s page", "data-url": url });
  const other = (link) =>
    el("details", {}, el("summary", {}, `Or try ${new URL(link.url).hostname}`), code(link));
  const step = ([phone, words]) =>
    el(
      "li",
      {},
      el("span", { class: "quiet" }, `${phone}: `),
      words.map((part) => part.cloneNode?.(true) ?? part),
    );
  return el(
    "div",
    { class: "pairing" },
    el("div", {}, code(phones[0]), phones.slice(1).map(other)),
    el(
      "ol",
      {},
      el(
        "li",
        {},
        "Put the phone on this computer’s Wi-Fi, and scan the code with its camera app.",
      ),
      el(
        "li",
        {},
        "It warns that the connection is not private, because the page comes from this computer.",
        el("ul", {}, Object.entries(WARNING_STEPS).map(step)),
      ),
      el("li", {}, "Allow the camera, and stand the phone up facing the table."),
    ),
    el(
      "details",
      {},
      el("summary", {}, "The page does not open"),
      el(
        "p",
        {},
        "If this computer’s firewall asks about Python, allow it. A venue’s Wi-Fi often keeps devices apart: join this computer to the phone’s hotspot instead.",
      ),
    ),
  );
}

function cameraNodes({ sending, own, here, phones }, state) {
  if (own) {
    if (sending) return el("p", { class: "good" }, "This browser’s camera is connected.");
    const waiting = isHere
      ? "Allow the camera when the browser asks."
      : "Open cheney on the laptop, and allow the camera.";
    return el(
      "p",
      { class: state in OWN_TROUBLE ? "warn" : "quiet" },
      OWN_TROUBLE[state] ?? waiting,
    );
  }
  const local =
    isHere &&
    el(
      "p",
      {},
      el("a", { href: here, target: "_blank" }, "Use this computer’s browser as the camera"),
    );
  const noPhones = el(
    "p",
    { class: "quiet" },
    "For a phone as the camera, start cheney with --lan.",
  );
  const ways = phones ? [phoneSteps(phones), !facts.home && local] : [local, noPhones];
  if (!sending) return ways;
  return [
    el("p", { class: "good" }, "The camera is connected."),
    el("details", {}, el("summary", {}, "Connect another"), ways),
  ];
}

/** Keep an element showing how to connect a browser's camera. With another source it is empty. */
export function cameraPanel(node) {
  node.classList.add("camera-panel");
  watch(({ camera }) =>
    redraw(node, [camera, ownState], () => camera && cameraNodes(camera, ownState)),
  );
}

poll();
