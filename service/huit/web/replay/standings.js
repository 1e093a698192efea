// A match's scores and its end, from its checked deals and their `rulings`.
// It follows `huit.record.matches` and `huit.record.scores`. Each deal's last entry gives its points.

import { range } from "../common/dom.js";
import { isWhole } from "./check.js";
import { MOST_DEALS } from "./files.js";

export const termsOf = (deal) => deal.entries[0].body.action;

const lastEntry = (deal) => deal.entries.at(-1).body;
const lastBoard = (deal) => deal.boards.at(-1);

/** A later deal that the clock aborted leaves its match as it stood. */
const mayBeFollowed = (deal) =>
  lastBoard(deal).status === "finished" ||
  (lastBoard(deal).status === "aborted" && lastEntry(deal).actor === "clock" && "so_far" in termsOf(deal));

/** What stands after a deal's rulings. */
function remedyOf({ rulings }) {
  let standing = {};
  for (const { remedy } of rulings) {
    const forfeit = [...(standing.forfeit ?? []), ...(remedy.forfeit ?? [])];
    const kept = remedy.forfeit ? standing : { winners: remedy.points && standing.winners, ...remedy };
    standing = { ...kept, forfeit };
  }
  return standing;
}

/** As in a view: null until the game has ended, and then with any remedy. */
export function resultOf(deal) {
  if (!isWhole(deal)) return null;
  const { void: isVoid = false, winners = lastBoard(deal).winners } = remedyOf(deal);
  return { winners: isVoid ? [] : winners, void: isVoid, ruled: deal.rulings.length > 0 };
}

const counts = (deal) => lastBoard(deal).status === "finished" && lastBoard(deal).top_card && !remedyOf(deal).void;

function scoresOf(deal) {
  const [{ match, seats }, result, remedy] = [termsOf(deal), resultOf(deal), remedyOf(deal)];
  if (!result || remedy.points) return result && remedy.points;
  if (!counts(deal)) return seats.map(() => 0);
  const hasWon = (seat) => result.winners.includes(seat);
  if (match.wins) return seats.map((_, seat) => Number(hasWon(seat)));
  const charges = chargesOf(deal, remedy.winners);
  if (!match.scoring) return charges;
  const collected = charges.reduce((sum, charge, seat) => sum + (hasWon(seat) ? 0 : charge), 0);
  return seats.map((_, seat) => (hasWon(seat) ? collected : 0));
}

function chargesOf(deal, ruledWinners) {
  const [{ seats, points, winners }, { fine }] = [lastBoard(deal), termsOf(deal).match];
  const worst = Math.max(...seats.map(({ seat, resigned }) => (resigned ? 0 : (points?.[seat] ?? 0))));
  return seats.map(({ seat, resigned }) => {
    if (ruledWinners?.includes(seat)) return 0;
    const isFined = fine !== undefined && (resigned || (ruledWinners && winners.includes(seat)));
    return isFined ? Math.max(lastEntry(deal).events.at(-1).held?.[seat] ?? 0, worst) + fine : (points?.[seat] ?? 0);
  });
}

function totalsOf(deals) {
  const scores = deals.map(scoresOf).filter(Boolean);
  return termsOf(deals[0]).seats.map((_, seat) => scores.reduce((total, deal) => total + deal[seat], 0));
}

/** A match that is wholly in format 2 went on and ended as it was played. */
const followsItsRemedies = (deals) =>
  deals.some(({ entries, rulings }) =>
    [...entries.map(({ body }) => body), ...rulings].some(({ format }) => format === 3),
  );

function standingAfter(ruled) {
  const deals = followsItsRemedies(ruled) ? ruled : ruled.map((deal) => ({ ...deal, rulings: [] }));
  const [{ match, knocked_out = [] }, { seats }] = [termsOf(deals.at(-1)), lastBoard(deals.at(-1))];
  const [totals, all] = [totalsOf(deals), range(seats.length)];
  const byRulings = deals.flatMap((deal) => remedyOf(deal).forfeit ?? []);
  const forfeited = all.filter((seat) => seats[seat].forfeited || byRulings.includes(seat));
  const vacant = all.filter((seat) => seats[seat].vacant && !seats[seat].forfeited && !knocked_out.includes(seat));
  const company = all.filter((seat) => !forfeited.includes(seat) && !vacant.includes(seat));
  const atTheGoal = company.filter((seat) => totals[seat] >= (match.points ?? match.wins ?? Infinity));
  const knockedOut = match.knockout ? atTheGoal : [];
  const stillIn = company.filter((seat) => !knockedOut.includes(seat));
  const isDecided = [
    stillIn.length < 2 || atTheGoal.length > knockedOut.length,
    deals.filter(counts).length >= (match.deals ?? MOST_DEALS) || deals.length >= MOST_DEALS,
  ].some(Boolean);
  return { forfeited, stillIn, isDecided };
}

function statusAfter(deals, hasARematch) {
  if (!mayBeFollowed(deals.at(-1))) return lastBoard(deals.at(-1)).status === "aborted" ? "abandoned" : "playing";
  return hasARematch || standingAfter(deals).isDecided ? "finished" : "playing";
}

/** In the shape of the API's. */
export function sheetOf(deals, hasARematch) {
  const [{ match }, { seats }] = [termsOf(deals[0]), lastBoard(deals.at(-1))];
  const [status, totals, { forfeited, stillIn, isDecided }] = [
    statusAfter(deals, hasARematch),
    totalsOf(deals),
    standingAfter(deals),
  ];
  const inTheLastDeal = range(seats.length).filter((seat) => !seats[seat].vacant && !forfeited.includes(seat));
  const rivals = isDecided && followsItsRemedies(deals) && stillIn.length ? stillIn : inTheLastDeal;
  const best = (match.wins || match.scoring ? Math.max : Math.min)(...rivals.map((seat) => totals[seat]));
  const lines = deals.map((deal) => ({
    game: deal.id,
    points: lastBoard(deal).points,
    scores: scoresOf(deal),
    result: resultOf(deal),
  }));
  const winners = rivals.filter((seat) => status === "finished" && totals[seat] === best);
  return { id: deals[0].id, status, deals: lines, totals, winners, forfeited };
}
