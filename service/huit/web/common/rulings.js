// What a dispute is about and where it stands, in words.

import { el } from "./dom.js";
import { later, phrase, say } from "./language.js";
import { who, whoAll } from "./names.js";
import { tellReason } from "./reasons.js";
import { isMove, tellAction, tellRefusal } from "./story.js";

const MARKS = { open: later("disputed"), upheld: later("dispute upheld"), rejected: later("dispute rejected") };
const RULINGS = {
  open: later("No arbiter has ruled yet."),
  upheld: later("An arbiter upheld it."),
  rejected: later("An arbiter rejected it."),
};

const standing = ({ ruling }) => ruling?.body.decision ?? "open";

export const isOpen = (dispute) => !dispute.ruling;

export const disputeMark = (dispute) => el("span", { class: "mark" }, say(MARKS[standing(dispute)]));

/** The marks for an entry or a refusal in a list of moves. */
export const marksOn = ({ hash }, disputes) =>
  disputes.filter(({ finding }) => finding.body.subject === hash).map((dispute) => [" ", disputeMark(dispute)]);

/** From a finding's body alone. */
export function tellSubject({ about, acted: { seat }, action }, names) {
  if ("refusal" in about) return tellRefusal({ seat, action }, names);
  if (!isMove(action)) return say("It is about entry {seq}, which is not a move.", about);
  return phrase("{who} was allowed to {action}.", {
    who: who(names, seat),
    action: tellAction(action, names),
  });
}

export function tellFinding({ legal, code, rule }) {
  const verdict = legal ? say("Finding: it was legal.") : say("Finding: it was not legal.");
  return [el("strong", { class: legal ? "legal" : "illegal" }, verdict), " ", tellReason({ code, rule })];
}

export function tellRuling(dispute, names) {
  const remedy = dispute.ruling?.body.remedy;
  return [say(RULINGS[standing(dispute)]), remedy && [" ", tellRemedy(remedy, names)]];
}

function tellRemedy({ winners }, names) {
  if (!winners) return say("By an arbiter's ruling, the game is void.");
  return phrase("By an arbiter's ruling, the game is won by {winners}.", { winners: whoAll(names, winners) });
}
