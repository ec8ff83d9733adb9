// The Progress view: accuracy and time over the days, faults, and what to practise next.

import { el, svg } from "/static/dom.js";
import { withToken } from "/static/link.js";
import { actions, below, button, panel, prose } from "./pieces.js";

const [WIDTH, HEIGHT] = [340, 130];
const MOST_DOTS = 60;

// Rounded down, so that 100% means all.
const percent = ({ rounds, correct }) => Math.floor((100 * correct) / rounds);
const dayName = (day) =>
  new Date(`${day}T12:00`).toLocaleDateString(undefined, { dateStyle: "medium" });

/** A line through [day, value] points, from 0 to `top`, with an optional goal. */
function chart(title, points, top, unit, goal) {
  if (!points.length) return panel(title, el("p", { class: "quiet" }, "Nothing to plot yet."));
  const [first, last] = [points[0][0], points.at(-1)[0]];
  const span = Date.parse(last) - Date.parse(first);
  const x = (day) => (span ? (Date.parse(day) - Date.parse(first)) / span : 0.5) * WIDTH;
  const y = (value) => HEIGHT * (1 - value / top);
  const text = (left, down, anchor, words) =>
    svg("text", { x: left, y: down, "text-anchor": anchor }, words);
  const rule = (value, kind) => svg("path", { class: kind, d: `M 0 ${y(value)} H ${WIDTH}` });
  const dot = ([day, value]) =>
    svg(
      "circle",
      { cx: x(day), cy: y(value), r: 4 },
      svg("title", {}, `${dayName(day)}: ${value}${unit}`),
    );
  const label = `${title}: ${points.at(-1)[1]}${unit} on ${dayName(last)}`;
  return panel(
    title,
    svg(
      "svg",
      {
        class: "chart",
        viewBox: `-48 -12 ${WIDTH + 58} ${HEIGHT + 38}`,
        role: "img",
        "aria-label": label,
      },
      [0, top / 2, top].map((value) => [
        rule(value, "rule"),
        text(-10, y(value) + 4, "end", value + unit),
      ]),
      goal && [rule(goal, "goal"), text(2, y(goal) + 15, "start", `goal: ${goal}${unit}`)],
      svg("polyline", { points: points.map(([day, value]) => `${x(day)},${y(value)}`).join(" ") }),
      points.length <= MOST_DOTS && points.map(dot),
      text(x(first), HEIGHT + 22, span ? "start" : "middle", dayName(first)),
      span > 0 && text(WIDTH, HEIGHT + 22, "end", dayName(last)),
    ),
  );
}

const bar = (label, share, figure, kind) =>
  el(
    "li",
    {},
    label,
    el("span", { class: "track" }, el("span", { class: kind, style: `width: ${100 * share}%` })),
    el("span", { class: "quiet" }, figure),
  );

function faultList(faults) {
  const counts = Object.entries(faults);
  if (!counts.length) return el("p", { class: "quiet" }, "None so far.");
  const line = ([fault, count]) => bar(el("span", {}, fault), count / counts[0][1], count, "fault");
  return el("ul", { id: "faults", class: "bars" }, counts.map(line));
}

function skillList(skills, drill) {
  const line = ({ skill, label, rounds, correct, hinted }) =>
    bar(
      drill ? button(label, () => drill(skill), { class: "bare" }) : el("span", {}, label),
      rounds && correct / rounds,
      rounds
        ? [`${correct} of ${rounds}`, hinted > 0 && el("small", {}, `${hinted} with hints`)]
        : "new",
      "known",
    );
  const how = el(
    "p",
    { class: "quiet" },
    "Right answers, of the latest rounds that called for each skill.",
  );
  return [how, el("ul", { id: "skills", class: "bars" }, skills.map(line))];
}

function roundList(latest, send) {
  const line = ({ id, role, cards, answer, fault, seconds, struck }) =>
    el(
      "li",
      { class: struck ? "struck" : "" },
      el("span", { class: fault ? "warn" : "good" }, fault ? `✗ ${fault}` : "✓ right"),
      el(
        "span",
        {},
        role === "folding"
          ? "folding"
          : [prose(`${role}: ${cards} `), el("span", {}, prose(`→ ${answer}`))],
      ),
      el("span", { class: "quiet" }, seconds === null ? "" : `${seconds.toFixed(1)} s`),
      button(struck ? "Restore" : "Strike out", () =>
        send(struck ? "restore" : "strike", { round: id }),
      ),
    );
  return el("ul", { id: "latest" }, latest.map(line));
}

const tile = (figure, caption) =>
  el("div", { class: "panel tile" }, el("b", {}, figure), el("span", { class: "quiet" }, caption));

/** The statistics. `drill(skill)` starts a drill, where the variant has them. */
export function progressView(progress, drill, send) {
  const {
    rounds,
    correct,
    days,
    recent,
    faults,
    skills,
    practise,
    due,
    advice,
    goal_seconds: goal,
  } = progress;
  const daily = Object.entries(days);
  const times = daily
    .filter(([, day]) => day.seconds !== null)
    .map(([date, day]) => [date, day.seconds]);
  const slowest = Math.max(goal, ...times.map(([, seconds]) => seconds));
  const lately = (role) => {
    const seconds = recent[role]?.seconds;
    return tile(seconds == null ? "–" : `${seconds} s`, `lately, as ${role}`);
  };
  const begin = rounds
    ? drill &&
      due &&
      button(
        `Drill ${skills.find(({ skill }) => skill === practise).label}`,
        () => drill(practise),
        { class: "primary" },
      )
    : el("a", { class: "button", href: "#learn" }, "Take the lesson");
  const csv = { class: "button", href: withToken(below("history.csv")), download: true };
  const download = el("a", csv, "Download the whole history as CSV");
  return [
    el("div", { id: "advice", class: "panel" }, el("h2", {}, advice), begin),
    el(
      "div",
      { class: "tiles" },
      tile(rounds, rounds === 1 ? "round" : "rounds"),
      tile(rounds ? `${percent(progress)}%` : "–", `right (${correct})`),
      lately("assistant"),
      lately("magician"),
      tile(
        `${Math.max(...Object.values(progress.streaks))} of ${progress.goal_rounds}`,
        `in a row under ${goal} s, with real cards`,
      ),
    ),
    el(
      "div",
      { class: "pair" },
      chart(
        "Right, by day",
        daily.map(([date, day]) => [date, percent(day)]),
        100,
        "%",
      ),
      chart("Time for the trick, by day", times, Math.ceil((slowest + 1) / 10) * 10, " s", goal),
      panel("Commonest faults", faultList(faults)),
      drill && panel("Skills, lately", skillList(skills, drill)),
    ),
    panel("Latest rounds", roundList(progress.latest, send), actions(download)),
  ];
}
