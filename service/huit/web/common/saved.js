// The seats that this device holds, and their receipts. Each has its own key, so tabs do not overwrite each other.

import { namesUnder, read, remove, write } from "./storage.js";

export const savedSeat = (game, seat) => read(`seat.${game}.${seat}`);

/** Newest first: those of one game, or all. */
export function savedSeats(game) {
  const seats = namesUnder(game ? `seat.${game}.` : "seat.").map(read);
  return seats.filter((saved) => saved?.game).sort((one, other) => other.at - one.at);
}

export function saveSeat(game, seat, facts) {
  store(`seat.${game}.${seat}`, { ...savedSeat(game, seat), ...facts, game, seat, at: Date.now() });
}

export function forgetSeat(game, seat) {
  for (const kind of ["seat", "receipts", "pending.move"]) remove(`${kind}.${game}.${seat}`);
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
