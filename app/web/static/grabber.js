// Taking a video's current frame: upright, cropped, and scaled down.
//
// Chromium caches each video frame that is drawn on a canvas, up to half a gigabyte of them. So a
// frame's pixels are copied out instead, wherever the browser says how the frame is turned.

import { WHOLE } from "./lens.js";

/**
 * RGBA pixels, as in an ImageData.
 * @typedef {{ data: Uint8ClampedArray<ArrayBuffer>, width: number, height: number }} Picture
 */

const canCopy = "VideoFrame" in globalThis && "rotation" in VideoFrame.prototype;

/** A browser that cannot convert a frame's pixels never reads the option, and gives no error. */
function convertsFormats(frame) {
  let isRead = false;
  frame.allocationSize({
    get format() {
      isRead = true;
      return "RGBA";
    },
  });
  return isRead;
}

const newContext = () =>
  document.createElement("canvas").getContext("2d", { willReadFrequently: true });

/** A crop as whole pixels of a picture: left, top, width and height. */
function inPixels({ x, y, width, height }, across, down) {
  const span = (start, share, length) => {
    const size = Math.max(1, Math.round(share * length));
    return [Math.min(Math.round(start * length), length - size), size];
  };
  const [[left, wide], [top, high]] = [span(x, width, across), span(y, height, down)];
  return [left, top, wide, high];
}

/** Give a picture a size. It keeps its memory if that fits. */
function resizePicture(picture, width, height) {
  if (picture.data?.length !== 4 * width * height)
    picture.data = new Uint8ClampedArray(4 * width * height);
  return Object.assign(picture, { width, height });
}

function resizeCanvas({ canvas }, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** Fill `target` with a crop of `source` as it is shown: turned clockwise, and then flipped. */
function cropUpright(source, { rotation, flip }, crop, target) {
  // The index of the top left pixel, and the steps to the next one across and down.
  let [first, across, down] = [0, 1, source.width];
  let { width, height } = source;
  for (let turned = 0; turned < rotation; turned += 90) {
    [first, across, down] = [first + (height - 1) * down, -down, across];
    [width, height] = [height, width];
  }
  if (flip) [first, across] = [first + (width - 1) * across, -across];
  const [left, top, wide, high] = inPixels(crop, width, height);
  resizePicture(target, wide, high);
  const [from, to] = [source, target].map(({ data }) => new Uint32Array(data.buffer));
  for (let y = 0; y < high; y++) {
    const row = first + (top + y) * down + left * across;
    for (let x = 0; x < wide; x++) to[y * wide + x] = from[row + x * across];
  }
  return target;
}

/**
 * Returns two ways to take a crop of the video, no longer than `side`. Their results are reused,
 * so each is good only until the next call.
 * @param {HTMLVideoElement} video
 */
export function frameGrabber(video) {
  const [stored, upright] = [{}, {}];
  const [fullSize, scaled] = [newContext(), newContext()];

  /** The crop at the frame's own resolution, or null if the browser cannot copy it. */
  async function copy(crop) {
    /** @type {any} */
    const frame = new VideoFrame(video);
    try {
      const { width, height } = frame.visibleRect;
      if (!convertsFormats(frame)) return null;
      await frame.copyTo(resizePicture(stored, width, height).data, { format: "RGBA" });
      const isPlain = crop === WHOLE && !frame.rotation && !frame.flip;
      return isPlain ? stored : cropUpright(stored, frame, crop, upright);
    } finally {
      frame.close();
    }
  }

  /** The copy, if there is one, and a function that draws the crop. */
  async function take(side, crop) {
    const part = inPixels(crop, video.videoWidth, video.videoHeight);
    const scale = Math.min(1, side / Math.max(part[2], part[3]));
    const [width, height] = part.slice(2).map((length) => Math.max(1, Math.round(length * scale)));
    const picture = canCopy ? await copy(crop).catch(() => null) : null;
    const fits = picture?.width === width && picture.height === height;

    function draw() {
      if (picture) {
        resizeCanvas(fullSize, picture.width, picture.height);
        fullSize.putImageData(new ImageData(picture.data, picture.width), 0, 0);
        if (fits) return fullSize;
      }
      resizeCanvas(scaled, width, height);
      if (picture) scaled.drawImage(fullSize.canvas, 0, 0, width, height);
      else if (crop === WHOLE) scaled.drawImage(video, 0, 0, width, height);
      else scaled.drawImage(video, part[0], part[1], part[2], part[3], 0, 0, width, height);
      return scaled;
    }
    return { picture: fits ? picture : null, draw };
  }

  return {
    canvas: async (side, crop = WHOLE) => (await take(side, crop)).draw().canvas,
    /** @returns {Promise<Picture>} */
    async pixels(side, crop = WHOLE) {
      const { picture, draw } = await take(side, crop);
      if (picture) return picture;
      const context = draw();
      const { width, height } = context.canvas;
      return { data: context.getImageData(0, 0, width, height).data, width, height };
    },
  };
}
