// Why something was refused, in the players' words.

import { ApiError } from "./api.js";
import { withChips } from "./cards.js";
import { later, say } from "./language.js";

// A record keeps a refusal's code, and not the server's sentence.
const REASONS = {
  game_not_started: later("The cards have not been dealt."),
  game_over: later("The game has ended."),
  seat_vacant: later("This seat is not dealt into the game."),
  stale: later("The game had moved on since the move was chosen."),
  seat_resigned: later("This player has resigned."),
  not_your_turn: later("It is another player's turn."),
  card_not_in_hand: later("The card is not in the player's hand."),
  several_not_allowed: later("These cards cannot be played together."),
  card_not_playable: later("The card cannot be played on the discard."),
  suit_required: later("A wild card must name a suit."),
  suit_not_allowed: later("This card names no suit."),
  carte_not_allowed: later("Carte cannot be said at this point."),
  turn_skipped: later("A player who is being skipped may not draw."),
  already_drew: later("No more cards may be drawn in this turn."),
  must_play: later("A card can be played, and must be."),
  nothing_to_draw: later("The stock is empty."),
  must_draw_first: later("A player must draw before passing."),
  contre_carte_unfounded: later("That player cannot be caught at this point."),
};
// The server's own sentence says more, except for these, where it speaks of plies and of seats counted from 0.
const SAID_FOR_PROGRAMS = ["stale", "not_your_turn", "contre_carte_unfounded"];

const PROBLEMS = {
  bad_token: later("This device no longer holds that seat or key."),
  bad_invite: later("This invitation is incomplete. Ask for the link again."),
  game_not_found: later("This server does not have this game."),
  signature_required: later("This seat signs its moves, and this page cannot."),
};

export function tellReason({ code, detail, rule }) {
  const isOurs = Object.hasOwn(REASONS, code) && (!detail || SAID_FOR_PROGRAMS.includes(code));
  return [isOurs ? say(REASONS[code]) : withChips(detail ?? ""), rule && say(" (Rule {rule})", { rule })];
}

/** For an error that a request threw. Anything but the server's refusal is thrown again. */
export function tellProblem(error) {
  if (!(error instanceof ApiError)) throw error;
  const { status, code, rule, detail } = error;
  const { errors } = error.problem;
  if (["not_huit", "redirected"].includes(code)) return say("The server answered {status}.", { status });
  if (Object.hasOwn(PROBLEMS, code)) return say(PROBLEMS[code]);
  if (errors?.some(({ field }) => /(^|\.)name$/.test(field))) return say("This name cannot be used. Try another.");
  if (errors?.some(({ field }) => field === "note")) return say("This note holds a character that cannot be used.");
  return tellReason({ code, detail, rule });
}
