// "What happened": every entry in words, and the latest of them on the felt.

import { $, el, put, update } from "../common/dom.js";
import { phrase } from "../common/language.js";
import { namesAt } from "../common/names.js";
import { marksOn } from "../common/rulings.js";
import { chips, tellEntry } from "../common/story.js";

export function clearLines() {
  for (const id of ["lines", "latest"]) put($(id));
}

export function drawLines({ steps, view, now, disputes }) {
  const [lines, latest] = [$("lines"), $("latest")];
  const latestNames = view.seats.map(({ name }) => name);
  const tell = ({ entry, board }) => tellMine(entry, namesAt(board, now.board, latestNames));
  const isFirstTime = lines.children.length === 0;
  const fresh = steps.slice(lines.children.length, view.seq + 1);
  for (const step of fresh) lines.append(el("li", {}, tell(step), el("span", { class: "marks" })));
  for (const { finding } of disputes) {
    const { seq } = finding.body.about;
    if (lines.children[seq]) update(lines.children[seq].lastChild, marksOn(steps[seq].entry, disputes));
  }
  if (!fresh.length) return;
  // This one is the live region: it gets only the last lines, so that a reload does not read out the whole game.
  const announced = isFirstTime ? fresh.slice(-2) : fresh;
  latest.append(...announced.map((step) => el("p", {}, tell(step))));
  while (latest.children.length > Math.max(2, announced.length)) latest.firstChild.remove();
  lines.scrollTop = lines.scrollHeight;
}

/** Naming the cards just drawn saves a search through the hand, by eye or by ear. */
function tellMine({ body, private: mine }, names) {
  const drawn = mine && !body.events.some(({ type }) => type === "dealt") && chips(mine.cards);
  return [tellEntry(body, names), drawn && phrase(" You get {drawn}.", { drawn })];
}
