// Moving between screens.

import { $, put } from "../common/dom.js";
import { fieldsIn, tableLink } from "../common/links.js";
import { arrived, shifted } from "../common/steady.js";

const SECRETS = ["invite", "token", "host"];

/** Its secrets move from the address bar to the tab's history state, where a reload still finds them. */
export function readAddress() {
  const fragment = fieldsIn(location.hash);
  const given = SECRETS.filter((name) => fragment.has(name));
  if (given.length) {
    const secrets = Object.fromEntries(given.map((name) => [name, fragment.get(name).replace(/[^\w.-]/g, "")]));
    for (const name of given) fragment.delete(name);
    history.replaceState({ spare: history.state?.spare, ...secrets }, "", `#${fragment}`);
  }
  const { invite, token, host, draft } = history.state ?? {};
  const seat = /^\d$/.test(fragment.get("seat")) ? Number(fragment.get("seat")) : null;
  const [game, rules, name] = [fragment.get("game")?.trim(), fragment.get("rules"), fragment.get("name") ?? ""];
  return { game, seat, invite, token, host, rules, name, draft };
}

/** For the screen that is showing, and with no step in the history. `readAddress` gives the `draft` back. */
export function setAddress(link, draft) {
  try {
    history.replaceState({ ...history.state, draft }, "", link);
  } catch {
    // Safari limits how often this may be called. The next change catches up.
  }
}

export const goHome = () => location.assign("#");

/** Show whatever the address now names. */
export const reroute = () => dispatchEvent(new Event("hashchange"));

/** `replace` drops the present screen from the history, and its secrets with it. */
export function goToSeat(game, seat, replace) {
  history[replace ? "replaceState" : "pushState"]({ spare: history.state?.spare }, "", tableLink({ game, seat }));
  reroute();
}

export function showScreen(id) {
  closeDialogs();
  if (!$(id).hidden) return;
  const first = !document.querySelector(".screen:not([hidden])");
  for (const screen of document.querySelectorAll(".screen")) screen.hidden = screen.id !== id;
  document.title = "Huit";
  scrollTo(0, 0);
  if (first) return;
  arrived();
  $(id).focus({ preventScroll: true }); // it was on the screen that has just been hidden
}

export function showFailure(message) {
  put($("failure-text"), message);
  showScreen("failure");
}

export function showDialog(id) {
  $(id).showModal();
  shifted();
}

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("submit", shifted);
