// Finding the files in a drop, and copying them to cheney.

import { ask } from "/static/link.js";

const LABEL_FILE = /\.(csv|tsv|jsonl|ya?ml)$/i;

/** @typedef {{ path: string, file: File | null }} Upload  A file that cannot be opened is null. */

/**
 * Every file of a drop, with its path below the drop. Call it while the drop event is handled.
 * @param {DataTransfer} transfer
 * @returns {Promise<Upload[]>}
 */
export async function filesOfDrop(transfer) {
  const folders = new Set();
  const found = [...transfer.items]
    .filter(({ kind }) => kind === "file")
    .map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      if (!entry?.isDirectory) return [{ path: file.name, file }];
      let path = entry.name;
      for (let copy = 2; folders.has(path); copy++) path = `${entry.name} (${copy})`;
      folders.add(path);
      return filesUnder(entry, path);
    });
  return (await Promise.all(found)).flat();
}

async function filesUnder(entry, path) {
  if (!entry.isDirectory) {
    const file = await new Promise((resolve) => entry.file(resolve, () => resolve(null)));
    return [{ path, file }];
  }
  const reader = entry.createReader();
  const uploads = [];
  for (;;) {
    const entries = await new Promise((resolve) =>
      reader.readEntries(resolve, () => resolve(null)),
    );
    if (!entries) return [...uploads, { path, file: null }];
    if (!entries.length) return uploads;
    for (const inner of entries.filter(({ name }) => !name.startsWith(".")))
      uploads.push(...(await filesUnder(inner, `${path}/${inner.name}`)));
  }
}

/**
 * Copy files as a new drop, labels first so that the limit never cuts them off.
 * `onProgress(done, total)` is called before each. Resolves to a note on each that was left out.
 * @param {Upload[]} uploads
 */
export async function copyFiles(uploads, onProgress) {
  const post = (path, body) => ask(path, { method: "POST", body });
  const { limit } = await (await post("/home/drop/new")).json();
  const isLabels = ({ path }) => Number(LABEL_FILE.test(path));
  const taken = [...uploads]
    .sort(
      (one, other) =>
        isLabels(other) - isLabels(one) ||
        one.path.localeCompare(other.path, undefined, { numeric: true }),
    )
    .slice(0, limit);
  const notes = [];
  if (uploads.length > limit)
    notes.push(
      `A drop holds ${limit} files, so the last ${uploads.length - limit} of these ${uploads.length} were left out. Drop those by themselves.`,
    );
  for (const [at, { path, file }] of taken.entries()) {
    onProgress(at, taken.length);
    const address = `/home/drop?name=${encodeURIComponent(path)}`;
    const leftOut = ({ message }) => notes.push(`${path.slice(-100)} was left out. ${message}`);
    if (file) await post(address, file).catch(leftOut);
    else leftOut({ message: "The browser cannot open it." });
  }
  return notes;
}
