// What the people and bots at a table are called. Players count seats from 1, where the API counts from 0.

import { el } from "./dom.js";
import { joined, say } from "./language.js";

const FITS_ANY_PLATE = 7;

/** Each seat's name. Names may be missing or repeated, and then the seat's number tells them apart. */
export function seatNames(seats) {
  return seats.map(({ name, kind }, seat) => {
    const number = seat + 1;
    if (!name) return kind === "bot" ? say("Bot {number}", { number }) : say("Player {number}", { number });
    return seats.filter((other) => other.name === name).length > 1 ? `${name} (${number})` : name;
  });
}

/** The names at an earlier `board`. Only a seat's `latest` holder has one, and the others' moves are not theirs. */
export function namesAt(board, latest, latestNames) {
  const nameOf = ({ seat, handovers }) => (handovers === latest.seats[seat].handovers ? latestNames[seat] : null);
  return seatNames(board.seats.map((place) => ({ kind: place.kind, name: nameOf(place) })));
}

/** <bdi> keeps a right-to-left name from reordering the sentence around it. */
export const who = (names, seat) => el("bdi", {}, names[seat] ?? say("Player {number}", { number: seat + 1 }));

export const whoAll = (names, seats) => joined(seats.map((seat) => who(names, seat)));

/** Those who have a place in a view's `seats`. */
export function company(seats) {
  const present = [...seats.keys()].filter((seat) => seats[seat].name || !(seats[seat].open || seats[seat].vacant));
  return whoAll(seatNames(seats), present);
}

/** For a narrow plate. The beginning that it shares with another name is marked, so that it can give way. */
export function plateName(names, seat) {
  const letters = [...names[seat]];
  const inCommon = (other) => [...other, null].findIndex((letter, place) => letter !== letters[place]);
  const shared = Math.max(0, ...names.filter((_, place) => place !== seat).map(inCommon));
  if (letters.length <= FITS_ANY_PLATE || shared < 4 || shared === letters.length) return who(names, seat);
  const wordBegins = letters.slice(0, shared).findLastIndex((letter) => /[\s_.-]/.test(letter)) + 1;
  const cut = shared - wordBegins < 4 ? wordBegins : shared - 1;
  const [beginning, rest] = [letters.slice(0, cut), letters.slice(cut)].map((part) => part.join(""));
  return el("bdi", { title: names[seat] }, el("span", { class: "shared" }, el("span", {}, beginning)), rest);
}

/** What was typed as a name. Pasting may bring tabs and line ends with it. */
export const typedName = (field) => field.value.replace(/\p{Cc}+/gu, " ").trim();
