// What the page of the computer's own user has besides: the learners, the class, and a phone's code.

import { $, el, redraw, toast } from "/static/dom.js";
import { cameraPanel, homeLink, pairingPanel } from "/static/shell.js";
import { watchClass } from "./board.js";
import { actions, button, load } from "./pieces.js";

function nameForm(label, verb, submit, value = "") {
  const field = el("input", {
    type: "text",
    required: true,
    maxlength: 40,
    autocomplete: "off",
    value,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    submit(field.value);
  };
  return el("form", { onsubmit }, el("label", {}, label, field), el("button", {}, verb));
}

function learnerChoices(names, { name, guest, first }, send, close) {
  const choice = (label, chosen, choose) =>
    button(el("bdi", {}, label), chosen ? close : choose, { "aria-pressed": String(chosen) });
  const remove = () =>
    confirm(`Remove ${name}, and delete their history for good?`) &&
    send("remove-learner", { name });
  return [
    el("h2", {}, "Who is rehearsing?"),
    el(
      "p",
      { class: "quiet" },
      "Each learner has a history and a schedule. Nothing is kept of a guest.",
    ),
    el(
      "div",
      { class: "names" },
      names.map((one) => choice(one, one === name, () => send("learner", { name: one }))),
      choice("Guest", guest, () => send("guest")),
    ),
    nameForm("A new learner", "Add", (typed) => send("add-learner", { name: typed })),
    !guest &&
      el(
        "details",
        {},
        el("summary", {}, first ? "Rename " : "Rename or remove ", el("bdi", {}, name)),
        nameForm(
          "Another name",
          "Rename",
          (typed) => send("rename-learner", { name: typed }),
          name,
        ),
        !first && button("Remove", remove),
      ),
    actions(button("Close", close)),
  ].filter(Boolean);
}

/** Returns { show(state), openClass() }. */
export function owner(send) {
  const dialog = $("#learners");
  const close = () => dialog.close();
  let state;
  let watching = false;

  async function choose() {
    try {
      dialog.replaceChildren(...learnerChoices(await load("learners"), state.learner, send, close));
      dialog.showModal();
    } catch (error) {
      toast(error.message);
    }
  }

  function corner({ name, guest }) {
    close();
    const label = [
      el("span", { class: "quiet" }, guest ? "Nothing is kept: " : "Learner: "),
      el("bdi", {}, name),
    ];
    return button(label, choose, { "aria-haspopup": "dialog" });
  }

  $('nav [href="#class"]').hidden = false;
  homeLink($("header .brand"));
  cameraPanel($("#camera-pairing"));
  pairingPanel($("#phones"), "/rehearse", "Open on your own phone (pupils scan under Class)");
  return {
    show(latest) {
      // A restart, or another tab, may have changed whose history the next round goes to.
      const unasked = state && !dialog.open && state.learner.name !== latest.learner.name;
      if (unasked) toast(`The learner is now ${latest.learner.name}.`);
      state = latest;
      redraw($("#who"), state.learner, corner);
    },
    openClass() {
      if (!watching) watchClass(() => state.skills);
      watching = true;
    },
  };
}
