// The score sheet, and the end of a game: how the match stands, and the way on to the next deal or a rematch.

import { hasEnded } from "../common/board.js";
import { $, el, put, update } from "../common/dom.js";
import { later, say } from "../common/language.js";
import { tableLink, viewerLink } from "../common/links.js";
import { savedSeat } from "../common/saved.js";
import { isOutOfMatch, scoreSheet, tellMatchEnd } from "../common/scores.js";
import { shifted } from "../common/steady.js";
import { goOn, leadsToADeal, standingIn } from "./onwards.js";
import { goToSeat } from "./screens.js";

const STANDINGS = {
  awaited: later("The others are waiting for you."),
  "going on": later("Play has gone on."),
  "left out": later("The others have gone on without you."),
  cancelled: later("The game that followed was cancelled."),
};

export function setUpAfterwards(session, attempt) {
  const { id, saved, options } = session;

  async function playOn() {
    const next = await goOn(savedSeat(id, saved.seat) ?? saved, session.onwards.sheet, options.signal);
    goToSeat(next, saved.seat);
  }

  $("play-on").onclick = () => {
    shifted();
    attempt(playOn());
  };
  $("watch-replay").href = viewerLink({ game: id, seat: session.seat });
}

export function drawAfterwards(session, names) {
  const { view, onwards, seat } = session;
  const { sheet, latest } = onwards;
  drawSheet(session, names);
  $("afterwards").hidden = !hasEnded(view);
  if (!hasEnded(view)) return;
  const standing = latest && standingIn(onwards, seat);
  // A host who has handed their seat to a bot may still have to ask for the next game.
  const isNeededAsHost = session.isHost && (latest ? !hasEnded(latest) : leadsToADeal(onwards));
  const mayBeFollowed = view.status === "finished" || sheet?.status === "playing";
  const mayPlayOn = seat !== undefined && mayBeFollowed && !["left out", "cancelled"].includes(standing);
  const hasLapsed = view.status === "aborted" && sheet?.status === "playing";
  const isOut = seat !== undefined && sheet?.status === "playing" && isOutOfMatch(sheet, seat, view.match);
  const whileItGoesOn = isOut
    ? say("You are out of the match")
    : hasLapsed && say("Nobody played this deal, so it counts for nothing");
  update($("match-end"), sheet && (tellMatchEnd(sheet, names, seat) ?? whileItGoesOn));
  $("play-on").hidden = !mayPlayOn && !isNeededAsHost;
  put($("play-on"), leadsToADeal(onwards) ? say("Next deal") : say("Play again"));
  const canOnlyWatch = standing && standing !== "cancelled" && $("play-on").hidden;
  update(
    $("gone-on"),
    standing && say(STANDINGS[standing]),
    canOnlyWatch ? [" ", el("a", { href: tableLink({ game: latest.id }) }, say("Watch"))] : null,
  );
}

/** It lies on the felt between deals, and beside it during one. */
function drawSheet({ id, view, onwards: { sheet } }, names) {
  const about = { names, seats: view.seats, current: id, linkTo: (game) => viewerLink({ game }) };
  const isOnFelt = hasEnded(view);
  $("scores").hidden = !sheet || isOnFelt || sheet.deals.length < 2;
  $("final-scores").hidden = !sheet || !isOnFelt;
  update($(isOnFelt ? "final-scores" : "running-scores"), sheet && scoreSheet(sheet, view.match, about));
}
