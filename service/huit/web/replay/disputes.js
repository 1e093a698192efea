// Opening a dispute with the seat saved on this device, and reading findings.

import { gamePath, post } from "../common/api.js";
import { cardChip } from "../common/cards.js";
import { $, el, put } from "../common/dom.js";
import { dateAndTime, joined, later, phrase, say } from "../common/language.js";
import { who } from "../common/story.js";
import { isCard } from "./shapes.js";
import { tellProblem } from "./verdicts.js";

const CREDENTIALS = {
  seat_token: later("with the seat's token"),
  invite: later("with the invitation"),
  host_token: later("with the host's token"),
  app_key: later("with an app's key"),
  arbiter_key: later("with an arbiter's key"),
};
const WITHOUT_CREDENTIAL = { bot: later("by a bot"), clock: later("by the clock") };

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
    "refusal" in about ? say("refusal {refusal}", { refusal: about.refusal }) : say("entry {seq}", { seq: about.seq });
  const link = el("button", { type: "button", class: "link", onclick: () => goToHash(body.subject) }, subject);
  const how = say(CREDENTIALS[acted.credential] ?? WITHOUT_CREDENTIAL[acted.actor] ?? later("by the host"));
  const when = dateAndTime(acted.at);
  const hand = body.before?.you?.hand;
  const held = Array.isArray(hand) ? hand.filter(isCard).map(cardChip) : [];
  return el(
    "li",
    { tabindex: -1 },
    el("h3", {}, phrase("Dispute {id}, by {who}: {link}", { id: body.dispute, who: who(names, body.seat), link })),
    note && el("blockquote", {}, note),
    el(
      "p",
      {},
      el(
        "strong",
        { class: legal ? "legal" : "illegal" },
        legal ? say("Finding: the action was legal") : say("Finding: the action was not legal"),
      ),
      ` (${code ? `${code}, ` : ""}${say("rule")} ${rule}). `,
      say("It was made {how}, on {when}.", { how, when }),
      acted.signed_by && [" ", say("The player's own key signed it.")],
    ),
    held.length > 0 &&
      el("p", {}, phrase("Just before, {who} held {cards}.", { who: who(names, body.seat), cards: joined(held, " ") })),
    el("p", {}, tellRuling(ruling), ruling?.body.remedy && [" ", tellRemedy(ruling.body.remedy, names)]),
    ruling_note && el("blockquote", {}, ruling_note),
  );
}

function tellRuling(ruling) {
  if (!ruling) return say("No arbiter has ruled yet.");
  return ruling.body.decision === "upheld" ? say("An arbiter upheld it.") : say("An arbiter rejected it.");
}

function tellRemedy({ winners }, names) {
  if (!winners) return say("By an arbiter's ruling, the game is void.");
  const named = joined(winners.map((seat) => who(names, seat)));
  return phrase("By an arbiter's ruling, the game is won by {winners}.", { winners: named });
}
