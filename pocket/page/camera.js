// Giving the camera's frames, or a shared window's, to the worker: each when the last has been read.

import { frameGrabber } from "/static/grabber.js";
import { frameCounter, isPlaying, openLens, WHOLE } from "/static/lens.js";

const [LONGEST_SIDE, SAMPLE_SIDE] = [1920, 64];
const [FRAME_MS, FROZEN_MS, REOPEN_MS] = [66, 1500, 4000];
const WIDEST_PHONE = 600;
const TROUBLES = {
  NotAllowedError: "The camera is not allowed. Allow it in the browser’s settings for this site.",
  NotFoundError: "This device has no camera.",
  busy: "The camera did not start. Close any other app that uses it.",
  frozen: "The camera’s picture has stopped.",
  unshared: "The window is no longer shared.",
};

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Whether its holder sees the cards as this camera does. A laptop's faces its user. */
function isHeld(track) {
  const { facingMode } = track.getSettings();
  return facingMode ? facingMode === "environment" : innerWidth < WIDEST_PHONE;
}

/**
 * Returns a function that says whether the video has had a new frame. A frozen camera leaves its
 * last picture playing. WebKit does not always count frames, but a live sensor's pixels flicker.
 */
function freshness(video, track, grabber) {
  const counted = frameCounter(video, track);
  let [frames, sample] = [counted(), null];
  return async () => {
    const [framesBefore, before] = [frames, sample];
    [frames, sample] = [counted(), null];
    if (frames > framesBefore) return true;
    sample = (await grabber.pixels(SAMPLE_SIDE)).data.slice();
    return Boolean(before?.some((level, at) => level !== sample[at]));
  };
}

/**
 * Play a camera in `video`, and return `use(shared)`, which opens a shared window or else the camera.
 * @param {HTMLVideoElement} video
 * @param {{ onOpen: (held: boolean) => unknown, onTrouble: (words: string) => unknown,
 *   onFrame: (picture: import("/static/grabber.js").Picture, seconds: number,
 *     crop: object) => Promise<unknown> }} listeners
 */
export function camera(video, { onOpen, onFrame, onTrouble }) {
  const grabber = frameGrabber(video);
  let began;
  let current;
  let turn = 0;

  function close() {
    turn++;
    current?.track.stop();
    current = video.srcObject = null;
  }

  async function use(shared = null) {
    close();
    const mine = turn;
    const stream = shared?.stream ?? (await openLens().catch((error) => error));
    if (!(stream instanceof MediaStream)) return onTrouble(TROUBLES[stream.name] ?? TROUBLES.busy);
    const [track] = stream.getVideoTracks();
    if (mine !== turn) return track.stop();
    began ??= performance.now();
    video.srcObject = stream;
    current = { track, shared };
    onOpen(!shared && isHeld(track));
    follow(current);
  }

  // A window gives no frames while it is unchanged, so its picture always counts as new.
  async function follow(source) {
    const { track, shared } = source;
    const isFresh = freshness(video, track, grabber);
    let stillMs = 0;
    while (current === source) {
      const pace = pause(FRAME_MS);
      if (video.paused) video.play().catch(() => {});
      const isNew = isPlaying(video, track) && (shared || (await isFresh()));
      const [seconds, crop] = [(performance.now() - began) / 1000, shared?.crop ?? WHOLE];
      const picture = isNew && (await grabber.pixels(LONGEST_SIDE, crop));
      if (current !== source) return;
      if (picture) {
        stillMs = 0;
        await onFrame(picture, seconds, crop);
      } else if (shared && track.readyState === "ended") return onTrouble(TROUBLES.unshared);
      else if (!shared && stillMs > REOPEN_MS) return use();
      else {
        if (stillMs < FROZEN_MS && stillMs + FRAME_MS >= FROZEN_MS) onTrouble(TROUBLES.frozen);
        stillMs += FRAME_MS;
      }
      await pace;
    }
  }

  // A phone in a pocket keeps its camera off. The cards may have changed when it comes out.
  let resting = false;
  document.addEventListener("visibilitychange", () => {
    if (document.hidden && current && !current.shared) {
      resting = true;
      close();
      onTrouble("Starting the camera…");
    } else if (!document.hidden && resting) {
      resting = false;
      use();
    }
  });
  return use;
}
