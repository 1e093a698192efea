// Before the deal: who is there, the invitation, and what the host can do.

import { del, post } from "../common/api.js";
import { $, el, put, update } from "../common/dom.js";
import { linkToCopy } from "../common/export.js";
import { say } from "../common/language.js";
import { tableLink } from "../common/links.js";
import { seatNames, who } from "../common/names.js";
import { shifted } from "../common/steady.js";
import { read } from "../common/storage.js";
import { tellTerms } from "../common/terms.js";

export function setUpWaitingRoom(session, attempt) {
  const { id, path, seat, saved, options } = session;
  const asHost = { ...options, token: saved?.host_token };

  /** `question` is asked first, if there is one. */
  function change(question, request) {
    if (question && !confirm(question)) return;
    shifted();
    attempt(request().then(() => session.catchUp()));
  }

  function start(fill) {
    const isSomeoneAwaited = session.now.board.seats.some(({ reserved }) => reserved);
    const question = isLaterDeal(session)
      ? say("Deal to everyone now, even those who are not back yet?")
      : isSomeoneAwaited && say("Those who are not back yet will lose their seats. Start all the same?");
    change(question, () => post(`${path}/start`, { fill }, runsTheLobby(session) ? asHost : options));
  }

  put(
    $("invite-link"),
    saved?.invite && linkToCopy(say("Invitation link"), tableLink({ game: id, invite: saved.invite })),
  );
  $("start").onclick = () => start();
  $("start-with-bots").onclick = () => start(read("choices")?.level ?? "strong");
  $("cancel-game").onclick = () => {
    const question = session.view.match
      ? say("Cancel the match, for everyone?")
      : say("Cancel the game, for everyone?");
    change(question, () => post(`${path}/abort`, undefined, asHost));
  };
  $("leave").onclick = () => change(say("Give up your seat?"), () => del(`${path}/seats/${seat}`, options));
  $("roster").onclick = ({ target }) => {
    const other = target.closest("button")?.value;
    if (!other) return;
    const question = say("Free the seat of {name}?", { name: seatNames(session.view.seats)[other] });
    change(question, () => del(`${path}/seats/${other}`, asHost));
  };
}

const isLaterDeal = ({ steps }) => "so_far" in steps[0].entry.body.action;

/** A match has one lobby, before its first deal. */
const runsTheLobby = (session) => session.isHost && !isLaterDeal(session);

export function drawWaitingRoom(session, names) {
  const { view, now, seat: me, saved } = session;
  const [isHost, isLater] = [runsTheLobby(session), isLaterDeal(session)];
  $("waiting").hidden = view.status !== "waiting";
  if ($("waiting").hidden) return;
  const places = now.board.seats.filter(({ vacant }) => !vacant);
  const present = places.filter(({ open }) => !open);
  update(
    $("roster"),
    places.map((place) => rosterLine(place, names, me, isHost)),
  );
  const isAdjourned = isLater && view.turn_seconds && !view.deadline && present.some(({ kind }) => kind !== "bot");
  update(
    $("terms"),
    isAdjourned && `${say("The match is adjourned: it waits for everyone, or for an arbiter.")} `,
    tellTerms(view),
  );
  $("invitation").hidden = isLater || !saved?.invite || !places.some(isFree);
  update($("cancel-game"), view.match ? say("Cancel the match") : say("Cancel the game"));
  const isHere = present.some(({ seat }) => seat === me);
  // In a rematch, the server says if it is too soon for a player to start.
  const mayStart = isLater
    ? isHere && !view.turn_seconds
    : (isHost || (isHere && view.previous)) && present.length >= 2;
  $("host-starts").hidden = isHost || Boolean(view.previous);
  $("start").hidden = !mayStart;
  update($("start"), isLater ? say("Deal now") : say("Start with those here"));
  $("start-with-bots").hidden = $("cancel-game").hidden = !isHost;
  $("leave").hidden = isHost || isLater || !isHere;
}

const isFree = ({ open, reserved }) => open && !reserved;

function rosterLine(place, names, me, isHost) {
  const { seat, reserved } = place;
  if (isFree(place)) return el("li", { class: "absent" }, say("Free seat"));
  const label = say("Remove {name}", { name: names[seat] });
  return el(
    "li",
    { class: reserved && "absent" },
    who(names, seat),
    el("small", {}, seat === me ? say("you") : reserved ? say("not back yet") : say("ready")),
    isHost &&
      seat !== me &&
      el("button", { type: "button", class: "quiet", value: seat, "aria-label": label }, say("Remove")),
  );
}
