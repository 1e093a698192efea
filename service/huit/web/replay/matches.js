// The verdict on a whole file: one game, or a match whose every deal must follow from the one before.
// It follows `huit.record.verify_match` and `huit.record.matches`. Each deal's last entry gives its points.

import { range } from "../common/dom.js";
import { later } from "../common/language.js";
import { scoreIn } from "../common/scores.js";
import { remediesOf } from "./beside.js";
import { checkGame, isWhole } from "./check.js";
import { Fault, isMatch, MOST_DEALS } from "./files.js";
import { same } from "./seals.js";
import { isGoal } from "./terms.js";

// While a match goes on, it is checked again after each move, and only its last deal is new.
const checked = new WeakMap();

/** `{deals, fault, verdict, sheet}`. The `fault` is the first, with its `deal` counted from 0. */
export async function checkFile(record) {
  const deals = [];
  for (const part of isMatch(record) ? record.deals : [record]) {
    if (!checked.has(part)) checked.set(part, await checkGame(part));
    const deal = { ...checked.get(part) };
    const why = isMatch(record) && !deal.fault && !deals.at(-1)?.fault && whyItCannotFollow(deals.at(-1), deal);
    if (why) deal.fault = { kind: "file", seq: 0, why: new Fault(why).why };
    deals.push(deal);
  }
  const faulty = deals.findIndex(({ fault }) => fault);
  if (faulty >= 0) return { deals, fault: { ...deals[faulty].fault, deal: faulty }, verdict: "invalid" };
  const sheet = isMatch(record) ? sheetOf(deals) : null;
  const isComplete = sheet ? sheet.status !== "playing" : isWhole(deals[0]);
  return { deals, fault: null, verdict: isComplete ? "valid" : "incomplete", sheet };
}

/** As in a view: null until the game has ended, and then with any remedy. */
export function resultOf(deal) {
  if (!isWhole(deal)) return null;
  const remedy = remediesOf(deal.disputes).at(-1)?.remedy;
  if (!remedy) return { winners: deal.boards.at(-1).winners, void: false, ruled: false };
  return { winners: remedy.winners ?? [], void: Boolean(remedy.void), ruled: true };
}

export const termsOf = (deal) => deal.entries[0].body.action;

const dealtIn = (deal) => range(termsOf(deal).seats.length).filter((seat) => !deal.boards.at(-1).seats[seat].vacant);

function whyItCannotFollow(before, deal) {
  const terms = termsOf(deal);
  if (!before) return (!isGoal(terms.match) || "so_far" in terms) && later("it is not the first deal of a match");
  if (!isWhole(before)) return later("the deal before it has not ended");
  if (statusAfter(before) !== "playing") return later("the match was over before it");
  const expected = nextTerms(before);
  if (!same(terms.previous, expected.previous)) {
    return later("it does not follow the deal before it, so deals were dropped, added or swapped");
  }
  return !same(terms, expected) && later("its terms are not those that the deal before it leads to");
}

function nextTerms(deal) {
  const { engine, preset, rules, dealer, by, match, knocked_out: outAlready = [] } = termsOf(deal);
  const { seats, turn_seconds } = deal.boards.at(-1);
  const vacant = range(seats.length).filter((seat) => seats[seat].vacant && !outAlready.includes(seat));
  const knockedOut = [...outAlready, ...knockedOutBy(deal)].sort();
  const toTheLeft = range(seats.length, dealer + 1).map((place) => place % seats.length);
  return {
    ...{ type: "create", engine, preset, rules, by, match },
    dealer: toTheLeft.find((seat) => !vacant.includes(seat) && !knockedOut.includes(seat)),
    seats: seats.map(({ kind }) => kind),
    turn_seconds: turn_seconds ?? undefined,
    previous: { game: deal.id, hash: deal.entries.at(-1).hash },
    so_far: soFarAfter(deal),
    vacant: vacant.length ? vacant : undefined,
    knocked_out: knockedOut.length ? knockedOut : undefined,
  };
}

/** As it was played. A remedy may come when later deals are over, so it changes neither who is out nor the end. */
function soFarAfter(deal) {
  const { match, seats, so_far = { first: deal.id, deals: 0, totals: seats.map(() => 0) } } = termsOf(deal);
  const { points, winners } = deal.boards.at(-1);
  const totals = so_far.totals.map((total, seat) => total + scoreIn({ points, result: { winners } }, seat, match));
  return { first: so_far.first, deals: so_far.deals + 1, totals };
}

function knockedOutBy(deal) {
  const { knockout, points } = termsOf(deal).match;
  return knockout ? dealtIn(deal).filter((seat) => soFarAfter(deal).totals[seat] >= points) : [];
}

function statusAfter(deal) {
  const { status } = deal.boards.at(-1);
  if (status !== "finished") return status === "aborted" ? "abandoned" : "playing";
  const [goal, { deals, totals }] = [termsOf(deal).match, soFarAfter(deal)];
  const isReached = goal.knockout
    ? dealtIn(deal).length - knockedOutBy(deal).length < 2
    : Math.max(...totals) >= (goal.points ?? goal.wins ?? Infinity);
  return isReached || deals >= (goal.deals ?? MOST_DEALS) ? "finished" : "playing";
}

/** In the shape of the API's. */
function sheetOf(deals) {
  const latest = deals.at(-1);
  const [{ match, seats }, status] = [termsOf(latest), statusAfter(latest)];
  const scores = deals.map((deal) => ({ game: deal.id, points: deal.boards.at(-1).points, result: resultOf(deal) }));
  const totals = seats.map((_, seat) => scores.reduce((total, deal) => total + scoreIn(deal, seat, match), 0));
  const best = (match.wins ? Math.max : Math.min)(...dealtIn(latest).map((seat) => totals[seat]));
  const winners = dealtIn(latest).filter((seat) => status === "finished" && totals[seat] === best);
  return { id: deals[0].id, status, deals: scores, totals, winners };
}
