// Whether each entry was its actor's to make, at that moment and in that form. None of this needs a rule of the game.
// It follows `huit.record.chain` and `huit.record.formalities`.

import { PLIES } from "../common/board.js";
import { later } from "../common/language.js";
import { isMove } from "../common/story.js";
import { demand } from "./files.js";
import { tellsOfAnotherMove } from "./proofs.js";
import { MALFORMED, same } from "./seals.js";
import { areSoundTerms, isLabel, isSetOfSeats, isShortHex, isTrue, isTurnSeconds, shaped } from "./terms.js";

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

/** `allowed` gives who may make it on this board, or false. `place` is the seat that it names, if `forASeat`. */
const FORMALITIES = {
  join: {
    format: 1,
    forASeat: true,
    fields: { entropy: isShortHex, public_key: checked },
    allowed: (board, place) => place.open && ["seat"],
    events: (board, { seat }) => [{ type: "joined", seat }],
  },
  abort: {
    format: 1,
    fields: byApp,
    allowed: (board) => (board.ply ? OFFICIALS : ["host", ...OFFICIALS]),
    events: () => [{ type: "ended", reason: "aborted", winners: [] }],
  },
  replace_token: {
    format: 1,
    forASeat: true,
    fields: byApp,
    allowed: (board, place) => isPerson(place) && ["seat", ...OFFICIALS],
    events: (board, { seat, generation }) => [{ type: "token_replaced", seat, generation: generation + 1 }],
  },
  leave: {
    format: 2,
    forASeat: true,
    fields: byApp,
    allowed: (board, place) =>
      board.status === "waiting" &&
      !place.vacant &&
      (!place.open || place.reserved) &&
      orItsPlayer(["host", ...OFFICIALS], place),
    events: (board, { seat }) => [{ type: "left", seat }],
  },
  start: {
    format: 2,
    fields: { ...byApp, fill: isLabel },
    allowed(board, place, { fill }) {
      const players = board.seats.filter(({ open, vacant }) => !vacant && (fill || !open));
      return board.status === "waiting" && players.length >= 2 && players.some(isPerson) && ["host", ...OFFICIALS];
    },
    events: (board, place, { fill }) =>
      openSeats(board).map(({ seat }) => ({ type: fill ? "bot_seated" : "vacated", seat, bot: fill })),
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
    allowed: (board, place, { bot, public_key }) =>
      isInPlay(board, place) && !(bot && public_key) && orItsPlayer(OFFICIALS, place),
    events: (board, { seat }, { bot }) => [{ type: "substituted", seat, bot }],
  },
  set_clock: {
    format: 2,
    fields: { ...byApp, turn_seconds: isTurnSeconds },
    allowed: (board) => board.status === "playing" && OFFICIALS,
    events: (board, place, { turn_seconds = null }) => [{ type: "clock_set", turn_seconds }],
  },
};
const NO_MOVES_EVENTS = [
  "joined",
  "left",
  "vacated",
  "bot_seated",
  "substituted",
  "token_replaced",
  "clock_set",
  "dealt",
];

export class Conduct {
  #terms;
  #at = 0;

  constructor(secret) {
    this.secret = secret;
  }

  /** Takes each entry in turn, with the boards around it. `before` is undefined for entry 0. */
  check(body, before, after) {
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
    demand(format === (action.match || action.previous || action.public_keys ? 2 : 1), MALFORMED);
    demand(areDealOrNothing(events, openSeats(after).length === 0), OTHER_EVENTS);
    this.#terms = action;
  }

  #checkMove(body, before, at) {
    const { format, actor, seat, action, events, proof } = body;
    const place = before.seats[seat];
    demand(isAsLogged(action) && format === (proof ? 2 : 1), MALFORMED);
    demand(place && isInPlay(before, place), NO_RIGHT);
    demand(before.turn === seat || !(PLIES.includes(action.type) || actor === "clock"), NO_RIGHT);
    demand(place.kind === "bot" ? actor === "bot" : actor === "player" || actor === "clock", NO_RIGHT);
    const isOverdue = before.deadline !== null && at >= Date.parse(before.deadline);
    demand(actor !== "clock" || isOverdue, later("the clock moved before the deadline"));
    const isForeign = (event) => NO_MOVES_EVENTS.includes(event.type) || tellsOfAnotherMove(event, body);
    demand(events.length > 0 && !events.some(isForeign), OTHER_EVENTS);
    demand(
      events.every((event) => event.type !== "ended" || isEnding(event, before)),
      OTHER_EVENTS,
    );
  }

  #checkFormality(body, before, after) {
    const { format, seat, action, events } = body;
    const formality = FORMALITIES[action.type];
    demand(formality && shaped({ type: checked }, formality.fields)(action), MALFORMED);
    demand(format === (action.public_key ? 2 : formality.format), MALFORMED);
    demand((seat !== null) === Boolean(formality.forASeat), NO_RIGHT);
    const place = before.seats[seat];
    demand((formality.allowed(before, place, action) || []).includes(this.#authorityOf(body)), NO_RIGHT);
    const own = formality.events(before, place, action);
    const deals = before.status === "waiting" && action.type !== "abort" && openSeats(after).length === 0;
    demand(same(events.slice(0, own.length), own) && areDealOrNothing(events.slice(own.length), deals), OTHER_EVENTS);
  }

  #authorityOf({ actor, action }) {
    if (action.by) return actor === "host" && this.#terms.by === "app" ? "app" : null;
    return actor === "player" ? "seat" : ["host", "arbiter"].includes(actor) ? actor : null;
  }
}

const isInPlay = (board, place) => board.status === "playing" && !place.resigned && !place.vacant;

function areDealOrNothing(events, isDeal) {
  if (!isDeal) return events.length === 0;
  return events[0]?.type === "dealt" && !events.slice(1).some(({ type }) => NO_MOVES_EVENTS.includes(type));
}

function isEnding({ type, reason, winners, points, ...others }, { seats }) {
  const areWinners = isSetOfSeats(winners) && winners.every((seat) => !seats[seat].vacant);
  const isReason = ["out", "blocked", "ply_limit", "last_player"].includes(reason);
  return isReason && areWinners && (points ?? seats).length === seats.length && Object.keys(others).length === 0;
}
