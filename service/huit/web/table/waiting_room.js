// Before a match's first deal, or a single game's: who is there, the invitation, and what the host can do.

import { del, post, serverNow } from "../common/api.js";
import { $, el, put, update } from "../common/dom.js";
import { linkToCopy } from "../common/export.js";
import { say } from "../common/language.js";
import { tableLink } from "../common/links.js";
import { isStillTheirs } from "../common/match.js";
import { seatNames, who } from "../common/names.js";
import { shifted } from "../common/steady.js";
import { read } from "../common/storage.js";
import { duration, tellTerms } from "../common/terms.js";
import { remarkOnPosition } from "./remarks.js";
import { setAddress } from "./screens.js";

const UNTIMED_WAIT_SECONDS = 60;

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
    const wait = !saved.host_token && waitBeforeStarting(session.view);
    if (wait) return remarkOnPosition(say("The others still have time to come back."), session.view.seq, "notice");
    const isSomeoneAwaited = session.now.board.seats.some(({ reserved }) => reserved);
    const question = isSomeoneAwaited && say("Those who are not back yet will lose their seats. Start all the same?");
    change(question, () => post(`${path}/start`, { fill }, saved.host_token ? asHost : options));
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
    const [{ view }, name] = [session, seatNames(session.view.seats)[other]];
    change(say("Free the seat of {name}?", { name }), async () => {
      if (await isStillTheirs(view, Number(other), options)) await del(`${path}/seats/${other}`, asHost);
    });
  };
}

/** In a rematch's lobby, the time that must pass before a player may start it, as a clock. Null once it has. */
export function waitBeforeStarting({ status, previous, created_at, turn_seconds }) {
  const seconds = turn_seconds ?? UNTIMED_WAIT_SECONDS;
  const until = Date.parse(created_at) + seconds * 1000;
  const isTooSoon = status === "waiting" && previous && serverNow() < until;
  return isTooSoon ? { deadline: new Date(until).toJSON(), turn_seconds: seconds } : null;
}

export function drawWaitingRoom(session, names) {
  const { view, now, seat: me, saved } = session;
  const isHost = Boolean(saved?.host_token);
  const places = now.board.seats.filter(({ vacant }) => !vacant);
  const isInviting = view.status === "waiting" && me !== undefined && Boolean(saved.invite) && places.some(isFree);
  // People send each other what is in the address bar, so for as long as it can be used, that is the invitation.
  const address = tableLink({ game: session.match.id, seat: saved?.seat, invite: isInviting ? saved.invite : null });
  if (!location.href.endsWith(address)) setAddress(address);
  $("waiting").hidden = view.status !== "waiting";
  if ($("waiting").hidden) return;
  const present = places.filter(({ open }) => !open);
  const isHere = present.some(({ seat }) => seat === me);
  update(
    $("roster"),
    places.map((place) => rosterLine(place, names, me, isHost)),
  );
  update($("terms"), tellTerms(view));
  $("invitation").hidden = !isInviting;
  update($("cancel-game"), view.match ? say("Cancel the match") : say("Cancel the game"));
  update(
    $("host-starts"),
    view.previous
      ? say("Once the others have had {time} to come back, any player here can start without them.", {
          time: duration(view.turn_seconds ?? UNTIMED_WAIT_SECONDS),
        })
      : say("The host can start without waiting for everyone."),
  );
  $("host-starts").hidden = isHost;
  $("start").hidden = !(isHost || (isHere && view.previous)) || present.length < 2;
  $("start-with-bots").hidden = $("cancel-game").hidden = !isHost;
  $("leave").hidden = isHost || !isHere;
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
