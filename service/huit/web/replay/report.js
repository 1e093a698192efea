// Saying what was checked, what was not, and what is left to `huit verify`.

import { $, el, put, update } from "../common/dom.js";
import { counted, dateAndTime, phrase, say } from "../common/language.js";
import { who } from "../common/names.js";
import { canHash } from "./seals.js";

export function drawReport(opened, names) {
  const [outcome, headline] = conclusion(opened);
  const line = ([done, ...text]) => el("li", { class: done ? "done" : "undone" }, text);
  Object.assign($("viewer").dataset, { outcome, verdict: opened.verdict });
  for (const id of ["headline", "headline-above"]) update($(id), headline);
  update($("as-of"), opened.fileName && !opened.fault && asOf(opened));
  put($("checks"), !opened.fault && checks(opened).map(line));
  put($("key-source"), keySource(opened));
  put($("signers"), !opened.fault && signers(opened.deals[opened.place], names));
  put(
    $("left-over"),
    phrase(
      "This page knows no rules. Whether each move was legal, whether whoever acted had the right to, and whether your receipts agree, is left to {command}.",
      { command: el("code", {}, say("huit verify FILE")) },
    ),
  );
}

export function tellFault({ kind, seq, name, why }) {
  const facts = { seq, name, why: why() };
  if (kind === "entry") return say("Entry {seq} is wrong: {why}.", facts);
  if (kind === "dispute") return say("Dispute {name} is wrong: {why}.", facts);
  if (kind === "refusal") return say("A refusal after entry {seq} is wrong: {why}.", facts);
  return say("The record is wrong: {why}.", facts);
}

/** A file may be older than a ruling, however intact it is. */
function asOf(opened) {
  const when = opened.sealedAt && dateAndTime(opened.sealedAt);
  const text = when
    ? say("The file was sealed on {when}. Any later ruling is not in it.", { when })
    : tellUnvouched(opened);
  return el("p", { class: "notice" }, text);
}

/** To stand beside a result. */
export const tellUnvouched = ({ fault, sealedAt }) =>
  !fault && !sealedAt && say("The file has no seal, so its names and any later ruling are not vouched for.");

const canVerify = ({ deals }) => deals.every(({ trust }) => trust.canVerify);
const keysUsed = ({ deals }) => [...new Set(deals.flatMap(({ trust }) => [...trust.used]))];
const keysAreOurs = (opened) => keysUsed(opened).every((key) => opened.serverKeys?.includes(key));

function conclusion(opened) {
  const { fault, deals, sheet, verdict } = opened;
  const deal = deals.length > 1 && fault?.deal >= 0 && `${say("Deal {number}", { number: fault.deal + 1 })} · `;
  if (fault) return ["bad", [deal, tellFault(fault)]];
  if (!canHash) return ["partial", say("Not verified: this browser offers no cryptography on plain HTTP.")];
  if (!canVerify(opened)) return ["partial", say("Not fully verified: this browser cannot check Ed25519 signatures.")];
  if (!keysAreOurs(opened)) {
    const whose = opened.serverKeys && [" ", say("That key is not this server's.")];
    return ["partial", [say("Consistent, but signed with a key known only from the file."), whose]];
  }
  if (!opened.sealedAt) return ["partial", say("Its moves are signed by this server, but it is not sealed.")];
  if (verdict === "incomplete" && opened.view) return ["partial", say("Intact so far. Play is not over yet.")];
  if (verdict === "valid") return ["good", say("The record is intact.")];
  return [
    "partial",
    sheet ? say("Intact so far, but no deal ends the match.") : say("Intact so far, but no entry ends the game."),
  ];
}

function checks(opened) {
  const { deals, sheet, sealedAt } = opened;
  const total = (countIn) => deals.reduce((sum, deal) => sum + countIn(deal), 0);
  const [entries, proofs] = [total((deal) => deal.entries.length), total((deal) => deal.proofs.count)];
  const line = (done, what) => [done, done ? say("{what}: checked", { what }) : say("{what}: not checked", { what })];
  return [
    line(canHash, counted("The hash of {count} entry", "Hashes of {count} entries", entries)),
    line(true, say("Links between entries")),
    sheet && line(true, say("Links between deals")),
    line(canVerify(opened), say("Signatures")),
    proofs > 0 && line(canVerify(opened), say("Players' own signatures ({count})", { count: proofs })),
    sealedAt &&
      line(canVerify(opened), say("The seal on names and rulings, as of {when}", { when: dateAndTime(sealedAt) })),
    line(
      deals.every(({ secret }) => secret),
      say("The commitment to the deal"),
    ),
  ].filter(Boolean);
}

function signers({ proofs }, names) {
  const line = ([seat, key]) =>
    el("p", {}, phrase("The seat of {who} signs with {key}", { who: who(names, seat), key: el("code", {}, key) }));
  const caveat = say("These keys came from the record, so ask each player whether the key is theirs.");
  return proofs.signers.length > 0 && [el("p", {}, caveat), proofs.signers.map(line)];
}

function keySource(opened) {
  if (!canHash) return say("Open this page by HTTPS or on localhost to check the rest, and to see a file's hands.");
  if (!keysUsed(opened).length) return null;
  if (keysAreOurs(opened)) return say("The signing keys match this server's.");
  return [
    opened.serverKeys
      ? say("The keys came from the file, and are not all this server's.")
      : say("The keys came from the file: this server's could not be read."),
    say(" Anyone can sign a file, so compare them with those of the game's server: "),
    el("code", {}, keysUsed(opened).join(" ")),
  ];
}
