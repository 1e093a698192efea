// What giving up would cost, as the question that is asked first.

import { JOKER, rankOf } from "../common/cards.js";
import { cardCount, say } from "../common/language.js";

/** `scale` gives the points of a card, or else of its rank. */
export function costOfTheDeal({ view, now, seat }, scale) {
  const { match, turn, pending_draw } = view;
  if (!match) return say("Resign this game?");
  if (match.wins) return say("Give up this deal? Somebody else wins it, and you are dealt in again for the next.");
  const points = now.hand.reduce((sum, card) => sum + (scale[card] ?? (card !== JOKER && scale[rankOf(card)]) ?? 0), 0);
  if (match.fine === undefined)
    return say("Give up this deal? You are charged the {points} points in your hand.", { points });
  return [
    say(
      "Give up this deal? You are charged a fine of {fine}, and the {points} points in your hand or the worst hand of those who play on, whichever is more.",
      { points, fine: match.fine },
    ),
    turn === seat && pending_draw && say("The {cards} that you owe count too.", { cards: cardCount(pending_draw) }),
    match.scoring && say("The winner collects all that."),
  ]
    .filter(Boolean)
    .join(" ");
}

export const costOfTheMatch = () => say("Give up the match? You are dealt no more cards, and cannot win it.");
