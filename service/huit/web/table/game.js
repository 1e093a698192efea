// The game's screen, for a player or a spectator.

import { gamePath, get, serverNow } from "../common/api.js";
import { hasEnded } from "../common/board.js";
import { cardChip } from "../common/cards.js";
import { $, el, put, range, update } from "../common/dom.js";
import { drawPiles, seatPlate } from "../common/felt.js";
import { joined, phrase, say } from "../common/language.js";
import { savedSeat, saveSeat } from "../common/saved.js";
import { seatNames, tellEntry, tellReason, tellStatus } from "../common/story.js";
import { Controls } from "./controls.js";
import { drawMenu, setUpMenu } from "./menu.js";
import { Pacer } from "./pacing.js";
import { showScreen } from "./screens.js";
import { Session } from "./session.js";

export async function showGame(id, saved, signal) {
  const session = new Session(id, saved, signal);

  function unlessMoved(error) {
    if (error.status !== 401 || !saved?.token) throw error;
    // Another tab of this browser may have stored the new token.
    if (savedSeat(id, saved.seat)?.token === saved.token) saveSeat(id, saved.seat, { token: null });
    if (!signal.aborted) dispatchEvent(new Event("hashchange"));
  }

  try {
    const [rules] = await Promise.all([get(`${gamePath(id)}/rules`, { signal }), session.load()]);
    mount(session, saved, rules, (action) => session.send(action).catch(unlessMoved));
    await session.run();
  } catch (error) {
    unlessMoved(error);
  }
}

function mount(session, saved, rules, send) {
  const pacer = new Pacer(
    session,
    () => $("paced").checked,
    () => draw(session, pacer, controls),
  );

  function ready() {
    if (!pacer.behind) return session.view.seq === pacer.shown;
    pacer.skip();
    return false;
  }

  const controls = new Controls((action) => {
    put($("refusal"));
    send(action);
  }, ready);
  session.onChange = () => pacer.advance();
  session.onRefusal = (problem) => {
    put($("refusal"), tellReason(problem.message, problem.rule));
    $("refusal").dataset.seq = problem.receipt?.body.seq ?? pacer.shown;
  };
  const ticking = setInterval(() => drawClock(session.view), 250);
  session.options.signal.addEventListener("abort", () => {
    clearInterval(ticking);
    pacer.stop();
  });
  for (const id of ["lines", "latest", "refusal"]) put($(id));
  $("moved").hidden = !saved || Boolean(saved.token);
  setUpMenu(session, saved, rules, session.onChange);
  showScreen("game");
  pacer.advance();
}

function draw(session, pacer, controls) {
  const { view, seat, steps } = session;
  const { board, hand } = steps[pacer.shown];
  const names = seatNames(view.seats);
  const seated = seat !== undefined;
  // Clockwise from the reader's left.
  const others = range(names.length - seated, seated ? seat + 1 : 0).map((place) => place % names.length);
  const myTurn = board.turn === seat;
  $("game").dataset.status = board.status;
  $("game").dataset.seq = pacer.shown;
  $("game").classList.toggle("my-turn", myTurn);
  $("mine").setAttribute("aria-busy", session.sending);
  document.title = myTurn ? say("Your turn · Huit") : "Huit";
  update(
    $("others"),
    others.map((other) => seatPlate(board, other, names)),
  );
  update($("me"), seated && seatPlate(board, seat, names, []));
  drawPiles($("piles"), board);
  if (pacer.shown > $("refusal").dataset.seq) put($("refusal"));
  update($("status"), tellStatus(board, names, seat));
  $("signing").hidden = !view.seats[seat]?.public_key || hasEnded(board);
  $("waiting").hidden = board.status !== "waiting";
  $("mine").hidden = !seated || !board.top_card;
  $("actions").hidden = hasEnded(board);
  $("afterwards").hidden = !hasEnded(board);
  if (seated) controls.draw(hand, view.seq === pacer.shown ? view.you.legal_actions : [], board, names);
  drawLines(steps.slice(0, pacer.shown + 1), names);
  drawClock(view);
  drawMenu(session);
}

function drawLines(steps, names) {
  const lines = $("lines");
  const told = lines.children.length;
  for (const { entry } of steps.slice(told)) {
    lines.append(el("li", {}, tellMine(entry, names)));
    // This one is the live region: it gets only the last lines, so that a reload does not read out the whole game.
    $("latest").append(el("p", {}, tellMine(entry, names)));
  }
  if (lines.children.length === told) return;
  while ($("latest").children.length > Math.max(2, told && lines.children.length - told))
    $("latest").firstChild.remove();
  lines.scrollTop = lines.scrollHeight;
}

/** Naming the cards just drawn saves a search through the hand, by eye or by ear. */
function tellMine({ body, private: mine }, names) {
  const drawn = mine && !body.events.some(({ type }) => type === "dealt") && joined(mine.cards.map(cardChip), " ");
  return [tellEntry(body, names), drawn && phrase(" You get {drawn}.", { drawn })];
}

function drawClock({ deadline, turn_seconds }) {
  $("clock").hidden = !deadline;
  if (!deadline) return;
  const left = Math.min(turn_seconds, Math.max(0, Math.ceil((Date.parse(deadline) - serverNow()) / 1000)));
  const [hours, minutes, seconds] = [left / 3600, (left / 60) % 60, left % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  update($("clock"), hours ? `${hours} h ${two(minutes)}` : `${minutes}:${two(seconds)}`);
  $("clock").classList.toggle("short", left <= 10);
}
