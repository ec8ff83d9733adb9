// The page's end of the worker.

/** What the builder wrote into the page: the site's version and its large files. */
export const site = {
  ...JSON.parse(document.querySelector("#site").textContent),
  base: new URL(".", location.href).href,
};

/**
 * Start the worker, and return `ask(request, picture)`. That rejects with an error named "Refusal"
 * if cheney declines the request; any other error means that the worker cannot go on.
 * A picture's pixels are lent to the worker until it answers, so that no frame needs new memory.
 * @param {(share: number) => unknown} [onProgress] hears how much of the download is done
 */
export function startWorker(onProgress = () => {}) {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  const waiting = new Map();
  let count = 0;

  worker.onmessage = ({ data: { id, value, refusal, failure, progress, pixels } }) => {
    if (progress) return onProgress(progress);
    const { resolve, reject, picture } = waiting.get(id);
    waiting.delete(id);
    if (picture) picture.data = pixels;
    if (refusal) reject(Object.assign(new Error(refusal), { name: "Refusal" }));
    else if (failure) reject(Object.assign(new Error(), failure));
    else resolve(value);
  };
  // An error with no message is a script that could not be fetched.
  worker.onerror = ({ message }) => {
    const error = Object.assign(new Error(message), { name: message ? "Error" : "DownloadError" });
    for (const { reject } of waiting.values()) reject(error);
  };

  /** @type {(request: object, picture?: import("/static/grabber.js").Picture) => Promise<any>} */
  const ask = (request, picture) =>
    new Promise((resolve, reject) => {
      waiting.set(++count, { resolve, reject, picture });
      worker.postMessage({ id: count, request, picture }, picture ? [picture.data.buffer] : []);
    });
  return ask;
}
