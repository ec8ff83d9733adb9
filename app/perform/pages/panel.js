// The cue, the line that says where the show stands, and the buttons under it.

import { $, redraw } from "/static/dom.js";
import { cueNodes } from "./cue.js";
import { prefer, preferences } from "./preferences.js";
import { canVibrate, vibrate } from "./vibration.js";

const STANDINGS = {
  unsafe: ["Do not signal yet", ""],
  safe: ["Safe to signal", "good"],
  locked: ["Locked: safe to signal", "good"],
  stepping: ["Signal for the next step", ""],
  stalling: ["Stalling the audience", "warn"],
  again: ["Second try", "warn"],
  building: ["The card is still face down", ""],
  shown: ["The audience sees it", ""],
  explaining: ["Explaining", ""],
  calibrating: ["Calibrating", ""],
};

/** Draw a state. Gives its cue as this device prefers it, and its standing in words. */
export function showPanel(state, choose) {
  const { buttons, standing } = state;
  const cue = { ...state.cue, ...(preferences["cue-by"] === "position" && state.cue.by_position) };
  const [words, colour] = STANDINGS[standing];
  const locked = standing === "locked";
  document.body.classList.toggle("locked", locked);
  $("#cue").dataset.tone = cue.tone;
  $("#cue").classList.toggle("dimmed", cue.dimmed);
  redraw($("#cue"), [cue, locked], () => cueNodes(cue, locked, choose));
  Object.assign($("#standing"), { textContent: words, className: colour });
  Object.assign($("#back"), { hidden: !buttons.back, textContent: buttons.back });
  $("#next").hidden = !buttons.next;
  $("#lock").hidden = !buttons.lock;
  $("#advance").textContent = buttons.advance;
  $("#advance").classList.toggle("unsure", !buttons.sure);
  return { cue, words };
}

/** Vibrate if the cue says something that the one before it did not. */
export function vibrateOnChange(cue, before) {
  const felt = ({ spoken, positions }) => JSON.stringify([spoken, positions]);
  if (before && cue.spoken && felt(cue) !== felt(before)) vibrate(cue);
}

/** Wire up the controls of cue_settings.html. */
export function wireCueSettings(onPreference) {
  for (const name of ["cue-by", "vibrate"]) {
    $(`#${name}`).value = preferences[name];
    $(`#${name}`).onchange = ({ target }) => {
      prefer(name, target.value);
      onPreference();
    };
  }
  $("#vibration").hidden = !canVibrate;
}
