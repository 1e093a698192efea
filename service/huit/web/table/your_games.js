// "Your games": the seats that this device holds, as the server has them now. Those that wait for you come first.

import { gamePath, get } from "../common/api.js";
import { hasEnded } from "../common/board.js";
import { $, el, update } from "../common/dom.js";
import { dateAndTime, joined, phrase, say } from "../common/language.js";
import { tableLink } from "../common/links.js";
import { company, seatNames, who } from "../common/names.js";
import { pause } from "../common/pauses.js";
import { disputeMark, isOpen } from "../common/rulings.js";
import { forgetSeat, loseSeat, savedSeat, savedSeats } from "../common/saved.js";
import { isOutOfMatch, tellMatchEnd } from "../common/scores.js";
import { shiftedIfChanged } from "../common/steady.js";
import { tellStatus } from "../common/story.js";
import { readOnwards, standingIn } from "./onwards.js";

const SHOWN_AT_FIRST = 4;
const REFRESH_MS = 5000;
// After so long, nobody is still waiting for a rematch.
const EVENING_MS = 6 * 3600 * 1000;
const [WAITS_FOR_YOU, GOES_ON, IS_OVER] = [0, 1, 2];

export async function showYourGames(signal) {
  /** By `keyOf`: `{view, disputes, onwards}`, or `{isMissing}`. */
  const news = new Map();
  let showsAll = false;

  function draw() {
    const rows = listed().map((saved) => rowOf(saved, news.get(keyOf(saved))));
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
    const due = listed().filter((saved) => (saved.token || saved.host_token) && mayChange(news.get(keyOf(saved))));
    await Promise.all(due.map(async (saved) => news.set(keyOf(saved), await newsOf(saved, signal))));
    draw();
    do await pause(REFRESH_MS, signal);
    while (document.hidden && !signal.aborted);
  }
}

const keyOf = ({ game, seat }) => `${game}.${seat}`;

/** A match is listed by its latest deal. */
const listed = () => savedSeats().filter(({ superseded, disputed }) => !superseded || disputed);

function mayChange(known) {
  if (!known?.view) return !known;
  const { view, disputes, onwards } = known;
  const last = onwards.latest ?? view;
  return !hasEnded(last) || disputes.some(isOpen) || Date.now() - Date.parse(last.updated_at) < EVENING_MS;
}

async function newsOf(saved, signal) {
  const [path, options] = [gamePath(saved.game), { token: saved.token, signal }];
  try {
    const view = await get(path, options);
    const { disputes } = saved.token && saved.disputed ? await get(`${path}/disputes`, options) : { disputes: [] };
    const isBehind = hasEnded(view) && !(view.next && savedSeat(view.next, saved.seat));
    return { view, disputes, onwards: isBehind ? await readOnwards(view, signal) : {} };
  } catch (error) {
    if (error.name === "AbortError") throw error;
    if (error.status === 401) loseSeat(saved);
    return error.status === 404 ? { isMissing: true } : undefined;
  }
}

function rowOf(saved, known = {}) {
  const { view, disputes = [] } = known;
  const [rank, state] = standing(saved, known);
  const at = view ? Date.parse(view.updated_at) : saved.at;
  return { saved, rank, state, disputes, at, seats: view?.seats ?? saved.seats ?? [] };
}

function standing({ seat, token, host_token, status }, { view, onwards, isMissing }) {
  if (isMissing) return [IS_OVER, say("No longer on this server")];
  if (!token) {
    const goesOn = host_token && view && !hasEnded(view);
    return [goesOn ? GOES_ON : IS_OVER, say("Your seat is no longer on this device")];
  }
  if (!view) return [hasEnded({ status }) ? IS_OVER : GOES_ON, say("Checking…")];
  const names = seatNames(view.seats);
  if (hasEnded(view)) return standingAfter(view, onwards, names, seat);
  if (view.seats[seat].resigned) return [IS_OVER, say("You have resigned")];
  return [view.turn === seat ? WAITS_FOR_YOU : GOES_ON, tellStatus(view, names, seat)];
}

function standingAfter(view, { sheet, latest }, names, seat) {
  const there = latest && standingIn({ latest, sheet }, seat);
  if (there === "awaited") return [WAITS_FOR_YOU, say("The others are waiting for you to play on")];
  if (there === "left out") return [IS_OVER, say("The others have gone on without you")];
  if (sheet?.status === "playing") {
    if (isOutOfMatch(sheet, seat, view.match)) return [GOES_ON, say("You are out of the match")];
    return [WAITS_FOR_YOU, say("The next deal is waiting for you")];
  }
  const told = (sheet && tellMatchEnd(sheet, names, seat)) || tellStatus(view, names, seat);
  return [IS_OVER, view.status === "aborted" ? told : phrase("Finished · {told}", { told })];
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
        disputes.length > 0 && [" ", disputeMark(disputes.findLast((one) => !isOpen(one)) ?? disputes[0])],
      ),
    ),
    el("button", { type: "button", class: "quiet", "data-game": game, "data-seat": seat }, say("Forget")),
  );
}
