// Opening a camera, and telling whether it or a shared window gives pictures.

/**
 * A part of a picture, in shares of its width and height.
 * @typedef {{ x: number, y: number, width: number, height: number }} Crop
 */

/** @type {Crop} */
export const WHOLE = { x: 0, y: 0, width: 1, height: 1 };

/** Open the chosen lens, or else the rear camera. */
export async function openLens(lens) {
  const size = { width: { ideal: 1920 }, height: { ideal: 1080 }, frameRate: { ideal: 30 } };
  const open = (which) => navigator.mediaDevices.getUserMedia({ video: { ...size, ...which } });
  const rear = () => open({ facingMode: { ideal: "environment" } });
  if (!lens) return rear();
  return open({ deviceId: { exact: lens } }).catch((error) => {
    if (error.name === "OverconstrainedError" || error.name === "NotFoundError") return rear();
    throw error;
  });
}

/** Whether the video has a picture to take. It may still be a frozen one. */
export const isPlaying = (video, track) =>
  !(track.muted || track.readyState === "ended" || video.paused || !video.videoWidth);

/** Returns a function that gives a number which rises as the browser counts the track's frames. */
export function frameCounter(video, track) {
  let presented = 0;

  function count() {
    presented++;
    if (track.readyState === "live") video.requestVideoFrameCallback?.(count);
  }

  count();
  return () => presented + (track.stats?.totalFrames ?? 0);
}
