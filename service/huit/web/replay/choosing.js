// Choosing a game to replay: one of this device's, or one whose id or link is typed.

import { $, el, put } from "../common/dom.js";
import { phrase } from "../common/language.js";
import { fieldsIn, idIn, query, viewerLink } from "../common/links.js";
import { company, seatNames, who } from "../common/names.js";
import { savedSeats } from "../common/saved.js";

const MOST_LISTED = 8;
const SHORT_ID = 6;

export function drawSavedGames() {
  const seats = savedSeats().slice(0, MOST_LISTED);
  $("yours").hidden = seats.length === 0;
  put($("recent"), seats.map(savedLine));
}

function savedLine({ game, seat, seats = [] }) {
  const as = savedSeats(game).length > 1 && [" · ", phrase("as {who}", { who: who(seatNames(seats), seat) })];
  const label = [el("code", {}, game.slice(0, SHORT_ID)), " ", company(seats), as];
  return el("li", {}, el("a", { href: viewerLink({ game, seat }), class: "one-line" }, label));
}

/** The fragment for an id, for the short id of a saved game, or for a link with the moment that it names. */
export function fieldsTyped(typed) {
  const id = idIn(typed);
  const game = (id.length >= SHORT_ID && savedSeats().find((saved) => saved.game.startsWith(id))?.game) || id;
  const given = fieldsIn(typed);
  const moment = ["seat", "at", "refusal", "dispute"].map((name) => [name, given.get(name)]);
  return query({ game, ...Object.fromEntries(moment) });
}
