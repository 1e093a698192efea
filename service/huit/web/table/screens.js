// Moving between screens. All that the address says is in its fragment, which no server receives.

import { $, put } from "../common/dom.js";
import { ROOT } from "../common/root.js";

/** An invite or a token moves from the address bar to the tab's history state, where a reload still finds it. */
export function readAddress() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  for (const name of ["invite", "token"].filter((secret) => fragment.has(secret))) {
    const state = { spare: history.state?.spare, [name]: fragment.get(name).replace(/[^\w.-]/g, "") };
    fragment.delete(name);
    history.replaceState(state, "", `#${fragment}`);
  }
  const seat = /^\d$/.test(fragment.get("seat")) ? Number(fragment.get("seat")) : null;
  return { game: fragment.get("game")?.trim(), seat, invite: history.state?.invite, token: history.state?.token };
}

export const linkTo = (fields) => `${location.origin}${ROOT}/#${new URLSearchParams(fields)}`;

/** `replace` drops the present screen from the history, and its invite or token with it. */
export function goToSeat(game, seat, replace) {
  history[replace ? "replaceState" : "pushState"]({ spare: history.state?.spare }, "", linkTo({ game, seat }));
  dispatchEvent(new Event("hashchange"));
}

export function showScreen(id) {
  if (!$(id).hidden) return;
  const first = !document.querySelector(".screen:not([hidden])");
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  for (const screen of document.querySelectorAll(".screen")) screen.hidden = screen.id !== id;
  document.title = "Huit";
  scrollTo(0, 0);
  // The focus was on the screen that has just been hidden.
  if (!first) $(id).focus({ preventScroll: true });
}

export function showFailure(message) {
  put($("failure-text"), message);
  showScreen("failure");
}
