// A game's disputes in plain words: the move, the hand that it came from, the finding and the ruling.

import { cardChip, suitName } from "../common/cards.js";
import { $, el, put, update } from "../common/dom.js";
import { dateAndTime, joined, language, later, phrase, say } from "../common/language.js";
import { who } from "../common/names.js";
import { disputeMark, isOpen, tellFinding, tellRuling, tellSubject } from "../common/rulings.js";
import { tellEntry } from "../common/story.js";
import { rulingForm } from "../desk/ruling.js";
import { namesIn } from "./moments.js";
import { isCard, isText, listOf } from "./shapes.js";

const CREDENTIALS = {
  seat_token: later("by whoever held that seat"),
  invite: later("by someone who had the invitation"),
  app_key: later("by the game's app"),
  arbiter_key: later("by an arbiter"),
};
const WITHOUT_CREDENTIAL = { bot: later("by a bot"), clock: later("by the clock") };
let drawnFor;

export function drawFindings(game, goToHash, refresh) {
  $("disputes").hidden = game.disputes.length === 0;
  $("disputes").onclick = ({ target }) => target.closest("button.link") && goToHash(target.closest("button").value);
  update(
    $("standing"),
    game.disputes.map((dispute) => standing(game, dispute)),
  );
  $("standing").onclick = ({ target }) => $(target.closest("button")?.value)?.focus();
  // Drawing them again would take the focus from an arbiter who is writing.
  const state = JSON.stringify([
    game.id,
    game.disputes,
    game.record.names,
    game.boards.at(-1)?.status,
    game.reader.isArbiter,
    language,
  ]);
  if (state === drawnFor) return;
  drawnFor = state;
  const line = (dispute) => {
    const form = game.reader.isArbiter && isOpen(dispute) && rulingForm(game, namesIn(game), dispute, refresh);
    return el("li", { id: `dispute-${dispute.id}`, tabindex: -1 }, tellDispute(game, dispute), form);
  };
  put($("findings"), game.disputes.map(line));
}

/** Above the table, where a ruling is seen as soon as it comes. */
function standing(game, dispute) {
  const button = { type: "button", class: "link", value: `dispute-${dispute.id}` };
  return el(
    "p",
    { class: "notice" },
    el("button", button, title(game, dispute)),
    " · ",
    tellRuling(dispute, namesIn(game)),
  );
}

const title = (game, { seat, finding }) =>
  el("span", {}, phrase("Dispute by {who}", { who: who(namesIn(game, game.boards[finding.body.seq]), seat) }));

function tellDispute(game, dispute) {
  const { body } = dispute.finding;
  const { about, acted } = body;
  const entry = game.entries[about.seq];
  const names = namesIn(game, game.boards[about.seq ?? body.before?.seq]);
  const how = CREDENTIALS[acted.credential] ?? WITHOUT_CREDENTIAL[acted.actor] ?? later("by the host");
  const isOnRecord = entry || game.refusals.some(({ hash }) => hash === body.subject);
  return [
    el("h3", {}, title(game, dispute), " ", disputeMark(dispute)),
    unsigned(say("The player's note, which is not signed:"), dispute.note),
    el(
      "p",
      {},
      entry ? tellEntry(entry.body, names) : tellSubject(body, names),
      isOnRecord && [" ", el("button", { type: "button", class: "link", value: body.subject }, say("Show this move"))],
    ),
    el("p", {}, tellPosition(game, body, names)),
    el("p", {}, tellFinding(body)),
    el(
      "small",
      {},
      say("It was made {how}, on {when}.", { how: say(how), when: dateAndTime(acted.at) }),
      acted.signed_by && [" ", say("The player's own key signed it.")],
    ),
    el("p", {}, tellRuling(dispute, namesIn(game))),
    unsigned(say("The note with the ruling, which is not signed:"), dispute.ruling_note),
  ];
}

/** A finding made during play has only its opener's hand. The mover's may be known here all the same. */
function tellPosition(game, { acted: { seat }, before, hands }, names) {
  const board = Number.isInteger(before?.seq) && game.boards[before.seq];
  if (!board?.top_card) return null;
  const held = [game.hands[before.seq][seat], hands?.[seat], before.you?.seat === seat && before.you.hand].find(
    listOf(isCard),
  );
  return [
    phrase("The discard showed {card}, and the suit to follow was {suit}.", {
      card: cardChip(board.top_card),
      suit: suitName(board.suit),
    }),
    held?.length > 0 && [
      " ",
      phrase("Just before, {who} held {cards}.", { who: who(names, seat), cards: joined(held.map(cardChip), " ") }),
    ],
  ];
}

const unsigned = (caption, note) =>
  isText(note) &&
  note !== "" &&
  el("figure", {}, el("figcaption", {}, el("small", {}, caption)), el("blockquote", { dir: "auto" }, note));
