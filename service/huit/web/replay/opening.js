// From an id or a file to a checked record, ready to show.
// Either gives what `checkFile` does, with the `record`, the `serverKeys`, and the `place` of the deal to show.

import { gamePath, get, logOf, nullIf } from "../common/api.js";
import { handAfter } from "../common/board.js";
import { readMatch } from "../common/match.js";
import { heldSeat, loseSeat } from "../common/saved.js";
import { isWhole } from "./check.js";
import { readRecord } from "./files.js";
import { checkFile } from "./matches.js";

/**
 * It also gives the game's `view`, and the `reader`: a saved seat, `{token, isArbiter}`, or `{}` for anyone else.
 * `readFile` gives the sealed file to download.
 * `earlier` is what it gave for the same game before, if anything.
 */
export async function openFromServer(id, { seat, arbiterKey }, signal, earlier) {
  const reader = arbiterKey ? { token: arbiterKey, isArbiter: true } : await savedReader(id, seat, signal, earlier);
  const options = { token: reader.token, signal };
  try {
    const news = await readNews(id, options);
    const opened = await open(await readWholeRecord(news, options, earlier));
    const place = Math.max(
      0,
      opened.deals.findIndex((deal) => deal.id === id),
    );
    await askForHands(opened.deals[place], reader, options);
    const readFile = () => (opened.record.seal ? opened.record : readWholeRecord(news, { token: reader.token }));
    const sealedAt = opened.sealedAt ?? opened.deals[place].sealedAt;
    return { ...opened, place, reader, view: news.view, news, sealedAt, readFile };
  } catch (error) {
    if (error.status !== 401 || !reader.token || arbiterKey) throw error;
    loseSeat(reader);
    return openFromServer(id, { seat }, signal, earlier);
  }
}

async function savedReader(id, seat, signal, earlier) {
  const isKnown = earlier?.news?.view.id === id;
  return heldSeat(isKnown ? (earlier.news.sheet?.id ?? id) : (await readMatch(id, signal)).id, seat) ?? {};
}

export async function openFromFile(file) {
  const opened = await open(await readRecord(file));
  return { ...opened, place: opened.fault?.deal ?? 0, fileName: file.name };
}

/** Whether the server has moves, disputes or rulings that `opened` lacks, or no longer knows its reader. */
export async function isOutdated({ view, reader, news }, signal) {
  const now = await readNews(view.id, { token: reader.token, signal }).catch(nullIf(401));
  return JSON.stringify(now) !== JSON.stringify(news);
}

/** All that changes when a record does, and is quick to read. */
async function readNews(id, options) {
  const path = gamePath(id);
  const view = await get(path, options);
  const sheet = view.match && (await get(`${path}/match`, options).catch(nullIf(404)));
  const lastDeal = sheet?.deals.at(-1).game ?? id;
  const last = lastDeal === id ? view : await get(gamePath(lastDeal), options);
  const { disputes } = options.token ? await get(`${path}/disputes`, options) : { disputes: [] };
  return { view, sheet, last, disputes: disputes.map(({ id, status, opener }) => ({ id, status, opener })) };
}

/** A deal is shown within its match, unless that is too long for one file. */
async function readWholeRecord({ view, sheet, last }, options, earlier) {
  const path = gamePath(view.id);
  const was = earlier?.news;
  const isRestAsItWas =
    was?.view.id === view.id &&
    JSON.stringify(was.sheet) === JSON.stringify(sheet) &&
    (last === view || was.last.seq === last.seq);
  if (earlier?.record.deals && isRestAsItWas) {
    const { seal, deals, ...others } = earlier.record; // each deal has its own seal, but the whole now has none
    return { ...others, deals: deals.with(earlier.place, await get(`${path}/record`, options)) };
  }
  return (
    (sheet && (await get(`${path}/match/record`, options).catch(nullIf(404, 409)))) || get(`${path}/record`, options)
  );
}

async function open(record) {
  const [checked, served] = await Promise.all([checkFile(record), get("/v1/keys", { patience: 0 }).catch(() => null)]);
  return { ...checked, record, serverKeys: served && Object.values(served.keys) };
}

/** The server tells a seat its own cards, an arbiter all of them, and anyone all of them once the game has ended. */
async function askForHands(deal, reader, options) {
  if (deal.secret || deal.fault) return;
  const mayRead = ({ seat }) => isWhole(deal) || reader.isArbiter || reader.seat === seat;
  const readHands = async ({ seat }) => {
    const entries = await logOf(deal.id, { seat, ...options }).read();
    deal.hands.forEach((known, seq) => (known[seat] = handAfter(deal.hands[seq - 1]?.[seat], entries[seq], seat)));
  };
  await Promise.all(deal.boards[0].seats.filter(mayRead).map(readHands));
}
