// What an arbiter can do to a game or a match that goes on: its clock, its seats, starting it and cancelling it.

import { del, gamePath, post } from "../common/api.js";
import { hasEnded } from "../common/board.js";
import { $, el, put, update } from "../common/dom.js";
import { linkToCopy } from "../common/export.js";
import { dateAndTime, later, phrase, say } from "../common/language.js";
import { tableLink } from "../common/links.js";
import { isOutOfMatch, isOver, isStillTheirs } from "../common/match.js";
import { seatNames, who } from "../common/names.js";
import { tellProblem } from "../common/reasons.js";
import { shifted, shiftedIfChanged } from "../common/steady.js";
import { tellStatus } from "../common/story.js";
import { duration } from "../common/terms.js";

const isInPlay = (view, place) => view.isBetweenDeals || (view.status === "playing" && !place.resigned);

/** What can be done to a seat. `ask` gives the request's body, or nothing if the arbiter thinks again. */
const DEEDS = {
  free: {
    label: later("Free the seat"),
    fits: (view, place) => view.status === "waiting" && !view.isBetweenDeals && (!place.open || place.name),
    ask: (name) => confirm(say("Free the seat of {name}?", { name })),
    send: (path, body, options) => del(path, options),
  },
  bot: {
    label: later("Give to a bot"),
    fits: (view, place) => isInPlay(view, place) && place.kind !== "bot",
    ask: (name) => confirm(say("Give the cards of {name} to a bot?", { name })) && { bot: "strong" },
    send: (path, body, options) => post(`${path}/substitute`, body, options),
  },
  person: {
    label: later("Give to a person"),
    fits: isInPlay,
    ask(name) {
      const typed = prompt(say("Who takes over the cards of {name}?", { name }))?.trim();
      return typed && { name: typed };
    },
    send: (path, body, options) => post(`${path}/substitute`, body, options),
  },
  link: {
    label: later("New link"),
    fits: (view, place) =>
      place.kind !== "bot" && (view.isBetweenDeals || !place.open) && (view.match || !place.resigned),
    ask: (name) => confirm(say("Make a new link for {name}? Their present device will lose the seat.", { name })),
    send: (path, body, options) => post(`${path}/token`, undefined, options),
  },
  forfeit: {
    label: later("Make them forfeit"),
    fits: (view, place) => isInPlay(view, place) || (view.match && view.status === "playing"),
    ask: (name, view) =>
      confirm(
        view.match
          ? say("Put {name} out of the match? They are dealt no more cards, and cannot win it. This is final.", {
              name,
            })
          : say("Make {name} forfeit this game? This is final.", { name }),
      ),
    send: (path, body, options) => post(`${path}/forfeit`, undefined, options),
  },
};
let drawnFor;

/** Whichever deal is on screen, it acts on the one that the match has reached. */
export function drawOfficiating({ reader, news }, refresh) {
  $("officiating").hidden = !reader?.isArbiter || isOver(news);
  if ($("officiating").hidden) return;
  const { sheet, last } = news;
  const view = { ...last, isBetweenDeals: hasEnded(last) || (last.status === "waiting" && sheet?.deals.length > 1) };
  const matchId = sheet?.id ?? last.id;
  const [path, options, names] = [gamePath(view.id), { token: reader.token }, seatNames(view.seats)];

  async function change(request) {
    shifted();
    for (const id of ["new-link", "official-problem"]) put($(id));
    try {
      const { seat, token } = await request;
      if (token) put($("new-link"), newLink(matchId, seat, token));
      await refresh();
    } catch (error) {
      put($("official-problem"), tellProblem(error));
    }
  }

  async function doTo(seat, deed, body) {
    if (await isStillTheirs(view, seat, options)) return deed.send(`${path}/seats/${seat}`, body, options);
    put($("official-problem"), say("That seat has just changed, so nothing was done."));
    return {};
  }

  if (drawnFor !== matchId) {
    for (const id of ["new-link", "official-problem"]) put($(id));
    const { seconds } = $("set-clock");
    const present = String(view.turn_seconds ?? 0);
    if ([...seconds.options].some(({ value }) => value === present)) seconds.value = present;
  }
  drawnFor = matchId;
  update(
    $("live-state"),
    el("strong", {}, view.isBetweenDeals ? say("Between deals") : tellStatus(view, names)),
    " · ",
    tellTiming(view),
  );
  const places = view.seats.filter(({ seat, vacant }) => !vacant && !(sheet && isOutOfMatch(sheet, seat, view.match)));
  update(
    $("live-seats"),
    places.map((place) => seatLine(view, place, names)),
  );
  shiftedIfChanged($("live-seats"), $("live-seats").textContent);
  $("live-seats").onclick = ({ target }) => {
    const { deed, seat } = target.closest("button")?.dataset ?? {};
    const body = deed && DEEDS[deed].ask(names[seat], view);
    if (body) change(doTo(Number(seat), DEEDS[deed], body));
  };
  $("set-clock").hidden = view.status !== "playing";
  $("set-clock").onsubmit = (event) => {
    event.preventDefault();
    change(post(`${path}/clock`, { turn_seconds: Number(event.target.seconds.value) || null }, options));
  };
  $("start").hidden = $("start-with-bots").hidden = view.status !== "waiting" && !view.isBetweenDeals;
  $("cancel-game").hidden = hasEnded(view); // there is no deal to abort until somebody asks for the next
  update($("start"), view.isBetweenDeals ? say("Deal now") : say("Start with those here"));
  update(
    $("start-with-bots"),
    view.isBetweenDeals ? say("Give the absent players' seats to bots") : say("Start with bots in the empty seats"),
  );
  update($("cancel-game"), view.match ? say("Cancel the match") : say("Cancel the game"));
  const start = (fill) =>
    confirm(
      view.isBetweenDeals && !fill
        ? say("Deal to everyone now, even those who are not back yet?")
        : say("Deal now, without those who are missing?"),
    ) && change(post(`${path}/start`, { fill }, options));
  $("start").onclick = () => start();
  $("start-with-bots").onclick = () => start("strong");
  $("cancel-game").onclick = () =>
    confirm(view.match ? say("Cancel the match, for everyone?") : say("Cancel the game, for everyone?")) &&
    change(post(`${path}/abort`, undefined, options));
}

function tellTiming({ turn_seconds, deadline }) {
  if (!turn_seconds) return say("Turns are not timed.");
  const time = duration(turn_seconds);
  if (!deadline) return say("A turn lasts {time}.", { time });
  return say("A turn lasts {time}, and this one ends on {when}.", { time, when: dateAndTime(deadline) });
}

function seatLine(view, place, names) {
  const button = ([deed, { label }]) =>
    el("button", { type: "button", "data-deed": deed, "data-seat": place.seat }, say(label));
  const buttons = Object.entries(DEEDS)
    .filter(([, { fits }]) => fits(view, place))
    .map(button);
  return el(
    "li",
    {},
    el("strong", {}, place.open && !place.name ? say("Free seat") : who(names, place.seat)),
    el("div", { class: "row small", role: "group", "aria-label": names[place.seat] }, buttons),
  );
}

const newLink = (game, seat, token) => [
  el("p", {}, phrase("Send this link to the player of seat {seat}, and to nobody else.", { seat: seat + 1 })),
  linkToCopy(say("Link to the seat"), tableLink({ game, seat, token })),
];
