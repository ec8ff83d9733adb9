// The QR codes that open a page on a phone, and the steps that go with them.

import { el, redraw, toast } from "./dom.js";
import { ask, isHere, unpairPhones } from "./link.js";

const WARNING_STEPS = {
  iPhone: ["Show Details", "visit this website", "Visit Website"],
  Android: ["Advanced", "Proceed"],
};
const NOT_SHARED = {
  home: "Phones are not let in yet. Let them in on the home page.",
  terminal: "Phones are not let in. To let them in, start cheney with --lan.",
};
const NO_NETWORK = "This computer is on no network. Join the phone’s Wi-Fi or its hotspot.";
const LASTS =
  "The code opens this one page, until cheney stops. A phone that has opened it in the last 12 hours carries on after a restart.";

/** How to let phones in: by the home page, or by a flag for those who began in a terminal. */
export async function howToShare() {
  const { home } = await (await ask("/facts")).json();
  return NOT_SHARED[home ? "home" : "terminal"];
}

/** What to tap on the browser's warning about cheney's self-signed certificate. */
export function warningSteps() {
  const taps = (labels) => labels.map((label, n) => [n ? ", then " : "Tap ", el("b", {}, label)]);
  const step = ([phone, labels]) =>
    el("li", {}, el("span", { class: "quiet" }, `${phone}: `), taps(labels), ".");
  return [
    "The phone warns that the connection is not private, because the page comes from this computer.",
    el("ul", { class: "warning-steps" }, Object.entries(WARNING_STEPS).map(step)),
  ];
}

/** A page's codes, the likeliest network's first, with the steps from scanning to `lastStep`. */
export function phoneSteps(links, lastStep) {
  if (!links.length) return el("p", { class: "warn" }, NO_NETWORK);
  const code = ({ url, qr }) =>
    el("img", { class: "code", src: qr, alt: "QR code of the page", "data-url": url });
  const other = (link) =>
    el("details", {}, el("summary", {}, `Or try ${new URL(link.url).hostname}`), code(link));
  const steps = [
    "Put the phone on this computer’s Wi-Fi, and scan the code with its camera app.",
    warningSteps(),
    lastStep,
  ];
  const help =
    "If this computer’s firewall asks about Python, allow it. A venue’s Wi-Fi often keeps devices apart: join this computer to the phone’s hotspot instead.";
  return el(
    "div",
    { class: "pairing" },
    el("div", {}, code(links[0]), links.slice(1).map(other)),
    el(
      "ol",
      {},
      steps.map((step) => step && el("li", {}, step)),
    ),
    el("details", {}, el("summary", {}, "The page does not open"), el("p", {}, help)),
  );
}

/**
 * Make `node` offer a page's code, and a way to unpair every phone. The code stays folded away from
 * any camera in the room until it is asked for. Only the laptop is given codes.
 */
export function pairingPanel(node, page, label = "Show the code to scan") {
  node.classList.add("pairing-panel");
  if (!isHere) {
    node.replaceChildren(el("p", { class: "quiet" }, "Phones are paired on the laptop."));
    return;
  }
  const complain = (error) => toast(error.message);
  const codes = el("div", { class: "pairing-panel" });

  async function show() {
    const answer = await (await ask(`/phones${page}`)).json();
    const how = await howToShare();
    redraw(codes, answer, ({ shared, links }) => [
      shared ? phoneSteps(links) : el("p", {}, how),
      shared && el("p", { class: "quiet" }, LASTS),
      el("button", { onclick: () => unpair().catch(complain) }, "Unpair all phones"),
    ]);
  }

  async function unpair() {
    await unpairPhones();
    await show();
    toast("Every phone is unpaired, a camera’s too.");
  }

  const ontoggle = ({ target }) => target.open && show().catch(complain);
  node.replaceChildren(el("details", { ontoggle }, el("summary", {}, label), codes));
}
