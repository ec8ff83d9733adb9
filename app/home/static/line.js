// The home page's line to cheney. Whatever would interrupt something that is running asks first.

import { $ } from "/static/dom.js";
import { connect, withToken } from "/static/link.js";

/** What the page says of each thing that can be running. */
export const RUNNING = {
  performer: "A show is on.",
  rehearse: "A rehearsal is open.",
  check: "The set-up is being checked in another tab.",
  round: "A first round is open in another tab.",
  learn: "A deck is being learned in another tab.",
};
const HARMLESS_CHOICES = ["lan", "welcomed"];

/** Tells this tab's guide from another tab's. */
const tab = crypto.randomUUID();

/** Whether something is running that does not belong to this tab alone. */
export const isBusy = ({ activity, tabs }) =>
  Boolean(activity) && !(tabs.length === 1 && tabs[0] === tab);

/** Whether this tab has the running guide open. */
export const isMine = ({ tabs }) => tabs.includes(tab);

/** The address that starts the page "performer" or "rehearse". */
export const pageAddress = (name, agreed = false) =>
  withToken(`/${name}?tab=${tab}${agreed ? "&agreed" : ""}`);

/** Open the line. `onState` is called with each state. */
export function connectHome(onState) {
  let state;
  const post = connect("/home/line", (latest) => {
    state = latest;
    onState(latest);
  });
  const send = (name, fields = {}) => post(name, { tab, ...fields });

  /** Resolves to whether the user agrees to interrupt what is running, if anything is. */
  async function agrees(consequence, label) {
    if (!isBusy(state)) return true;
    const dialog = $("#interrupt");
    if (dialog.open) return false;
    $("h2", dialog).textContent = RUNNING[state.activity];
    $("p", dialog).textContent = consequence;
    $(".primary", dialog).textContent = label;
    dialog.returnValue = "";
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
    return dialog.returnValue === "end";
  }

  /** Send a command that interrupts, if the user agrees. Resolves to whether it was sent. */
  async function interrupt(name, fields, consequence, label) {
    const agreed = isBusy(state);
    if (!(await agrees(consequence, label))) return false;
    send(name, { ...fields, agreed });
    return true;
  }

  async function choose(name, value) {
    if (!HARMLESS_CHOICES.includes(name))
      return interrupt("choose", { name, value }, "This change starts it afresh.", "Start afresh");
    send("choose", { name, value });
    return true;
  }

  async function openGuide(name) {
    if (state.activity !== name)
      return interrupt("guide", { value: name }, "This needs the camera.", "End it and go on");
    send("guide", { value: name });
    return true;
  }

  return { send, agrees, choose, openGuide };
}
