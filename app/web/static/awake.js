// Keeping the screen on for as long as the page is in view.

import { el } from "./dom.js";

// On iOS a tap on plain text sends no click, and only the end of a touch counts as a gesture.
const GESTURES = ["click", "touchend", "keydown"];

// Browsers offer the Wake Lock API only to https and localhost, and a phone reaches cheney over
// plain http. So the stand-in is an invisible video: four seconds of black, with a silent sound
// track. WebKit keeps the screen on only if it is not muted and has no `loop` attribute.
function standIn() {
  const video = el("video", {
    src: new URL("./awake.mp4", import.meta.url),
    playsinline: true,
    "aria-hidden": "true",
    style: "position: fixed; inset: 0; width: 100%; height: 100%; opacity: 0; pointer-events: none",
    ontimeupdate() {
      if (video.currentTime > 2) video.currentTime = 0;
    },
    onended: () => video.play().catch(() => {}),
  });
  document.body.append(video);
  return video;
}

/**
 * Keep the screen on, and tell `report` whether it is. Safari wants a gesture for either means,
 * and both lapse when the page is hidden, so every touch and return tries again.
 * @param {(awake: boolean) => unknown} [report]
 */
export function stayAwake(report = () => {}) {
  let lock;
  let video;

  async function hold(event) {
    if (document.hidden || lock) return;
    try {
      lock = navigator.wakeLock.request("screen");
      (await lock).onrelease = () => {
        lock = null;
        report(false);
      };
      video?.pause();
      report(true);
    } catch {
      lock = null;
      if (GESTURES.includes(event?.type)) video ??= standIn();
      if (video)
        video.play().then(
          () => report(true),
          () => report(false),
        );
      else report(false);
    }
  }

  for (const type of ["visibilitychange", ...GESTURES]) document.addEventListener(type, hold);
  hold();
}
