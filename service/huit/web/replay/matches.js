// The verdict on a whole file: one game, or a match whose every deal must link to the one before.

import { later } from "../common/language.js";
import { remediesOf } from "../common/rulings.js";
import { checkGame, isWhole } from "./check.js";
import { Fault, isMatch, isObject } from "./files.js";
import { same } from "./seals.js";
import { sheetOf, termsOf } from "../common/standings.js";

// While a match goes on, it is checked again after each move, and only its last deal is new.
const checked = new WeakMap();

/** `{deals, fault, verdict, sheet, sealedAt}`. The `fault` is the first, with any `deal` counted from 0. */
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
  const last = deals.at(-1);
  const hasARematch = isMatch(record) && "rematch" in record && deals.every((deal) => !deal.fault && isWhole(deal));
  if (hasARematch && !(await isItsRematch(last, record.rematch))) {
    blame(last, later("the rematch in the file is not its own"));
  }
  const faulty = deals.findIndex(({ fault }) => fault);
  if (faulty >= 0) return { deals, fault: { ...deals[faulty].fault, deal: faulty }, verdict: "invalid" };
  try {
    const sealedAt = isMatch(record) ? await last.trust.checkSeal(record) : last.sealedAt;
    const sheet = isMatch(record) ? sheetOf(deals, hasARematch) : null;
    const isComplete = sheet ? sheet.status !== "playing" : isWhole(last);
    return { deals, fault: null, verdict: isComplete ? "valid" : "incomplete", sheet, sealedAt };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { deals, fault: { kind: "seal", seq: null, why: error.why }, verdict: "invalid" };
  }
}

const blame = (deal, why) => (deal.fault = { kind: "file", seq: 0, why: new Fault(why).why });

const follows = (terms, deal) => same(terms.previous ?? null, { game: deal.id, hash: deal.entries.at(-1).hash });

async function isItsRematch(last, sealed) {
  const terms = (await last.trust.open("entry", sealed).catch(() => null))?.action;
  return Boolean(terms) && follows(terms, last) && !terms.so_far;
}

function whyItCannotFollow(earlier, deal) {
  const [before, terms] = [earlier.at(-1), termsOf(deal)];
  if (!before) return (!isObject(terms.match) || "so_far" in terms) && later("it is not the first deal of a match");
  if (!isWhole(before)) return later("the deal before it has not ended");
  const isTheNextDeal =
    "so_far" in terms && isObject(terms.match) && terms.seats.length === termsOf(before).seats.length;
  if (isTheNextDeal && follows(terms, before)) return null;
  return later("it does not follow the deal before it, so deals were dropped, added or swapped");
}
