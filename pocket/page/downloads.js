// The worker's large files: from the cache, or else fetched, checked and cached for offline.js.

const fromNetwork = fetch.bind(globalThis);

const hex = (buffer) =>
  Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** Free an array now, where the browser can. A collection may wait until hundreds of MB are due. */
export const release = (bytes) => bytes.buffer.transfer?.(0);

/**
 * `site` is what the builder wrote into the page, with its address as `base`.
 * `onBytes(count)` hears of each piece that the network brings.
 */
export async function openDownloads({ base, version, files }, onBytes) {
  // A private window may have no cache, and a full one takes no more. The site then needs its host.
  const cache = await globalThis.caches?.open(`cheney ${version} ${base}`).catch(() => null);
  const url = (name) => new URL(files[name]?.path ?? name, base).href;
  const cached = (name) => cache?.match(url(name));
  const keep = (name, response) => cache?.put(url(name), response).catch(() => {});

  async function download(name) {
    // In the browser's own cache, a damaged copy would answer every further try.
    const answer = await fromNetwork(url(name), { cache: "no-store" });
    if (!answer.ok) throw new Error(`${name}: ${answer.status}`);
    const bytes = new Uint8Array(files[name].size);
    const reader = answer.body.getReader();
    for (let at = 0, piece = await reader.read(); !piece.done; piece = await reader.read()) {
      bytes.set(piece.value, at);
      at += piece.value.length;
      onBytes(piece.value.length);
    }
    if (hex(await crypto.subtle.digest("SHA-256", bytes)) !== files[name].sha256)
      throw new Error(`${name} is damaged`);
    const blob = new Blob([bytes]);
    release(bytes);
    await keep(name, new Response(blob));
    return (await cached(name)) ?? new Response(blob);
  }

  /** @type {(name: string) => Promise<Response>} */
  async function file(name) {
    const found = await cached(name);
    if (found) return found;
    return download(name).catch((cause) => {
      throw Object.assign(new Error(cause.message), { name: "DownloadError" });
    });
  }

  /** How many bytes of these files are not yet cached. */
  async function missing(names) {
    const sizes = names.map(async (name) => ((await cached(name)) ? 0 : files[name].size));
    return (await Promise.all(sizes)).reduce((a, b) => a + b, 0);
  }

  return { url, file, cached, keep, missing };
}
