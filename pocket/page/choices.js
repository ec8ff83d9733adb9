// What this device remembers: the convention, the mode, and how the cards come.

import { stored } from "/static/dom.js";

const VERSION = 1;
const KEY = `cheney-pocket ${new URL(".", location.href).pathname}`;

const saved = stored((storage) => JSON.parse(storage.getItem(KEY)));

/** @type {{ convention?: string, act?: string, handling?: string }} */
export const choices = saved?.version === VERSION ? saved : {};

/** Change some choices. What a newer cheney has stored is left alone. */
export function remember(changes) {
  if (Object.entries(changes).every(([name, value]) => choices[name] === value)) return;
  Object.assign(choices, changes, { version: VERSION });
  if (!(saved?.version > VERSION))
    stored((storage) => storage.setItem(KEY, JSON.stringify(choices)));
}

/** The round's number lasts as long as the tab: under a rotating convention, a reload must keep it. */
export const lastRound = () => Number(stored(() => sessionStorage.getItem(KEY))) || 1;
export const keepRound = (number) => stored(() => sessionStorage.setItem(KEY, number));
