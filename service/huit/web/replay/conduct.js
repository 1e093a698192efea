// Whether each entry was its actor's to make, at that moment and in that form. None of this needs a rule of the game.
// It follows `huit.record.chain` and `huit.record.formalities`.

import { PLIES } from "../common/board.js";
import { later } from "../common/language.js";
import { isMove } from "../common/story.js";
import { demand } from "./files.js";
import { tellsOfAnotherMove } from "./proofs.js";
import { MALFORMED, same } from "./seals.js";
import {
  areSoundTerms,
  formatOfTerms,
  isLabel,
  isSetOfSeats,
  isShortHex,
  isTrue,
  isTurnSeconds,
  shaped,
} from "./terms.js";

const NO_RIGHT = later("whoever made it had no right to, at that point of the game");
const OTHER_EVENTS = later("its events are not those of its action");
const BODY = ["format", "game", "seq", "prev", "at", "key", "actor", "seat", "action", "events", "secret", "proof"];
const OFFICIALS = ["arbiter", "app"];

const checked = () => true; // by `shapes.js` or `proofs.js`
const byApp = { by: (by) => by === "app" };
const MOVES = {
  play: shaped({ type: checked, card: checked }, { suit: checked, carte: isTrue }),
  contre_carte: shaped({ type: checked, target: checked }),
};
/** Whether a move is spelled just as the log spells it. */
export const isAsLogged = (action) => (MOVES[action.type] ?? shaped({ type: checked }))(action);

const isPerson = (place) => place.kind !== "bot" && !place.open && !place.vacant;
const openSeats = (board) => board.seats.filter(({ open }) => open);
const reservedSeats = (board) => board.seats.filter(({ reserved }) => reserved);
const orItsPlayer = (others, place) => (isPerson(place) ? ["seat", ...others] : others);
const isBetweenDeals = (board, terms) => Boolean(terms.so_far) && board.status === "waiting";
/** A match has one lobby, except that in format 2 every deal had its own. */
const withTheHost = (terms) => (terms.so_far?.ended_at ? OFFICIALS : ["host", ...OFFICIALS]);
const orItsHolder = (board, place, terms) =>
  place.reserved && isBetweenDeals(board, terms) ? ["seat", ...OFFICIALS] : orItsPlayer(OFFICIALS, place);
const isStillIn = (board, place, terms) => isInPlay(board, place) || (isBetweenDeals(board, terms) && !place.vacant);

/**
 * `allowed` gives who may make it on this board, or false. `place` is the seat that it names, if `forASeat`.
 * When the clock or a player may end the wait between deals is left to `huit verify`.
 */
const FORMALITIES = {
  join: {
    format: 1,
    forASeat: true,
    fields: { entropy: isShortHex, public_key: checked, returning: isTrue },
    allowed: (board, place, { returning }, { previous, so_far }) =>
      place.open && (!returning || (previous && !so_far && place.handovers > 0)) && ["seat"],
    events: (board, { seat }) => [{ type: "joined", seat }],
  },
  abort: {
    format: 1,
    fields: byApp,
    allowed: (board, place, action, terms) => ["clock", ...(board.ply ? OFFICIALS : withTheHost(terms))],
    events: () => [{ type: "ended", reason: "aborted", winners: [] }],
  },
  replace_token: {
    format: 1,
    forASeat: true,
    fields: byApp,
    allowed(board, place, action, terms) {
      const followsTheMatch = place.forfeited || terms.knocked_out?.includes(place.seat);
      const isAwaited = place.reserved && isBetweenDeals(board, terms);
      return (isPerson(place) || isAwaited || (followsTheMatch && place.kind !== "bot")) && ["seat", ...OFFICIALS];
    },
    events: (board, { seat, generation }) => [{ type: "token_replaced", seat, generation: generation + 1 }],
  },
  leave: {
    format: 2,
    forASeat: true,
    fields: byApp,
    allowed: (board, place, action, terms) =>
      board.status === "waiting" &&
      !terms.so_far?.ended_at &&
      !place.vacant &&
      (!place.open || place.reserved) &&
      orItsPlayer(["host", ...OFFICIALS], place),
    events: (board, { seat }) => [{ type: "left", seat }],
  },
  start: {
    format: 2,
    fields: { ...byApp, fill: isLabel, everyone: isTrue },
    allowed(board, place, { fill, everyone }, terms) {
      const backAgain =
        place && terms.previous && isPerson(place) && Boolean(terms.so_far) === Boolean(everyone) ? ["seat"] : [];
      if (everyone) return isBetweenDeals(board, terms) && !fill && ["clock", ...backAgain, ...OFFICIALS];
      if (terms.so_far?.ended_at && !fill) return false;
      const players = board.seats.filter(({ open, vacant }) => !vacant && (fill || !open));
      return (
        board.status === "waiting" &&
        players.length >= 2 &&
        players.some(isPerson) && [...backAgain, ...withTheHost(terms)]
      );
    },
    events(board, place, { fill, everyone }) {
      const isAllGivenUp = board.seats.every(({ open, reserved, vacant }) => vacant || (open && !reserved));
      const fate = ({ reserved }) =>
        fill ? "bot_seated" : everyone && (reserved || isAllGivenUp) ? "absent" : "vacated";
      return openSeats(board).map((open) => ({ type: fate(open), seat: open.seat, bot: fill }));
    },
  },
  seat_all: {
    format: 2,
    fields: { ...byApp, public_keys: (keys) => keys.some(Boolean) },
    allowed: (board, place, { public_keys = [] }) =>
      reservedSeats(board).length > 0 &&
      public_keys.every((key, seat) => !key || board.seats[seat].reserved) && ["app"],
    events: (board) => reservedSeats(board).map(({ seat }) => ({ type: "joined", seat })),
  },
  substitute: {
    format: 2,
    forASeat: true,
    fields: { ...byApp, bot: isLabel, public_key: checked },
    allowed: (board, place, { bot, public_key }, terms) =>
      isStillIn(board, place, terms) && !(bot && public_key) && orItsHolder(board, place, terms),
    events: (board, { seat }, { bot }) => [{ type: "substituted", seat, bot }],
  },
  set_clock: {
    format: 2,
    fields: { ...byApp, turn_seconds: isTurnSeconds },
    allowed: (board) => board.status === "playing" && OFFICIALS,
    events: (board, place, { turn_seconds = null }) => [{ type: "clock_set", turn_seconds }],
  },
  summon: {
    format: 3,
    fields: {},
    allowed: (board, place, action, terms) =>
      isBetweenDeals(board, terms) && (place ? place.vacant && ["seat"] : ["host"]),
    events: () => [{ type: "summoned" }],
  },
  forfeit: {
    format: 3,
    forASeat: true,
    fields: byApp,
    allowed(board, place, action, terms) {
      const hasTheMatchLeft = terms.match && board.status === "playing" && !place.vacant && !place.forfeited;
      const byTheClock = board.status === "waiting" && terms.so_far?.timed_out?.includes(place.seat) ? ["clock"] : [];
      return (
        (hasTheMatchLeft || isStillIn(board, place, terms)) && [...byTheClock, ...orItsHolder(board, place, terms)]
      );
    },
    events: (board, { seat }) => [{ type: "forfeited", seat }],
  },
};
const NO_MOVES_EVENTS = [
  "joined",
  "left",
  "vacated",
  "absent",
  "forfeited",
  "untimed",
  "summoned",
  "bot_seated",
  "substituted",
  "token_replaced",
  "clock_set",
  "dealt",
];

export class Conduct {
  #terms;
  #at = 0;
  #leastFormat = 1;

  constructor(secret) {
    this.secret = secret;
  }

  /** Takes each entry in turn, with the boards around it. `before` is undefined for entry 0. */
  check(whole, before, after) {
    // Who is untimed is left to `huit verify`. Those events come first, and put any entry in format 3.
    const events = this.#terms?.so_far?.ended_at ? whole.events.filter(({ type }) => type !== "untimed") : whole.events;
    const body = { ...whole, events };
    this.#leastFormat = events.length < whole.events.length ? 3 : 1;
    const at = Date.parse(body.at);
    demand(at >= this.#at, later("it is dated before the entry that it follows"));
    demand(
      Object.keys(body).every((name) => BODY.includes(name) || (name === "commitment" && !before)),
      MALFORMED,
    );
    if (!before) this.#checkCreation(body, after);
    else if (isMove(body.action)) this.#checkMove(body, before, at);
    else this.#checkFormality(body, before, after);
    this.#at = at;
  }

  #checkCreation({ format, actor, seat, action, events }, after) {
    demand(areSoundTerms(action, this.secret), later("no game can be set up as it says"));
    demand(actor === "host" && seat === null, NO_RIGHT);
    demand(format === formatOfTerms(action), MALFORMED);
    demand(areDealOrNothing(events, openSeats(after).length === 0), OTHER_EVENTS);
    this.#terms = action;
  }

  #checkMove(body, before, at) {
    const { format, actor, seat, action, events, proof } = body;
    const place = before.seats[seat];
    const isScored = "secret" in body && this.#terms.match?.fine !== undefined;
    demand(isAsLogged(action) && format === Math.max(this.#leastFormat, isScored ? 3 : proof ? 2 : 1), MALFORMED);
    demand(place && isInPlay(before, place), NO_RIGHT);
    demand(before.turn === seat || !(PLIES.includes(action.type) || actor === "clock"), NO_RIGHT);
    demand(place.kind === "bot" ? actor === "bot" : actor === "player" || actor === "clock", NO_RIGHT);
    const isOverdue = before.deadline !== null && at >= Date.parse(before.deadline);
    demand(actor !== "clock" || isOverdue, later("the clock moved before the deadline"));
    const isForeign = (event) => NO_MOVES_EVENTS.includes(event.type) || tellsOfAnotherMove(event, body);
    demand(events.length > 0 && !events.some(isForeign), OTHER_EVENTS);
    demand(
      events.every((event) => event.type !== "ended" || isEnding(event, before, isScored)),
      OTHER_EVENTS,
    );
  }

  #checkFormality(body, before, after) {
    const { format, actor, seat, action, events } = body;
    const formality = FORMALITIES[action.type];
    demand(formality && shaped({ type: checked }, formality.fields)(action), MALFORMED);
    const isAPlayersCall = ["start", "summon"].includes(action.type) && actor === "player";
    demand((seat !== null) === Boolean(formality.forASeat || isAPlayersCall), NO_RIGHT);
    const place = before.seats[seat];
    const isNew = [
      actor === "clock" || action.everyone || action.returning || isAPlayersCall,
      action.type === "substitute" && before.status === "waiting",
      action.type === "replace_token" && !isPerson(place),
    ].some(Boolean);
    demand(format === Math.max(this.#leastFormat, isNew ? 3 : action.public_key ? 2 : formality.format), MALFORMED);
    demand((formality.allowed(before, place, action, this.#terms) || []).includes(this.#authorityOf(body)), NO_RIGHT);
    const own = formality.events(before, place, action);
    demand(same(events.slice(0, own.length), own), OTHER_EVENTS);
    demand(this.#mayFollow(events.slice(own.length), body, before, after), OTHER_EVENTS);
  }

  /** After a formality's own events: a resignation, the deal, the end of a game with one seat left, or nothing. */
  #mayFollow(events, { action, seat }, before, after) {
    if (action.type === "forfeit" && isInPlay(before, before.seats[seat])) {
      const isScored = this.#terms.match?.fine !== undefined;
      const fits = (event) =>
        !NO_MOVES_EVENTS.includes(event.type) && (event.type !== "ended" || isEnding(event, before, isScored));
      return events[0]?.type === "resigned" && events[0].seat === seat && events.every(fits);
    }
    const isWaiting = before.status === "waiting" && action.type !== "abort";
    const winners = after.seats.filter(({ vacant }) => !vacant).map((place) => place.seat);
    if (isWaiting && winners.length === 1) return same(events, [{ type: "ended", reason: "last_player", winners }]);
    return areDealOrNothing(events, isWaiting && openSeats(after).length === 0);
  }

  #authorityOf({ actor, action }) {
    if (action.by) return actor === "host" && this.#terms.by === "app" ? "app" : null;
    return actor === "player" ? "seat" : ["host", "arbiter", "clock"].includes(actor) ? actor : null;
  }
}

const isInPlay = (board, place) => board.status === "playing" && !place.resigned && !place.vacant;

function areDealOrNothing(events, isDeal) {
  if (!isDeal) return events.length === 0;
  return events[0]?.type === "dealt" && !events.slice(1).some(({ type }) => NO_MOVES_EVENTS.includes(type));
}

function isEnding({ type, reason, winners, points, held, ...others }, { seats }, isScored) {
  if (isScored !== Boolean(held) || (isScored && !points)) return false;
  const areWinners = isSetOfSeats(winners) && winners.every((seat) => !seats[seat].vacant);
  const isReason = ["out", "blocked", "ply_limit", "last_player"].includes(reason);
  return isReason && areWinners && (points ?? seats).length === seats.length && Object.keys(others).length === 0;
}
