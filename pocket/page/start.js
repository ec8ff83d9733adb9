// Starting: what the browser must have, the download's progress, failures, and the offline copy.

import { $ } from "/static/dom.js";

// A module with one SIMD instruction: (func (result v128) (i8x16.splat (i32.const 0)))
const SIMD = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15,
  11,
];
const TOO_OLD = "This browser is too old for cheney. Update it, or the phone’s system.";
const NEEDS = ["DecompressionStream", "WebAssembly"];

/** Why cheney cannot run here, or null. */
export function obstacle() {
  if (!isSecureContext || location.protocol === "file:")
    return "Open this page at an https address. Browsers give the camera to no other.";
  const able =
    NEEDS.every((name) => name in globalThis) &&
    "requestVideoFrameCallback" in HTMLVideoElement.prototype &&
    WebAssembly.validate(new Uint8Array(SIMD));
  return able ? null : TOO_OLD;
}

/** One line for an error from the worker. */
export function explained({ name, message }) {
  if (name === "DownloadError")
    return "The download was cut short. Check the connection, and try again.";
  if (/memory|allocat|\bOOM\b/i.test(`${name} ${message}`))
    return "There is too little memory. Close other tabs and apps, and try again.";
  if (/CompileError|SyntaxError/.test(`${name} ${message}`)) return TOO_OLD;
  return `cheney met an unexpected error (${message.trim().split("\n").pop().slice(0, 120)}).`;
}

/** Put a line in place of the whole page. */
export function stop(words) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.body.className = "starting";
  $("#dark").hidden = $("#start progress").hidden = true;
  Object.assign($("#start p"), { textContent: words, className: "warn" });
  Object.assign($("#start button"), { hidden: false, onclick: () => location.reload() });
}

/** Have the service worker keep the whole site, and say in Set-up how that stands. */
export async function keepOffline() {
  const say = (words) => $("#offline").replaceChildren(words);
  const registration = await navigator.serviceWorker?.register("offline.js").catch(() => null);
  if (!registration && !navigator.serviceWorker?.controller)
    return say("This browser cannot keep cheney for use without a connection.");
  await navigator.serviceWorker.ready;
  document.body.dataset.offline = "ready";
  // Browsers grant this to an installed site without asking.
  if (matchMedia("(display-mode: standalone)").matches) navigator.storage?.persist?.();
  const report = () =>
    say(
      registration?.waiting
        ? "A new version is ready. It starts once every page of cheney has been closed."
        : "Works without a connection. Add it to the home screen from the browser’s menu.",
    );
  $("#open-setup").addEventListener("click", report);
  report();
}
