// The page that the class's code opens: a pupil gives a name, and gets a pass to a page of their own.

import { $, el } from "/static/dom.js";
import { ask } from "/static/link.js";

const KEPT = "cheney-pass";
const WAIT_MS = 1000;

const pageOf = (pass) => `/pupil?token=${encodeURIComponent(pass)}`;
const post = async (path, fields) =>
  (await ask(`${path}?${new URLSearchParams(fields)}`, { method: "POST" })).json();

/** Use the phone's storage, which throws where the browser is set to block cookies. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

async function withdraw(pass) {
  await ask(`/class/withdraw?${new URLSearchParams({ pass })}`, { method: "POST" }).catch(() => {});
  location.reload();
}

async function join(guest) {
  $("#trouble").textContent = "";
  $("fieldset").disabled = true;
  try {
    let answer = await post("/class/join", { name: $("#name").value, ...(guest && { guest }) });
    while (answer.number) {
      $("#withdraw").onclick = () => withdraw(answer.pass);
      $("#number").textContent = answer.number;
      [$("form").hidden, $("#waiting").hidden] = [true, false];
      await new Promise((resolve) => setTimeout(resolve, WAIT_MS));
      answer = await post("/class/wait", { pass: answer.pass });
    }
    if (!guest) stored((storage) => storage.setItem(KEPT, answer.pass));
    location.replace(pageOf(answer.pass));
  } catch (error) {
    $("#trouble").textContent = error.message;
    [$("form").hidden, $("#waiting").hidden, $("fieldset").disabled] = [false, true, false];
  }
}

async function welcomeBack(pass) {
  const { name } = await post("/class/wait", { pass });
  $("#back").append(
    el("a", { class: "button", href: pageOf(pass) }, "Carry on as\u00a0", el("bdi", {}, name)),
  );
}

$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  join(false);
});
$("#guest").addEventListener("click", () => join(true));
$("fieldset").disabled = false;
const pass = stored((storage) => storage.getItem(KEPT));
if (pass) welcomeBack(pass).catch(() => {}); // a pass that has ended is simply not offered
