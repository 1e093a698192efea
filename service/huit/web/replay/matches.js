// The verdict on a whole file: one game, or a match whose every deal must follow from the one before.
// It follows `huit.record.verify.match`.

import { later } from "../common/language.js";
import { remediesOf } from "./beside.js";
import { checkGame, isWhole } from "./check.js";
import { Fault, isMatch } from "./files.js";
import { same } from "./seals.js";
import { mayBeFollowed, nextTerms, sheetOf, statusAfter, termsOf } from "./standings.js";
import { isGoal } from "./terms.js";

// While a match goes on, it is checked again after each move, and only its last deal is new.
const checked = new WeakMap();

/** `{deals, fault, verdict, sheet}`. The `fault` is the first, with its `deal` counted from 0. */
export async function checkFile(record) {
  const deals = [];
  for (const part of isMatch(record) ? record.deals : [record]) {
    if (!checked.has(part)) checked.set(part, await checkGame(part));
    const deal = { ...checked.get(part) };
    deal.rulings = remediesOf(deal.disputes);
    const why = isMatch(record) && ![...deals, deal].some(({ fault }) => fault) && whyItCannotFollow(deals, deal);
    if (why) blame(deal, why);
    deals.push(deal);
  }
  const hasARematch = isMatch(record) && "rematch" in record && deals.every((deal) => !deal.fault && isWhole(deal));
  if (hasARematch && !(await isItsRematch(deals.at(-1), record.rematch))) {
    blame(deals.at(-1), later("the rematch in the file is not its own"));
  }
  const faulty = deals.findIndex(({ fault }) => fault);
  if (faulty >= 0) return { deals, fault: { ...deals[faulty].fault, deal: faulty }, verdict: "invalid" };
  const sheet = isMatch(record) ? sheetOf(deals, hasARematch) : null;
  const isComplete = sheet ? sheet.status !== "playing" : isWhole(deals[0]);
  return { deals, fault: null, verdict: isComplete ? "valid" : "incomplete", sheet };
}

const blame = (deal, why) => (deal.fault = { kind: "file", seq: 0, why: new Fault(why).why });

const follows = (terms, deal) => same(terms.previous ?? null, { game: deal.id, hash: deal.entries.at(-1).hash });

async function isItsRematch(last, sealed) {
  const terms = (await last.trust.open("entry", sealed).catch(() => null))?.action;
  return Boolean(terms) && follows(terms, last) && !terms.so_far;
}

function whyItCannotFollow(earlier, deal) {
  const [before, terms] = [earlier.at(-1), termsOf(deal)];
  if (!before) return (!isGoal(terms.match) || "so_far" in terms) && later("it is not the first deal of a match");
  if (!isWhole(before)) return later("the deal before it has not ended");
  if (!follows(terms, before)) {
    return later("it does not follow the deal before it, so deals were dropped, added or swapped");
  }
  // It follows from the remedies that there were when it was made.
  const known = earlier.map((one, place) => ({
    ...one,
    rulings: one.rulings.slice(0, terms.so_far?.remedies?.[place] ?? 0),
  }));
  if (!mayBeFollowed(before) || statusAfter(known) !== "playing") return later("the match was over before it");
  const expected = nextTerms(known, Boolean(terms.so_far?.ended_at));
  return !same(terms, expected) && later("its terms are not those that the deal before it leads to");
}
