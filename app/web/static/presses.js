// A doubled tap or key press counts once.

import { targetOf } from "./dom.js";

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 24;
const DOUBLE_PRESS_MS = 700;

/** Drop the second click of a double one, whichever button has come under the finger meanwhile. */
export function ignoreDoubleTaps() {
  let lastTouch = null;
  let isRepeat = false;

  // A mouse counts its clicks in `detail`. Touch screens do not all do so.
  function notePointer(event) {
    isRepeat =
      lastTouch !== null &&
      event.timeStamp - lastTouch.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(event.x - lastTouch.x, event.y - lastTouch.y) < DOUBLE_TAP_PIXELS;
    lastTouch = event.pointerType === "mouse" ? null : event;
  }

  // A click that comes from the keyboard has a `detail` of 0.
  function dropRepeat(event) {
    const repeated = event.detail > 1 || (event.detail === 1 && isRepeat);
    if (!repeated || !targetOf(event).closest("button")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  addEventListener("pointerdown", notePointer, { capture: true });
  addEventListener("click", dropRepeat, { capture: true });
}

/** `action`, made to ignore a call that closely follows the last one that it took. */
export function singlePress(action) {
  let pressedAt = -Infinity;
  return (...values) => {
    if (performance.now() - pressedAt < DOUBLE_PRESS_MS) return;
    pressedAt = performance.now();
    action(...values);
  };
}
