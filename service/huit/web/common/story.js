// Entries, actions and seats in words. `names` holds each seat's name, from `seatNames`.

import { cardChip, suitName } from "./cards.js";
import { cardCount, joined, later, phrase, say } from "./language.js";
import { who, whoAll } from "./names.js";
import { duration } from "./terms.js";

const LINES = {
  joined: later("{who} sits down."),
  dealt: later("The cards are dealt, and {card} is turned up."),
  played: later("{who} plays {card}."),
  "played suit": later("{who} plays {card} and asks for {suit}."),
  "played open": later("{who} plays {card}. No suit has to be followed."),
  "dealt open": later("The cards are dealt, and {card} is turned up. No suit has to be followed."),
  drew: later("{who} draws {cards}."),
  "drew penalty": later("{who} takes a penalty of {cards}."),
  "drew last_card": later("{who} may not end on it, and draws {cards}."),
  passed: later("{who} passes."),
  said_carte: later("{who} says “Carte!”"),
  caught: later("{by} calls “Contre-carte!” on {who}."),
  reshuffled: later("The discard is shuffled into a stock of {cards}."),
  reversed: later("Play changes direction."),
  skipped: later("{who} misses a turn."),
  skip_pending: later("{who} must answer or miss a turn."),
  skip_cancelled: later("The skip is dropped."),
  penalty_pending: later("{who} must answer or draw {cards}."),
  penalty_cancelled: later("The penalty of {cards} is dropped."),
  resigned: later("{who} resigns."),
  token_replaced: later("The seat of {who} moves to another device."),
  left: later("Seat {seat} is free again."),
  vacated: later("Seat {seat} is left vacant."),
  absent: later("{who} is not back, and is dealt in."),
  untimed: later("{who} has waited long, and is not timed until their next move."),
  summoned: later("The others are called to the next deal."),
  forfeited: later("{who} forfeits."),
  bot_seated: later("A bot takes seat {seat}."),
  substituted: later("Another person takes over seat {seat}."),
  "substituted bot": later("A bot takes over seat {seat}."),
  clock_set: later("The clock is set to {time} a turn."),
  "clock_set stopped": later("The clock is stopped."),
  ended: later("The game is won by {winners}."),
  "ended blocked": later("The game is blocked. Fewest cards: {winners}."),
  "ended ply_limit": later("The move limit is reached. Fewest cards: {winners}."),
  // Where points are counted, the game's engine says whether they or the cards decide.
  "ended blocked, points": later("The game is blocked, and won by {winners}."),
  "ended ply_limit, points": later("The move limit is reached, and the game is won by {winners}."),
  "ended aborted": later("The game is cancelled."),
};

const ACTIONS = {
  play: later("play {card}"),
  draw: later("draw"),
  pass: later("pass"),
  carte: later("say Carte"),
  contre_carte: later("call Contre-carte on {who}"),
  resign: later("resign"),
};

export const isMove = (action) => Object.hasOwn(ACTIONS, action.type);

/** In the order in which they are played. Any other action has none. */
export const cardsOf = ({ card, also = [] }) => (card ? [card, ...also] : []);

export const chips = (cards) => joined(cards.map(cardChip), " ");

export function tellEntry({ action, actor, events }, names) {
  const played = events.filter(({ type }) => type === "played");
  // The cards of one play are told together, with the last of them.
  const isTold = (event) => event.type in LINES && !played.slice(0, -1).includes(event);
  const cards = played.map(({ card }) => card);
  const lines = events.filter(isTold).map((event) => tellEvent(event, action, cards, names));
  if (action.type === "create") lines.unshift(tellCreation(action));
  if (actor === "clock")
    lines.unshift(action.type === "resign" ? say("Time is up once too often.") : say("Time is up."));
  if (actor === "arbiter") lines.unshift(say("An arbiter steps in."));
  return joined(lines, " ");
}

function tellCreation({ match, so_far }) {
  if (so_far) return say("Deal {number} of the match is called.", { number: so_far.deals + 1 });
  return match ? say("The match is created.") : say("The game is created.");
}

export function tellAction(action, names) {
  return [
    phrase(ACTIONS[action.type], { card: chips(cardsOf(action)), who: who(names, action.target) }),
    action.suit && [" ", say("asking for {suit}", { suit: suitName(action.suit) })],
    action.carte && [", ", say("with Carte")],
  ];
}

export function tellRefusal({ seat, action }, names) {
  const parts = { who: who(names, seat), action: tellAction(action, names) };
  return phrase("Refused: {who} tried to {action}.", parts);
}

/** Whose turn it is, or how the game ended. `me` is the reader's seat, if they have one. */
export function tellStatus({ status, turn, winners, result, match, top_card, pending_skip }, names, me) {
  if (status === "waiting") return say("Waiting for players");
  if (status === "aborted") return say("The game was cancelled");
  if (status === "playing") {
    if (turn === me && pending_skip) return say("Answer or pass");
    return turn === me ? say("Your turn") : phrase("{who} to play", { who: who(names, turn) });
  }
  if (!top_card) return say("No cards were dealt, since only one player was left");
  if (result?.void) return say("The game is void, by a ruling");
  if (result?.ruled && String(result.winners) !== String(winners))
    return phrase("Won by {who}, by a ruling", { who: whoAll(names, result.winners) });
  const parts = { who: whoAll(names, winners) };
  if (winners.length > 1) return phrase("{who} share the win", parts);
  if (match) return winners[0] === me ? say("You win this deal") : phrase("{who} wins this deal", parts);
  return winners[0] === me ? say("You win!") : phrase("{who} wins", parts);
}

function tellEvent(event, action, played, names) {
  const variant = `${event.type} ${variantOf(event, action)}`;
  return phrase((event.points && LINES[`${variant}, points`]) || (LINES[variant] ?? LINES[event.type]), {
    who: who(names, event.seat),
    seat: event.seat + 1,
    time: event.turn_seconds && duration(event.turn_seconds),
    by: who(names, event.by),
    card: chips(event.top_card ? [event.top_card] : played),
    suit: event.suit && suitName(event.suit),
    cards: cardCount(event.count),
    winners: whoAll(names, event.winners ?? []),
  });
}

function variantOf(event, action) {
  if (event.suit === null) return "open";
  if (event.type === "played" && action.suit) return "suit";
  if (event.bot) return "bot";
  return event.turn_seconds === null ? "stopped" : event.reason;
}
