// A cue by position in the hand as it lies: "Hide the second; then 4, 1, 5, 3".

import { preferences } from "./preferences.js";

const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

/** The cue as this device is to give it. Each place of its row gains a `position` if one is wanted. */
export function asPreferred(cue) {
  const [hidden, ...order] = cue.positions;
  if (!hidden || preferences["cue-by"] !== "position") return cue;
  const headline = `Hide the ${ORDINALS[hidden - 1]}`;
  const row = cue.row.map((place, n) => ({ ...place, position: order[n] }));
  const said = row.map(({ position, state }) =>
    state === "turned" ? `${position} face down` : position,
  );
  // What follows the order, such as an extra signal, is still said.
  const spoken = cue.spoken.replace(
    /^Hide [^.]*\. Then [^.]*\./,
    `${headline}. Then ${said.join(", ")}.`,
  );
  return { ...cue, headline, row, spoken, card: null };
}
