// The guided views: checking the set-up, and a first round.

import { cardElement } from "/static/cards.js";
import { $, el, redraw } from "/static/dom.js";
import { withToken } from "/static/link.js";
import { written } from "/static/words.js";

const button = (label, onclick, more = {}) =>
  el("button", { class: "primary", onclick, ...more }, label);
const link = (label, href, kind = "") => el("a", { class: `button ${kind}`, href }, label);
const actions = (...children) => el("div", { class: "actions" }, children);
const cards = (names) =>
  el(
    "div",
    { class: "cards" },
    names.map((name) => cardElement(name)),
  );
const verdict = (tone, words) => el("li", { class: tone }, words);

export function guideView(send, choose) {
  function check({ row, read, advice, warnings, seat, drawn }, tour) {
    const next = tour ? "#round/tour" : "#";
    const save = () => {
      send("go-on");
      location.hash = next;
    };
    return [
      el(
        "h1",
        {},
        seat
          ? warnings.length
            ? "It works, and could be better"
            : "All set"
          : "Lay an ace, 2, 3 and 4",
      ),
      el(
        "p",
        {},
        drawn
          ? "With a camera, you lay these four on your table. Here, drawn cards stand in for them."
          : "Any suits, rising from left to right as the magician will read the row.",
      ),
      cards(row),
      el(
        "ul",
        { class: "verdicts" },
        read
          ? verdict("yes", "All four cards are read.")
          : verdict("wait", advice ?? "Looking for the cards…"),
        warnings.map((words) => verdict("no", words)),
        read && !warnings.length && verdict("yes", "Light, focus and distance are good."),
        seat && verdict("yes", seat),
      ),
      actions(
        button(drawn ? (tour ? "Continue" : "Done") : tour ? "Save and continue" : "Save", save, {
          disabled: !seat,
        }),
        tour && !seat && el("a", { href: next }, "Skip this step"),
      ),
    ];
  }

  function revealed({ card, title }) {
    return [
      el("div", { id: "revealed" }, cardElement(card), el("h1", {}, title)),
      el("p", {}, "That is the trick: the order of the four cards named the fifth."),
      actions(
        link("Perform it", withToken("/performer"), "primary"),
        link("Learn it", withToken("/rehearse")),
        el(
          "button",
          { class: "bare link", onclick: () => send("guide", { value: "round" }) },
          "Again",
        ),
      ),
    ];
  }

  function round({ cue, dealt, action, drawn }) {
    const go = action && actions(button(action, () => send("go-on")));
    if (cue.tone === "ready") {
      return [
        el("h1", {}, "The row is read"),
        el(
          "p",
          {},
          "Those four cards, in that order, name the hidden one. In a show, you reveal it with a key or a clicker.",
        ),
        cards(["down"]),
        go,
      ];
    }
    if (!dealt && cue.tone === "wait") {
      return [
        el("h1", {}, "Deal five cards"),
        el(
          "p",
          {},
          drawn
            ? "cheney will read them, and tell you which to hide."
            : "Any five, face up, where the camera sees them all. cheney will tell you which to hide.",
        ),
        cards(Array(5).fill(null)),
        go,
      ];
    }
    return [
      el("h1", { class: cue.tone }, written(cue.headline)),
      el("p", {}, written(cue.detail)),
      cue.row.length > 0 && cards(cue.row.map(({ card }) => card)),
      cue.warnings.map((words) => el("p", { class: "warn" }, words)),
      go,
    ];
  }

  return ({ guide, use, choices }, { name, tour }) => {
    const mine = use === name ? guide : null;
    if (mine?.revealed && !choices.welcomed) choose("welcomed", true);
    redraw($("#guide"), [name, tour, use === name, mine], () => {
      if (use !== name) return actions(button("Start", () => send("guide", { value: name })));
      if (!mine) return el("p", { class: "quiet" }, "One moment…");
      if (name === "check") return check(mine, tour);
      return mine.revealed ? revealed(mine.revealed) : round(mine);
    });
  };
}
