// The table after each entry, in the shape of the API's view. Events say what happened, so no rule is needed.

import { PLIES } from "../client/huit.js";
import { inPackOrder } from "./cards.js";

const EFFECTS = {
  joined: (board, event, seat) => Object.assign(seat, { open: false, reserved: false }),
  left: (board, event, seat) => handOver(seat, "open"),
  vacated: (board, event, seat) => Object.assign(seat, { open: false, reserved: false, vacant: true }),
  absent: (board, event, seat) => Object.assign(seat, { open: false, reserved: false }),
  untimed: (board, event, seat) => (seat.untimed = true),
  forfeited(board, event, seat) {
    seat.forfeited = true;
    if (board.status === "waiting") Object.assign(seat, { open: false, reserved: false, vacant: true });
  },
  bot_seated: (board, event, seat) => handOver(seat, "bot"),
  substituted: (board, event, seat) => handOver(seat, event.bot ? "bot" : "named"),
  clock_set(board, event) {
    board.turn_seconds = event.turn_seconds;
    for (const seat of board.seats) Object.assign(seat, { timeouts: 0, untimed: false });
  },
  dealt(board, { counts, top_card, suit, direction, stock, discard }) {
    Object.assign(board, { status: "playing", top_card, suit, direction, stock, discard });
    board.seats.forEach((seat, place) => (seat.cards = counts[place]));
  },
  turn_began: (board, event) => (board.turn = event.seat),
  skip_pending: (board) => (board.pending_skip = true),
  skip_cancelled: (board) => (board.pending_skip = false),
  skipped: (board) => (board.pending_skip = false),
  played(board, event, seat) {
    Object.assign(board, { top_card: event.card, suit: event.suit, discard: board.discard + 1 });
    Object.assign(seat, { cards: seat.cards - 1, said_carte: false });
  },
  drew(board, event, seat) {
    board.stock -= event.count;
    if (event.reason === "penalty") board.pending_draw = 0;
    if (event.count) Object.assign(seat, { cards: seat.cards + event.count, said_carte: false });
  },
  reshuffled: (board, event) => Object.assign(board, { stock: event.count, discard: 1 }),
  reversed: (board, event) => (board.direction = event.direction),
  penalty_pending: (board, event) => (board.pending_draw = event.count),
  penalty_cancelled: (board) => (board.pending_draw = 0),
  said_carte: (board, event, seat) => (seat.said_carte = true),
  resigned(board, event, seat) {
    board.stock += event.count;
    Object.assign(seat, { cards: 0, said_carte: false, resigned: true });
  },
  ended(board, { reason, winners, points = null }) {
    Object.assign(board, { status: reason === "aborted" ? "aborted" : "finished", turn: null, winners, points });
    if (reason === "aborted") return;
    Object.assign(board, { pending_draw: 0, pending_skip: false });
    for (const seat of board.seats) Object.assign(seat, { open: false, reserved: false });
  },
};

/** `before` is undefined for entry 0. */
export function boardAfter(before, { body }) {
  const board = before ? structuredClone(before) : emptyBoard(body.action);
  for (const event of body.events) EFFECTS[event.type]?.(board, event, board.seats[event.seat]);
  const mover = board.seats[body.seat];
  if (PLIES.includes(body.action.type)) board.ply += 1;
  if (mover && body.action.returning) Object.assign(mover, { kind: mover.firstKind, handovers: 0 });
  if (mover && body.actor === "clock" && endsATurn(body) && !before?.pending_skip) mover.timeouts += 1;
  if (mover && body.actor === "player" && PLIES.includes(body.action.type))
    Object.assign(mover, { timeouts: 0, untimed: false });
  board.deadline = deadlineAfter(before, board, body);
  return board;
}

/** Of a turn, as the log has it. One that was given back after an outage shows only in the view. */
function deadlineAfter(before, { status, turn_seconds, seats, turn }, body) {
  if (!turn_seconds || status !== "playing" || seats[turn]?.untimed) return null;
  const { action, seat, at } = body;
  // A bot is never timed, so whoever takes over its turn gets a whole one.
  const takesABotsTurn = action.type === "substitute" && before?.turn === seat && before.seats[seat]?.kind === "bot";
  const isWholeTurn = !before?.deadline || beginsTurn(body) || action.type === "set_clock" || takesABotsTurn;
  return isWholeTurn ? new Date(Date.parse(at) + turn_seconds * 1000).toJSON() : before.deadline;
}

const beginsTurn = ({ events }) => events.at(-1)?.type === "turn_began";
const endsATurn = (body) => body.action.type === "resign" || (body.action.type !== "forfeit" && beginsTurn(body));

/** One seat's hand after an entry that was read with that seat's `private` cards. */
export function handAfter(before, entry, seat) {
  const hand = [...(before ?? []), ...(entry.private?.cards ?? [])];
  for (const event of entry.body.events.filter((event) => event.seat === seat)) {
    if (event.type === "played") hand.splice(hand.indexOf(event.card), 1);
    if (event.type === "resigned") hand.length = 0;
  }
  return inPackOrder(hand);
}

export const hasEnded = (board) => board.status === "finished" || board.status === "aborted";

function handOver(seat, kind) {
  const counts = { handovers: seat.handovers + 1, timeouts: 0, untimed: false };
  Object.assign(seat, { kind, open: kind === "open", reserved: false }, counts);
}

/** As entry 0's action sets it up. */
function emptyBoard(terms) {
  const {
    seats,
    sandbox = false,
    turn_seconds = null,
    previous,
    vacant = [],
    knocked_out = [],
    forfeited = [],
  } = terms;
  const emptySeat = (kind, seat) => {
    const isOut = [...vacant, ...knocked_out, ...forfeited].includes(seat);
    const reserved = Boolean(previous) && kind !== "bot" && !isOut;
    return {
      seat,
      kind,
      open: reserved || (kind === "open" && !isOut),
      vacant: isOut,
      cards: 0,
      said_carte: false,
      resigned: false,
      timeouts: 0, // in a row
      // The view has none of these.
      firstKind: kind,
      untimed: false,
      forfeited: forfeited.includes(seat),
      reserved, // kept for whoever held it in the previous game
      handovers: 0,
    };
  };
  return {
    status: "waiting",
    sandbox,
    turn_seconds,
    ply: 0,
    seats: seats.map(emptySeat),
    turn: null,
    direction: "clockwise",
    top_card: null,
    suit: null,
    pending_draw: 0,
    pending_skip: false,
    stock: 0,
    discard: 0,
    winners: [],
    points: null,
  };
}
