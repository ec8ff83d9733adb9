// The page's lines to cheney. They mend themselves when they drop.

import { $, toast } from "./dom.js";

const RETRY_MS = 700;
const SILENCE_MS = 8000;
const NOTES = {
  away: "cheney is out of reach. This page will come back by itself when cheney does.",
  403: "This address no longer opens cheney. Scan its code again, or use the page that it opened.",
  404: "This part of cheney is not running. Open it from the home page.",
};
let token = new URLSearchParams(location.search).get("token");

/** The address of a private path on this server. */
export const withToken = (path) =>
  token ? `${path}${path.includes("?") ? "&" : "?"}token=${encodeURIComponent(token)}` : path;

/** Whether this page is open on the computer that runs cheney. */
export const isHere = ["127.0.0.1", "localhost"].includes(location.hostname);

/** Fetch a private path. A refusal is thrown, with the server's words. */
export async function ask(path, options = {}) {
  const answer = await fetch(withToken(path), options).catch(() => {
    throw new Error("cheney is out of reach, so that was not done.");
  });
  if (!answer.ok) throw new Error(await answer.text());
  return answer;
}

/** Cut off every phone until it scans a new code. This page carries on, under the new token. */
export async function unpairPhones() {
  ({ token } = await (await ask("/unpair", { method: "POST" })).json());
  const address = new URL(location);
  address.searchParams.set("token", token);
  history.replaceState(history.state, "", address);
}

/**
 * Keep a socket open, and return a function that sends on it if it can. A phone that leaves the
 * network gets no close event, so silence counts as a drop too.
 */
function keepOpen(path, onData, onDrop) {
  let socket;
  let watchdog;

  function drop() {
    clearTimeout(watchdog);
    socket.onmessage = socket.onclose = null;
    socket.close();
    onDrop("away");
    setTimeout(knock, RETRY_MS);
  }

  // Firefox delays a WebSocket by up to a minute after failed ones, so a plain request goes first.
  async function knock() {
    const signal = AbortSignal.timeout(SILENCE_MS / 2);
    const answer = await fetch(withToken(path), { signal }).catch(() => null);
    if (answer?.ok) return open();
    onDrop(answer?.status in NOTES ? answer.status : "away");
    setTimeout(knock, RETRY_MS);
  }

  function expectMore() {
    clearTimeout(watchdog);
    watchdog = setTimeout(drop, SILENCE_MS);
  }

  function open() {
    socket = new WebSocket(`ws://${location.host}${withToken(path)}`);
    socket.onclose = drop;
    socket.onmessage = ({ data }) => {
      expectMore();
      onData(data);
    };
    expectMore();
  }

  open();
  return (message) => {
    const isOpen = socket.readyState === WebSocket.OPEN;
    if (isOpen) socket.send(message);
    return isOpen;
  };
}

function goOffline(why) {
  document.body.classList.add("offline");
  $(".offline-note")?.replaceChildren(NOTES[why]);
}

/**
 * Call `onState(state, device)` with each state that cheney publishes at `path`, and return
 * `send(name, fields)`. While the line is down the body has the class "offline", an element of the
 * class "offline-note" says why, and commands are dropped, not queued: one that arrived late would
 * act on another moment of the show.
 */
export function connect(path, onState, onError = toast) {
  function hear(data) {
    document.body.classList.remove("offline");
    const { state, device, error } = JSON.parse(data);
    if (state) onState(state, device);
    if (error) onError(error);
  }

  const post = keepOpen(path, hear, goOffline);
  return (name, fields = {}) => {
    if (!post(JSON.stringify({ do: name, ...fields })))
      onError("cheney is out of reach, so that was not done.");
  };
}

/** Keep a canvas showing the camera's picture. It has the class "live" once a frame has come. */
export function showPicture(canvas, path = "/picture") {
  let painted = Promise.resolve();

  async function paint(jpeg) {
    const frame = await createImageBitmap(jpeg);
    if (canvas.width !== frame.width) canvas.width = frame.width;
    if (canvas.height !== frame.height) canvas.height = frame.height;
    canvas.getContext("2d").drawImage(frame, 0, 0);
    frame.close();
    canvas.classList.add("live");
  }

  // A hidden tab gets no animation frames, so it asks for no pictures and costs next to nothing.
  const askForMore = () => requestAnimationFrame(() => post(""));
  const post = keepOpen(
    path,
    (jpeg) => (painted = painted.then(() => paint(jpeg)).then(askForMore, askForMore)),
    () => canvas.classList.remove("live"),
  );
}
