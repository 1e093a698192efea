// The end of a deal: the score sheet, the hands that were left, and the way on to the next deal or to a rematch.

import { gamePath, post, serverNow } from "../common/api.js";
import { hasEnded } from "../common/board.js";
import { $, el, put, update } from "../common/dom.js";
import { joined, later, phrase, say } from "../common/language.js";
import { tableLink, viewerLink } from "../common/links.js";
import { awaitedIn, isBetweenDeals, isOutOfMatch, standingInRematch } from "../common/match.js";
import { seatNames, whoAll } from "../common/names.js";
import { scoreSheet, tellMatchEnd } from "../common/scores.js";
import { shifted } from "../common/steady.js";
import { duration } from "../common/terms.js";
import { comeBack, playAgain } from "./going_on.js";
import { handsLeft } from "./hands_left.js";

const IN_THE_REMATCH = {
  awaited: later("The others are waiting for you."),
  free: later("The others are about to play again."),
  "going on": later("Play has gone on."),
  "left out": later("The others have gone on without you."),
  cancelled: later("The game that followed was cancelled."),
};
const TURNS_TO_ADJOURN = 10;
const READING_MS = 5000;

export function setUpAfterwards(session, attempt) {
  const { seat, options } = session;

  async function playOn() {
    if (!isBetweenDeals(session.match)) return playAgain(session.match, seat, options.signal);
    await comeBack(session.match, seat, options.signal);
    await session.catchUp();
  }

  $("play-on").onclick = () => {
    shifted();
    attempt(playOn());
  };
  $("deal-now").onclick = () =>
    confirm(say("Deal to everyone now, even those who are not back yet?")) &&
    attempt(post(`${gamePath(session.match.last.id)}/start`, {}, options).then(() => session.catchUp()));
  $("watch-replay").href = viewerLink({ game: session.id, seat });

  // Bots ask for no deal, so once only they are left in, the page of whoever is out does it for them.
  let wasLeftToBots = false;
  const asking = setInterval(() => {
    const { match } = session;
    const isLeftToBots = seat !== undefined && isBetweenDeals(match) && awaitedIn(match).length === 0;
    if (isLeftToBots && wasLeftToBots) attempt(playOn());
    wasLeftToBots = isLeftToBots;
  }, READING_MS / 2);
  options.signal.addEventListener("abort", () => clearInterval(asking));
}

export function drawAfterwards(session, names) {
  const { view, match } = session;
  drawSheet(session);
  $("afterwards").hidden = !hasEnded(view);
  if (!hasEnded(view)) return;
  update($("hands-left"), match.sheet && view.top_card && handsLeft(session, names));
  if (isBetweenDeals(match)) drawTheWait(session);
  else drawTheEnd(session);
}

function drawTheWait({ view, match, seat }) {
  const { sheet, last } = match;
  const awaited = awaitedIn(match);
  const isOut = seat !== undefined && isOutOfMatch(sheet, seat, view.match) && !awaited.includes(seat);
  const isBack = seat !== undefined && last.status === "waiting" && !last.seats[seat].vacant && !awaited.includes(seat);
  update(
    $("match-end"),
    isOut
      ? say("You are out of the match")
      : view.status === "aborted" && say("Nobody played this deal, so it counts for nothing"),
  );
  update($("gone-on"), tellTheWait(view, last, awaited, seat));
  put($("play-on"), say("Next deal"));
  $("play-on").hidden = !awaited.includes(seat);
  $("deal-now").hidden = !isBack || Boolean(last.turn_seconds);
  $("new-game-link").hidden = !isOut;
}

function tellTheWait(ended, { status, seats, deadline, turn_seconds }, awaited, me) {
  if (!awaited.length) return say("Only bots are left in the match.");
  const named = (some) => ({ who: whoAll(seatNames(seats), some) });
  const isAnyoneBack =
    status === "waiting" && seats.some(({ kind, open, vacant }) => kind !== "bot" && !open && !vacant);
  const told = [
    isAnyoneBack &&
      (awaited.includes(me) ? say("The others are waiting for you.") : phrase("Waiting for {who}.", named(awaited))),
  ];
  if (deadline) {
    const gone = awaited.filter((seat) => ended.seats[seat].timeouts >= ended.max_timeouts);
    told.push(say("When the clock runs out, the cards are dealt."));
    told.push(gone.length > 0 && phrase("Whoever the clock resigned in this deal then forfeits: {who}.", named(gone)));
  } else if (turn_seconds) {
    const isLongAgo = serverNow() > Date.parse(ended.updated_at) + TURNS_TO_ADJOURN * turn_seconds * 1000;
    const time = duration(turn_seconds);
    if (isAnyoneBack || isLongAgo) told.push(say("The match is adjourned: it waits for everyone, or for an arbiter."));
    else
      told.push(awaited.length > 1 && say("Once somebody asks for the next deal, the others have {time}.", { time }));
  }
  return joined(told.filter(Boolean), " ");
}

function drawTheEnd({ match, seat }) {
  const { sheet, last, rematch } = match;
  const standing = rematch && standingInRematch(match, seat);
  const mayPlayAgain =
    seat !== undefined && last.status === "finished" && !["left out", "cancelled"].includes(standing);
  const canOnlyWatch = standing && standing !== "cancelled" && !mayPlayAgain;
  update($("match-end"), sheet && tellMatchEnd(sheet, seatNames(last.seats), seat));
  update(
    $("gone-on"),
    standing && say(IN_THE_REMATCH[standing]),
    canOnlyWatch ? [" ", el("a", { href: tableLink({ game: rematch.id }) }, say("Watch"))] : null,
  );
  put($("play-on"), say("Play again"));
  $("play-on").hidden = !mayPlayAgain;
  $("deal-now").hidden = true;
  $("new-game-link").hidden = false;
}

/** It lies on the felt between deals, and beside it during one. */
function drawSheet({ id, view, earlierNames, match: { sheet, last } }) {
  const about = { seats: last.seats, earlierNames, current: id, linkTo: (game) => viewerLink({ game }) };
  const isOnFelt = hasEnded(view);
  // A forfeit between deals may end the match in a deal that never has cards.
  const dealt = sheet && { ...sheet, deals: sheet.deals.filter(({ game }) => game !== last.id || game === id) };
  $("scores").hidden = !sheet || isOnFelt || sheet.deals.length < 2;
  $("reckoning").hidden = !sheet || !isOnFelt;
  update($(isOnFelt ? "final-scores" : "running-scores"), sheet && scoreSheet(dealt, view.match, about));
}
