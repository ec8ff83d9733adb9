// The page that the class's code opens: a pupil gives a name, and gets a pass to a page of their own.

import { $, el, stored } from "/static/dom.js";
import { ask, pause } from "/static/link.js";

const KEPT = "cheney-pass";
const WAIT_MS = 1000;

const pageOf = (pass) => `/pupil?token=${encodeURIComponent(pass)}`;
const post = async (path, fields) =>
  (await ask(`${path}?${new URLSearchParams(fields)}`, { method: "POST" })).json();

const keptPass = () => stored((storage) => storage.getItem(KEPT)) ?? "";

async function withdraw(pass) {
  await ask(`/class/withdraw?${new URLSearchParams({ pass })}`, { method: "POST" }).catch(() => {});
  location.reload();
}

/** Go to the pupil's page once the pass in `asking`'s answer is good. The phone keeps the pass. */
async function enter(asking) {
  $("#trouble").textContent = "";
  $("fieldset").disabled = true;
  try {
    let answer = await asking;
    const { pass } = answer;
    stored((storage) => storage.setItem(KEPT, pass));
    $("#withdraw").onclick = () => withdraw(pass);
    while (answer.number) {
      $("#number").textContent = answer.number;
      [$("form").hidden, $("#back").hidden, $("#waiting").hidden] = [true, true, false];
      await pause(WAIT_MS);
      answer = await post("/class/wait", { pass });
    }
    location.replace(pageOf(pass));
  } catch (error) {
    $("#trouble").textContent = error.message;
    [$("form").hidden, $("#waiting").hidden, $("fieldset").disabled] = [false, true, false];
  }
}

const join = (fields) =>
  enter(post("/class/join", { name: $("#name").value, pass: keptPass(), ...fields }));

/** After a reload or a second scan: go on waiting, or offer the page that the phone had. */
async function resume(pass) {
  const answer = await post("/class/wait", { pass });
  if (answer.number) return enter(answer);
  const name = el("bdi", {}, answer.name);
  $("#back").append(el("a", { class: "button", href: pageOf(pass) }, "Carry on as\u00a0", name));
}

$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  join();
});
$("#guest").addEventListener("click", () => join({ guest: true }));
$("fieldset").disabled = false;
if (keptPass()) resume(keptPass()).catch(() => {}); // a pass that has ended is simply not offered
