// Taking one's place in a match's next deal, or in a rematch.

import { randomHex } from "../client/huit.js";
import { gamePath, nullIf, post } from "../common/api.js";
import { hasEnded } from "../common/board.js";
import { tableLink } from "../common/links.js";
import { dealsOf } from "../common/match.js";
import { keepReceipts, savedSeat, saveSeat } from "../common/saved.js";
import { goToSeat } from "./screens.js";

const next = (game, token, signal, body) => post(`${gamePath(game)}/next`, body, { token, signal });

// The server is already committed to its seed, so this keeps it from choosing the deal.
const withEntropy = () => ({ entropy: randomHex(32) });

/** One token serves for the whole match, so there is nothing to save but the receipts. */
export async function comeBack(match, seat, signal) {
  const finished = hasEnded(match.last) ? match.last : match.deal;
  const { entries } = await next(finished.id, savedSeat(match.id, seat).token, signal, withEntropy());
  keepReceipts(match.id, seat, entries);
}

/** Asking twice gives the same again. */
export async function playAgain(match, seat, signal) {
  const { token, host_token, isShared } = savedSeat(match.id, seat);
  const seated = await next(match.last.id, token, signal, withEntropy());
  const game = seated.game.id;
  const host = host_token && seated.token ? await hostOfRematch(match, host_token, signal) : {};
  keepReceipts(game, seat, seated.entries);
  if (isShared && seated.token) {
    // The seat came here once it could no longer be taken from the first device. Now it can.
    return location.assign(tableLink({ game, seat, token: seated.token, host: host.host_token, invite: host.invite }));
  }
  // With no token in the answer, the seat has been moved since, perhaps to this very device.
  saveSeat(game, seat, seated.token ? { token: seated.token, lost: null, ...host } : {});
  goToSeat(game, seat);
}

/** A host's token holds for one game, so it is traded up from deal to deal. */
async function hostOfRematch(match, firstToken, signal) {
  let host = { host_token: firstToken };
  for (const deal of dealsOf(match)) host = (await next(deal, host.host_token, signal).catch(nullIf(403))) ?? host;
  return { host_token: host.host_token, invite: host.invite };
}
