// A match's score sheet, from what the API's `/match` gives.

import { el } from "./dom.js";
import { phrase, say } from "./language.js";
import { who, whoAll } from "./names.js";
import { tellGoal } from "./terms.js";

/** What a deal adds to a seat's total. Its `points` are as played, and its `result` follows any remedy. */
export function scoreIn({ points, result }, seat, goal) {
  if (!result || result.void) return 0;
  if (goal.wins) return Number(result.winners.includes(seat));
  return result.ruled && result.winners.includes(seat) ? 0 : (points?.[seat] ?? 0);
}

export function tellMatchEnd({ status, winners }, names, me) {
  if (status === "abandoned") return say("The match was abandoned");
  if (status !== "finished") return null;
  const parts = { who: whoAll(names, winners) };
  if (winners.length > 1) return phrase("{who} share the match", parts);
  return winners[0] === me ? say("You win the match!") : phrase("{who} wins the match", parts);
}

/** `seats` says who is out. `linkTo` gives the address of a deal, from its game's id and its place in the match. */
export function scoreSheet(sheet, goal, { names, seats, linkTo, current }) {
  const heading = (...content) => el("th", { scope: "col" }, content);
  const dealHeading = ({ game }, place) => {
    const label = say("Deal {number}", { number: place + 1 });
    const link = { href: linkTo(game, place), "aria-label": label, "aria-current": game === current && "true" };
    return heading(el("a", link, place + 1));
  };
  const row = (seat) =>
    el(
      "tr",
      { class: sheet.winners.includes(seat) && "winner" },
      el("th", { scope: "row" }, who(names, seat), seats[seat].vacant && el("small", {}, ` ${say("out")}`)),
      el("td", { class: "total" }, sheet.totals[seat]),
      sheet.deals.map((deal) => cell(deal, seat, goal)),
    );
  const hasPlayed = (seat) => !seats[seat].vacant || seats[seat].name || sheet.totals[seat] > 0;
  const table = el(
    "table",
    {},
    el("thead", {}, el("tr", {}, heading(say("Player")), heading(say("Total")), sheet.deals.map(dealHeading))),
    el("tbody", {}, [...names.keys()].filter(hasPlayed).map(row)),
  );
  const hasRemedy = sheet.deals.some(({ result }) => result?.ruled);
  return [
    el("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": say("Score sheet") }, table),
    el("small", {}, tellGoal(goal), hasRemedy && [" ", say("An arbiter's ruling changed the scores marked *.")]),
  ];
}

function cell(deal, seat, goal) {
  if (!deal.result) return el("td", {}, "…");
  const won = deal.result.winners.includes(seat);
  return el(
    "td",
    { class: won && "won" },
    deal.result.void ? "–" : scoreIn(deal, seat, goal),
    deal.result.ruled && "*",
  );
}
