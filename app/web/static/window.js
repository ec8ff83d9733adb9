// A window on this screen as the camera, such as a video call's. Its page needs window.css.

import { el } from "./dom.js";
import { WHOLE } from "./lens.js";

const SMALLEST_SIDE = 96; // pixels of the window; a smaller drag is a slip
const TIP = "Drag a box round the spectator’s picture. Leave your own picture out of it.";

/** Phones' browsers cannot share a screen. */
export const canShareWindow = Boolean(navigator.mediaDevices?.getDisplayMedia);

/**
 * Ask which window, and which part of it. Call it from a click. It resolves to null if cancelled.
 * @returns {Promise<{ stream: MediaStream, crop: import("./lens.js").Crop } | null>}
 */
export async function shareWindow() {
  const wishes = {
    video: { displaySurface: "window", frameRate: 15 },
    selfBrowserSurface: "exclude",
  };
  // Otherwise Chrome would bring the shared window in front of the question about the crop.
  const Controller = globalThis.CaptureController;
  const controller = Controller?.prototype.setFocusBehavior && new Controller();
  controller?.setFocusBehavior("no-focus-change");
  const options = { ...wishes, controller };
  const stream = await navigator.mediaDevices.getDisplayMedia(options).catch(() => null);
  const crop = stream && (await chooseCrop(stream));
  if (crop) return { stream, crop };
  for (const track of stream?.getTracks() ?? []) track.stop();
  return null;
}

const chooseCrop = (stream) =>
  new Promise((resolve) => {
    let crop = WHOLE;
    let corner;
    const video = el("video", { playsinline: true, autoplay: true });
    Object.assign(video, { muted: true, srcObject: stream });
    const box = el("div", { class: "box" });
    const use = el("button", { class: "primary", value: "use" }, "Use the whole window");

    function pointAt({ clientX, clientY }) {
      const { left, top, width, height } = video.getBoundingClientRect();
      const shares = [(clientX - left) / width, (clientY - top) / height];
      return shares.map((share) => Math.min(1, Math.max(0, share)));
    }

    function drag(event) {
      if (!corner) return;
      const [[x0, y0], [x1, y1]] = [corner, pointAt(event)];
      const [width, height] = [Math.abs(x1 - x0), Math.abs(y1 - y0)];
      const side = Math.min(width * video.videoWidth, height * video.videoHeight);
      crop =
        side < SMALLEST_SIDE ? WHOLE : { x: Math.min(x0, x1), y: Math.min(y0, y1), width, height };
      const sides = { left: crop.x, top: crop.y, width: crop.width, height: crop.height };
      for (const [name, share] of Object.entries(sides)) box.style[name] = `${100 * share}%`;
      use.textContent = crop === WHOLE ? "Use the whole window" : "Use this part";
    }

    const picture = el(
      "div",
      {
        class: "picture",
        onpointerdown(event) {
          corner = pointAt(event);
          picture.setPointerCapture(event.pointerId);
          drag(event);
        },
        onpointermove: drag,
        onlostpointercapture() {
          corner = null;
        },
      },
      video,
      box,
    );
    const cancel = el("button", { onclick: () => dialog.close() }, "Cancel");
    use.onclick = () => dialog.close("use");
    const dialog = el(
      "dialog",
      {
        class: "panel cropping",
        onclose() {
          dialog.remove();
          resolve(dialog.returnValue === "use" ? crop : null);
        },
      },
      el("p", {}, TIP),
      picture,
      el("p", {}, cancel, use),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
