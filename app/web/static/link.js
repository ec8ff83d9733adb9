// The page's connections to cheney. They reconnect by themselves when they drop.

import { $, toast } from "./dom.js";

const RETRY_MS = 700;
const SILENCE_MS = 8000;
const AWAY = "cheney is out of reach. This page will come back by itself when cheney does.";
const NOT_RUNNING = "This part of cheney is not running. Open it from the home page.";
const NOT_DONE = "cheney is out of reach, so that was not done.";
const token = new URLSearchParams(location.search).get("token");

/** The address of a private path on this server. */
export const withToken = (path) =>
  token ? `${path}${path.includes("?") ? "&" : "?"}token=${encodeURIComponent(token)}` : path;

/** Whether this page is open on the computer that runs cheney, with the run of all its pages. */
export const isHere =
  location.protocol === "http:" && ["127.0.0.1", "localhost"].includes(location.hostname);

/** @type {(ms: number) => Promise<void>} */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A signal that aborts after `ms`. Safari has `AbortSignal.timeout` only from version 16. */
export function timeout(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

/** Fetch a private path. A refusal is thrown, with the server's words. */
export async function ask(path, options = {}) {
  const answer = await fetch(withToken(path), { cache: "no-store", ...options }).catch(() => {
    throw new Error(NOT_DONE);
  });
  if (!answer.ok) throw new Error(await answer.text());
  return answer;
}

/** Cut off every phone until it scans a new code. */
export const unpairPhones = () => ask("/unpair", { method: "POST" });

/** Why `path` cannot be had, or null if it can. An EventSource does not say why it failed. */
async function troubleWith(path) {
  const answer = await fetch(withToken(path), { signal: timeout(SILENCE_MS / 2) });
  if (answer.ok) return null;
  return answer.status === 404 ? NOT_RUNNING : answer.text();
}

/**
 * Hand on the messages of one event stream. It resolves to the message with which cheney ends it,
 * or to {} if it fails. A phone that leaves the network gets no error, so silence is a failure too.
 */
function stream(path, onOpen, onMessage) {
  return new Promise((resolve) => {
    const source = new EventSource(withToken(path));
    let watchdog = setTimeout(end, SILENCE_MS);

    function end(message = {}) {
      clearTimeout(watchdog);
      source.close();
      resolve(message);
    }

    source.onopen = onOpen;
    source.onerror = () => end();
    source.onmessage = ({ data }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(end, SILENCE_MS);
      const message = JSON.parse(data);
      if ("resume" in message || "ended" in message) end(message);
      else onMessage(message);
    };
  });
}

function goOffline(note) {
  document.body.classList.add("offline");
  $(".offline-note")?.replaceChildren(note);
}

/**
 * Call `onState(state, device)` with each state that cheney publishes at `path`, and return
 * `send(name, fields)`, which resolves to whether the command was carried out.
 * Commands are sent one at a time, in order. While the connection is down the
 * body has the class "offline", an element of the class "offline-note" says why, and commands are
 * dropped, not queued: one that arrived late would act on another moment of the show.
 * @param {(words: string) => unknown} [onError]
 */
export function connect(path, onState, onError = toast) {
  /** @type {AbortController | null} Aborts the commands of this connection when it drops. */
  let online = null;
  let queue = Promise.resolve(true);

  function open() {
    online ??= new AbortController();
  }

  function hear({ state, device }) {
    document.body.classList.remove("offline");
    if (state) onState(state, device);
  }

  async function keepConnected() {
    for (;;) {
      let last = await stream(path, open, hear);
      while (last.resume) last = await stream(`${path}?resume=${last.resume}`, open, hear);
      // After an orderly end, the command that caused it is still answered.
      if (!("ended" in last)) online?.abort();
      online = null;
      const away = last.ended ?? AWAY;
      for (let trouble = away; trouble; trouble = await troubleWith(path).catch(() => away)) {
        goOffline(trouble);
        await pause(RETRY_MS);
      }
    }
  }

  keepConnected();
  return (name, fields = {}) => {
    const [connection, body] = [online, JSON.stringify({ do: name, ...fields })];
    const post = async () => {
      if (!connection || connection !== online) throw new Error(NOT_DONE);
      await ask(path, { method: "POST", body, signal: connection.signal, keepalive: true });
      return true;
    };
    queue = queue.then(post).catch((error) => {
      onError(error.message);
      return false;
    });
    return queue;
  };
}

/** Keep a canvas showing the camera's picture. It has the class "live" while frames come. */
export async function showPicture(canvas, path = `/${location.pathname.split("/")[1]}/picture`) {
  let number = "";
  let paintedAt = 0;

  async function paint(answer) {
    number = answer.headers.get("Frame");
    const frame = await createImageBitmap(await answer.blob());
    if (canvas.width !== frame.width) canvas.width = frame.width;
    if (canvas.height !== frame.height) canvas.height = frame.height;
    canvas.getContext("2d").drawImage(frame, 0, 0);
    frame.close();
    paintedAt = performance.now();
    canvas.classList.add("live");
  }

  for (;;) {
    try {
      const answer = await ask(`${path}?after=${number}`, { signal: timeout(SILENCE_MS) });
      if (answer.status === 200) await paint(answer);
      else if (performance.now() - paintedAt > SILENCE_MS) canvas.classList.remove("live");
    } catch {
      canvas.classList.remove("live");
      await pause(RETRY_MS);
    }
    // A hidden tab gets no animation frames, so it asks for no pictures and costs next to nothing.
    await new Promise(requestAnimationFrame);
  }
}
