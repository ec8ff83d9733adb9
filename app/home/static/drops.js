// Photos and videos dropped on the page, and what cheney reads in them.

import { $, el, redraw, toast } from "/static/dom.js";
import { withToken } from "/static/link.js";
import { written } from "/static/words.js";
import { actions, paragraph, verdict, verdicts } from "./parts.js";
import { copyFiles, filesOfDrop } from "./upload.js";

const MARKS = {
  right: "✓ Right, by its label",
  "wrong answer": "✗ Wrong answer, by its label",
  misread: "✗ Misread, by its label",
  declined: "! Read rightly, but not answered",
  "backs miscounted": "! The backs are miscounted",
};
const NOTES_SHOWN = 5;

const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const output = (name) => withToken(`/home/read/${name}`);
const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const opener = (name, label) =>
  el("a", { class: "button primary", href: output(name), target: "_blank" }, label);

function noteList(notes) {
  const item = (note) => el("li", { class: "no" }, note);
  const more = notes.slice(NOTES_SHOWN);
  return [
    notes.length > 0 && verdicts(notes.slice(0, NOTES_SHOWN).map(item)),
    more.length > 0 &&
      el("details", {}, el("summary", {}, `${more.length} more`), el("ul", {}, more.map(item))),
  ];
}

function tipLine({ words, harm, seat, mirrored }, read) {
  const cure = (label, change) => el("button", { onclick: () => read(change) }, label);
  return verdict(
    "no",
    words,
    el("span", { class: "quiet" }, ` (${harm})`),
    seat && cure(`Read from the ${seat} edge`, { seat }),
    mirrored !== null && cure(`Read them as ${mirrored ? "" : "not "}mirrored`, { mirrored }),
  );
}

function summary({ files, verdict, scores, tips, notes, busy, convention, variant }, read) {
  if (busy) {
    const done = files.filter((file) => file.done).length;
    return [
      el("h2", {}, "Reading…"),
      el("progress", { max: files.length, value: files.length > 1 ? done : null }),
      noteList(notes),
    ];
  }
  const answered = files.filter(({ lines }) => lines.some((line) => line.answered)).length;
  const answers = files.length
    ? `An answer in ${answered} of ${counted(files.length, "file")}`
    : "No photo or video was read";
  const unlabelled = files.filter(({ mark, fault }) => !mark && !fault);
  const hasWrong = files.some(({ mark }) => mark === "wrong answer");
  return [
    el("h2", { class: hasWrong && "warn" }, verdict ?? answers),
    tips.length > 0 && verdicts(tips.map((tip) => tipLine(tip, read))),
    noteList(notes),
    el(
      "p",
      { class: "quiet" },
      `Read as the ${variant} trick, in the convention ${convention}. `,
      el("a", { href: "#convention/files" }, "Is that yours?"),
      " ",
      verdict && variant !== "classic" && "The marks and scores are for the classic trick. ",
      verdict && unlabelled.length > 0 && `No label for ${counted(unlabelled.length, "file")}. `,
      unlabelled.some(({ video }) => !video) &&
        "To have a photo marked right or wrong, name it by its cards: 3S KD 7C AH.jpg",
    ),
    scores && actions(opener(scores, "Open the scores")),
  ];
}

function result({ name, video, lines, overlay, review, fault, done, seconds, mark, edge }) {
  const film = () =>
    el("video", {
      src: `${output(overlay)}#t=${(lines[0]?.time ?? 0) + 0.1}`,
      controls: true,
      playsinline: true,
    });
  const photo = () =>
    el(
      "a",
      { href: output(overlay), target: "_blank" },
      el("img", { src: output(overlay), alt: `${name}, with the overlay` }),
    );
  const player = overlay && video ? film() : null;
  const seek = (time) => () => {
    player.currentTime = time + 0.1;
  };
  const line = ({ time, cards, as_dealt, answered, words }) =>
    el(
      "li",
      {},
      video &&
        el("button", { class: "bare link", disabled: !player, onclick: seek(time) }, clock(time)),
      el(
        "span",
        {},
        el("span", { class: "quiet" }, written(cards.join(" ")), as_dealt && ", as dealt"),
        paragraph(words, answered ? "" : "warn"),
      ),
    );
  const download = name
    .replace(/.*\//, "")
    .replace(/(\.\w+)?$/, `.overlay.${video ? "mp4" : "jpg"}`);
  return [
    player ?? (overlay && photo()),
    el(
      "div",
      { class: "heading" },
      el("b", {}, name),
      overlay && el("a", { href: output(overlay), download }, "Save"),
    ),
    mark && paragraph(MARKS[mark], `mark ${mark === "right" ? "good" : "warn"}`),
    fault && el("p", { class: "warn" }, fault),
    !fault && paragraph(edge && `Read from the ${edge}.`, "quiet"),
    !done && paragraph(seconds ? `Reading… ${clock(seconds)}` : "Waiting…", "quiet"),
    done && !fault && !lines.length && paragraph("No cards lay still in this video.", "warn"),
    review && opener(review, "Review this rehearsal"),
    el("ul", {}, lines.map(line)),
  ];
}

export function dropView({ send, choose }) {
  let copying = null;
  let drop = null;

  const read = (change) => send("read", { ...drop?.chosen, ...change });

  async function take(uploads) {
    if (!uploads.length) return;
    if (copying) return toast("The last files are still being copied. Drop these afterwards.");
    location.hash = "files";
    const show = (value, max) => {
      copying = { value, max };
      draw();
    };
    show(0, uploads.length);
    try {
      send("read", { uncopied: await copyFiles(uploads, show) });
    } catch (error) {
      toast(error.message);
    }
    copying = null;
    draw();
  }

  function draw() {
    const files = (!copying && drop?.files) || [];
    const edges = new Set(files.map(({ edge }) => edge).filter(Boolean));
    const automatic = edges.size === 1 && !drop.chosen.seat ? [...edges][0] : "edge that fits each";
    $("#drop-seat").options[0].textContent = `${automatic} (automatic)`;
    $("#drop-seat").value = drop?.chosen.seat ?? "";
    $("#drop-mirrored").checked = Boolean(drop?.mirrored);
    $("#drop-in-turn").checked = drop?.handling === "in-turn";
    $("#drop-in-turn").parentElement.hidden = !files.some(({ video }) => video);
    redraw($("#summary"), [copying, drop], () => {
      if (copying) return [el("h2", {}, "Copying…"), el("progress", copying)];
      return drop
        ? summary(drop, read)
        : paragraph("Drop photos or a video anywhere on this page.");
    });
    const results = $("#results");
    while (results.children.length > files.length) results.lastChild.remove();
    files.forEach((file, at) => {
      const node = results.children[at] ?? results.appendChild(el("article", { class: "panel" }));
      node.classList.toggle("wide", file.video);
      redraw(node, edges.size > 1 ? file : { ...file, edge: "" }, result);
    });
  }

  const input = $("#drop input");
  input.onchange = () => {
    take([...input.files].map((file) => ({ path: file.name, file })));
    input.value = "";
  };
  $("#drop-more").onclick = () => input.click();
  $("#drop-seat").onchange = ({ target }) => drop && read({ seat: target.value || null });
  $("#drop-mirrored").onchange = ({ target }) => drop && read({ mirrored: target.checked });

  $("#drop-in-turn").onchange = async ({ target }) => {
    if (!(await choose("handling", target.checked ? "in-turn" : "table"))) draw();
    else if (drop) read({});
  };

  const hover = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    hover(event.dataTransfer.types.includes("Files"));
  });
  addEventListener("dragleave", (event) => event.relatedTarget || hover(false));
  addEventListener("drop", async (event) => {
    event.preventDefault();
    hover(false);
    take(await filesOfDrop(event.dataTransfer));
  });

  return (state) => {
    drop = state.drop;
    draw();
  };
}
