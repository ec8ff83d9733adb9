// The Class view: the code that pupils scan, who is stuck on which step, and what each is doing.

import { $, el, redraw } from "/static/dom.js";
import { connect } from "/static/link.js";
import { howToShare, warningSteps } from "/static/pairing.js";
import { actions, below, button, option } from "./pieces.js";

const count = (number, one) => `${number} ${one}${number === 1 ? "" : "s"}`;
const code = ({ url, qr }) =>
  el("img", { class: "class-code", src: qr, alt: "The class’s QR code", "data-url": url });

/** The code alone, for a projector: it hides the pupils' names and this page's own address. */
function showLarge(link) {
  const dialog = $("#big-code");
  dialog.replaceChildren(
    el("h2", {}, "Scan to join the class"),
    code(link),
    el("div", {}, warningSteps()),
    button("Close", () => dialog.close()),
  );
  dialog.onclose = () => document.fullscreenElement && document.exitFullscreen();
  Promise.resolve(document.documentElement.requestFullscreen?.())
    .catch(() => {})
    .then(() => dialog.showModal());
}

function joining({ lan, codes }, send) {
  const heading = el("h3", {}, "Join the class");
  if (!lan) {
    const how = el("p", { class: "warn" }, "Phones are not let in.");
    howToShare().then(
      (sentence) => how.replaceChildren(sentence),
      () => {},
    );
    return [heading, el("p", {}, "Pupils scan one code, and each drills on their own phone."), how];
  }
  if (!codes.length)
    return [
      heading,
      el(
        "p",
        { class: "warn" },
        "This computer is on no network. Join the pupils’ Wi-Fi, and start again.",
      ),
    ];
  const other = (link) =>
    el("details", {}, el("summary", {}, `Or try ${new URL(link.url).hostname}`), code(link));
  const end = () =>
    confirm("End the class? Every phone is cut off. The histories are kept.") && send("end");
  return [
    heading,
    code(codes[0]),
    codes.slice(1).map(other),
    el(
      "p",
      { class: "quiet" },
      "Pupils join this computer’s Wi‑Fi, scan the code, and type a name.",
    ),
    el("div", { class: "quiet" }, warningSteps()),
    actions(
      button("Show it large", () => showLarge(codes[0]), { class: "primary" }),
      button("New code", () => send("new-code"), {
        title: "The old code stops working. Those who have joined stay.",
      }),
      button("End the class", end),
    ),
  ];
}

function requestList(requests, send) {
  const answer = (id, letIn) => send("answer", { id, let_in: letIn });
  const line = ({ id, name, number, contested }) =>
    el(
      "li",
      {},
      el(
        "span",
        {},
        "Phone ",
        el("b", {}, number),
        " asks to carry on as ",
        el("b", {}, el("bdi", {}, name)),
      ),
      contested && el("span", { class: "warn" }, "Another phone has this name too."),
      actions(
        button("Let in", () => answer(id, true), { class: "primary" }),
        button("Refuse", () => answer(id, false)),
      ),
    );
  const plain = requests.filter(({ contested }) => !contested);
  const letAllIn = () => {
    for (const { id } of plain) answer(id, true);
  };
  const all = plain.length > 1 && button(`Let ${plain.length} in at once`, letAllIn);
  return (
    requests.length > 0 &&
    el(
      "div",
      { class: "panel" },
      el("div", { class: "heading" }, el("h3", {}, "At the door"), all),
      el("ul", {}, requests.map(line)),
    )
  );
}

function hurdle({ name, role, skill, pupils }, send) {
  const line = ({ id, name: who, why, hand_up: up }) =>
    el(
      "li",
      {},
      el("span", {}, el("b", {}, el("bdi", {}, who)), " ", el("span", { class: "quiet" }, why)),
      up && button("Helped", () => send("helped", { id })),
    );
  const drill = () => send("task", { role, skill, pupils: pupils.map(({ id }) => id) });
  return el(
    "div",
    { class: "panel hurdle" },
    el(
      "div",
      { class: "heading" },
      el("h3", {}, `${pupils.length} stuck on ${name}`),
      skill && button("Set the drill", drill),
    ),
    el("ul", {}, pupils.map(line)),
  );
}

function rosterHead({ ids, present, skills }, send) {
  if (!ids.length) return el("p", { class: "quiet" }, "Nobody has joined yet.");
  const onchange = ({ target }) => {
    const [role, skill] = target.value.split("/");
    send("task", { role, skill, pupils: ids });
    target.value = "";
  };
  return [
    el(
      "h3",
      {},
      count(ids.length, "pupil"),
      present < ids.length && el("span", { class: "quiet" }, `, ${ids.length - present} away`),
    ),
    el(
      "select",
      { "aria-label": "Set everyone a task", onchange },
      option("", "Set everyone a task…", ""),
      ["assistant", "magician", "folding"].map((role) => option(role, `Practise: ${role}`)),
      skills.map(([skill, label]) => option(`drill/${skill}`, `Drill: ${label}`)),
    ),
  ];
}

function pupilRow({ id, name, rounds, correct, present, doing, stuck, latest }, send) {
  const mark = (right) => el("span", { class: right ? "good" : "warn" }, right ? "✓" : "✗");
  const sendOut = () => confirm(`Send ${name} out of the class?`) && send("send-out", { id });
  return [
    el("b", { class: present ? "" : "quiet" }, el("bdi", {}, name)),
    el(
      "span",
      { class: stuck ? "warn" : "quiet" },
      stuck ? `stuck on ${stuck}` : present ? doing : "away",
    ),
    el("span", { class: "marks" }, latest.map(mark)),
    el("span", { class: "quiet" }, rounds ? `${correct} of ${rounds}` : ""),
    button("×", sendOut, { class: "bare", "aria-label": `Send ${name} out`, title: "Send out" }),
  ];
}

/** Keep one element for each item, and redraw only those that change, so that no tap is lost. */
function drawEach(root, tag, items, keyOf, build) {
  const former = new Map([...root.children].map((node) => [node.dataset.key, node]));
  const nodes = items.map((item) => {
    const node = former.get(keyOf(item)) ?? el(tag, { "data-key": keyOf(item) });
    redraw(node, item, build);
    return node;
  });
  const moved =
    nodes.length !== former.size || nodes.some((node, at) => root.children[at] !== node);
  if (moved) root.replaceChildren(...nodes);
}

/** Keep the Class view up to date. `skills()` gives the drills that the trick has. */
export function watchClass(skills) {
  const send = connect(below("board"), ({ lan, codes, requests, stuck, pupils }) => {
    const head = {
      ids: pupils.map(({ id }) => id),
      present: pupils.filter(({ present }) => present).length,
      skills: skills(),
    };
    const calm = pupils.length > 0 && !stuck.length ? [{ name: "" }] : [];
    const group = (one) =>
      one.name ? hurdle(one, send) : el("h3", { class: "panel good" }, "Nobody is stuck.");
    redraw($("#joining"), { lan, codes }, (facts) => joining(facts, send));
    redraw($("#knocks"), requests, () => requestList(requests, send));
    redraw($("#roster-head"), head, () => rosterHead(head, send));
    drawEach($("#stuck"), "div", [...stuck, ...calm], ({ name }) => name, group);
    drawEach(
      $("#pupils"),
      "li",
      pupils,
      ({ id }) => id,
      (pupil) => pupilRow(pupil, send),
    );
  });
}
