// What lies on the felt: the seats, and the piles with the state of play.

import { suitName } from "./cards.js";
import { el, range, svg, update } from "./dom.js";
import { cardBack, cardFace, suitIcon } from "./faces.js";
import { cardCount, counted, inContext, say } from "./language.js";
import { plateName } from "./names.js";

const MOST_BACKS = 8;

/** A seat, with its cards face up if `hand` is given. */
export function seatPlate(board, seat, names, hand) {
  const { cards, open, reserved, vacant, said_carte, resigned } = board.seats[seat];
  const onTurn = board.turn === seat;
  const tags = [
    said_carte && el("span", { class: "tag call" }, say("Carte!")),
    resigned && el("span", { class: "tag" }, inContext("a tag on a seat", "resigned")),
    (board.result ?? board).winners.includes(seat) && el("span", { class: "tag call" }, say("wins")),
    board.points && !vacant && el("span", { class: "tag" }, counted("{count} pt", "{count} pts", board.points[seat])),
  ];
  const held = hand
    ? el("div", { class: "shown" }, hand.map(cardFace))
    : el("div", { class: "backs", "aria-hidden": "true" }, range(Math.min(cards, MOST_BACKS)).map(cardBack));
  const beforeTheDeal = reserved ? say("not back yet") : open ? say("free") : say("seated");
  const count = vacant ? say("out") : board.top_card ? cardCount(cards) : beforeTheDeal;
  return el(
    "li",
    { class: "seat", "data-seat": seat, "aria-current": onTurn && "true" },
    el("div", { class: "plate" }, plateName(names, seat), el("span", { class: "count" }, count), tags),
    held,
  );
}

/** Each pile is updated alone, so that only a newly played card is animated. */
export function drawPiles(container, board) {
  if (!container.children.length) {
    container.append(...["stock", "discard", "signs"].map((name) => el("div", { class: name })));
  }
  const [stock, discard, signs] = container.children;
  container.hidden = !board.top_card;
  if (!board.top_card) return;
  const caption = (pile, count) => el("span", { class: "caption" }, `${pile} · ${count}`);
  update(stock, board.stock ? cardBack() : el("span", { class: "card gap" }), caption(say("Stock"), board.stock));
  update(discard, cardFace(board.top_card), caption(say("Discard"), board.discard));
  update(
    signs,
    suitSign(board.suit),
    directionSign(board.direction),
    board.pending_draw > 0 && penaltySign(board.pending_draw),
    board.pending_skip && el("p", { class: "sign penalty" }, inContext("a sign on the table", "Skip")),
  );
}

function suitSign(suit) {
  if (!suit) return el("p", { class: "sign follow" }, say("Any suit"));
  const unseen = el("span", { class: "unseen" }, say("Suit to follow: "));
  return el("p", { class: "sign follow" }, suitIcon(suit), unseen, suitName(suit));
}

function directionSign(direction) {
  const clockwise = direction === "clockwise";
  const arrow = svg("path", {
    d: "M7 2A7.3 7.3 0 1 1 5.5-5M6.5-9.5v5h-5",
    transform: clockwise ? null : "scale(-1 1)",
  });
  const icon = svg("svg", { class: "arrow", viewBox: "-11 -11 22 22", "aria-hidden": "true" }, arrow);
  return el("p", { class: "sign" }, icon, clockwise ? say("clockwise") : say("anticlockwise"));
}

const penaltySign = (count) => el("p", { class: "sign penalty" }, say("Penalty +{count}", { count }));
