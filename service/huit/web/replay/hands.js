// Every hand of an ended game, from its secret. The events say which cards moved, so no move needs judging.

import { ascii, fromHex, toHex } from "../client/huit.js";
import { CARDS, inPackOrder, JOKER, rankOf, RANKS } from "../common/cards.js";
import { range } from "../common/dom.js";
import { canonical, isHex } from "./seals.js";
import { isCard } from "./shapes.js";

const MOST_DEALS = 2000;

class Mismatch extends Error {}

/** The hands after each entry. The list stops short at an entry that these cards cannot have produced. */
export async function handsFromSecret(entries, secret) {
  const bodies = entries.map(({ body }) => body);
  const history = [];
  try {
    const pack = new Pack(bodies, secret);
    for (const { events } of bodies) {
      for (const event of events) await pack[`on_${event.type}`]?.(event);
      history.push(pack.hands.map(inPackOrder));
    }
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
  }
  return history;
}

/** Where every card is. `stock` is top first, and `discard` top last. */
class Pack {
  stock = [];
  discard = [];
  #shuffles = 0;
  #key;

  constructor(bodies, secret) {
    expect(isHex(secret.seed, 64));
    this.secret = secret;
    this.game = bodies[0].game;
    this.terms = bodies[0].action;
    this.hands = this.terms.seats.map(() => []);
    // A seat's entropy goes when its player leaves.
    const comings = bodies.filter(({ action }) => action.type === "join" || action.type === "leave");
    this.entropy = this.hands.map((_, place) => comings.findLast(({ seat }) => seat === place)?.action.entropy ?? null);
  }

  async on_dealt(event) {
    const { position } = this.secret;
    if (position) {
      expect(Array.isArray(position.hands) && position.hands.length === this.hands.length);
      this.hands = position.hands.map(cardList);
      [this.stock, this.discard] = [position.stock, position.discard].map(cardList);
      event.counts.forEach((count, seat) => count || this.on_resigned({ seat })); // a vacant seat's go under the stock
    } else {
      await this.#deal(event);
    }
    expect(
      this.discard.at(-1) === event.top_card && this.hands.every((hand, seat) => hand.length === event.counts[seat]),
    );
  }

  on_played({ seat, card }) {
    const place = this.hands[seat].indexOf(card);
    expect(place >= 0);
    this.discard.push(...this.hands[seat].splice(place, 1));
  }

  on_drew({ seat, count }) {
    expect(count <= this.stock.length);
    this.hands[seat].push(...this.stock.splice(0, count));
  }

  async on_reshuffled({ count }) {
    this.stock = await this.#shuffle(this.discard.splice(0, this.discard.length - 1));
    expect(this.stock.length === count);
  }

  on_resigned({ seat }) {
    this.stock.push(...inPackOrder(this.hands[seat].splice(0)));
  }

  async #deal({ counts, buried, top_card }) {
    const players = this.hands.length;
    const fromTheDealer = range(players).map((step) => (this.terms.dealer + 1 + step) % players);
    const dealtIn = fromTheDealer.filter((seat) => counts[seat]);
    const dealt = dealtIn.length * Math.max(...counts);
    const cards = wholePack(this.terms.rules);
    expect(dealt + buried < cards.length && Number.isInteger(this.terms.dealer));
    let deck = this.secret.deck && cardList(this.secret.deck);
    // A deal is repeated only if no card of its stock could start, and then the one that did start is not there.
    while (!this.secret.deck && deck?.[dealt + buried] !== top_card) {
      expect(this.#shuffles < MOST_DEALS && !deck?.includes(top_card, dealt));
      deck = await this.#shuffle(cards);
    }
    this.hands = range(players).map((seat) =>
      deck.slice(0, dealt).filter((_, place) => dealtIn[place % dealtIn.length] === seat),
    );
    this.discard = [deck[dealt + buried]];
    this.stock = [...deck.slice(dealt + buried + 1), ...deck.slice(dealt, dealt + buried)];
  }

  async #shuffle(cards) {
    this.#key ??= await hmacKey(
      await hmac(await hmacKey(fromHex(this.secret.seed)), canonical([this.game, this.entropy])),
    );
    const number = this.#shuffles++;
    const weigh = async (card, index) => toHex(await hmac(this.#key, `${number}:${index}`)) + card;
    const weighed = await Promise.all(inPackOrder(cards).map(weigh));
    return weighed.sort().map((text) => text.slice(64));
  }
}

function wholePack({ packs, lowest_rank, jokers }) {
  expect(range(3, 1).includes(packs) && range(7).includes(jokers) && RANKS.includes(lowest_rank));
  const one = CARDS.filter((card) => card !== JOKER && RANKS.indexOf(rankOf(card)) >= RANKS.indexOf(lowest_rank));
  return [...range(packs).flatMap(() => one), ...Array(jokers).fill(JOKER)];
}

function cardList(cards) {
  expect(Array.isArray(cards) && cards.every(isCard));
  return [...cards];
}

function expect(condition) {
  if (!condition) throw new Mismatch();
}

const hmacKey = (bytes) => crypto.subtle.importKey("raw", bytes, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
const hmac = (key, text) => crypto.subtle.sign("HMAC", key, ascii(text));
