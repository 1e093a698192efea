// A game as a row of moments. Each is an entry, a refusal in its place, or the entry at which a file goes wrong.

import { el } from "../common/dom.js";
import { say } from "../common/language.js";
import { namesAt } from "../common/names.js";
import { tellReason } from "../common/reasons.js";
import { isMove, tellEntry, tellRefusal } from "../common/story.js";
import { resultOf } from "../common/standings.js";
import { tellFault } from "./report.js";

export function momentsOf(game) {
  const { entries, refusals, boards, hands, fault } = game;
  const inOrder = refusals.toSorted((one, other) => Date.parse(one.body.at) - Date.parse(other.body.at));
  const moments = entries.flatMap((entry, seq) => {
    const board = entry.body.secret ? { ...boards[seq], result: resultOf(game) } : boards[seq];
    const table = { seq, board, hands: hands[seq] };
    const refused = inOrder.filter(({ body }) => body.seq === seq);
    return [
      { ...table, sealed: entry },
      ...refused.map((sealed) => ({ ...table, sealed, refused: `${sealed.body.seat}-${sealed.body.n}` })),
    ];
  });
  if (fault?.kind === "entry") moments.push({ seq: fault.seq, board: boards.at(-1), hands: hands.at(-1), wrong: true });
  return moments;
}

/** They may be anything. Those of a file that differs from its seal are not shown. */
export const namesInFile = ({ record: { names = [] }, fault }) =>
  names.map((name) => (typeof name === "string" && fault?.kind !== "seal" ? name.slice(0, 128) : null));

/** The names as they were at this board, which is by default the last. */
export const namesIn = (game, board = game.boards.at(-1)) =>
  board ? namesAt(board, game.boards.at(-1), namesInFile(game)) : [];

/** The entry after which a moment's action was judged. A move was judged on the position before it. */
export const judgedAfter = ({ seq, sealed, refused }) => (!refused && isMove(sealed.body.action) ? seq - 1 : seq);

export function tellMoment(game, { sealed, board, refused, wrong }) {
  if (wrong) return [tellFault(game.fault), say(" The replay stops here.")];
  const [{ body }, names] = [sealed, namesIn(game, board)];
  return [
    refused ? [tellRefusal(body, names), " ", tellReason({ code: body.code })] : tellEntry(body, names),
    body.proof && [" ", el("span", { class: "signed" }, say("signed"))],
  ];
}
