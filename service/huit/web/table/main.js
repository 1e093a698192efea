// The table's entry point: it shows the screen that the address names.

import { ApiError } from "../common/api.js";
import { $ } from "../common/dom.js";
import { offerLanguages, say } from "../common/language.js";
import { tellProblem } from "../common/reasons.js";
import { heldSeat, savedSeat, savedSeats } from "../common/saved.js";
import { showHouseRules } from "../house/editor.js";
import { isJoining, showClaim, showJoin } from "./arriving.js";
import { showGame } from "./game.js";
import { showNewGame } from "./new_game.js";
import { goToSeat, readAddress, showFailure } from "./screens.js";
import { showYourGames } from "./your_games.js";

let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const address = readAddress();
  const { game, seat, invite, token, rules } = address;
  try {
    if (!game && rules !== null) await showHouseRules(address, signal);
    else if (!game) await Promise.all([showYourGames(signal), showNewGame(signal)]);
    else if (token) await showClaim(address, signal);
    else if (invite || (seat === null && isJoining(game))) await showJoin(game, invite, signal);
    else await showOwnSide(game, seat, signal);
  } catch (error) {
    report(error);
  }
}

/** The address may be another player's, copied from their browser. */
function showOwnSide(game, seat, signal) {
  const held = heldSeat(game, seat);
  if (held && held.seat !== seat) return goToSeat(game, held.seat, true);
  return showGame(game, held ?? savedSeat(game, seat) ?? savedSeats(game)[0], signal);
}

function report(error) {
  if (error.name === "AbortError") return; // its screen was left
  leaving.abort();
  showFailure(error instanceof ApiError ? tellProblem(error) : say("Something went wrong. Reload the page."));
  if (!(error instanceof ApiError)) console.error(error);
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  report(event.reason);
});
addEventListener("hashchange", route);
$("retry").onclick = route;
offerLanguages(route);
route();
