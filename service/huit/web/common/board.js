// The table after each entry, in the shape of the API's view. Events say what happened, so no rule is needed.

import { inPackOrder } from "./cards.js";

const EFFECTS = {
  joined: (board, event, seat) => (seat.open = false),
  left: (board, event, seat) => Object.assign(seat, { kind: "open", open: true }),
  vacated: (board, event, seat) => Object.assign(seat, { open: false, vacant: true }),
  bot_seated: (board, event, seat) => Object.assign(seat, { kind: "bot", open: false }),
  substituted: (board, event, seat) => (seat.kind = event.bot ? "bot" : "named"),
  dealt(board, { counts, top_card, suit, direction, stock, discard }) {
    Object.assign(board, { status: "playing", top_card, suit, direction, stock, discard });
    board.seats.forEach((seat, place) => (seat.cards = counts[place]));
  },
  turn_began: (board, event) => (board.turn = event.seat),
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
    if (reason !== "aborted") board.pending_draw = 0;
  },
};

/** `before` is undefined for entry 0. */
export function boardAfter(before, { body }) {
  const board = before ? structuredClone(before) : emptyBoard(body.action);
  for (const event of body.events) EFFECTS[event.type]?.(board, event, board.seats[event.seat]);
  return board;
}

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

function emptyBoard({ seats, sandbox = false, previous, vacant = [], knocked_out = [] }) {
  const notDealtIn = [...vacant, ...knocked_out];
  return {
    status: "waiting",
    sandbox,
    seats: seats.map((kind, seat) => ({
      seat,
      kind,
      open: (previous ? kind !== "bot" : kind === "open") && !notDealtIn.includes(seat),
      vacant: notDealtIn.includes(seat),
      cards: 0,
      said_carte: false,
      resigned: false,
    })),
    turn: null,
    direction: "clockwise",
    top_card: null,
    suit: null,
    pending_draw: 0,
    stock: 0,
    discard: 0,
    winners: [],
    points: null,
  };
}
