// Opening a dispute with the seat saved on this device, and reading findings.

import { gamePath, post } from "../common/api.js";
import { cardChip } from "../common/cards.js";
import { $, el, put } from "../common/dom.js";
import { dateAndTime, joined, phrase, say } from "../common/language.js";
import { who } from "../common/story.js";
import { isCard } from "./shapes.js";
import { tellProblem } from "./verdicts.js";

const CREDENTIALS = {
  seat_token: ["with the seat's token", "avec le jeton de la place"],
  invite: ["with the invitation", "avec l'invitation"],
  host_token: ["with the host's token", "avec le jeton de l'hôte"],
  app_key: ["with an app's key", "avec une clé d'application"],
  arbiter_key: ["with an arbiter's key", "avec une clé d'arbitre"],
};
const WITHOUT_CREDENTIAL = { bot: ["by a bot", "par un robot"], clock: ["by the clock", "par l'horloge"] };

export function drawDisputeForm(game, { sealed, refused }, onOpened) {
  const form = $("dispute-form");
  const allowed = game.mine && (!refused || sealed.body.seat === game.mine.seat);
  $("dispute").hidden = !sealed;
  $("no-dispute").hidden = Boolean(allowed);
  form.hidden = !allowed;
  put($("dispute-problem"));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const about = refused ? { refusal: sealed.body.n } : { seq: sealed.body.seq };
    const body = { ...about, note: form.note.value.trim() || undefined };
    form.inert = true;
    try {
      game.disputes.push(await post(`${gamePath(game.id)}/disputes`, body, { token: game.mine.token }));
      form.reset();
      $("dispute").open = false;
      onOpened();
      $("findings").lastElementChild.focus();
    } catch (error) {
      put($("dispute-problem"), tellProblem(error));
    } finally {
      form.inert = false;
    }
  };
}

export function drawDisputes(game, names, goToHash) {
  $("disputes").hidden = game.disputes.length === 0;
  put(
    $("findings"),
    game.disputes.map((dispute) => tellDispute(dispute, names, goToHash)),
  );
}

function tellDispute({ finding: { body }, note, ruling, ruling_note }, names, goToHash) {
  const { about, acted, legal, code, rule } = body;
  const subject =
    "refusal" in about
      ? say(`refusal ${about.refusal}`, `refus ${about.refusal}`)
      : say(`entry ${about.seq}`, `entrée ${about.seq}`);
  const link = el("button", { type: "button", class: "link", onclick: () => goToHash(body.subject) }, subject);
  const how = say(
    ...(CREDENTIALS[acted.credential] ?? WITHOUT_CREDENTIAL[acted.actor] ?? ["by the host", "par l'hôte"]),
  );
  const when = dateAndTime(acted.at);
  const hand = body.before?.you?.hand;
  const held = Array.isArray(hand) ? hand.filter(isCard).map(cardChip) : [];
  return el(
    "li",
    { tabindex: -1 },
    el(
      "h3",
      {},
      phrase("Dispute {id}, by {who}: {link}", "Litige {id}, par {who} : {link}", {
        id: body.dispute,
        who: who(names, body.seat),
        link,
      }),
    ),
    note && el("blockquote", {}, note),
    el(
      "p",
      {},
      el(
        "strong",
        { class: legal ? "legal" : "illegal" },
        legal
          ? say("Finding: the action was legal", "Constat : l'action était permise")
          : say("Finding: the action was not legal", "Constat : l'action était interdite"),
      ),
      ` (${code ? `${code}, ` : ""}${say("rule", "règle")} ${rule}). `,
      say(`It was made ${how}, on ${when}.`, `Elle a été faite ${how}, le ${when}.`),
    ),
    held.length > 0 &&
      el(
        "p",
        {},
        phrase("Just before, {who} held {cards}.", "Juste avant, {who} tenait {cards}.", {
          who: who(names, body.seat),
          cards: joined(held, " "),
        }),
      ),
    el("p", {}, tellRuling(ruling)),
    ruling_note && el("blockquote", {}, ruling_note),
  );
}

function tellRuling(ruling) {
  if (!ruling) return say("No arbiter has ruled yet.", "Aucun arbitre n'a encore tranché.");
  return ruling.body.decision === "upheld"
    ? say("An arbiter upheld it.", "Un arbitre lui a donné raison.")
    : say("An arbiter rejected it.", "Un arbitre l'a rejeté.");
}
