// Drawing cards, as SVG in a box of 100 by 140. The colours are in cards.css.

import { cardName, indexOf, isRed, JOKER, rankOf, suitOf } from "./cards.js";
import { el, svg } from "./dom.js";

// Each is centred on the origin, and 20 high.
const SUIT_PATHS = {
  hearts: "M0 10C-3 5-9.5 1-9.5-4.5A4.9 5 0 0 1 0-5.5 4.9 5 0 0 1 9.5-4.5C9.5 1 3 5 0 10Z",
  diamonds: "M0-10.5Q3.5-4.5 8 0Q3.5 4.5 0 10.5Q-3.5 4.5-8 0Q-3.5-4.5 0-10.5Z",
  spades:
    "M0-10C3-5.5 9-2.5 9 2.2A4.2 4.2 0 0 1 1 4Q1.2 8 3.5 10H-3.5Q-1.2 8-1 4A4.2 4.2 0 0 1-9 2.2C-9-2.5-3-5.5 0-10Z",
  clubs: "M-3-2A4.6 4.6 0 1 1 3-2A4.6 4.6 0 1 1 1 4Q1.2 8 3.5 10H-3.5Q-1.2 8-1 4A4.6 4.6 0 1 1-3-2Z",
};

// The heights of the pips in the two side columns, then in the middle one.
const PIPS = {
  2: [[], [34, 106]],
  3: [[], [34, 70, 106]],
  4: [[34, 106], []],
  5: [[34, 106], [70]],
  6: [[34, 70, 106], []],
  7: [[34, 70, 106], [52]],
  8: [
    [34, 70, 106],
    [52, 88],
  ],
  9: [[31, 57, 83, 109], [70]],
  10: [
    [31, 57, 83, 109],
    [44, 96],
  ],
};

const COURTS = {
  J: [
    ["hair", "M40 36h20v13q-10 3-20 0z"],
    ["gold", "M55 31q3-11 14-10-2 9-11 13z"],
    ["robe", "M38 38q-1-10 12-10t12 10z"],
  ],
  Q: [
    ["hair", "M41 35h18q6 12 5 22H36q-1-10 5-22z"],
    ["gold", "M41 37l-2-10 6 4 5-8 5 8 6-4-2 10z"],
  ],
  K: [
    ["beard", "M40 36h20v12q-2 9-10 14-8-5-10-14z"],
    ["gold", "M40 37l-2-14 6 6 6-8 6 8 6-6-2 14z"],
  ],
};

const shape = ([paint, d]) => svg("path", { class: paint, d });
const upsideDown = (...parts) => svg("g", { transform: "rotate(180 50 70)" }, parts);
const bothWays = (draw) => [draw(), upsideDown(draw())];

function pip(suit, x, y, size, paint) {
  const transform = `translate(${x} ${y}) scale(${size})${y > 70 ? " rotate(180)" : ""}`;
  return svg("path", { d: SUIT_PATHS[suit], transform, class: paint });
}

export function suitIcon(suit) {
  const attributes = { class: isRed(suit) ? "suit red" : "suit", viewBox: "-11 -11 22 22", "aria-hidden": "true" };
  return svg("svg", attributes, pip(suit, 0, 0, 1));
}

export function cardFace(card) {
  const suit = suitOf(card);
  const attributes = { class: isRed(suit) ? "card red" : "card", viewBox: "0 0 100 140", role: "img" };
  const drawing = card === JOKER ? joker() : [centre(rankOf(card), suit), bothWays(() => corner(rankOf(card), suit))];
  return svg("svg", { ...attributes, "aria-label": cardName(card), "data-card": card }, drawing);
}

export const cardBack = () => el("span", { class: "card back" });

function corner(rank, suit) {
  const narrow = rank === "10" ? { textLength: 23, lengthAdjust: "spacingAndGlyphs" } : {};
  return [svg("text", { x: 14, y: 25, ...narrow }, indexOf(rank)), pip(suit, 14, 37, 0.7)];
}

function centre(rank, suit) {
  if (rank === "A") return pip(suit, 50, 70, 2.5);
  if (rank in COURTS) {
    const frame = svg("rect", { class: "frame", x: 27, y: 16, width: 46, height: 108, rx: 4 });
    return [frame, bothWays(() => figure(rank, suit))];
  }
  const [sides, middle] = PIPS[rank];
  const places = [
    ...sides.flatMap((y) => [
      [37, y],
      [63, y],
    ]),
    ...middle.map((y) => [50, y]),
  ];
  return places.map(([x, y]) => pip(suit, x, y, sides.length > 3 ? 0.8 : 0.92));
}

function figure(rank, suit) {
  const [hair, ...hat] = COURTS[rank];
  const robe = [
    ["robe", "M27.5 70.2v-9q2-6 15.5-8h14q13.5 2 15.5 8v9z"],
    ["gold", "M42 53h16l-5 17h-6z"],
  ];
  const trim = [pip(suit, 36.5, 64, 0.36, "paper"), pip(suit, 63.5, 64, 0.36, "paper")];
  return [robe.map(shape), trim, shape(hair), head(), hat.map(shape)];
}

function head() {
  return [
    ["skin", "M43 36h14v8a7 8 0 0 1-14 0z"],
    ["line", "M47 42v.6M53 42v.6M48 47.5q2 1.4 4 0"],
  ].map(shape);
}

function joker() {
  const letters = () =>
    [..."JOKER"].map((letter, row) => svg("text", { class: "small", x: 12, y: 18 + row * 13 }, letter));
  const cap = [
    ["wine", "M42 37q-1-8-8-4 3-13 14-3l2 7z"],
    ["robe", "M58 37q1-8 8-4-3-13-14-3l-2 7z"],
    ["gold", "M44 37q1-11 6-17 5 6 6 17z"],
  ];
  const ruff = ["wine", "M43 50l-7 9 8-2 1 8 5-6 5 6 1-8 8 2-7-9z"];
  const bells = [
    [34, 34],
    [50, 20],
    [66, 34],
  ].map(([cx, cy]) => svg("circle", { class: "gold", cx, cy, r: 2 }));
  const jester = svg(
    "g",
    { transform: "translate(50 70) scale(1.6) translate(-50 -42)" },
    shape(ruff),
    head(),
    cap.map(shape),
    bells,
  );
  return [jester, bothWays(letters)];
}
