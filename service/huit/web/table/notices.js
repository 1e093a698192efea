// What a reader should know about their own place at the table. Each notice stays for as long as it is true.

import { hasEnded } from "../common/board.js";
import { $, el, update } from "../common/dom.js";
import { counted, later, phrase, say } from "../common/language.js";
import { tableLink, viewerLink } from "../common/links.js";
import { who } from "../common/names.js";
import { latestNewsAmong } from "../common/own_disputes.js";
import { isOpen, tellRuling } from "../common/rulings.js";
import { isDurable } from "../common/storage.js";

const HOW_A_SEAT_GOES = {
  replace_token: later("Your seat has moved to another device. Here you are only watching."),
  leave: later("You no longer have a seat at this table. You are only watching."),
  removed: later("You have been removed from this table. You are only watching."),
  substitute: later("Your seat has been handed over. You are only watching."),
};
const SIGNING = later(
  "This seat signs its moves, so play from the program that holds its key. This page does not sign: it comes from the server, and so could not guard you against the server.",
);
const UNSAVED = later(
  "This browser saves nothing, so closing this tab would lose your seat. Keep the link from “Move to another device”.",
);

export function drawNotices(session, names) {
  const { view, seat, saved } = session;
  const isPlaying = seat !== undefined && !hasEnded(view);
  const notices = {
    watching: !saved && [
      say("You are watching."),
      hasAFreeSeat(view) && [" ", say("To take a seat, ask a player for the invitation link.")],
    ],
    moved: saved && seat === undefined && lostSeat(session),
    out: isPlaying && view.seats[seat].vacant && say("You are out of this match, and only watching."),
    signing: isPlaying && view.seats[seat].public_key && say(SIGNING),
    unsaved: isPlaying && !isDurable() && say(UNSAVED),
    "caught-out": isPlaying && caughtOut(session, names),
    timeouts: seat !== undefined && timeouts(session),
    ruling: latestDispute(session, names),
  };
  update(
    $("notices"),
    Object.entries(notices).map(([id, text]) => (text ? el("p", { id, class: "notice" }, text) : null)),
  );
}

const hasAFreeSeat = ({ status, seats }) => status === "waiting" && seats.some(({ open, name }) => open && !name);

function lostSeat({ id, view, saved: { lost, invite, seat } }) {
  // Whoever came to a rematch from the game before has no invitation, and goes back the way they came.
  const way = invite ? { game: id, invite } : view.previous && { game: view.previous, seat };
  const canReturn = lost === "leave" && way && hasAFreeSeat(view);
  return [
    say(HOW_A_SEAT_GOES[lost] ?? "You are watching."),
    canReturn ? [" ", el("a", { href: tableLink(way) }, say("Take a seat again"))] : null,
  ];
}

function caughtOut({ caught }, names) {
  return (
    caught && phrase("You did not say Carte, so {who} caught you and you drew cards.", { who: who(names, caught.by) })
  );
}

function timeouts({ steps, view, seat }) {
  const isResignation = ({ entry: { body } }) => body.action.type === "resign" && body.seat === seat;
  if (view.seats[seat].resigned) {
    const wasTheClocks = steps.findLast(isResignation)?.entry.body.actor === "clock";
    const count = view.max_timeouts;
    return wasTheClocks && say("Your time ran out {count} times in a row, so you have resigned.", { count });
  }
  const missed = view.seats[seat].timeouts;
  if (!missed || hasEnded(view)) return null;
  return counted(
    "The clock played for you. If your time runs out once more, you resign.",
    "The clock played for you. If your time runs out {count} more times in a row, you resign.",
    view.max_timeouts - missed,
  );
}

function latestDispute({ seat, ownDisputes, disputes }, names) {
  const dispute = latestNewsAmong(ownDisputes);
  if (!dispute) return null;
  const link = el("a", { href: viewerLink({ game: dispute.game, seat, dispute: dispute.id }) }, say("Your dispute:"));
  const waiting = ownDisputes.filter((other) => other !== dispute && isOpen(other)).length;
  return [
    seat === undefined ? say("Your dispute:") : link,
    " ",
    tellRuling(dispute, [...ownDisputes, ...disputes], names),
    waiting > 0 && [" ", counted("{count} more awaits a ruling.", "{count} more await a ruling.", waiting)],
  ];
}
