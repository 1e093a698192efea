// What follows a game that has ended: its match's next deal, or a rematch. Others may have gone on already.

import { randomHex } from "../client/huit.js";
import { gamePath, get, nullIf, post } from "../common/api.js";
import { keepReceipts, savedSeat, saveSeat } from "../common/saved.js";

/**
 * `{sheet, latest}`: the match's score sheet, and the view of the last of the games that have followed this one.
 * With an `earlier` answer, it goes on from where that ended.
 */
export async function readOnwards(view, signal, earlier) {
  const read = (id, part = "") => get(gamePath(id) + part, { signal }).catch(nullIf(404));
  const sheet = view.match && (await read(view.id, "/match"));
  const lastDeal = sheet?.deals.at(-1).game ?? view.id;
  let latest = null;
  for (let id = earlier?.latest?.id ?? (lastDeal === view.id ? view.next : lastDeal); id;) {
    const game = await read(id);
    latest = game ?? latest;
    id = game?.next;
  }
  return { sheet, latest };
}

/** Whether going on leads to a deal of the same match, and not to a rematch. */
export function leadsToADeal({ sheet, latest }) {
  return sheet?.status === "playing" && (!latest || sheet.deals.some(({ game }) => game === latest.id));
}

/** How the `latest` game stands for whoever had this seat, or with none for a spectator. */
export function standingIn({ latest, sheet }, seat) {
  if (latest.status === "aborted" && sheet?.status !== "playing") return "cancelled";
  if (sheet?.status === "finished" && sheet.deals.at(-1).game === latest.id) return null;
  if (seat === undefined) return "going on";
  const { open, name } = latest.seats[seat];
  // A seat keeps its player's name from game to game, even when knocked out, until it is given up.
  if (!name) return "left out";
  if (!open) return "going on";
  const isAnyoneBack = latest.seats.some((other) => other.kind !== "bot" && !other.open && !other.vacant);
  return isAnyoneBack || latest.deadline || !latest.match ? "awaited" : null;
}

/** Take one's place in the next game, and in any that have followed it. It gives the id of the last. */
export async function goOn({ game, seat, token, host_token }, sheet, signal) {
  const ask = async (credential, body) =>
    credential && post(`${gamePath(game)}/next`, body, { token: credential, signal });
  // Each credential is traded for its like. Asking twice gives the same again.
  const hosting = await ask(host_token);
  if (hosting) saveSeat(hosting.game.id, seat, { host_token: hosting.host_token, invite: hosting.invite });
  const seated = await ask(token, { entropy: randomHex(32) }).catch((error) =>
    hosting && error.status === 409 ? null : Promise.reject(error),
  );
  const next = (seated || hosting).game;
  // With no token in the answer, the seat has been moved since, perhaps to this very device.
  saveSeat(next.id, seat, seated?.token ? { token: seated.token } : {});
  keepReceipts(next.id, seat, seated?.entries ?? []);
  const deals = sheet?.deals.map((deal) => deal.game) ?? [];
  saveSeat(game, seat, { superseded: deals.includes(game) && (sheet.status === "playing" || game !== deals.at(-1)) });
  const there = savedSeat(next.id, seat);
  const endedTheMatch = sheet?.status === "finished" && next.id === deals.at(-1); // and a rematch is what was asked for
  return (next.next || endedTheMatch) && (there.token || there.host_token) ? goOn(there, sheet, signal) : next.id;
}
