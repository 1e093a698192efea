// One game's record: its signatures, links, proofs and cards, and its seal. Whether the game was refereed fairly is left
// to `huit verify`, since a page that a server sends cannot guard against that server.

import { VERSION } from "../catalogues.js";
import { boardAfter, hasEnded } from "../common/board.js";
import { later } from "../common/language.js";
import { remediesOf } from "../common/rulings.js";
import { checkDispute, checkRefusal } from "./beside.js";
import { demand, Fault } from "./files.js";
import { handsFromSecret } from "./hands.js";
import { Proofs } from "./proofs.js";
import { canHash, hashOf, MALFORMED, Trust } from "./seals.js";
import { isEntry, playersOf } from "./shapes.js";

const LATEST_ENGINE = 3;

/**
 * The record's sound part, with a board and the known hands after each entry, and its first `fault` if any:
 * `{kind, seq, name, why}`. Throws a Fault for a record from a later Huit.
 */
export async function checkGame(record) {
  const trust = await Trust.of(Object.values(record.keys));
  const lists = { entries: [], boards: [], hands: [], refusals: [], disputes: [] };
  const game = {
    id: record.game,
    record,
    trust,
    proofs: new Proofs(record.game, trust),
    ...lists,
    secret: null,
    sealedAt: null,
    fault: null,
  };

  async function passes(blamed, check) {
    try {
      await check();
      return true;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      game.fault ??= { ...blamed, why: error.why };
      return false;
    }
  }

  await refuseALaterEngine(game);
  await checkChain(game, passes);
  if (game.entries.length) await checkWhatStandsBeside(game, passes);
  await passes({ kind: "seal", seq: null }, async () => (game.sealedAt = await trust.checkSeal(record)));
  return game;
}

export const isWhole = ({ boards }) => boards.length > 0 && hasEnded(boards.at(-1));

async function refuseALaterEngine({ record, trust }) {
  const first = await trust.open("entry", record.entries[0]).catch(() => null); // the chain's check says what is wrong
  const engine = first?.action?.engine;
  const why = later("it needs engine {engine}: upgrade Huit to a version later than {version}");
  demand(!Number.isInteger(engine) || engine <= LATEST_ENGINE, why, { engine, version: VERSION });
}

async function checkChain(game, passes) {
  const { record, entries, boards } = game;
  const secret = record.entries.find((entry) => entry?.body?.secret)?.body.secret;
  // The commitment vouches for the secret even in a broken chain, so the hands before the break can be shown.
  const commitment = secret && canHash && (await hashOf(secret).catch(() => null));
  if (commitment && commitment === record.entries[0]?.body?.commitment) game.secret = secret;
  for (const [seq, entry] of record.entries.entries()) {
    if (!(await passes({ kind: "entry", seq }, () => addEntry(game, entry)))) break;
  }
  game.hands = game.secret && entries.length ? await handsFromSecret(entries, secret) : entries.map(() => []);
  if (game.hands.length === entries.length) return;
  entries.length = boards.length = game.hands.length;
  game.fault = {
    kind: "entry",
    seq: entries.length,
    why: new Fault(later("its cards do not follow from the secret")).why,
  };
}

async function addEntry({ record, trust, proofs, entries, boards }, entry) {
  const body = await trust.open("entry", entry);
  const first = entries[0]?.body ?? body;
  const last = entries.at(-1);
  demand(body.game === record.game, later("it belongs to another game"));
  demand(
    body.seq === entries.length,
    later("another entry stands in its place, so entries were dropped, added or swapped"),
  );
  demand(body.prev === (last?.hash ?? null), later("it does not link to the entry before it"));
  demand(!last?.body.secret, later("it comes after the end of the game"));
  demand(isEntry(body, playersOf(first)), MALFORMED);
  const ends = body.events.some(({ type }) => type === "ended");
  demand(
    ends ? body.secret : !("secret" in body),
    later("the secret must come with the end of the game, and only then"),
  );
  const isCommitted = !ends || !canHash || (await hashOf(body.secret)) === first.commitment;
  demand(isCommitted, later("the secret that it reveals is not the one that entry 0 committed to"));
  await proofs.checkEntry(entry);
  boards.push(boardAfter(boards.at(-1), entry));
  entries.push(entry);
}

async function checkWhatStandsBeside(game, passes) {
  const { refusals = [], disputes = [] } = game.record;
  const number = (sealed, name) => (Number.isInteger(sealed?.body?.[name]) ? Math.max(0, sealed.body[name]) : 0);
  const seqOf = (sealed) => Math.min(number(sealed, "seq"), game.record.entries.length);
  const whole = isWhole(game);
  for (const refusal of refusals.toSorted((one, other) => number(one, "n") - number(other, "n"))) {
    const blamed = { kind: "refusal", seq: seqOf(refusal) };
    if (await passes(blamed, () => checkRefusal(game, refusal, whole))) game.refusals.push(refusal);
  }
  for (const [place, dispute] of disputes.entries()) {
    const name = typeof dispute?.id === "string" ? dispute.id.slice(0, 12) : place + 1;
    const blamed = { kind: "dispute", seq: seqOf(dispute?.finding), name };
    if (await passes(blamed, () => checkDispute(game, dispute))) game.disputes.push(dispute);
  }
  const isInOrder = remediesOf(game.disputes).every(({ remedy_number }, place) => remedy_number === place + 1);
  await passes({ kind: "file", seq: game.entries.length - 1 }, () =>
    demand(isInOrder, later("a remedy was dropped or added")),
  );
}
