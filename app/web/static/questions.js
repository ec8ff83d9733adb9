// The first visit's questions: who names the card, and under which convention.
// Each fills a node and resolves to the answer. The page that asks stores it.

import { chooseConvention, option, showQuestion } from "./convention.js";
import { ask } from "./link.js";

/** Resolves to the routine: "magician" if cheney names the card, "assistant" if a person does. */
export const askRoutine = (node) =>
  new Promise((resolve) =>
    showQuestion(
      node,
      "Who names the hidden card?",
      option("cheney does", "You lay four cards in order. The screen reveals the fifth.", () =>
        resolve("magician"),
      ),
      option("A person does", "cheney sees all five, and secretly tells you what to lay.", () =>
        resolve("assistant"),
      ),
    ),
  );

/** Resolves to the name of a preset, of a saved convention, or of one that the finder has saved. */
export async function askConvention(node) {
  const json = async (path, options = {}) => (await ask(location.pathname + path, options)).json();
  const find = (examples, save) =>
    json("/conventions/find", { method: "POST", body: JSON.stringify({ examples, save }) });
  return chooseConvention(node, await json("/conventions"), find);
}
