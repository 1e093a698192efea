// The seats that this device holds, and their receipts. Each has its own key, so tabs do not overwrite each other.

import { namesUnder, read, remove, write } from "./storage.js";

/**
 * A match has one for each seat, under the id of its first deal. Beside that `game` and its `seat`, it may have:
 * the seat's `token`, or else how it was `lost`; the `host_token` and the `invite`; the `seats` that were last seen;
 * `carte`, if that is to be said with the next play; its `disputes`; and `isShared`, if another device has that token too.
 */
export const savedSeat = (game, seat) => read(`seat.${game}.${seat}`);

/** Newest first: those of one game, or all. */
export function savedSeats(game) {
  const seats = namesUnder(game ? `seat.${game}.` : "seat.").map(read);
  return seats.filter((saved) => saved?.game).sort((one, other) => other.at - one.at);
}

export function saveSeat(game, seat, facts) {
  store(`seat.${game}.${seat}`, { ...savedSeat(game, seat), ...facts, game, seat, at: Date.now() });
}

/** Bring a seat that was saved under one of a match's later `deals` to the first. The later token is the newer. */
export function gatherSeats([first, ...later]) {
  const listed = new Set(savedSeats().map(({ game }) => game));
  for (const saved of later.filter((deal) => listed.has(deal)).flatMap((deal) => savedSeats(deal))) {
    saveSeat(first, saved.seat, saved);
    keepReceipts(first, saved.seat, receiptsOf(saved.game, saved.seat));
    forgetSeat(saved.game, saved.seat);
  }
}

/** The seat that was asked for if this device can play it, and otherwise any of that game's that it can. */
export function heldSeat(game, seat) {
  const held = savedSeats(game).filter(({ token }) => token);
  return held.find((saved) => saved.seat === seat) ?? held[0];
}

/** The server has refused this token. Another tab may have stored a new one already. */
export function loseSeat({ game, seat, token }) {
  if (savedSeat(game, seat)?.token !== token) return;
  saveSeat(game, seat, { token: null });
  dropPending(game, seat);
}

export function forgetSeat(game, seat) {
  for (const kind of ["seat", "receipts"]) remove(`${kind}.${game}.${seat}`);
  dropPending(game, seat);
}

function dropPending(game, seat) {
  for (const name of namesUnder("pending.").filter((found) => found.endsWith(`.${game}.${seat}`))) remove(name);
}

export const receiptsOf = (game, seat) => read(`receipts.${game}.${seat}`) ?? [];

export function keepReceipts(game, seat, receipts) {
  const byHash = new Map();
  for (const { body, hash, signature } of [...receiptsOf(game, seat), ...receipts]) {
    byHash.set(hash, { body, hash, signature });
  }
  store(`receipts.${game}.${seat}`, [...byHash.values()]);
}

function store(name, value) {
  if (write(name, value)) return;
  // Storage may be full. A game's last entry vouches for all before it, so the earlier ones can make room.
  for (const other of namesUnder("receipts.").filter((found) => found !== name)) {
    const receipts = read(other) ?? [];
    const last = receipts.findLast(({ body }) => !("n" in body));
    write(
      other,
      receipts.filter((receipt) => receipt === last || "n" in receipt.body),
    );
  }
  write(name, value);
}
