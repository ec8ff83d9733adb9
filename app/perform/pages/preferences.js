// Choices that belong to one device, such as the dark screen. They outlast a reload.

import { stored } from "/static/dom.js";

const DEFAULTS = { "cue-by": "card", vibrate: "changes", dark: false, desk: false };
const KEY = "cheney-performer";

export const preferences = {
  ...DEFAULTS,
  ...stored((storage) => JSON.parse(storage.getItem(KEY))),
};

/** Change a preference. A browser that blocks site data keeps it until the page is closed. */
export function prefer(name, value) {
  preferences[name] = value;
  stored((storage) => storage.setItem(KEY, JSON.stringify(preferences)));
}
