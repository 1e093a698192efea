// The score sheet, and what follows a game: its match's next deal, or a rematch for the same company.

import { post, randomHex } from "../common/api.js";
import { hasEnded } from "../common/board.js";
import { $, put, update } from "../common/dom.js";
import { say } from "../common/language.js";
import { tableLink, viewerLink } from "../common/links.js";
import { keepReceipts, savedSeat, saveSeat } from "../common/saved.js";
import { scoreSheet, tellMatchEnd } from "../common/scores.js";
import { shifted } from "../common/steady.js";
import { goToSeat } from "./screens.js";

export function setUpAfterwards(session, attempt) {
  $("play-on").onclick = () => {
    shifted();
    attempt(playOn(session));
  };
  $("watch-replay").href = viewerLink({ game: session.id, seat: session.seat });
}

export function drawAfterwards(session, names) {
  const { view, sheet, seat, saved } = session;
  const isOver = hasEnded(view);
  drawSheet(session, names);
  $("afterwards").hidden = !isOver;
  if (!isOver) return;
  const hasNextDeal = isFollowedByADeal(session);
  const isThere = view.next && saved && savedSeat(view.next, saved.seat);
  // A host who has handed their seat to a bot may still have to start the next deal for the others.
  const hasAPart = seat !== undefined || (Boolean(saved?.host_token) && hasNextDeal);
  update($("match-end"), sheet && !hasNextDeal && tellMatchEnd(sheet, names, seat));
  $("play-on").hidden = !hasAPart || view.status !== "finished";
  put($("play-on"), hasNextDeal ? say("Next deal") : say("Play again"));
  $("gone-on").hidden = !view.next || Boolean(isThere);
  $("watch-next").href = tableLink({ game: view.next });
}

const isFollowedByADeal = ({ id, sheet }) =>
  Boolean(sheet) && (sheet.status === "playing" || sheet.deals.at(-1).game !== id);

/** It lies on the felt between deals, and beside it during one. */
function drawSheet({ id, view, sheet }, names) {
  const about = { names, seats: view.seats, current: id, linkTo: (game) => viewerLink({ game }) };
  const drawn = sheet && scoreSheet(sheet, view.match, about);
  const isOnFelt = hasEnded(view);
  $("scores").hidden = !sheet || isOnFelt || sheet.deals.length < 2;
  $("final-scores").hidden = !sheet || !isOnFelt;
  update($(isOnFelt ? "final-scores" : "running-scores"), drawn);
}

/** Each credential is traded for its like in the next game. Asking twice gives the same again. */
async function playOn(session) {
  const { id, path, saved, options } = session;
  const { seat, token, host_token } = saved;
  const hosting = host_token && (await post(`${path}/next`, undefined, { ...options, token: host_token }));
  if (hosting) saveSeat(hosting.game.id, seat, { host_token: hosting.host_token, invite: hosting.invite });
  const seated = token && (await post(`${path}/next`, { entropy: randomHex(32) }, options));
  const next = (seated || hosting).game.id;
  // With no token in the answer, the seat has been moved since, perhaps to this very device.
  saveSeat(next, seat, seated?.token ? { token: seated.token } : {});
  keepReceipts(next, seat, seated?.entries ?? []);
  saveSeat(id, seat, { superseded: isFollowedByADeal(session) });
  goToSeat(next, seat);
}
