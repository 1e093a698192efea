// A match as one thing. The server has a game for each deal, and the pages know them all by the id of the first.
// A single game counts as a match of one deal, with no score sheet.

import { gamePath, get, logOf, nullIf } from "./api.js";
import { hasEnded } from "./board.js";
import { gatherSeats, loseSeat, savedSeat, saveSeat } from "./saved.js";

const PARTINGS = ["replace_token", "leave", "substitute"];

/**
 * From the id of any deal. Beside the match's `id` and its `sheet`, it gives three views:
 * the `last` deal that has been made, the `deal` to show, which is the last that has cards, and any `rematch`.
 */
export async function readMatch(id, signal, token) {
  // A seat's token has an allowance of its own, where all who have none share their address's.
  const read = (game) => get(gamePath(game), { token, signal });
  const asked = await read(id);
  const sheet = asked.match && (await get(`${gamePath(id)}/match`, { token, signal }).catch(nullIf(404)));
  const deals = dealsOf({ id, sheet });
  const readDeal = (place) => (deals.at(place) === id ? asked : read(deals.at(place)));
  const last = await readDeal(-1);
  const deal = last.top_card || deals.length === 1 ? last : await readDeal(-2);
  const hasARematch = last.next && sheet?.status !== "playing";
  const rematch = hasARematch ? await get(gamePath(last.next), { signal }).catch(nullIf(404)) : null;
  gatherSeats(deals);
  return { id: deals[0], sheet, last, deal, rematch };
}

export const dealsOf = ({ id, sheet }) => sheet?.deals.map(({ game }) => game) ?? [id];

export const isOver = ({ sheet, last }) => (sheet ? sheet.status !== "playing" : hasEnded(last));

export const isBetweenDeals = (match) => !isOver(match) && hasEnded(match.deal);

/** Whether a seat has forfeited, or has been knocked out. */
export const isOutOfMatch = ({ totals, forfeited }, seat, { knockout, points }) =>
  forfeited.includes(seat) || (Boolean(knockout) && totals[seat] >= points);

/** Between deals: the people who are still in, and have not come back yet. */
export function awaitedIn({ sheet, last }) {
  const isAwaited = ({ seat, kind, vacant, open }) =>
    last.status === "waiting" ? open : kind !== "bot" && !vacant && !isOutOfMatch(sheet, seat, last.match);
  return last.seats.filter(isAwaited).map(({ seat }) => seat);
}

/** How the rematch stands for whoever had this seat, or with none for a spectator. */
export function standingInRematch({ rematch }, seat) {
  if (rematch.status === "aborted") return "cancelled";
  const place = rematch.seats[seat];
  if (place?.open) return place.name ? "awaited" : "free";
  // A seat keeps its player's name from game to game, until it is given up.
  return place && !place.name ? "left out" : "going on";
}

/** The saved seat, once the server has said whether its token still works. If it does not, `lost` says why. */
export async function checkSeat(match, seat, signal) {
  const saved = savedSeat(match.id, seat);
  if (saved?.token && !(await get(gamePath(match.last.id), { token: saved.token, signal }).catch(nullIf(401)))) {
    loseSeat(saved);
  }
  const { token, lost } = savedSeat(match.id, seat) ?? {};
  if (saved && !token && !lost) {
    const how = await howItWasLost(match, seat, signal);
    // The host's rights go to another device with the seat.
    saveSeat(match.id, seat, how === "replace_token" ? { lost: how, host_token: null } : { lost: how });
  }
  return savedSeat(match.id, seat);
}

async function howItWasLost(match, seat, signal) {
  for (const deal of dealsOf(match).toReversed()) {
    const bodies = (await logOf(deal, { signal }).read()).map(({ body }) => body);
    const { action, actor } =
      bodies.findLast((body) => body.seat === seat && PARTINGS.includes(body.action.type)) ?? {};
    if (action) return action.type === "leave" && actor !== "player" ? "removed" : action.type;
  }
  return "unknown";
}

/** Whether a seat has not changed hands since a view was read, as it may while a question is on screen. */
export async function isStillTheirs({ id, seq }, seat, options) {
  const { entries } = await get(`${gamePath(id)}/log?after=${seq}`, options);
  return !entries.some(({ body }) => body.seat === seat && ["join", "leave", "substitute"].includes(body.action.type));
}

/** By deal. Those of a deal that has ended do not change, unless one is erased. */
const namesAtTheEnd = new Map();

/** For each seat, the names that it had at the end of each deal before the last. */
export async function readEarlierNames(match, signal) {
  const earlier = dealsOf(match).slice(0, -1);
  for (const deal of earlier.filter((one) => !namesAtTheEnd.has(one))) {
    const names = (await get(gamePath(deal), { signal })).seats.map(({ name }) => name);
    namesAtTheEnd.set(deal, names);
  }
  return match.last.seats.map(({ seat }) => earlier.map((deal) => namesAtTheEnd.get(deal)[seat]));
}
