// What lies around the game on screen: its title, its match's score sheet, and the games before and after it.

import { $, el, put, update } from "../common/dom.js";
import { say } from "../common/language.js";
import { tableLink, viewerLink } from "../common/links.js";
import { scoreSheet, tellMatchEnd } from "../common/scores.js";
import { tellUnvouched } from "./report.js";
import { termsOf } from "../common/standings.js";
import { namesIn, namesInFile } from "./moments.js";

/** `showDeal` takes a deal's place in a file. A game from the server goes by its address instead. */
export function drawAround(opened, game, showDeal) {
  const { deals, place, view, fileName } = opened;
  const desk = game.reader.isArbiter && 1;
  const linkTo = linksFor(opened, game.reader);
  const link = (label, id, other) => el("a", { class: "button", href: linkTo(id, other) }, label);
  put(
    $("game-title"),
    fileName ?? `${say("Game")} ${game.id}`,
    deals.length > 1 && ` · ${say("Deal {number}", { number: place + 1 })}`,
    game.boards[0]?.sandbox && say(" · sandbox: chosen cards"),
  );
  $("to-table").hidden = Boolean(fileName || desk);
  $("to-table").href = tableLink({ game: game.id, seat: game.reader.seat });
  $("to-desk").hidden = !desk;

  const [before, after] = [deals[place - 1], deals[place + 1]];
  const neighbours = [
    before
      ? link(say("Previous deal"), before.id, place - 1)
      : view?.previous && link(say("Previous game"), view.previous),
    after ? link(say("Next deal"), after.id, place + 1) : view?.next && link(say("Next game"), view.next),
  ].filter(Boolean);
  update($("neighbours"), neighbours);
  update($("scores"), game.match && sheetOf(opened, game));
  $("around").hidden = !neighbours.length && !opened.sheet;
  $("around").onclick = (event) => {
    const other = event.target.closest("a")?.hash.match(/^#deal-(\d+)$/)?.[1];
    if (other === undefined) return;
    event.preventDefault();
    showDeal(Number(other));
  };
}

const linksFor =
  ({ fileName }, { seat, isArbiter }) =>
  (id, place) =>
    fileName ? `#deal-${place}` : viewerLink({ game: id, seat, desk: isArbiter && 1 });

/** All that it takes to draw the score sheet, as it is or as a ruling would make it. Null for a single game. */
export function matchAround(opened, reader) {
  const { sheet, deals, news } = opened;
  if (!sheet) return null;
  const latest = deals.at(-1);
  const seats = latest.boards
    .at(-1)
    .seats.map(({ seat, kind, vacant }) => ({ seat, kind, vacant, name: namesInFile(latest)[seat] }));
  return {
    sheet,
    deals,
    seats,
    names: namesIn(latest),
    earlierNames: seats.map(({ seat }) => deals.slice(0, -1).map((deal) => namesInFile(deal)[seat])),
    hasARematch: sheet.status === "finished" && Boolean(news?.last.next),
    linkTo: linksFor(opened, reader),
  };
}

function sheetOf(opened, { id, match }) {
  return [
    el("h2", {}, tellMatchEnd(match.sheet, match.names) ?? say("Score sheet")),
    tellUnvouched(opened) && el("small", {}, tellUnvouched(opened)),
    scoreSheet(match.sheet, termsOf(match.deals.at(-1)).match, { ...match, current: id }),
  ];
}
