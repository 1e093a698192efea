// A match's scores and its end, from each deal's `entries`, `boards` and `rulings`.
// It follows `huit.record.matches` and `huit.record.scores`. Each deal's last entry gives its points.

import { hasEnded } from "./board.js";
import { range } from "./dom.js";

export const MOST_DEALS = 200;

export const termsOf = (deal) => deal.entries[0].body.action;

const lastEntry = (deal) => deal.entries.at(-1).body;
const lastBoard = (deal) => deal.boards.at(-1);

/** A later deal that the clock aborted leaves its match as it stood. */
const mayBeFollowed = (deal) =>
  lastBoard(deal).status === "finished" ||
  (lastBoard(deal).status === "aborted" && lastEntry(deal).actor === "clock" && "so_far" in termsOf(deal));

/** What stands after a deal's rulings. */
export function remedyOf({ rulings }) {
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
  if (!deal.boards.length || !hasEnded(lastBoard(deal))) return null;
  const { void: isVoid = false, winners = lastBoard(deal).winners } = remedyOf(deal);
  return { winners: isVoid ? [] : winners, void: isVoid, ruled: deal.rulings.length > 0 };
}

const counts = (deal) => lastBoard(deal).status === "finished" && lastBoard(deal).top_card && !remedyOf(deal).void;

function scoresOf(deal) {
  if (!resultOf(deal)) return null;
  return remedyOf(deal).points ?? reckoningOf(deal).map(({ score }) => (counts(deal) ? score : 0));
}

/**
 * For each seat, how its `score` comes about, unless a ruling sets it or makes the deal void.
 * It is charged a `base`, which is the points of its `hand` or of a worse one, and perhaps a `fine`.
 */
export function reckoningOf(deal) {
  const [{ match }, { seats, points, winners }] = [termsOf(deal), lastBoard(deal)];
  const ruledWinners = remedyOf(deal).winners;
  const hasWon = (seat) => (ruledWinners ?? winners).includes(seat);
  const worst = Math.max(...seats.map(({ seat, resigned }) => (resigned ? 0 : (points?.[seat] ?? 0))));
  const charges = seats.map(({ seat, resigned }) => {
    if (ruledWinners?.includes(seat)) return { base: 0 };
    const isFined = match.fine !== undefined && (resigned || (ruledWinners && winners.includes(seat)));
    if (!isFined) return { base: points?.[seat] ?? 0 };
    const hand = lastEntry(deal).events.at(-1).held?.[seat] ?? 0;
    return { hand, base: Math.max(hand, worst), fine: match.fine };
  });
  const owed = charges.map(({ base, fine = 0 }) => base + fine);
  const collected = owed.reduce((sum, charge, seat) => sum + (hasWon(seat) ? 0 : charge), 0);
  const scoreOf = (seat) =>
    match.wins ? Number(hasWon(seat)) : match.scoring ? (hasWon(seat) ? collected : 0) : owed[seat];
  return charges.map((charge, seat) => ({ ...charge, score: scoreOf(seat) }));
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
