// Sending a camera's frames to cheney: one at a time, each taken when the last has been answered.

import { frameGrabber } from "./grabber.js";
import { frameCounter, isPlaying, openLens } from "./lens.js";
import { isHere, pause, timeout, withToken } from "./link.js";

// The longer side and the JPEG quality, from a fast link down to a poor one.
const GRADES = [
  [1920, 0.8],
  [1280, 0.8],
  [1280, 0.6],
  [960, 0.6],
  [960, 0.4],
];
const [FAST_MS, SLOW_MS, TIMEOUT_MS, RETRY_MS] = [35, 130, 3000, 500];
const [FROZEN_MS, REOPEN_MS] = [500, 2500];
const SAMPLE = 9;
const WAIT_TO_RISE_MS = 30_000;
// The laptop is never unpaired: there, 403 only means that cheney wants no camera yet.
const LAST_WORDS = { 409: "displaced", ...(!isHere && { 403: "unpaired" }) };

/** Chooses the grade from how long frames take to encode and deliver. */
export function linkMeter() {
  let grade = 1;
  let times = [];
  let mayRiseAt = 0;
  return {
    grade: () => GRADES[grade],
    note(ms, now = performance.now()) {
      times.push(ms);
      if (times.length < SAMPLE && times.filter((time) => time > 4 * SLOW_MS).length < 2) return;
      const median = times.sort((a, b) => a - b)[times.length >> 1];
      times = [];
      if (median > SLOW_MS) {
        grade = Math.min(grade + 1, GRADES.length - 1);
        mayRiseAt = now + WAIT_TO_RISE_MS;
      } else if (median < (grade > 1 ? SLOW_MS / 2 : FAST_MS) && now >= mayRiseAt) {
        grade = Math.max(grade - 1, 0);
      }
    },
  };
}

// toBlob waits for the browser to be idle, which can take a second. This does not.
const encode = async (grabber, [side, quality], crop) =>
  (await grabber.canvas(side, crop)).toDataURL("image/jpeg", quality);

function bytesOf(dataUrl) {
  const text = atob(dataUrl.split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/**
 * Returns a function that gives the video's picture as a data URL if it is new, and else null.
 * A frozen camera leaves its last picture in a video that goes on playing. A picture is new if it
 * differs from the last, or if the browser has counted another frame: a covered lens or a virtual
 * camera repeats one picture, and not every browser counts the frames of a tab that is out of view.
 * A shared window, which has a `crop`, gives no frames while it is unchanged, so it is always new.
 */
function newPictures(video, track, crop) {
  const grabber = frameGrabber(video);
  const counted = frameCounter(video, track);
  let last;

  return async (grade) => {
    if (!isPlaying(video, track)) return null;
    const former = last;
    const frames = counted();
    last = { grade, frames, picture: await encode(grabber, grade, crop) };
    const differs = former?.grade === grade && former.picture !== last.picture;
    return crop || differs || frames > former?.frames ? last.picture : null;
  };
}

/**
 * Play the camera in `video` and send it until `signal` aborts. `report(state)` hears "sending",
 * "away" (cheney is out of reach, and the camera is off until it is back), "paused", "busy" and
 * "absent", from all of which it recovers alone. It resolves to "refused", "displaced", "unpaired",
 * "unshared" or "stopped". With `shared`, from `shareWindow`, it sends that in place of a camera.
 * @param {HTMLVideoElement} video
 * @param {{ signal: AbortSignal, report: (state: string) => unknown, lens?: string,
 *   shared?: { stream: MediaStream, crop: import("./lens.js").Crop },
 *   onTrack?: (track: MediaStreamTrack) => unknown }} options
 */
export async function sendCamera(video, { signal, report, lens, shared, onTrack }) {
  const sender = crypto.randomUUID();
  const meter = linkMeter();
  let claim = "&claim";
  let track;
  let nextPicture;
  let movedAt;
  let stillMs = 0;
  let failures = 0;

  async function open() {
    close();
    const stream = shared?.stream ?? (await openLens(lens));
    video.srcObject = stream;
    [track] = stream.getVideoTracks();
    nextPicture = newPictures(video, track, shared?.crop);
    [movedAt, stillMs] = [performance.now(), 0];
    onTrack?.(track);
  }

  function close() {
    if (!shared) track?.stop(); // a window cannot be shared again without a click
    track = nextPicture = video.srcObject = null;
  }

  /** Send a new picture, or else only ask whether cheney wants one. Gives the status, or 0. */
  async function exchange() {
    const began = performance.now();
    const picture = await nextPicture?.(meter.grade());
    if (picture) movedAt = began;
    stillMs = track ? began - movedAt : 0;
    const frozen = stillMs > FROZEN_MS ? "&frozen" : "";
    const options = { signal: timeout(TIMEOUT_MS), method: "HEAD" };
    if (picture) Object.assign(options, { method: "POST", body: bytesOf(picture) });
    const address = withToken(`/camera/frame?sender=${sender}${claim}${frozen}`);
    const answer = await fetch(address, options).catch(() => null);
    if (picture && options.signal.aborted) meter.note(TIMEOUT_MS);
    if (picture && answer?.ok) {
      claim = "";
      meter.note(performance.now() - began - Number(answer.headers.get("Held-Ms")));
      report("sending");
    }
    return answer?.status ?? 0;
  }

  /** Open the camera, and open it again if a locked phone has ended it or it has frozen. */
  async function keepPlaying() {
    const dead = track?.readyState === "ended" || stillMs > REOPEN_MS;
    if (stillMs > FROZEN_MS) report("paused");
    if (!track || (dead && !document.hidden)) await open();
    if (video.paused) video.play().catch(() => {});
  }

  try {
    while (!signal.aborted) {
      if (shared && !shared.stream.active) return "unshared";
      const status = await exchange();
      if (status in LAST_WORDS) return LAST_WORDS[status];
      if (status !== 204) {
        report("away");
        if (++failures > 1) close();
        await pause(RETRY_MS);
        continue;
      }
      failures = 0;
      try {
        await keepPlaying();
      } catch (error) {
        if (error.name === "NotAllowedError") return "refused";
        report(error.name === "NotFoundError" ? "absent" : "busy");
        await pause(4 * RETRY_MS);
      }
    }
    return "stopped";
  } finally {
    close();
    for (const one of shared?.stream.getTracks() ?? []) one.stop();
  }
}
