// What giving up would cost, as the question that is asked first. `scale` gives the points of a card, or of its rank.

import { JOKER, rankOf } from "../common/cards.js";
import { cardCount, say } from "../common/language.js";

export function costOfTheDeal(session, scale) {
  const { match } = session.view;
  if (!match) return say("Resign this game?");
  if (match.wins) return say("Give up this deal? Somebody else wins it, and you are dealt in again for the next.");
  return [say("Give up this deal?"), ...tellCharge(session, scale)].join(" ");
}

export function costOfTheMatch(session, scale) {
  const isCharged = session.canAct && !session.view.match.wins;
  const question = say("Give up the match? You are dealt no more cards, and cannot win it.");
  return [question, ...(isCharged ? tellCharge(session, scale) : [])].join(" ");
}

function tellCharge({ view: { match, turn, pending_draw }, now, seat }, scale) {
  const points = now.hand.reduce(
    (sum, card) => sum + (scale[card] ?? (card === JOKER ? 0 : scale[rankOf(card)]) ?? 0),
    0,
  );
  if (match.fine === undefined) return [say("You are charged the {points} points in your hand.", { points })];
  return [
    say(
      "You are charged a fine of {fine}, and the {points} points in your hand or the worst hand of those who play on, whichever is more.",
      { points, fine: match.fine },
    ),
    turn === seat && pending_draw && say("The {cards} that you owe count too.", { cards: cardCount(pending_draw) }),
    match.scoring && say("The winner collects all that."),
  ].filter(Boolean);
}
