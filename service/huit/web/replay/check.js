// What a browser can check without the rules: hashes, links, signatures, players' proofs and the commitment.

import { later } from "../common/language.js";
import { Fault } from "./files.js";
import { Proofs } from "./proofs.js";
import { canHash, hashOf, Trust } from "./seals.js";
import { isDispute, isEntry, isRefusal, playersOf } from "./shapes.js";

/** The record's sound part, and its first `fault` if any: `{kind, seq, why}`. */
export async function checkRecord(record) {
  const trust = await Trust.of(Object.values(record.keys));
  const proofs = new Proofs(record.game, trust);
  const checked = { trust, proofs, entries: [], refusals: [], disputes: [], secret: null, fault: null };

  async function passes(kind, seq, check) {
    try {
      await check();
      return true;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      checked.fault ??= { kind, seq: Number.isInteger(seq) ? seq : null, why: error.why };
      return false;
    }
  }

  for (const [seq, entry] of record.entries.entries()) {
    if (!(await passes("entry", seq, () => checkEntry(record, entry, checked)))) break;
    checked.entries.push(entry);
  }
  if (!checked.entries.length) return checked;
  // The commitment vouches for the secret even in a broken chain, so the hands before the break can be shown.
  const secret = record.entries.findLast((entry) => entry?.body?.secret)?.body.secret;
  if (secret && canHash && (await hashOf(secret).catch(() => null)) === checked.entries[0].body.commitment)
    checked.secret = secret;
  const number = (refusal) => (Number.isInteger(refusal?.body?.n) ? refusal.body.n : 0);
  for (const refusal of record.refusals.toSorted((one, other) => number(one) - number(other))) {
    if (await passes("refusal", refusal?.body?.seq, () => checkRefusal(record, refusal, checked)))
      checked.refusals.push(refusal);
  }
  for (const dispute of record.disputes) {
    if (await passes("dispute", null, () => checkDispute(record, dispute, checked))) checked.disputes.push(dispute);
  }
  return checked;
}

async function checkEntry(record, entry, { trust, proofs, entries }) {
  const body = await trust.open("entry", entry);
  const first = entries[0]?.body ?? body;
  const last = entries.at(-1);
  if (body.game !== record.game) throw new Fault(later("it belongs to another game"));
  if (body.seq !== entries.length) {
    throw new Fault(later("another entry stands in its place, so entries were dropped, added or swapped"));
  }
  if (body.prev !== (last?.hash ?? null)) throw new Fault(later("it does not link to the entry before it"));
  if (last?.body.secret) throw new Fault(later("it comes after the end of the game"));
  if (!isEntry(body, playersOf(first))) throw malformed();
  if (body.events.some(({ type }) => type === "ended") !== Boolean(body.secret)) {
    throw new Fault(later("the secret must come with the end of the game, and only then"));
  }
  if (body.secret && canHash && (await hashOf(body.secret)) !== first.commitment) {
    throw new Fault(later("the secret that it reveals is not the one that entry 0 committed to"));
  }
  await proofs.checkEntry(entry);
}

async function checkRefusal(record, refusal, { trust, proofs, entries, refusals }) {
  const body = await trust.open("refusal", refusal);
  if (!Number.isInteger(body.seq) || !isRefusal(body, playersOf(entries[0].body))) throw malformed();
  const cutShort = body.seq >= entries.length && !entries.at(-1).body.secret;
  if (!cutShort && (body.game !== record.game || body.entry !== entries[body.seq]?.hash)) {
    throw new Fault(later("it was judged against an entry that is not in this chain"));
  }
  if (!cutShort) await proofs.checkRefusal(body);
  if (body.n !== refusals.filter((other) => other.body.seat === body.seat).length + 1) {
    throw new Fault(later("its number shows that another was dropped or added"));
  }
}

async function checkDispute(record, dispute, { trust, entries }) {
  const finding = await trust.open("finding", dispute?.finding);
  if (finding.game !== record.game || !isDispute(dispute, playersOf(entries[0].body))) throw malformed();
  if (dispute.ruling && (await trust.open("ruling", dispute.ruling)).finding !== dispute.finding.hash) {
    throw new Fault(later("its ruling is about another finding"));
  }
}

const malformed = () => new Fault(later("it is not in format 1 or 2"));
