// The rehearsal page, for the computer's own user or for a pupil. The address's fragment names a
// view, such as #learn/3 or #learn/folding, or something to practise, such as #drill/king.

import { stayAwake } from "/static/awake.js";
import { $, redraw, targetOf, toast } from "/static/dom.js";
import { connect, withToken } from "/static/link.js";
import { ignoreDoubleTaps } from "/static/presses.js";
import { lessonStep } from "./learn.js";
import { below, load } from "./pieces.js";
import { practiseView } from "./practise.js";
import { progressView } from "./progress.js";

const VIEWS = ["learn", "practise", "progress", "class"];
const ROLES = ["assistant", "magician", "drill", "folding"];
const page = Math.random().toString(36).slice(2);
// Only the host's page loads the scripts that ask for the host's things.
const { owner } = await import(location.pathname === "/pupil" ? "./pupil.js" : "./host.js");
let state;
let view;
let step;
let steps;

const send = connect(below("line"), hear);
const practice = practiseView(send);
const own = owner(send);

function hear(latest) {
  const before = state;
  state = latest;
  const changed = (field) => state[field] !== before?.[field];
  practice.show(state);
  own.show(state);
  $("#agreed").textContent = state.agreed;
  // A new roll may follow a restart, with another trick and another lesson.
  if (changed("roll")) steps = undefined;
  if (!before && !location.hash) goTo(state.beginner ? "learn" : "practise");
  else if (before && state.tasks_set > before.tasks_set) goTo("practise");
  else if (changed("roll") || (view === "progress" && changed("revision"))) open();
}

function goTo(fragment) {
  history.replaceState(null, "", `#${fragment}`);
  open();
}

/** Tell cheney what is on the screen. Its clock stands still unless that is the question. */
function report() {
  if (!state || document.body.classList.contains("offline")) return;
  const what = (!document.hidden && { practise: "question", learn: "lesson" }[view]) || "other";
  send("show", { page, what, step });
}

function start({ role, skill }, midLesson = false) {
  $("#resume").hidden = !midLesson;
  send("setup", { role, skill, deal: true });
  location.hash = "practise";
}

async function drawLesson(root, asked) {
  steps ??= await load("lesson");
  const lesson = steps;
  if (view !== "learn") return;
  const opening = lesson.findIndex(({ chapter }) => chapter === asked) + 1;
  step = Math.min(Math.max(opening || parseInt(asked, 10) || state.step, 1), lesson.length);
  history.replaceState(null, "", `#learn/${step}`);
  redraw(root, [step, lesson[step - 1]], () => lessonStep(lesson, step - 1, start));
  report();
}

async function drawProgress(root) {
  const drill = state.skills.length > 0 && ((skill) => start({ role: "drill", skill }));
  const progress = await load("progress");
  redraw(root, [progress, Boolean(drill)], () => progressView(progress, drill, send));
}

async function open() {
  if (!state) return;
  const [name, detail] = location.hash.slice(1).split("/");
  if (ROLES.includes(name)) {
    send("setup", { role: name, skill: detail, deal: true });
    return goTo("practise");
  }
  const tab = (one) => $(`nav [href="#${one}"]`);
  view = VIEWS.includes(name) && !tab(name).hidden ? name : "practise";
  document.body.dataset.view = view;
  for (const one of VIEWS) {
    $(`#${one}-view`).hidden = one !== view;
    tab(one).ariaCurrent = one === view ? "page" : null;
  }
  $("nav :focus")?.blur();
  step = undefined;
  report();
  try {
    if (view === "learn") await drawLesson($("#learn-view"), detail);
    else if (view === "progress") await drawProgress($("#progress-view"));
    else if (view === "class") own.openClass();
  } catch (error) {
    toast(error.message);
  }
}

addEventListener("hashchange", open);
document.addEventListener("visibilitychange", report);
addEventListener("keydown", (event) => {
  const typing = targetOf(event).matches("input, select:focus-visible") || $("dialog[open]");
  const chord = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
  if (view === "practise" && !typing && !chord && practice.press(event)) event.preventDefault();
});
$("#crib").href = withToken(below("crib"));
ignoreDoubleTaps();
stayAwake();
