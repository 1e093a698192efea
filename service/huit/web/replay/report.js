// Saying what was checked, what was not, and what is left to `huit verify`.

import { hasEnded } from "../common/board.js";
import { $, el, put } from "../common/dom.js";
import { phrase, say } from "../common/language.js";

export function drawReport(game) {
  const [outcome, headline] = conclusion(game);
  $("viewer").dataset.outcome = outcome;
  for (const id of ["headline", "headline-above"]) put($(id), headline);
  put(
    $("checks"),
    game.fault ? [] : checks(game).map(([done, ...text]) => el("li", { class: done ? "done" : "undone" }, text)),
  );
  put($("key-source"), keySource(game));
  put($("signers"), game.fault ? null : signers(game));
  put(
    $("left-over"),
    phrase(
      "This page knows no rules. Whether each move, refusal, finding and timeout was right, and whether your receipts agree, is left to {command}. Names are not signed.",
      { command: el("code", {}, say("huit verify FILE")) },
    ),
  );
}

export function tellFault({ kind, seq, why }) {
  const facts = { seq: seq ?? "?", why: why() };
  if (kind === "entry") return say("Entry {seq} is wrong: {why}.", facts);
  if (kind === "dispute") return say("A dispute is wrong: {why}.", facts);
  return say("A refusal after entry {seq} is wrong: {why}.", facts);
}

function conclusion(game) {
  const { fault, canHash, trust, boards } = game;
  if (fault) return ["bad", tellFault(fault)];
  if (!canHash) return ["partial", say("Not verified: this browser offers no cryptography on plain HTTP.")];
  if (!trust.canVerify) return ["partial", say("Not fully verified: this browser cannot check Ed25519 signatures.")];
  if (!keysAreOurs(game)) return ["partial", say("Consistent, but signed with a key known only from the file.")];
  if (!hasEnded(boards.at(-1))) return ["partial", say("Intact so far, but no entry ends the game.")];
  return ["good", say("The record is intact.")];
}

function checks({ canHash, trust, proofs, entries, secret }) {
  const line = (done, what) => [done, done ? say("{what}: checked", { what }) : say("{what}: not checked", { what })];
  return [
    line(canHash, say("Hashes of {count} entries", { count: entries.length })),
    line(true, say("Links between entries")),
    line(trust.canVerify, say("Signatures")),
    ...(proofs.count ? [line(trust.canVerify, say("Players' own signatures ({count})", { count: proofs.count }))] : []),
    line(Boolean(secret), say("The commitment to the deal")),
  ];
}

function signers({ proofs }) {
  const { signers } = proofs;
  if (!signers.length) return null;
  return [
    el("p", {}, say("These keys came from the record, so ask each player whether the key is theirs.")),
    signers.map(([seat, key]) =>
      el("p", {}, phrase("Seat {seat} signs with {key}", { seat, key: el("code", {}, key) })),
    ),
  ];
}

const keysAreOurs = ({ trust, serverKeys }) => [...trust.used].every((key) => serverKeys?.includes(key));

function keySource(game) {
  if (!game.canHash)
    return say("Open this page by HTTPS or on localhost to check the rest, and to see a file's hands.");
  if (!game.trust.used.size) return null;
  if (keysAreOurs(game)) return say("The signing keys match this server's (/v1/keys).");
  return [
    game.serverKeys
      ? say("The keys came from the file, and are not all this server's.")
      : say("The keys came from the file: this server's could not be read."),
    say(" Anyone can sign a file, so compare them with those of the game's server: "),
    el("code", {}, [...game.trust.used].join(" ")),
  ];
}
