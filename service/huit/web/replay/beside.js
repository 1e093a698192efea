// What stands beside a chain: refusals, and disputes. Each must be signed, and be of this game.
// Whether what they say is true is left to `huit verify`.

import { later } from "../common/language.js";
import { demand } from "./files.js";
import { MALFORMED, same } from "./seals.js";
import { isFinding, isRefusal, isRuling } from "./shapes.js";

const playersIn = (game) => game.boards[0].seats.length;

export async function checkRefusal(game, refusal, isWhole) {
  const { id, trust, proofs, entries, refusals } = game;
  const body = await trust.open("refusal", refusal);
  demand(Number.isInteger(body.seq) && isRefusal(body, playersIn(game)), MALFORMED);
  // A record that is cut short cannot contradict a later refusal.
  if (isWhole || body.seq < entries.length) {
    const isOfChain = body.game === id && body.seq in entries && body.entry === entries[body.seq].hash;
    demand(isOfChain, later("it was judged against an entry that is not in this chain"));
    await proofs.checkRefusal(body);
  }
  const earlier = refusals.filter((other) => other.body.seat === body.seat);
  demand(body.n === earlier.length + 1, later("its number shows that another was dropped or added"));
}

export async function checkDispute(game, dispute) {
  const finding = await game.trust.open("finding", dispute?.finding);
  demand(isFinding(finding, playersIn(game)), MALFORMED);
  demand(!game.disputes.some(({ id }) => id === finding.dispute), later("it is in the file twice"));
  const ruling = dispute.ruling ? await game.trust.open("ruling", dispute.ruling) : null;
  if (ruling) {
    demand(ruling.finding === dispute.finding.hash, later("its ruling is about another finding"));
    demand(isRuling(ruling, playersIn(game)), MALFORMED);
  }
  const { id, seat, opened_at, status } = dispute;
  const signed = [finding.dispute, game.id, game.id, finding.seat, finding.at, ruling ? "closed" : "open"];
  const agrees = same([id, dispute.game, finding.game, seat, opened_at, status], signed);
  demand(agrees, later("its id, game, seat, time or status contradicts what was signed"));
}
