// The table's entry point: it shows the screen that the address names.

import { ApiError } from "../common/api.js";
import { $ } from "../common/dom.js";
import { offerLanguages, say } from "../common/language.js";
import { tableLink } from "../common/links.js";
import { checkSeat, readMatch } from "../common/match.js";
import { tellProblem } from "../common/reasons.js";
import { heldSeat, savedSeat, savedSeats } from "../common/saved.js";
import { showHouseRules } from "../house/editor.js";
import { isJoining, showClaim, showJoin } from "./arriving.js";
import { showGame } from "./game.js";
import { showNewGame } from "./new_game.js";
import { readAddress, setAddress, showFailure } from "./screens.js";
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
    else if (invite || (seat === null && isJoining(game))) await showJoin(address, signal);
    else await showOwnSide(game, seat, signal);
  } catch (error) {
    report(error);
  }
}

/** The address may be another player's, copied from their browser, or name any deal of a match. */
async function showOwnSide(game, asked, signal) {
  const match = await readMatch(game, signal);
  const { seat } = heldSeat(match.id, asked) ?? savedSeat(match.id, asked) ?? savedSeats(match.id)[0] ?? {};
  const saved = await checkSeat(match, seat, signal);
  signal.throwIfAborted();
  setAddress(tableLink({ game: match.id, seat }));
  await showGame(match, saved, signal);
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
