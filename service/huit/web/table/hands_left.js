// After a deal of a match: the hand that each player was left with, and how their score came about.

import { el } from "../common/dom.js";
import { counted, joined, say } from "../common/language.js";
import { who } from "../common/names.js";
import { remediesOf } from "../common/rulings.js";
import { reckoningOf, remedyOf, resultOf } from "../common/standings.js";
import { chips } from "../common/story.js";

export function handsLeft({ steps, view, hands, disputes }, names) {
  const deal = {
    entries: steps.map(({ entry }) => entry),
    boards: steps.map(({ board }) => board),
    rulings: remediesOf(disputes),
  };
  const line = ({ seat }) =>
    el(
      "li",
      {},
      el("strong", {}, who(names, seat)),
      el("span", {}, chips(hands[seat]), " ", el("small", {}, joined(tellScore(deal, view, seat), " "))),
    );
  return view.seats.filter(({ vacant }) => !vacant).map(line);
}

const points = (count) => counted("{count} point", "{count} points", count);

function tellScore(deal, { status, match, seats, winners, max_timeouts }, seat) {
  const [remedy, hasWon] = [remedyOf(deal), resultOf(deal).winners.includes(seat)];
  if (status === "aborted") return [];
  if (remedy.void) return [say("Void, by a ruling.")];
  const { hand, base, fine, score } = reckoningOf(deal)[seat];
  const byRuling = hasWon !== winners.includes(seat);
  const told = [
    seats[seat].resigned && (seats[seat].timeouts >= max_timeouts ? say("Resigned by the clock.") : say("Gave up.")),
    hasWon && (byRuling ? say("Wins, by a ruling.") : say("Wins.")),
    !hasWon && byRuling && say("Loses the win, by a ruling."),
  ];
  if (!match.wins) {
    const parts = { points: points(base), fine, score: points(score) };
    if (fine === undefined) told.push(base > 0 && `${parts.points}.`);
    else if (base > hand) told.push(say("{points}, as the worst hand, and a fine of {fine}.", parts));
    else told.push(say("{points} in hand, and a fine of {fine}.", parts));
    told.push(match.scoring && hasWon && say("Collects {score}.", parts));
  }
  const ruled = remedy.points?.[seat] ?? score;
  told.push(ruled !== score && el("b", {}, say("An arbiter made the score {ruled}, not {score}.", { ruled, score })));
  told.push(remedy.forfeit?.includes(seat) && el("b", {}, say("Put out of the match, by a ruling.")));
  return told.filter(Boolean);
}
