// Players' own signatures: which seats have a key, and whether each of their actions has a proof that holds.
// It follows `huit.record.verify.proofs` and `huit.record.seat_keys`.

import { isSigned, PLIES } from "../client/huit.js";
import { later } from "../common/language.js";
import { cardsOf, isMove } from "../common/story.js";
import { Fault, isObject } from "./files.js";
import { hashOf, isHex } from "./seals.js";

const SIGNED_FORMALITIES = ["substitute", "forfeit"];
const PRIME = 2n ** 255n - 19n;

export class Proofs {
  /** How many have been met. */
  count = 0;
  #hashes = [];
  /** After each entry, a map from seat to `{publicKey, lastSigned}`. */
  #keys = [];
  #lastPly = 0;
  /** In a later deal of format 3, the end of the deal before. A proof made between deals may have seen no more. */
  #previous;

  constructor(gameId, trust) {
    this.gameId = gameId;
    this.trust = trust;
  }

  /** The `[seat, publicKey]` of each key that a seat has had. */
  get signers() {
    const held = this.#keys.flatMap((keys) => [...keys].map(([seat, { publicKey }]) => [seat, publicKey]));
    return [...new Map(held.map((signer) => [String(signer), signer])).values()];
  }

  /** Takes each sound entry in turn. */
  async checkEntry({ body, hash }) {
    const { seq, seat, actor, action, proof } = body;
    const keys = new Map(this.#keys.at(-1));
    if (seq === 0 && action.so_far?.ended_at) this.#previous = action.previous;
    const isThePlayers = isMove(action)
      ? actor !== "clock"
      : SIGNED_FORMALITIES.includes(action.type) && actor === "player";
    const key = isThePlayers ? keys.get(seat) : undefined;
    await this.#check(key, body, action, seq - 1);
    if (body.events.some((event) => keys.has(doerOf(event)) && tellsOfAnotherMove(event, body))) {
      throw new Fault(later("its events tell of a signing seat's move that is not its action"));
    }
    if (key) {
      if (proof.seen < key.lastSigned || (PLIES.includes(action.type) && proof.seen < this.#lastPly)) {
        throw new Fault(later("its player signed it for an earlier moment, so it was repeated or moved"));
      }
      keys.set(seat, { ...key, lastSigned: seq });
    }
    if (PLIES.includes(action.type)) this.#lastPly = seq;
    if (["leave", "substitute", "join"].includes(action.type)) keys.delete(seat);
    for (const event of action.type === "start" ? body.events : []) if ("bot" in event) keys.delete(event.seat);
    for (const [givenTo, publicKey] of keysGiven(body)) {
      if (keys.has(givenTo) || !isSoundKey(publicKey)) throw new Fault(later("it gives a key that cannot be used"));
      keys.set(givenTo, { publicKey, lastSigned: action.type === "substitute" ? seq : 0 });
    }
    this.#keys.push(keys);
    this.#hashes.push(hash);
  }

  /** For one that follows an entry which has been checked. */
  async checkRefusal(body) {
    const { ply, ...action } = body.action;
    await this.#check(this.#keys[body.seq].get(body.seat), body, action, body.seq);
  }

  async #check(key, { seat, proof }, action, lastSeen) {
    if (!key && proof === undefined) return;
    if (!key) throw new Fault(later("it has a proof, though no player's key had to sign it"));
    if (!isProof(proof, lastSeen)) throw new Fault(later("its seat signs its moves, and did not sign this one"));
    this.count += 1;
    if (!this.trust.canVerify) return;
    const signedAfter = async (game, seen) =>
      isSigned(key.publicKey, "move", await hashOf({ game, seat, seen, action }), proof.signature);
    const previous = proof.seen === 0 && SIGNED_FORMALITIES.includes(action.type) && this.#previous;
    if (previous && (await signedAfter(previous.game, previous.hash))) return;
    if (!(await signedAfter(this.gameId, this.#hashes[proof.seen]))) {
      throw new Fault(later("its player's key did not sign this action after this log"));
    }
  }
}

const doerOf = (event) => (event.type === "caught" ? event.by : event.seat);

function tellsOfAnotherMove(event, { seat, action, events }) {
  const played = events.filter(({ type }) => type === "played").map(({ card }) => card);
  const hasItsSuit = !("suit" in action) || action.suit === event.suit;
  const fits = {
    played: action.type === "play" && String(cardsOf(action)) === String(played) && hasItsSuit,
    said_carte: action.type === "carte" || action.carte === true,
    caught: action.type === "contre_carte" && action.target === event.seat,
    drew: "reason" in event ? undefined : action.type === "draw",
    passed: action.type === "pass",
    resigned: action.type === "resign" || action.type === "forfeit",
    forfeited: action.type === "forfeit",
  }[event.type];
  return fits !== undefined && !(fits && doerOf(event) === seat);
}

function isProof(proof, lastSeen) {
  const { seen, signature, ...others } = isObject(proof) ? proof : {};
  const fits = Number.isInteger(seen) && seen >= 0 && seen <= lastSeen && isHex(signature, 128);
  return fits && Object.keys(others).length === 0;
}

function keysGiven({ seat, action }) {
  if ("public_key" in action) return [[seat, action.public_key]];
  return [...(action.public_keys ?? []).entries()].filter(([, publicKey]) => publicKey !== null);
}

/** The roots of this product are the points of small order, for which a signature needs no private key. */
function isSoundKey(hex) {
  if (!isHex(hex, 64)) return false;
  const y = BigInt(`0x${hex.match(/../g).reverse().join("")}`) % 2n ** 255n;
  return (y * (y ** 2n - 1n) * (121666n * (2n * y ** 2n - 1n) - 121665n * y ** 4n)) % PRIME !== 0n;
}
