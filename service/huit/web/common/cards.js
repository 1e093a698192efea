// Cards and suits: their order, and their names in text.

import { el } from "./dom.js";
import { inContext, later, say } from "./language.js";

export const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
export const SUITS = ["clubs", "diamonds", "hearts", "spades"];
export const JOKER = "JK";
export const CARDS = [...[..."CDHS"].flatMap((letter) => RANKS.map((rank) => rank + letter)), JOKER];

const SYMBOLS = { clubs: "♣", diamonds: "♦", hearts: "♥", spades: "♠" };
const SUIT_NAMES = {
  clubs: later("clubs"),
  diamonds: later("diamonds"),
  hearts: later("hearts"),
  spades: later("spades"),
};
const RANK_NAMES = { J: later("jack"), Q: later("queen"), K: later("king"), A: later("ace") };
const CORNERS = {
  J: () => inContext("in the corner of a card", "J"),
  Q: () => inContext("in the corner of a card", "Q"),
  K: () => inContext("in the corner of a card", "K"),
  A: () => inContext("in the corner of a card", "A"),
};

export const rankOf = (card) => card.slice(0, -1);
export const suitOf = (card) => SUITS["CDHS".indexOf(card.at(-1))];
export const isRed = (suit) => suit === "hearts" || suit === "diamonds";
export const inPackOrder = (cards) => [...cards].sort((one, other) => CARDS.indexOf(one) - CARDS.indexOf(other));

export const suitName = (suit) => say(SUIT_NAMES[suit]);

/** What is printed in a card's corner. */
export const indexOf = (rank) => CORNERS[rank]?.() ?? rank;

export const rankName = (rank) => say(RANK_NAMES[rank] ?? rank);

export function cardName(card) {
  if (card === JOKER) return say("joker");
  return say("{rank} of {suit}", { rank: rankName(rankOf(card)), suit: suitName(suitOf(card)) });
}

/** A card within a sentence. */
export function cardChip(card) {
  const suit = suitOf(card);
  // U+FE0E keeps phones from drawing the suit as an emoji.
  const text = card === JOKER ? say("Joker") : `${indexOf(rankOf(card))}${SYMBOLS[suit]}\ufe0e`;
  return el("span", { class: isRed(suit) ? "chip red" : "chip", role: "img", "aria-label": cardName(card) }, text);
}

/** A sentence from the server, with its codes such as QH shown as cards. */
export function withChips(text) {
  return text.split(/\b((?:10|[2-9JQKA])[CDHS]|JK)\b/).map((piece, place) => (place % 2 ? cardChip(piece) : piece));
}
