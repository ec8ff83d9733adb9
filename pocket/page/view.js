// Drawing the worker's state: the theatre while a spectator may be looking, and else the cue.

import { darkScreen } from "/pages/covert.js";
import { earpiece } from "/pages/earpiece.js";
import { showPanel, vibrateOnChange, wireCueSettings } from "/pages/panel.js";
import { preferences } from "/pages/preferences.js";
import { seenCards } from "/pages/seen.js";
import { slideNodes } from "/pages/slides.js";
import { vibrate } from "/pages/vibration.js";
import { $, $$, redraw } from "/static/dom.js";
import { theatre } from "/static/theatre.js";

/** Wire the controls to `send(name, fields)`, and return the function that shows a state. */
export function view(send) {
  const [scenes, seen, speak] = [theatre(), seenCards(send), earpiece()];
  const choose = (command, value) => (command === "name" ? seen.name() : send(command, { value }));
  const showDark = darkScreen(
    choose,
    () => last?.cue?.positions.length && preferences.vibrate === "positions" && vibrate(last.cue),
  );
  let last;

  function showStage({ audience, standing, buttons, can_undo }, before) {
    // From backstage, only a card that is still face down gets its build-up.
    scenes.follow(audience, before?.audience ?? (standing === "building" ? {} : null));
    $("#go").textContent =
      { shown: "Once more", explaining: buttons.advance }[standing] ?? "Read my mind";
    $("#undo").hidden = !can_undo;
    for (const secret of ["#cue", "#peek"]) redraw($(secret), null, () => []);
  }

  function showCue(state, before) {
    if (before?.audience) scenes.muse("waiting", [""]);
    const { cue, words } = showPanel(state, choose);
    showDark(cue, state.act === "magician" ? words : "", state.buttons.advance);
    vibrateOnChange(state.cue, before?.cue);
    speak(state, cue, "");
  }

  function show(state) {
    const before = last;
    last = state;
    const { act, audience, desk, trouble, standing } = state;
    const modes = { "on-stage": audience, entering: desk.entering, troubled: trouble };
    for (const [name, on] of Object.entries(modes))
      document.body.classList.toggle(name, Boolean(on));
    Object.assign(document.body.dataset, { act, standing, intake: state.set_up.intake });
    for (const tab of $$("nav button")) tab.ariaPressed = tab.value === act;
    if (audience) showStage(state, before);
    else showCue(state, before);
    seen.show(desk, state.round);
    redraw($("#slide"), audience?.slide ?? null, (slide) => slide && slideNodes(slide));
    redraw($("#hint"), state.hint, (hint) => hint);
    $("#trouble").hidden = !trouble;
    $("#round").textContent = state.rotates ? `Round ${state.round}` : "";
    $("#rules").textContent = `Convention: ${state.rules}.`;
    if (state.set_up.intake !== before?.set_up.intake) $("#intake").value = state.set_up.intake;
    if (state.round !== before?.round) $("#number").value = state.round;
  }

  const commands = {
    advance: "advance",
    go: "advance",
    back: "back",
    undo: "back",
    next: "next",
    lock: "lock",
  };
  for (const [id, name] of Object.entries(commands)) $(`#${id}`).onclick = () => send(name);
  $("#backstage").onclick = () => send("backstage", { value: true });
  $("#intake").onchange = ({ target }) => send("intake", { value: target.value });
  $("#number").onchange = ({ target }) => send("number", { value: target.valueAsNumber });
  $("#open-setup").onclick = () => $("#setup").showModal();
  $("#restart").onclick = () => {
    $("#setup").close();
    send("restart");
  };
  wireCueSettings(() => last && show(last));
  addEventListener("keydown", (event) => {
    if (last && !$(".asking, dialog[open]:not(#correction), select:focus")) seen.press(event);
  });
  return show;
}
