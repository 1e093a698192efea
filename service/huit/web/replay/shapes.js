// Whether a body can be drawn. A signature proves nothing of that, since anyone can sign a file with their own key.

import { CARDS, SUITS } from "../common/cards.js";
import { isMove } from "../common/story.js";
import { isObject } from "./files.js";

const upTo = (most) => (value) => Number.isInteger(value) && value >= 0 && value <= most;
const oneOf = (values) => (value) => values.includes(value);
export const listOf = (fits) => (value) => Array.isArray(value) && value.every(fits);
export const isText = (value) => typeof value === "string";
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
  absent: ["seat"],
  untimed: ["seat"],
  forfeited: ["seat"],
  bot_seated: ["seat"],
  substituted: ["seat"],
  token_replaced: ["seat"],
  clock_set: ["turn_seconds"],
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

export function isEntry({ action, events, at, seat, actor }, players) {
  const fits = (facts) => hasFittingFields(facts, players);
  const bySeat = seat === null || upTo(players - 1)(seat);
  return players > 0 && bySeat && isText(actor) && isTime(at) && fits(action) && listOf(fits)(events);
}

export function isRefusal({ action, at, seat, code }, players) {
  return upTo(players - 1)(seat) && isTime(at) && isText(code) && hasFittingFields(action, players) && isMove(action);
}

export function isFinding({ about, acted, action, seat, rule, dispute }, players) {
  const isSeat = upTo(players - 1);
  const isDeed = isText(acted?.credential) && isTime(acted.at) && (acted.seat === null || isSeat(acted.seat));
  const isAbout = isObject(about) && (isCount(about.seq) || (isCount(about.refusal) && isMove(action ?? {})));
  return isDeed && isAbout && hasFittingFields(action, players) && isSeat(seat) && [rule, dispute].every(isText);
}

export function isRuling({ decision, remedy, remedy_number }, players) {
  const areSeats = listOf(upTo(players - 1));
  const areScores = (points) => listOf(upTo(1_000_000))(points) && points.length === players;
  const shapes = { void: oneOf([true]), winners: areSeats, forfeit: areSeats, points: areScores };
  const fits = ([kind, value]) => Object.hasOwn(shapes, kind) && shapes[kind](value);
  const isRemedy = isObject(remedy) && Object.entries(remedy).every(fits) && Number.isInteger(remedy_number);
  return ["upheld", "rejected"].includes(decision) && (remedy === undefined || isRemedy);
}

/** Just as the server writes one. After the year 9998 a deadline could not be written. */
export const isTime = (value) =>
  isText(value) && /^\d{4}-/.test(value) && value < "9999" && new Date(value).toJSON() === value;

function hasFittingFields(facts, players) {
  if (!isObject(facts) || !isText(facts.type) || facts.type in Object.prototype) return false;
  const isSeat = upTo(players - 1);
  const shapes = {
    seat: isSeat,
    target: isCount,
    card: isCard,
    top_card: isCard,
    also: listOf(isCard),
    suit: oneOf([...SUITS, null]),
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
    forfeited: listOf(isSeat),
    held: (held) => listOf(isCount)(held) && held.length === players,
    public_keys: (keys) => Array.isArray(keys) && keys.length === players,
    turn_seconds: (seconds) => seconds === null || Number.isInteger(seconds),
  };
  const needed = NEEDED[facts.type] ?? [];
  return Object.entries(shapes).every(([name, fits]) => (name in facts ? fits(facts[name]) : !needed.includes(name)));
}
