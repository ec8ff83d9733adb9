// The Practise view: what to practise, the round in hand, and the camera beside it.

import { cardName } from "/static/cards.js";
import { $, el, redraw } from "/static/dom.js";
import { showPicture } from "/static/link.js";
import { singlePress } from "/static/presses.js";
import { formFor } from "./forms.js";
import { gradeView } from "./grade.js";
import { actions, button, cardRow, option, picture, prose } from "./pieces.js";

const ROLES = {
  assistant: [
    "Assistant",
    "You get the hand. Hide one card, and lay the rest so that they name it.",
  ],
  magician: ["Magician", "You get the row that your assistant laid. Name the hidden card."],
  drill: ["Drills", "One small step of the trick at a time. Your weakest comes up most often."],
  folding: [
    "Folding",
    "The 16-card folding trick. Spot a reversed card, or deal and fold real ones.",
  ],
};
const THINKING = {
  table: "The clock is running. Pick the cards up to think: a row on the table is your answer.",
  "in-turn": "The clock is running. Take the hand out of view, then show your row card by card.",
};
const SEATS = ["bottom", "top", "left", "right"];

function setupBar({ setup, skills, hasCamera }, send) {
  const change = (fields) => send("setup", { ...setup, ...fields });
  const toggle = (label, fields, pressed) =>
    button(label, () => change(fields), { "aria-pressed": String(pressed) });
  const group = (label, ...buttons) =>
    el("div", { class: "segments", role: "group", "aria-label": label }, buttons);
  const roles = Object.entries(ROLES).filter(([role]) => role !== "drill" || skills.length);
  const choosable =
    setup.role !== "folding" && (!setup.real || (setup.role === "assistant" && setup.named));
  const onchange = ({ target }) => change({ skill: target.value || null });
  return [
    group(
      "Role",
      roles.map(([role, [label]]) => toggle(label, { role, skill: null }, role === setup.role)),
    ),
    hasCamera &&
      setup.role !== "drill" &&
      group(
        "Cards",
        toggle("On screen", { real: false }, !setup.real),
        toggle("Real cards", { real: true }, setup.real),
      ),
    setup.real &&
      setup.role === "assistant" &&
      toggle("Name cards to take out", { named: !setup.named }, setup.named),
    choosable &&
      skills.length > 0 &&
      el(
        "select",
        { "aria-label": "Skill", onchange },
        option("", "Skill: whatever is due", setup.skill ?? ""),
        skills.map(([skill, label]) => option(skill, `Skill: ${label}`, setup.skill)),
      ),
  ];
}

function cameraNotes({ trouble, seat, mirrored, handling }, send) {
  const choice = (label, name, ...options) =>
    el(
      "select",
      { "aria-label": label, onchange: ({ target }) => send(name, { [name]: target.value }) },
      options,
    );
  return [
    trouble && el("p", { class: "warn" }, trouble),
    actions(
      choice(
        "How the cards are shown",
        "handling",
        option("table", "Cards lie on the table", handling),
        option("in-turn", "Cards come one by one", handling),
      ),
      handling === "table" &&
        choice(
          "The edge of the picture at which the row is read",
          "seat",
          !seat && el("option", { selected: true, disabled: true }, "Your seat: not known yet"),
          SEATS.map((edge) => option(edge, `Read from the ${edge} edge`, seat)),
        ),
      button("Mirrored", () => send("mirror", { mirrored: !mirrored }), {
        "aria-pressed": String(mirrored),
      }),
    ),
  ];
}

/** The row's two end cards, of which the user taps the first. */
function firstCardChoice(ends, send) {
  const end = (card) =>
    button(picture(card), () => send("first", { card }), {
      class: "bare",
      "aria-label": `${cardName(card)} is first`,
    });
  return el("div", { id: "ends", class: "cards" }, ends.map(end));
}

/** Returns { show(state), press(keydown event) }. */
export function practiseView(send) {
  let state;
  let form;
  let watching = false;
  // An answer counts as a press, so that a doubled Enter does not skip its grade.
  const pressOnce = singlePress((name) => name && send(name));

  function answer(question, text) {
    pressOnce(null);
    send("answer", { question: question.id, text });
  }

  function task({ question, grade, guide, takeOut, role, real, handling }) {
    form = null;
    if (grade) return gradeView(grade);
    if (question) {
      const heading = el("h2", {}, prose(question.prompt));
      if (real && role === "assistant")
        return [heading, cardRow(question.cards), el("p", { class: "quiet" }, THINKING[handling])];
      form = formFor(question, (text) => answer(question, text));
      return [heading, form.element];
    }
    if (real) return [el("h2", {}, guide), takeOut && cardRow(takeOut)];
    return [el("h2", {}, ROLES[role][0]), el("p", {}, ROLES[role][1])];
  }

  function help({ hints, moreHints, asking, grade, guide, takeOut, notice, real, role, first }) {
    return [
      hints.length > 0 &&
        el(
          "ol",
          { id: "hints" },
          hints.map((hint) => el("li", {}, prose(hint))),
        ),
      notice.text && el("p", { id: "note" }, prose(notice.text)),
      notice.ends.length > 0 && firstCardChoice(notice.ends, send),
      real &&
        grade &&
        el("div", { id: "next-deal" }, el("p", {}, guide), takeOut && cardRow(takeOut, true)),
      actions(
        !real &&
          !asking &&
          button(grade ? "Next" : "Start", () => send("deal"), { class: "primary" }),
        notice.claim &&
          button(role === "magician" ? "The row is laid" : "That is my row", () => send("claim"), {
            class: "primary",
          }),
        asking && button("Hint", () => send("hint"), { disabled: !moreHints }),
        grade?.struck &&
          button("Restore", () => send("restore", { round: grade.number }), {
            title: "Count this round after all",
          }),
        grade?.number &&
          !grade.struck &&
          button("Strike out", () => send("strike", { round: grade.number }), {
            title: "A misread card or a slip of the finger: do not count this round",
          }),
        first &&
          !asking &&
          el("a", { class: "button", href: "#learn" }, "New to it? Take the lesson"),
      ),
    ];
  }

  function show(latest) {
    state = latest;
    const {
      setup,
      skills,
      camera,
      question,
      grade,
      guide,
      take_out: takeOut,
      notice,
      tally,
    } = state;
    const { role, real } = setup;
    const idle = !question && !grade;
    redraw($("#setup"), { setup, skills, hasCamera: Boolean(camera) }, (bar) =>
      setupBar(bar, send),
    );
    redraw(
      $("#task"),
      { question, grade, role, real, handling: camera?.handling, ...(idle && { guide, takeOut }) },
      task,
    );
    redraw(
      $("#help"),
      {
        hints: state.hints,
        moreHints: state.more_hints,
        asking: Boolean(question),
        first: state.beginner,
        grade,
        guide,
        takeOut,
        notice,
        role,
        real,
      },
      help,
    );
    $("#camera").hidden = !real;
    // The magician must not see the deal, but still has to aim the camera.
    $("#camera").classList.toggle("blind", role === "magician" && !question);
    $("#desk").classList.toggle("real", real);
    if (real) redraw($("#camera-notes"), camera, (notes) => cameraNotes(notes, send));
    if (real && !watching) showPicture($("#camera canvas"));
    watching ||= real;
    $("#tally").textContent = tally.rounds
      ? `This sitting: ${tally.correct} right of ${tally.rounds}`
      : "";
  }

  function press(event) {
    if (form?.press?.(event)) return true;
    if (event.key === "?" && state.question) send("hint");
    else if (event.key !== "Enter" && event.key !== " ") return false;
    else if (event.target.matches(":focus-visible:is(button, a)")) return false;
    else if (state.notice.claim) pressOnce("claim");
    else if (!state.question && !state.setup.real) pressOnce("deal");
    else return false;
    return true;
  }

  return { show, press };
}
