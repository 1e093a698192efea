// A match's score sheet, from what the API's `/match` gives.

import { el } from "./dom.js";
import { phrase, say } from "./language.js";
import { isOutOfMatch } from "./match.js";
import { seatNames, who, whoAll } from "./names.js";
import { tellGoal } from "./terms.js";

export function tellMatchEnd({ status, winners }, names, me) {
  if (status === "abandoned") return say("The match was abandoned");
  if (status !== "finished") return null;
  const parts = { who: whoAll(names, winners) };
  if (winners.length > 1) return phrase("{who} share the match", parts);
  return winners[0] === me ? say("You win the match!") : phrase("{who} wins the match", parts);
}

/**
 * `seats` are those of the last deal's view, and `earlierNames` has what each was called in the deals before.
 * `linkTo` gives the address of a deal, from its game's id and its place in the match.
 */
export function scoreSheet(sheet, goal, { seats, earlierNames, linkTo, current }) {
  const names = seatNames(seats);
  const deals = sheet.deals.filter(({ game, result }) => result || game === current);
  const heading = (...content) => el("th", { scope: "col" }, content);
  const dealHeading = ({ game }, place) => {
    const label = say("Deal {number}", { number: place + 1 });
    const link = { href: linkTo(game, place), "aria-label": label, "aria-current": game === current && "true" };
    return heading(el("a", link, deals.length > 2 ? place + 1 : label));
  };
  const hasWon = (seat) => sheet.deals.some(({ result }) => result?.winners.includes(seat));
  const hasPlayed = (seat) => !seats[seat].vacant || seats[seat].name || sheet.totals[seat] > 0 || hasWon(seat);

  /** The points of a seat that has changed hands are partly somebody else's. */
  function heldBefore(seat) {
    const others = [...new Set(earlierNames[seat])].filter((name) => name && name !== seats[seat].name);
    const parts = { who: whoAll(others, [...others.keys()]) };
    return others.length > 0 && el("small", { class: "before" }, phrase("after {who}", parts));
  }

  function row(seat) {
    const isOut = seats[seat].vacant || (isOutOfMatch(sheet, seat, goal) && !sheet.winners.includes(seat));
    return el(
      "tr",
      { class: sheet.winners.includes(seat) && "winner" },
      el("th", { scope: "row" }, who(names, seat), isOut && el("small", {}, ` ${say("out")}`), heldBefore(seat)),
      deals.map((deal) => cell(deal, seat, isOut)),
      el("td", { class: "total" }, sheet.totals[seat]),
    );
  }

  const table = el(
    "table",
    {},
    el("thead", {}, el("tr", {}, heading(say("Player")), deals.map(dealHeading), heading(say("Total")))),
    el("tbody", {}, [...names.keys()].filter(hasPlayed).map(row)),
  );
  const scrolling = el("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": say("Score sheet") }, table);
  requestAnimationFrame(() => showCurrentDeal(scrolling));
  const hasRemedy = sheet.deals.some(({ result }) => result?.ruled);
  return [
    scrolling,
    el("small", {}, tellGoal(goal), hasRemedy && [" ", say("An arbiter has ruled on the deals marked *.")]),
  ];
}

/** A dash is for a deal that counted for nothing, or that the seat sat out. */
function cell(deal, seat, isOut) {
  const { result } = deal;
  if (!result) return el("td", {}, isOut ? "–" : "…");
  const [won, score] = [result.winners.includes(seat), deal.scores[seat]];
  const counts = score > 0 || (result.winners.length > 0 && (won || !isOut));
  return el("td", { class: won && "won" }, counts ? score : "–", result.ruled && "*");
}

/** In a long match the deals scroll, between the names and the totals. */
function showCurrentDeal(scrolling) {
  const [current, total] = ["[aria-current]", "th:last-child"].map((part) =>
    scrolling.querySelector(part)?.closest("th"),
  );
  if (current) scrolling.scrollLeft += current.getBoundingClientRect().right - total.getBoundingClientRect().left;
}
