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
  put(
    $("left-over"),
    phrase(
      "This page knows no rules. Whether each move, refusal, finding and timeout was right, and whether your receipts agree, is left to {command}. Names are not signed.",
      "Cette page ne connaît pas les règles. Le bien-fondé de chaque coup, refus, constat et dépassement de temps, et l'accord avec vos reçus, sont laissés à {command}. Les noms ne sont pas signés.",
      { command: el("code", {}, say("huit verify FILE", "huit verify FICHIER")) },
    ),
  );
}

export function tellFault({ kind, seq, why: [en, fr] }) {
  if (kind === "entry") return say(`Entry ${seq} is wrong: ${en}.`, `L'entrée ${seq} est fausse : ${fr}.`);
  if (kind === "dispute") return say(`A dispute is wrong: ${en}.`, `Un litige est faux : ${fr}.`);
  return say(
    `A refusal after entry ${seq ?? "?"} is wrong: ${en}.`,
    `Un refus après l'entrée ${seq ?? "?"} est faux : ${fr}.`,
  );
}

function conclusion(game) {
  const { fault, canHash, trust, boards } = game;
  if (fault) return ["bad", tellFault(fault)];
  if (!canHash)
    return [
      "partial",
      say(
        "Not verified: this browser offers no cryptography on plain HTTP.",
        "Non vérifié : ce navigateur n'offre pas de cryptographie en HTTP simple.",
      ),
    ];
  if (!trust.canVerify)
    return [
      "partial",
      say(
        "Not fully verified: this browser cannot check Ed25519 signatures.",
        "Vérification partielle : ce navigateur ne sait pas contrôler les signatures Ed25519.",
      ),
    ];
  if (!keysAreOurs(game))
    return [
      "partial",
      say(
        "Consistent, but signed with a key known only from the file.",
        "Cohérent, mais signé d'une clé connue par ce seul fichier.",
      ),
    ];
  if (!hasEnded(boards.at(-1)))
    return [
      "partial",
      say("Intact so far, but no entry ends the game.", "Intact jusqu'ici, mais aucune entrée ne termine la partie."),
    ];
  return ["good", say("The record is intact.", "Le relevé est intact.")];
}

function checks({ canHash, trust, entries, secret }) {
  const line = (done, en, fr) => [
    done,
    say(en, fr),
    done ? say(": checked", " : contrôle fait") : say(": not checked", " : contrôle non fait"),
  ];
  return [
    line(canHash, `Hashes of ${entries.length} entries`, `Empreintes des ${entries.length} entrées`),
    line(true, "Links between entries", "Liens entre les entrées"),
    line(trust.canVerify, "Signatures", "Signatures"),
    line(Boolean(secret), "The commitment to the deal", "Engagement sur la donne"),
  ];
}

const keysAreOurs = ({ trust, serverKeys }) => [...trust.used].every((key) => serverKeys?.includes(key));

function keySource(game) {
  if (!game.canHash)
    return say(
      "Open this page by HTTPS or on localhost to check the rest, and to see a file's hands.",
      "Ouvrez cette page en HTTPS ou sur localhost pour vérifier le reste, et voir les mains d'un fichier.",
    );
  if (!game.trust.used.size) return null;
  if (keysAreOurs(game))
    return say(
      "The signing keys match this server's (/v1/keys).",
      "Les clés de signature sont celles de ce serveur (/v1/keys).",
    );
  return [
    game.serverKeys
      ? say(
          "The keys came from the file, and are not all this server's.",
          "Les clés viennent du fichier, et ne sont pas toutes celles de ce serveur.",
        )
      : say(
          "The keys came from the file: this server's could not be read.",
          "Les clés viennent du fichier : celles de ce serveur n'ont pu être lues.",
        ),
    say(
      " Anyone can sign a file, so compare them with those of the game's server: ",
      " N'importe qui peut signer un fichier : comparez-les à celles du serveur de la partie : ",
    ),
    el("code", {}, [...game.trust.used].join(" ")),
  ];
}
