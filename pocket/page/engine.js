// The page's end of the worker.

/** What the builder wrote into the page: the site's version and its large files. */
export const site = {
  ...JSON.parse(document.querySelector("#site").textContent),
  base: new URL(".", location.href).href,
};

/**
 * Start the worker, and return `ask(request, picture)`. That rejects with an error named "Refusal"
 * if cheney declines the request; any other error means that the worker cannot go on.
 * @param {(share: number) => unknown} [onProgress] hears how much of the download is done
 */
export function startWorker(onProgress = () => {}) {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  const waiting = new Map();
  let count = 0;

  worker.onmessage = ({ data: { id, value, refusal, failure, progress } }) => {
    if (progress) return onProgress(progress);
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (refusal) reject(Object.assign(new Error(refusal), { name: "Refusal" }));
    else if (failure) reject(Object.assign(new Error(), failure));
    else resolve(value);
  };
  // An error with no message is a script that could not be fetched.
  worker.onerror = ({ message }) => {
    const error = Object.assign(new Error(message), { name: message ? "Error" : "DownloadError" });
    for (const { reject } of waiting.values()) reject(error);
  };

  /** @type {(request: object, picture?: ImageData) => Promise<any>} */
  const ask = (request, picture) =>
    new Promise((resolve, reject) => {
      waiting.set(++count, { resolve, reject });
      const pixels = picture && {
        data: picture.data,
        width: picture.width,
        height: picture.height,
      };
      worker.postMessage(
        { id: count, request, picture: pixels },
        pixels ? [pixels.data.buffer] : [],
      );
    });
  return ask;
}
