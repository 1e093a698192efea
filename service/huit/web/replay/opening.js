// From an id or a file to a checked record, ready to show.
// Either gives what `checkFile` does, with the `record`, the `serverKeys`, and the `place` of the deal to show.

import { gamePath, get, nullIf, readLog } from "../common/api.js";
import { handAfter } from "../common/board.js";
import { isOpen } from "../common/rulings.js";
import { heldSeat, loseSeat } from "../common/saved.js";
import { isWhole } from "./check.js";
import { readRecord } from "./files.js";
import { checkFile } from "./matches.js";

/** It also gives the game's `view`, and the `reader`: a saved seat, `{token, isArbiter}`, or `{}` for anyone else. */
export async function openFromServer(id, { seat, arbiterKey }, signal) {
  const reader = arbiterKey ? { token: arbiterKey, isArbiter: true } : (heldSeat(id, seat) ?? {});
  const [path, options] = [gamePath(id), { token: reader.token, signal }];
  try {
    const view = await get(path, options);
    // A match that is too long for one file is read a deal at a time.
    const ofMatch = view.match && (await get(`${path}/match/record`, options).catch(nullIf(404, 409)));
    const opened = await open(ofMatch || (await get(`${path}/record`, options)));
    const place = Math.max(
      0,
      opened.deals.findIndex((deal) => deal.id === id),
    );
    await askForHands(opened.deals[place], reader, options);
    return { ...opened, place, view, reader };
  } catch (error) {
    if (error.status !== 401 || !reader.token || arbiterKey) throw error;
    loseSeat(reader);
    return openFromServer(id, { seat }, signal);
  }
}

export async function openFromFile(file) {
  const opened = await open(await readRecord(file));
  return { ...opened, place: opened.fault?.deal ?? 0, fileName: file.name };
}

/** Whether the server has moves, disputes or rulings that `opened` lacks, or no longer knows its reader. */
export async function isOutdated({ view, reader, deals, place }, signal) {
  const [path, options] = [gamePath(view.id), { token: reader.token, signal }];
  const now = await get(path, options).catch(nullIf(401));
  const state = (game) => JSON.stringify([game.seq, game.result, game.next]);
  if (!now || state(now) !== state(view)) return true;
  const known = deals[place].record.disputes;
  if (!reader.isArbiter && !known.some(isOpen)) return false;
  const current = await get(`${path}/disputes`, options).catch(nullIf(401));
  return String(current?.disputes.map(isOpen)) !== String(known.map(isOpen));
}

async function open(record) {
  const [checked, served] = await Promise.all([checkFile(record), get("/v1/keys", { once: true }).catch(() => null)]);
  return { ...checked, record, serverKeys: served && Object.values(served.keys) };
}

/** The server tells a seat its own cards, an arbiter all of them, and anyone all of them once the game has ended. */
async function askForHands(deal, reader, options) {
  if (deal.secret || deal.fault) return;
  const mayRead = ({ seat }) => isWhole(deal) || reader.isArbiter || reader.seat === seat;
  const readHands = async ({ seat }) => {
    const entries = await readLog(deal.id, { seat, ...options });
    deal.hands.forEach((known, seq) => (known[seat] = handAfter(deal.hands[seq - 1]?.[seat], entries[seq], seat)));
  };
  await Promise.all(deal.boards[0].seats.filter(mayRead).map(readHands));
}
