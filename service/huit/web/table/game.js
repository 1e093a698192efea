// The game's screen, for a player or a spectator.

import { hasEnded } from "../common/board.js";
import { $, put, range, update } from "../common/dom.js";
import { drawPiles, seatPlate } from "../common/felt.js";
import { say } from "../common/language.js";
import { seatNames } from "../common/names.js";
import { readRules } from "../common/rules.js";
import { loseSeat } from "../common/saved.js";
import { shiftedIfChanged } from "../common/steady.js";
import { tellStatus } from "../common/story.js";
import { drawAfterwards, setUpAfterwards } from "./afterwards.js";
import { drawClock } from "./clock.js";
import { Controls } from "./controls.js";
import { clearLines, drawLines } from "./lines.js";
import { drawMenu, setUpMenu } from "./menu.js";
import { drawNotices } from "./notices.js";
import { clearRemark, drawUnanswered, remarkOnProblem, withdrawOutdatedRemark } from "./remarks.js";
import { goToSeat, reroute, showScreen } from "./screens.js";
import { Session } from "./session.js";
import { drawWaitingRoom, setUpWaitingRoom, waitBeforeStarting } from "./waiting_room.js";

// The table signs nothing, so when a backup has been restored it starts again from the log as it now is.
const isRestored = (error) => ["log_gone_back", "log_rewritten"].includes(error.code);

export async function showGame(match, saved, signal) {
  const session = new Session(match, saved, signal);
  const hasLostSeat = (error) => error.status === 401 && Boolean(saved?.token);

  function watchInstead() {
    loseSeat(saved);
    if (!signal.aborted) goToSeat(match.id, saved.seat, true);
  }

  /** Whatever the player asks of the server goes through this, so that no refusal passes in silence. */
  async function attempt(request) {
    const { seq } = session.view;
    clearRemark();
    try {
      await request;
    } catch (error) {
      if (signal.aborted) return; // the screen has been left
      if (hasLostSeat(error)) watchInstead();
      else if (isRestored(error)) location.reload();
      else remarkOnProblem(error, session, seq);
    }
  }

  try {
    await session.catchUp();
    mount(session, await readRules(session.view, signal), attempt);
    await session.follow();
  } catch (error) {
    if (hasLostSeat(error)) watchInstead();
    else if (isRestored(error) && session.view) location.reload();
    else throw error;
  }
}

function mount(session, rules, attempt) {
  const controls = new Controls(session, attempt);
  const ticking = setInterval(() => drawClock(timed(session)), 250);
  session.options.signal.addEventListener("abort", () => clearInterval(ticking));
  session.onChange = () => {
    if (session.options.signal.aborted) return;
    if (session.match.deal.id === session.id) draw(session, rules, controls);
    else reroute(); // the next deal has been dealt
  };
  clearLines();
  clearRemark();
  setUpMenu(session, rules, attempt);
  setUpWaitingRoom(session, attempt);
  setUpAfterwards(session, attempt);
  showScreen("game");
  scrollTo(0, 0); // where the notices are
  session.resume().forEach(attempt);
  session.onChange();
}

function draw(session, rules, controls) {
  const { view, seat, now } = session;
  const names = seatNames(view.seats);
  const isDealtIn = seat !== undefined && !view.seats[seat].vacant;
  const myTurn = view.turn === seat;
  const hadFocus = $("game").contains(document.activeElement);
  // On a phone, the player may have scrolled down to the button that began or ended the game.
  if ($("game").dataset.status !== view.status) scrollTo(0, 0);
  Object.assign($("game").dataset, { status: view.status, seq: view.seq });
  $("game").classList.toggle("my-turn", myTurn);
  $("mine").setAttribute("aria-busy", session.isSending);
  $("mine").hidden = !isDealtIn || !view.top_card || (Boolean(view.match) && hasEnded(view));
  document.title = myTurn ? say("Your turn · Huit") : "Huit";
  drawTitle(session, rules);
  update(
    $("others"),
    othersOf(view, seat).map((other) => seatPlate(view, other, names)),
  );
  update($("me"), isDealtIn && seatPlate(view, seat, names, []));
  drawPiles($("piles"), view);
  update($("status"), tellStatus(view, names, seat));
  drawClock(timed(session));
  drawNotices(session, names);
  drawWaitingRoom(session, names);
  drawAfterwards(session, names);
  drawMenu(session, names);
  drawLines(session); // once the panels around it have their heights
  withdrawOutdatedRemark(view.seq);
  drawUnanswered(session, names);
  controls.draw(names);
  const seating = view.status === "waiting" ? view.seats : hasEnded(view) && $("afterwards").innerText;
  shiftedIfChanged($("game"), [view.id, view.status, seating, now.hand, $("hand").offsetTop, $("actions").offsetTop]);
  if (hadFocus) keepFocusInView(view);
}

/** What the clock counts down. */
const timed = ({ view, gathering }) => gathering ?? waitBeforeStarting(view) ?? view;

function drawTitle({ view, steps }, rules) {
  const number = (steps[0].entry.body.action.so_far?.deals ?? 0) + 1;
  put(
    $("preset-title"),
    rules.title,
    view.match && ` · ${say("Deal {number}", { number })}`,
    view.sandbox && say(" · sandbox: chosen cards"),
  );
}

/** Clockwise from the reader's left. Before the deal, the waiting room lists them instead. */
function othersOf({ seats, top_card }, me) {
  const around = range(seats.length, (me ?? -1) + 1).map((place) => place % seats.length);
  return top_card ? around.filter((seat) => seat !== me && !seats[seat].vacant) : [];
}

/** The control that had the focus may have gone, or have no use any more. */
function keepFocusInView(view) {
  const focused = document.activeElement;
  const isGone = !$("game").contains(focused) || focused.offsetParent === null;
  if (hasEnded(view) && (isGone || $("mine").contains(focused))) $("afterwards").focus({ preventScroll: true });
  else if (isGone) $("game").focus({ preventScroll: true });
}
