// "Your games": a line for each match or game in which this device has had a seat, as the server has them now. Those that wait for you come first.

import { $, el, update } from "../common/dom.js";
import { dateAndTime, joined, later, phrase, say } from "../common/language.js";
import { tableLink } from "../common/links.js";
import {
  awaitedIn,
  checkSeat,
  isBetweenDeals,
  isOutOfMatch,
  isOver,
  readMatch,
  standingInRematch,
} from "../common/match.js";
import { company, seatNames, who } from "../common/names.js";
import { latestNewsAmong, readOwnDisputes } from "../common/own_disputes.js";
import { pause } from "../common/pauses.js";
import { disputeMark, isOpen } from "../common/rulings.js";
import { forgetSeat, savedSeats } from "../common/saved.js";
import { tellMatchEnd } from "../common/scores.js";
import { shiftedIfChanged } from "../common/steady.js";
import { tellStatus } from "../common/story.js";

const SHOWN_AT_FIRST = 4;
const REFRESH_MS = 5000;
// After so long, nobody is still waiting for a rematch.
const EVENING_MS = 6 * 3600 * 1000;
const [WAITS_FOR_YOU, GOES_ON, IS_OVER] = [0, 1, 2];
const HOW_A_SEAT_GOES = {
  replace_token: later("Your seat has moved to another device"),
  substitute: later("Your seat has been handed over"),
  unknown: later("You no longer have a seat"),
};

export async function showYourGames(signal) {
  /** By `keyOf`: `{match, disputes}`, or `{isMissing}`. */
  const news = new Map();
  let showsAll = false;

  function draw() {
    const rows = savedSeats().map((saved) => rowOf(saved, news.get(keyOf(saved))));
    rows.sort((one, other) => one.rank - other.rank || other.at - one.at);
    const waiting = rows.filter(({ rank }) => rank === WAITS_FOR_YOU).length;
    const shown = showsAll ? rows : rows.slice(0, Math.max(SHOWN_AT_FIRST, waiting));
    $("saved").hidden = rows.length === 0;
    $("show-all").hidden = shown.length === rows.length;
    if (rows.length)
      shiftedIfChanged(
        $("saved"),
        shown.map(({ saved }) => keyOf(saved)),
      );
    update($("saved-list"), shown.map(drawRow));
  }

  $("show-all").onclick = () => {
    showsAll = true;
    draw();
    $("saved-list").children[SHOWN_AT_FIRST]?.querySelector("a").focus();
  };
  $("saved-list").onclick = ({ target }) => {
    const { game, seat } = target.closest("button")?.dataset ?? {};
    if (!game || !confirm(say("Forget this game? Its seat and receipts will be lost."))) return;
    forgetSeat(game, seat);
    draw();
    $("lobby").focus();
  };
  draw();
  while (!signal.aborted) {
    const due = savedSeats().filter((saved) => mayChange(news.get(keyOf(saved))));
    await Promise.all(
      due.map(async (saved) => news.set(keyOf(saved), await newsOf(saved, news.get(keyOf(saved)), signal))),
    );
    draw();
    do await pause(REFRESH_MS, signal);
    while (document.hidden && !signal.aborted);
  }
}

const keyOf = ({ game, seat }) => `${game}.${seat}`;

function mayChange(known) {
  if (!known?.match) return !known;
  const { match, disputes } = known;
  const isRecent = Date.now() - Date.parse((match.rematch ?? match.last).updated_at) < EVENING_MS;
  return !isOver(match) || disputes.some(isOpen) || isRecent;
}

async function newsOf(saved, earlier, signal) {
  try {
    const match = await readMatch(saved.game, signal);
    await checkSeat(match, saved.seat, signal);
    return { match, disputes: await readOwnDisputes(saved, earlier?.disputes ?? [], signal) };
  } catch (error) {
    if (error.name === "AbortError") throw error;
    return error.status === 404 ? { isMissing: true } : undefined;
  }
}

function rowOf(saved, { match, disputes = [], isMissing } = {}) {
  const unknown = isMissing ? [IS_OVER, say("No longer on this server")] : [GOES_ON, say("Checking…")];
  const [rank, state] = match ? standing(saved, match) : unknown;
  const at = match ? Date.parse(match.last.updated_at) : saved.at;
  return { saved, rank, state, disputes, at, seats: match?.last.seats ?? saved.seats ?? [] };
}

function standing({ seat, token, lost }, match) {
  const { sheet, last } = match;
  const names = seatNames(last.seats);
  if (isOver(match)) return standingAtTheEnd(match, names, token || lost === "replace_token" ? seat : undefined, token);
  if (!token) return [IS_OVER, say(HOW_A_SEAT_GOES[lost] ?? HOW_A_SEAT_GOES.unknown)];
  if (isBetweenDeals(match) && awaitedIn(match).includes(seat))
    return [WAITS_FOR_YOU, say("The next deal is waiting for you")];
  if (sheet && isOutOfMatch(sheet, seat, last.match)) return [GOES_ON, say("You are out of the match")];
  if (isBetweenDeals(match)) return [GOES_ON, say("Waiting for players")];
  if (last.seats[seat].resigned) return [sheet ? GOES_ON : IS_OVER, say("You have resigned")];
  return [last.turn === seat ? WAITS_FOR_YOU : GOES_ON, tellStatus(last, names, seat)];
}

function standingAtTheEnd(match, names, me, mayPlayAgain) {
  const { sheet, last, rematch } = match;
  if (mayPlayAgain && rematch && standingInRematch(match, me) === "awaited")
    return [WAITS_FOR_YOU, say("The others are waiting for you to play on")];
  const told = sheet ? tellMatchEnd(sheet, names, me) : tellStatus(last, names, me);
  return [IS_OVER, last.status === "aborted" ? told : phrase("Finished · {told}", { told })];
}

function drawRow({ saved: { game, seat }, rank, state, disputes, at, seats }) {
  const hasTwoSeats = savedSeats(game).length > 1;
  const facts = [
    el("span", { class: "state" }, state),
    hasTwoSeats && phrase("as {who}", { who: who(seatNames(seats), seat) }),
    dateAndTime(at, "short"),
  ];
  return el(
    "li",
    { class: rank === WAITS_FOR_YOU && "waits" },
    el(
      "a",
      { href: tableLink({ game, seat }) },
      el("strong", { class: "one-line" }, seats.length ? company(seats) : game),
      el(
        "small",
        {},
        joined(facts.filter(Boolean), " · "),
        disputes.length > 0 && [" ", disputeMark(latestNewsAmong(disputes))],
      ),
    ),
    el("button", { type: "button", class: "quiet", "data-game": game, "data-seat": seat }, say("Forget")),
  );
}
