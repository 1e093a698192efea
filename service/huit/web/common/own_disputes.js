// The disputes that a saved seat has opened, in any deal of its match. It hears their rulings even once it is lost.

import { gamePath, get, nullIf } from "./api.js";
import { savedSeat, saveSeat } from "./saved.js";

const isOwn = ({ id }, seat) => id.startsWith(`${seat}-`);

/** `disputes` may have other people's too. */
export function rememberDisputes({ game, seat }, disputes) {
  const known = savedSeat(game, seat)?.disputes ?? [];
  const fresh = disputes
    .filter((one) => isOwn(one, seat) && !known.some(({ signature }) => signature === one.finding.signature))
    .map(({ game: deal, id, finding }) => ({ deal, id, signature: finding.signature }));
  if (fresh.length) saveSeat(game, seat, { disputes: [...known, ...fresh] });
}

/** Without their findings and notes. Those among the `earlier` ones that have a ruling are not asked for again. */
export async function readOwnDisputes({ game, seat }, earlier, signal) {
  const read = ({ deal, id, signature }) =>
    earlier.find((one) => one.game === deal && one.id === id && one.ruling) ??
    get(`${gamePath(deal)}/disputes/${id}?signature=${signature}`, { signal }).catch(nullIf(404));
  return (await Promise.all((savedSeat(game, seat)?.disputes ?? []).map(read))).filter(Boolean);
}

/** The one that has been ruled on last, or else the newest. */
export const latestNewsAmong = (disputes) =>
  disputes
    .filter(({ ruling }) => ruling)
    .toSorted((one, other) => one.ruling.body.at.localeCompare(other.ruling.body.at))
    .at(-1) ?? disputes.at(-1);
