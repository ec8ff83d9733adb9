// Sending a camera's frames to cheney: one at a time, each taken when the last has been answered.
// These are plain requests, because iOS refuses a WebSocket under a self-signed certificate.

import { withToken } from "./link.js";

// The longer side and the JPEG quality, from a fast link down to a poor one.
const GRADES = [
  [1920, 0.8],
  [1280, 0.8],
  [1280, 0.6],
  [960, 0.6],
  [960, 0.4],
];
const [FAST_MS, SLOW_MS, TIMEOUT_MS, RETRY_MS] = [35, 130, 3000, 500];
const SAMPLE = 9;
const WAIT_TO_RISE_MS = 30_000;
const LAST_WORDS = { 403: "unpaired", 409: "displaced" };

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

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
function encode(video, canvas, [side, quality]) {
  const scale = Math.min(1, side / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((length) =>
    Math.round(length * scale),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d").drawImage(video, 0, 0, width, height);
  const text = atob(canvas.toDataURL("image/jpeg", quality).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** Open the chosen lens, or else the rear camera. */
async function openLens(lens) {
  const size = { width: { ideal: 1920 }, height: { ideal: 1080 }, frameRate: { ideal: 30 } };
  const open = (which) => navigator.mediaDevices.getUserMedia({ video: { ...size, ...which } });
  const rear = () => open({ facingMode: { ideal: "environment" } });
  if (!lens) return rear();
  return open({ deviceId: { exact: lens } }).catch((error) => {
    if (error.name === "OverconstrainedError" || error.name === "NotFoundError") return rear();
    throw error;
  });
}

/**
 * Play the camera in `video` and send it until `signal` aborts. `report(state)` hears "sending",
 * "away" (cheney is out of reach), "paused", "busy" and "absent", from all of which it recovers
 * alone. It resolves to "refused", "displaced", "unpaired" or "stopped".
 */
export async function sendCamera(video, { lens, signal, report = () => {}, onTrack = () => {} }) {
  const sender = crypto.randomUUID();
  const canvas = document.createElement("canvas");
  const meter = linkMeter();
  let claim = "&claim";
  let track;
  let stalls = 0;

  async function open() {
    track?.stop();
    video.srcObject = await openLens(lens);
    [track] = video.srcObject.getVideoTracks();
    stalls = 0;
    onTrack(track);
  }

  async function sendOne() {
    const began = performance.now();
    const body = encode(video, canvas, meter.grade());
    const options = { method: "POST", body, signal: AbortSignal.timeout(TIMEOUT_MS) };
    const answer = await fetch(withToken(`/camera/frame?sender=${sender}${claim}`), options).catch(
      (error) => error.name === "TimeoutError" && meter.note(TIMEOUT_MS),
    );
    if (answer?.ok) {
      claim = "";
      meter.note(performance.now() - began - answer.headers.get("Held-Ms"));
    }
    return answer?.status;
  }

  try {
    while (!signal.aborted) {
      // A locked phone mutes or ends the track, and the video then holds an old picture of the table.
      const stalled =
        !track || track.muted || track.readyState === "ended" || video.paused || !video.videoWidth;
      if (!stalled) {
        const status = await sendOne();
        if (status in LAST_WORDS) return LAST_WORDS[status];
        report(status === 204 ? "sending" : "away");
        if (status !== 204) await pause(RETRY_MS);
        stalls = 0;
        continue;
      }
      try {
        if (!track || (!document.hidden && (track.readyState === "ended" || ++stalls > 20)))
          await open();
        else if (stalls > 5 || document.hidden) report("paused");
        if (video.paused) video.play().catch(() => {});
        await pause(RETRY_MS / 4);
      } catch (error) {
        if (error.name === "NotAllowedError") return "refused";
        report(error.name === "NotFoundError" ? "absent" : "busy");
        await pause(4 * RETRY_MS);
      }
    }
    return "stopped";
  } finally {
    track?.stop();
  }
}
