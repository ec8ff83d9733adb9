// The page's lines to cheney. They mend themselves when they drop.

import { toast } from "./dom.js";

const RETRY_MS = 700;
const SILENCE_MS = 8000;
const token = new URLSearchParams(location.search).get("token");

/** The address of a private path on this server. */
export const withToken = (path) => (token ? `${path}?token=${encodeURIComponent(token)}` : path);

const dial = (path) => new WebSocket(`ws://${location.host}${withToken(path)}`);

/**
 * Call `onState(state, device)` with each state that cheney publishes at `path`, and return `send(name, fields)`.
 * While the line is down the body has the class "offline", and commands are dropped, not queued:
 * one that arrived late would act on another moment of the show.
 */
export function connect(path, onState, onError = toast) {
  let socket;
  let watchdog;

  function drop() {
    clearTimeout(watchdog);
    socket.onmessage = socket.onclose = null;
    socket.close();
    document.body.classList.add("offline");
    setTimeout(open, RETRY_MS);
  }

  function expectMore() {
    clearTimeout(watchdog);
    watchdog = setTimeout(drop, SILENCE_MS);
  }

  function open() {
    socket = dial(path);
    socket.onclose = drop;
    socket.onmessage = ({ data }) => {
      expectMore();
      document.body.classList.remove("offline");
      const { state, device, error } = JSON.parse(data);
      if (state) onState(state, device);
      if (error) onError(error);
    };
    expectMore();
  }

  open();
  return (name, fields = {}) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ do: name, ...fields }));
    else onError("cheney is out of reach, so that was not done.");
  };
}

/** Keep a canvas showing the camera's picture. It has the class "live" once a frame has come. */
export function showPicture(canvas) {
  const socket = dial("/picture");
  let painted = Promise.resolve();

  async function paint(jpeg) {
    const frame = await createImageBitmap(jpeg);
    if (canvas.width !== frame.width) canvas.width = frame.width;
    if (canvas.height !== frame.height) canvas.height = frame.height;
    canvas.getContext("2d").drawImage(frame, 0, 0);
    frame.close();
    canvas.classList.add("live");
  }

  // A hidden tab gets no animation frames, so it asks for no pictures and costs nothing.
  const askForMore = () =>
    requestAnimationFrame(() => socket.readyState === WebSocket.OPEN && socket.send(""));

  socket.onmessage = ({ data }) => {
    painted = painted.then(() => paint(data)).then(askForMore, askForMore);
  };
  socket.onclose = () => {
    canvas.classList.remove("live");
    setTimeout(() => showPicture(canvas), RETRY_MS);
  };
}
