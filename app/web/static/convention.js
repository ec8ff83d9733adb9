// Asking which convention is used. It needs no server, so the mind reader asks it too.

import { cardElement } from "./cards.js";
import { el } from "./dom.js";
import { cardPicker } from "./picker.js";
import { written } from "./words.js";

const paragraph = (text) => el("p", { class: "quiet" }, written(text));
const plainCard = (card) => cardElement(card, { plain: true });

/** A large button for one answer. */
export const option = (label, detail, onclick, card = null) =>
  el(
    "button",
    { class: "option", onclick },
    card && plainCard(card),
    el("span", {}, el("b", {}, label), detail && el("small", {}, detail)),
  );

const exampleRow = (row, hidden) =>
  el("div", { class: "cards" }, row.map(plainCard), el("b", {}, "→"), plainCard(hidden));

/** Fill `node` with a heading and its parts. */
export function showQuestion(node, heading, ...parts) {
  const title = el("h2", { tabindex: -1 }, written(heading));
  node.replaceChildren(el("section", { class: "question" }, title, parts));
  // Were a button to hold the focus, a clicker's press could answer for the performer.
  title.focus();
}

/**
 * Resolves to the name of one of `conventions`, or of one that `find` has worked out and saved.
 * `find(examples, save)` is the finder's next step; a page with no server has none.
 */
export const chooseConvention = (node, conventions, find = null) =>
  new Promise((resolve) => {
    const back = (onclick) => el("button", { class: "back", onclick }, "Back");

    function whichIsLower() {
      showQuestion(
        node,
        "Which is lower, 2S or KD?",
        paragraph("Books put the cards in different orders. The wrong one names a wrong card."),
        option("The two", "A two is below a king.", () => check("rank-first"), "2S"),
        option("The king", "Diamonds are below spades.", () => check("suit-first"), "KD"),
        option("I am new to the trick", "Use the order that cheney teaches.", () =>
          resolve("rank-first"),
        ),
        el("button", { class: "back", onclick: list }, "Other systems"),
      );
    }

    function confirm({ words, row, hidden }, onYes, onNo) {
      showQuestion(
        node,
        "Is this your system?",
        paragraph(words),
        exampleRow(row, hidden),
        option("Yes, that is the card", "", onYes),
        option("No, mine differs", "", onNo),
      );
    }

    const check = (name) => confirm(conventions[name], () => resolve(name), list);

    function list() {
      showQuestion(
        node,
        "Which is yours?",
        find
          ? option("Work it out", "Say what about eight rows mean to you.", () => interview([]))
          : paragraph("For any other, answer this on cheney’s own page, then make this page anew."),
        Object.entries(conventions).map(([name, { words }]) =>
          option(name, words, () => check(name)),
        ),
        back(whichIsLower),
      );
    }

    function complain(error) {
      node.querySelector("[role=alert]")?.remove();
      const note = el("p", { class: "warn", role: "alert" }, written(error.message));
      node.querySelector("h2").after(note);
    }

    async function interview(examples) {
      const question = node.firstElementChild;
      question.setAttribute("aria-busy", "true");
      const step = await find(examples, false).catch(complain);
      question.removeAttribute("aria-busy");
      if (!step) return;
      if (step.found) {
        const save = () => find(examples, true).then(({ name }) => resolve(name), complain);
        return confirm(step.found, save, list);
      }
      const keypad = cardPicker((card) =>
        interview([...examples, `round ${step.round}: ${step.row.join(" ")} = ${card}`]),
      );
      showQuestion(
        node,
        `Row ${examples.length + 1} of about 8: which card is hidden?`,
        paragraph(`Count as in round ${step.round} of a show, even to a card that is in the row.`),
        exampleRow(step.row, null),
        keypad.element,
        back(examples.length ? () => interview(examples.slice(0, -1)) : list),
      );
      node.firstElementChild.addEventListener("keydown", keypad.press);
    }

    whichIsLower();
  });
