// What a dispute is about and where it stands, in words.

import { el } from "./dom.js";
import { joined, later, phrase, say } from "./language.js";
import { who, whoAll } from "./names.js";
import { tellReason } from "./reasons.js";
import { tellEntry, tellRefusal } from "./story.js";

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

/** The move that a finding is about. The `entries` of a record that is cut short may lack it. */
export function tellSubject({ about, acted: { seat }, action }, entries, names) {
  if ("refusal" in about) return tellRefusal({ seat, action }, names);
  return entries[about.seq] ? tellEntry(entries[about.seq].body, names) : say("It is about entry {seq}.", about);
}

/** The server gives an arbiter the `opener`'s name, since the seat may have changed hands. */
export const tellOpener = ({ id, seat, finding, opener }, names) =>
  finding.body.arbiter
    ? say("Dispute {id}, by an arbiter", { id })
    : phrase("Dispute {id}, by {who}", { id, who: opener ? el("bdi", {}, opener) : who(names, seat) });

export function tellFinding({ legal, code, rule }) {
  const verdict = legal ? say("Finding: it was legal.") : say("Finding: it was not legal.");
  return [el("strong", { class: legal ? "legal" : "illegal" }, verdict), " ", tellReason({ code, rule })];
}

/** A later remedy among the game's `disputes` may have replaced its own. */
export function tellRuling(dispute, disputes, names) {
  const { remedy, remedy_number } = dispute.ruling?.body ?? {};
  const replaces = (other) => !remedy.forfeit && !other.forfeit && !(remedy.winners && other.points);
  const isReplaced = disputes.some(
    ({ game, ruling }) =>
      game === dispute.game && ruling?.body.remedy_number > remedy_number && replaces(ruling.body.remedy),
  );
  const told = remedy && (isReplaced ? say("A later ruling has replaced its remedy.") : tellRemedy(remedy, names));
  return [say(RULINGS[standing(dispute)]), told && [" ", told]];
}

export function tellRemedy({ winners, points, forfeit }, names) {
  if (forfeit)
    return phrase("By an arbiter's ruling, the match is forfeited by {seats}.", { seats: whoAll(names, forfeit) });
  if (points) {
    const scores = joined(points.map((score, seat) => [who(names, seat), ` ${score}`]));
    return phrase("By an arbiter's ruling, the deal's scores are: {scores}.", { scores });
  }
  if (!winners) return say("By an arbiter's ruling, the game is void.");
  return phrase("By an arbiter's ruling, the game is won by {winners}.", { winners: whoAll(names, winners) });
}

/** The bodies of the rulings that have a remedy, the latest last. */
export function remediesOf(disputes) {
  const rulings = disputes.map(({ ruling }) => ruling?.body).filter((body) => body?.remedy);
  return rulings.sort((one, other) => one.remedy_number - other.remedy_number);
}
