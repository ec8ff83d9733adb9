// Cues that can be felt in a pocket. An iPhone's browser has no vibration.

import { preferences } from "./preferences.js";

const PATTERNS = { warn: [70, 70, 70, 70, 70, 70, 70], ready: [450], cue: [40], wait: [40] };
const [PULSE, BETWEEN_PULSES, BETWEEN_NUMBERS] = [130, 220, 1100];

export const canVibrate = "vibrate" in navigator;

const countedOut = (numbers) =>
  numbers.flatMap((count) =>
    Array.from({ length: count }, (_, n) => [
      PULSE,
      n + 1 < count ? BETWEEN_PULSES : BETWEEN_NUMBERS,
    ]).flat(),
  );

/** Give a cue as a vibration. Browsers allow it only once the page has been touched. */
export function vibrate({ tone, positions }) {
  if (
    !canVibrate ||
    preferences.vibrate === "off" ||
    navigator.userActivation?.hasBeenActive === false
  )
    return;
  const counted = preferences.vibrate === "positions" && positions.length > 0;
  navigator.vibrate(counted ? countedOut(positions) : PATTERNS[tone]);
}
