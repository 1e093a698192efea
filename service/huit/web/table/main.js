// The table's entry point: it shows the screen that the address names.

import { Problem } from "../common/api.js";
import { $ } from "../common/dom.js";
import { offerLanguages, say } from "../common/language.js";
import { savedSeat, savedSeats } from "../common/saved.js";
import { isJoining, showClaim, showJoin } from "./arriving.js";
import { showGame } from "./game.js";
import { showLobby } from "./lobby.js";
import { readAddress, showFailure } from "./screens.js";

let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const { game, seat, invite, token } = readAddress();
  try {
    if (!game) await showLobby(signal);
    else if (token) await showClaim(game, seat, token, signal);
    else if (invite || (seat === null && isJoining(game))) await showJoin(game, invite, signal);
    else await showGame(game, seat === null ? savedSeats(game)[0] : savedSeat(game, seat), signal);
  } catch (error) {
    report(error);
  }
}

function report(error) {
  if (error.name === "AbortError") return; // its screen was left
  leaving.abort();
  showFailure(error instanceof Problem ? error.message : say("Something went wrong. Reload the page."));
  if (!(error instanceof Problem)) console.error(error);
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  report(event.reason);
});
addEventListener("hashchange", route);
$("retry").onclick = route;
offerLanguages(route);
route();
