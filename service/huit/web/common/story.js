// Entries, actions and seats in words. `names` holds each seat's name, from `seatNames`.

import { cardChip, suitName, withChips } from "./cards.js";
import { el } from "./dom.js";
import { cardCount, joined, phrase, say } from "./language.js";

const LINES = {
  joined: ["{who} sits down.", "{who} prend place."],
  dealt: ["The cards are dealt, and {card} is turned up.", "Les cartes sont données, {card} est retournée."],
  played: ["{who} plays {card}.", "{who} joue {card}."],
  "played suit": ["{who} plays {card} and asks for {suit}.", "{who} joue {card} et demande {suit}."],
  drew: ["{who} draws {cards}.", "{who} pioche {cards}."],
  "drew penalty": ["{who} takes a penalty of {cards}.", "{who} prend une pénalité de {cards}."],
  "drew last_card": [
    "{who} may not end on it, and draws {cards}.",
    "{who} ne peut pas finir ainsi, et pioche {cards}.",
  ],
  passed: ["{who} passes.", "{who} passe."],
  said_carte: ["{who} says “Carte!”", "{who} annonce « Carte ! »"],
  caught: ["{by} calls “Contre-carte!” on {who}.", "{by} dit « Contre-carte ! » à {who}."],
  reshuffled: ["The discard is shuffled into a stock of {cards}.", "Le talon est battu : la pioche a {cards}."],
  reversed: ["Play changes direction.", "Le jeu change de sens."],
  skipped: ["{who} misses a turn.", "{who} perd son tour."],
  penalty_pending: ["{who} must answer or draw {cards}.", "{who} doit répondre ou piocher {cards}."],
  penalty_cancelled: ["The penalty of {cards} is dropped.", "La pénalité de {cards} tombe."],
  resigned: ["{who} resigns.", "{who} abandonne."],
  token_replaced: ["The seat of {who} gets a new token.", "La place de {who} reçoit un nouveau jeton."],
  ended: ["The game is won by {winners}.", "La partie est gagnée par {winners}."],
  "ended blocked": ["The game is blocked. Fewest cards: {winners}.", "Partie bloquée. Le moins de cartes : {winners}."],
  "ended ply_limit": [
    "The move limit is reached. Fewest cards: {winners}.",
    "Limite de coups atteinte. Le moins de cartes : {winners}.",
  ],
  "ended aborted": ["The game is cancelled.", "La partie est annulée."],
};

const ACTIONS = {
  play: ["play {card}", "jouer {card}"],
  draw: ["draw", "piocher"],
  pass: ["pass", "passer"],
  carte: ["say Carte", "annoncer Carte"],
  contre_carte: ["call Contre-carte on {who}", "dire Contre-carte à {who}"],
  resign: ["resign", "abandonner"],
};

export const isMove = (action) => Object.hasOwn(ACTIONS, action.type);

/** Names may be missing or repeated, and then the seat's number tells them apart. */
export function seatNames(seats) {
  return seats.map(({ name, kind }, seat) => {
    if (!name) return `${kind === "bot" ? say("Bot", "Robot") : say("Seat", "Place")} ${seat}`;
    return seats.filter((other) => other.name === name).length > 1 ? `${name} (${seat})` : name;
  });
}

/** <bdi> keeps a right-to-left name from reordering the sentence around it. */
export const who = (names, seat) => el("bdi", {}, names[seat] ?? `${say("Seat", "Place")} ${seat}`);

export function tellEntry({ action, actor, events }, names) {
  const lines = events.filter((event) => event.type in LINES).map((event) => tellEvent(event, action, names));
  if (action.type === "create") lines.unshift(say("The game is created.", "La partie est créée."));
  if (actor === "clock") lines.unshift(say("Time is up.", "Le temps est écoulé."));
  if (actor === "arbiter") lines.unshift(say("An arbiter steps in.", "Un arbitre intervient."));
  return joined(lines, " ");
}

export function tellAction(action, names) {
  return [
    phrase(...ACTIONS[action.type], { card: action.card && cardChip(action.card), who: who(names, action.target) }),
    action.suit && say(` asking for ${action.suit}`, ` en demandant ${suitName(action.suit)}`),
    action.carte && say(", with Carte", ", avec Carte"),
  ];
}

export function tellRefusal({ seat, action }, names) {
  const parts = { who: who(names, seat), action: tellAction(action, names) };
  return phrase("Refused: {who} tried to {action}.", "Refusé : {who} a voulu {action}.", parts);
}

export const tellReason = (detail, rule) => [withChips(detail), rule && say(` (Rule ${rule})`, ` (Règle ${rule})`)];

/** Whose turn it is, or how the game ended. `me` is the reader's seat, if they have one. */
export function tellStatus({ status, turn, winners }, names, me) {
  if (status === "waiting") return say("Waiting for players", "En attente des joueurs");
  if (status === "aborted") return say("The game was cancelled", "La partie a été annulée");
  if (status === "playing") {
    return turn === me
      ? say("Your turn", "À vous de jouer")
      : phrase("{who} to play", "À {who} de jouer", { who: who(names, turn) });
  }
  const parts = { who: joined(winners.map((seat) => who(names, seat))) };
  if (winners.length > 1) return phrase("{who} share the win", "{who} se partagent la victoire", parts);
  return winners[0] === me ? say("You win!", "Vous gagnez !") : phrase("{who} wins", "{who} gagne", parts);
}

function tellEvent(event, action, names) {
  const variant = `${event.type} ${event.type === "played" && action.suit ? "suit" : event.reason}`;
  const card = event.card ?? event.top_card;
  return phrase(...(LINES[variant] ?? LINES[event.type]), {
    who: who(names, event.seat),
    by: who(names, event.by),
    card: card && cardChip(card),
    suit: event.suit && suitName(event.suit),
    cards: cardCount(event.count),
    winners: joined((event.winners ?? []).map((seat) => who(names, seat))),
  });
}
