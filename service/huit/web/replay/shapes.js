// Whether a body can be drawn. A signature proves nothing of that, since anyone can sign a file with their own key.

import { CARDS, SUITS } from "../common/cards.js";
import { isMove } from "../common/story.js";
import { FORMATS, isObject } from "./files.js";

const upTo = (most) => (value) => Number.isInteger(value) && value >= 0 && value <= most;
const oneOf = (values) => (value) => values.includes(value);
const listOf = (fits) => (value) => Array.isArray(value) && value.every(fits);
const isText = (value) => typeof value === "string";
const isCount = upTo(100_000);
export const isCard = oneOf(CARDS);

const NEEDED = {
  dealt: ["counts", "top_card", "suit", "direction", "stock", "discard", "buried"],
  played: ["seat", "card", "suit"],
  drew: ["seat", "count"],
  resigned: ["seat", "count"],
  joined: ["seat"],
  left: ["seat"],
  vacated: ["seat"],
  bot_seated: ["seat"],
  substituted: ["seat"],
  said_carte: ["seat"],
  turn_began: ["seat"],
  ended: ["winners"],
  play: ["card"],
};

/** The number of seats, or 0 if entry 0 does not create a game. */
export function playersOf({ action }) {
  const fits = action?.type === "create" && listOf(isText)(action.seats) && isObject(action.rules);
  return fits && upTo(8)(action.seats.length - 2) ? action.seats.length : 0;
}

export function isEntry({ format, action, events, at, seat, actor }, players) {
  const fits = (facts) => hasFittingFields(facts, players);
  const bySeat = seat === null || upTo(players - 1)(seat);
  const isKnown = FORMATS.includes(format) && players > 0;
  return isKnown && bySeat && isText(actor) && isTime(at) && fits(action) && listOf(fits)(events);
}

export function isRefusal({ action, at, seat, code }, players) {
  return upTo(players - 1)(seat) && isTime(at) && isText(code) && hasFittingFields(action, players) && isMove(action);
}

export function isDispute({ note, ruling_note, finding, ruling }, players) {
  const { about, acted, seat, rule, dispute } = finding.body;
  const texts = [note ?? "", ruling_note ?? "", rule, dispute, acted?.credential].every(isText);
  const winners = ruling?.body?.remedy?.winners ?? [];
  return texts && listOf(upTo(players - 1))(winners) && isObject(about) && isTime(acted.at) && upTo(players - 1)(seat);
}

const isTime = (value) => isText(value) && !Number.isNaN(Date.parse(value));

function hasFittingFields(facts, players) {
  if (!isObject(facts) || !isText(facts.type) || facts.type in Object.prototype) return false;
  const isSeat = upTo(players - 1);
  const shapes = {
    seat: isSeat,
    target: isCount,
    card: isCard,
    top_card: isCard,
    suit: oneOf(SUITS),
    direction: isText,
    reason: isText,
    count: isCount,
    stock: isCount,
    discard: isCount,
    buried: isCount,
    counts: (counts) => listOf(isCount)(counts) && counts.length === players,
    points: listOf(isCount),
    winners: listOf(isSeat),
    vacant: listOf(isSeat),
    knocked_out: listOf(isSeat),
    public_keys: (keys) => Array.isArray(keys) && keys.length === players,
    turn_seconds: (seconds) => seconds === null || Number.isInteger(seconds),
  };
  const needed = NEEDED[facts.type] ?? [];
  return Object.entries(shapes).every(([name, fits]) => (name in facts ? fits(facts[name]) : !needed.includes(name)));
}
