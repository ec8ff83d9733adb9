// Plays the stretch of the recording that a round or a moment names, and draws the cards.

import { cardElement } from "/static/cards.js";
import { $, $$, targetOf } from "/static/dom.js";
import { written } from "/static/words.js";

const [BEFORE, AFTER] = [1.5, 1]; // seconds that are played on each side of a moment
const [video, timeline] = [$("video"), $("#timeline")];
const length = Number(timeline.dataset.seconds);
const rounds = $$("article");
let playing = null; // the stretch that was asked for, until it ends or the viewer leaves it

function source() {
  if (video.dataset.beside)
    return `./${encodeURIComponent(video.dataset.beside)}${location.search}`;
  const text = atob($("#footage").textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  $("#footage").remove();
  return URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
}

function play(from, to) {
  playing = { from: Math.max(from, 0), to };
  video.currentTime = playing.from;
  video.play().catch(() => {}); // a pause may come first, and a failure has its own event
}

function follow() {
  const time = video.currentTime;
  if (playing && !video.seeking && time >= playing.to) {
    playing = null;
    video.pause();
  }
  $("#needle").style.left = `${Math.min((100 * time) / length, 100)}%`;
  const now = rounds.filter((round) => round.dataset.from <= time + 0.05).at(-1);
  for (const round of rounds)
    round.classList.toggle("now", round === now && video.played.length > 0);
}

document.addEventListener("click", (event) => {
  const target = targetOf(event);
  /** @type {HTMLElement} */
  const asked = target.closest("button[data-from], i[data-from]");
  if (asked) {
    const padded = Number(asked.matches(".moment, i"));
    play(Number(asked.dataset.from) - padded * BEFORE, Number(asked.dataset.to) + padded * AFTER);
    if (asked.dataset.round) reveal($(`#round-${asked.dataset.round}`));
  } else if (target === timeline) {
    const { left, width } = timeline.getBoundingClientRect();
    play(((event.clientX - left) / width) * length, Infinity);
  }
});

/** Scroll a round into view: on a phone, to below the video, which stays at the top. */
function reveal(round) {
  const screen = $("#screen").getBoundingClientRect();
  const above = screen.right > round.getBoundingClientRect().left ? screen.height : 0;
  round.style.scrollMarginTop = `${above + 16}px`;
  round.scrollIntoView();
}

video.addEventListener("timeupdate", follow);
video.addEventListener("seeking", () => {
  const time = video.currentTime;
  if (playing && (time < playing.from - 0.1 || time > playing.to)) playing = null;
});
video.addEventListener("error", () => ($("#unplayable").hidden = false));
video.src = `${source()}#t=${Number(video.dataset.opening) + 0.5}`; // a frame with cards in it

for (const chip of document.querySelectorAll(".chip")) {
  const card = cardElement(chip.textContent, { plain: true });
  card.classList.toggle("taken", chip.matches(".taken"));
  chip.replaceWith(card);
}
for (const text of document.querySelectorAll("article :is(p, dt, details li, .moment > span)")) {
  text.replaceChildren(...written(text.textContent));
}
// Only a running cheney can open a drill, and only on its own computer. Its token is in the
// address, never in the file.
if (location.hostname === "127.0.0.1" && new URLSearchParams(location.search).has("token")) {
  for (const link of $$("#practice a")) {
    link.search = location.search;
    [link.hidden, link.nextElementSibling.hidden] = [false, true];
  }
}
