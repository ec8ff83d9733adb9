// The keys that a presentation clicker or a pedal sends.

const KEYS = {
  " ": "advance",
  ArrowRight: "advance",
  ArrowDown: "advance",
  PageDown: "advance",
  ArrowLeft: "back",
  ArrowUp: "back",
  PageUp: "back",
};

/**
 * Where the performer's page leaves a pass for the audience's window in the same browser.
 * The pass lets that window send these two commands, and shows it nothing.
 */
export const PASS = "cheney-clicker";

/** Hand a key press to `send` if it is a clicker's, and say whether it was. */
export function click(event, send) {
  const name = KEYS[event.key];
  if (!name || event.ctrlKey || event.metaKey || event.altKey) return false;
  event.preventDefault();
  // A foot resting on the pedal must not race through the rounds.
  if (!event.repeat) send(name);
  if (wantsFullScreen) fullScreen();
  return true;
}

// A clicker's play button sends F5, Shift+F5 or Esc, and its blank button "." or "b". On a page
// that imports this script they do nothing, except in a text field or to close a dialog.
const STRAYS = ["F5", "Escape", ".", "b", "B"];

function swallowStray(event) {
  if (!STRAYS.includes(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  const typing = event.target.matches?.("textarea, input:not([type=checkbox], [type=radio])");
  const meant = event.key === "Escape" ? document.querySelector("dialog[open]") : typing;
  if (meant && event.key !== "F5") return;
  event.preventDefault();
  event.stopImmediatePropagation();
}
addEventListener("keydown", swallowStray, { capture: true });

let wantsFullScreen = false;

/**
 * Fill the screen, and keep it filled. Where the browser can lock Esc, only holding that key leaves.
 * Elsewhere Esc does leave, and the clicker's next press comes back.
 */
export async function fullScreen() {
  wantsFullScreen = true;
  if (document.fullscreenElement) return;
  try {
    await document.documentElement.requestFullscreen({ keyboardLock: "browser" });
    await /** @type {any} */ (navigator).keyboard?.lock(["Escape"]);
  } catch {
    // An iPhone has no full screen for pages, and a browser may refuse it or the lock.
  }
}
