// Whether entry 0 sets up a game that a referee could have. Its `rules` are left to `huit verify`.

import { range } from "../common/dom.js";
import { isObject, MOST_DEALS } from "./files.js";
import { isHex, same } from "./seals.js";
import { isText, isTime, listOf, upTo } from "./shapes.js";

export const from1To = (most) => (value) => upTo(most)(value) && value >= 1;
export const isLabel = (value) => isText(value) && /^[a-z0-9_]{1,32}$/.test(value);
export const isShortHex = (value) => isText(value) && /^[0-9a-f]{1,64}$/.test(value);
export const isTurnSeconds = from1To(30 * 24 * 3600);
export const isTrue = (value) => value === true;

/** An object with all of the `required` fields, some of the `optional` ones, and no other. */
export const shaped =
  (required, optional = {}) =>
  (value) => {
    const fields = { ...required, ...optional };
    const fits = ([name, part]) => Object.hasOwn(fields, name) && fields[name](part);
    return isObject(value) && Object.keys(required).every((name) => name in value) && Object.entries(value).every(fits);
  };

const anything = () => true;
export const isSetOfSeats = (seats) =>
  listOf(upTo(9))(seats) && seats.length > 0 && same(seats, [...new Set(seats)].sort());
const fine = upTo(2000);
const collected = { fine, scoring: (scoring) => scoring === "winner_collects" };
const GOALS = [
  shaped({ points: from1To(100_000) }, { knockout: isTrue, fine }),
  shaped({ points: from1To(100_000), ...collected }),
  shaped({ deals: from1To(MOST_DEALS) }, { fine }),
  shaped({ deals: from1To(MOST_DEALS), ...collected }),
  shaped({ wins: from1To(MOST_DEALS) }),
];

export const isGoal = (goal) => GOALS.some((fits) => fits(goal));

const isCreation = shaped(
  {
    type: anything,
    engine: from1To(Infinity),
    preset: isLabel,
    rules: isObject,
    dealer: upTo(9),
    seats: listOf((kind) => ["named", "open", "bot"].includes(kind)),
  },
  {
    turn_seconds: isTurnSeconds,
    sandbox: isTrue,
    by: (by) => by === "app",
    match: isGoal,
    previous: shaped({ game: isShortHex, hash: (hash) => isHex(hash, 64) }),
    so_far: shaped(
      { first: isShortHex, deals: from1To(MOST_DEALS - 1), totals: listOf(upTo(2 ** 31)) },
      { ended_at: isTime, remedies: listOf(upTo(2 ** 31)), timed_out: isSetOfSeats, adjourned: isTrue },
    ),
    forfeited: isSetOfSeats,
    vacant: isSetOfSeats,
    knocked_out: isSetOfSeats,
    public_keys: (keys) => keys.some(Boolean),
  },
);
const isSecret = shaped({ seed: (seed) => isHex(seed, 64) }, { deck: anything, position: anything });

export function formatOfTerms({ match, previous, so_far, public_keys }) {
  if (match?.fine !== undefined || so_far?.ended_at) return 3;
  return match || previous || public_keys ? 2 : 1;
}

export function areSoundTerms(terms, secret) {
  if (!isCreation(terms) || !isSecret(secret)) return false;
  const { seats, dealer, sandbox, match, previous, so_far, vacant = [], knocked_out = [], public_keys } = terms;
  const out = [...vacant, ...knocked_out, ...(terms.forfeited ?? [])];
  const dealtIn = range(seats.length).filter((seat) => !out.includes(seat));
  const carriesOver = Boolean(so_far?.ended_at);
  return [
    dealtIn.includes(dealer) && dealtIn.length >= 2 && dealtIn.length + out.length === seats.length,
    so_far || seats.some((kind) => kind !== "bot"),
    Boolean(sandbox) === ("deck" in secret || "position" in secret),
    !match || match.wins || terms.rules.points,
    previous ? !sandbox && (carriesOver || !public_keys) : !so_far && out.length === 0,
    !so_far || (match && so_far.totals.length === seats.length),
    !knocked_out.length || (so_far && match?.knockout),
    carriesOver || !(terms.forfeited || (so_far && formatOfTerms(terms) === 3)),
    (public_keys ?? []).every(
      (key, seat) => !key || seats[seat] === "named" || (carriesOver && seats[seat] === "open"),
    ),
  ].every(Boolean);
}
