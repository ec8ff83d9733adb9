// Photos and videos dropped on the page, and what cheney reads in them.

import { $, el, redraw, toast } from "/static/dom.js";
import { ask, withToken } from "/static/link.js";
import { written } from "/static/words.js";

const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const made = (name) => withToken(`/home/read/${name}`);
const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const opener = (name, label) =>
  el("a", { class: "button primary", href: made(name), target: "_blank" }, label);

function summary({ files, advice, scores, busy }) {
  const done = files.filter((file) => file.done).length;
  if (busy)
    return [
      el("h2", {}, "Reading…"),
      el("progress", { max: files.length, value: files.length > 1 ? done : null }),
    ];
  const answered = files.filter(({ lines }) => lines.some((line) => line.answered)).length;
  const change = ([words, times]) =>
    el(
      "li",
      { class: "no" },
      words,
      el("span", { class: "quiet" }, ` (${counted(times, "file")})`),
    );
  return [
    el("h2", {}, `An answer in ${answered} of ${counted(files.length, "file")}`),
    advice.length > 0 && el("ul", { class: "verdicts" }, advice.map(change)),
    scores
      ? el("div", { class: "actions" }, opener(scores, "Open the scores"))
      : files.some((file) => !file.video) &&
        el(
          "p",
          { class: "quiet" },
          "To have a photo marked right or wrong, name it by its cards: 3S KD 7C AH.jpg",
        ),
  ];
}

function result({ name, video, lines, overlay, review, fault, done, seconds }) {
  const film = () =>
    el("video", {
      src: `${made(overlay)}#t=${(lines[0]?.time ?? 0) + 0.1}`,
      controls: true,
      playsinline: true,
    });
  const photo = () =>
    el(
      "a",
      { href: made(overlay), target: "_blank" },
      el("img", { src: made(overlay), alt: `${name}, with the overlay` }),
    );
  const media = overlay && (video ? film() : photo());
  const line = ({ time, cards, answered, words }) =>
    el(
      "li",
      {},
      video &&
        el(
          "button",
          { class: "bare link", disabled: !media, onclick: () => (media.currentTime = time + 0.1) },
          clock(time),
        ),
      el(
        "span",
        {},
        el("span", { class: "quiet" }, written(cards.join(" "))),
        el("p", { class: answered ? "" : "warn" }, written(words)),
      ),
    );
  const save =
    overlay &&
    el(
      "a",
      {
        href: made(overlay),
        download: name.replace(/(\.\w+)?$/, `.overlay.${video ? "mp4" : "jpg"}`),
      },
      "Save",
    );
  return [
    media,
    el("div", { class: "heading" }, el("b", {}, name), save),
    fault && el("p", { class: "warn" }, fault),
    !done && el("p", { class: "quiet" }, seconds ? `Reading… ${clock(seconds)}` : "Waiting…"),
    done &&
      !fault &&
      !lines.length &&
      el("p", { class: "warn" }, "No cards lay still in this video."),
    el("ul", {}, lines.map(line)),
    review && opener(review, "Review this rehearsal"),
  ];
}

export function dropView(send) {
  let copying = null;
  let last;

  const read = () =>
    send("read", { seat: $("#drop-seat").value, mirrored: $("#drop-mirrored").checked });

  async function take(files) {
    if (!files.length || copying) return;
    location.hash = "files";
    let first = "&first";
    for (const [at, file] of files.entries()) {
      copying = { max: files.length, value: at };
      draw(last);
      await ask(`/home/drop?name=${encodeURIComponent(file.name)}${first}`, {
        method: "POST",
        body: file,
      }).then(
        () => (first = ""),
        ({ message }) => toast(message),
      );
    }
    copying = null;
    if (!first) read();
    draw(last);
  }

  function draw(state) {
    const drop = (last = state)?.drop;
    const files = (!copying && drop?.files) || [];
    redraw($("#summary"), [copying, drop], () => {
      if (copying) return [el("h2", {}, "Copying…"), el("progress", copying)];
      return drop ? summary(drop) : el("p", {}, "Drop photos or a video anywhere on this page.");
    });
    const results = $("#results");
    while (results.children.length > files.length) results.lastChild.remove();
    files.forEach((file, at) => {
      const node = results.children[at] ?? results.appendChild(el("article", { class: "panel" }));
      node.classList.toggle("wide", file.video);
      redraw(node, file, result);
    });
  }

  const input = $("#drop input");
  input.onchange = () => {
    take([...input.files]);
    input.value = "";
  };
  $("#drop-more").onclick = () => input.click();
  $("#drop-seat").onchange = $("#drop-mirrored").onchange = () => last?.drop && read();

  const hover = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    hover(event.dataTransfer.types.includes("Files"));
  });
  addEventListener("dragleave", (event) => event.relatedTarget || hover(false));
  addEventListener("drop", async (event) => {
    event.preventDefault();
    hover(false);
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    take((await Promise.all(items.map(filesOf))).flat());
  });
  return draw;
}

/** A dropped file, or the files in a dropped folder. */
function filesOf(item) {
  const entry = item.webkitGetAsEntry();
  return entry?.isDirectory ? filesIn(entry) : [item.getAsFile()];
}

async function filesIn(folder) {
  const reader = folder.createReader();
  const files = [];
  for (
    let some;
    (some = await new Promise((resolve) => reader.readEntries(resolve, () => resolve([])))).length;
  ) {
    for (const entry of some.filter(({ name }) => !name.startsWith("."))) {
      files.push(
        ...(entry.isDirectory
          ? await filesIn(entry)
          : [await new Promise((resolve) => entry.file(resolve))]),
      );
    }
  }
  return files.sort((one, other) =>
    one.name.localeCompare(other.name, undefined, { numeric: true }),
  );
}
