// A game's disputes in plain words: the move, the hand that it came from, the finding and the ruling.

import { cardChip, suitName } from "../common/cards.js";
import { $, el, update } from "../common/dom.js";
import { cardCount, dateAndTime, language, later, phrase, say } from "../common/language.js";
import { who } from "../common/names.js";
import {
  disputeMark,
  isOpen,
  remediesOf,
  tellFinding,
  tellOpener,
  tellRuling,
  tellSubject,
} from "../common/rulings.js";
import { chips } from "../common/story.js";
import { rulingForm, tellOfAnotherRuling } from "../desk/ruling.js";
import { namesIn } from "./moments.js";
import { isCard, isText, listOf } from "./shapes.js";

const CREDENTIALS = {
  seat_token: later("by whoever held that seat"),
  invite: later("by someone who had the invitation"),
  app_key: later("by the game's app"),
  arbiter_key: later("by an arbiter"),
};
const WITHOUT_CREDENTIAL = { bot: later("by a bot"), clock: later("by the clock") };
/** For each line that is drawn, what it was drawn from. */
const states = new WeakMap();

/** `chosen` is the id of the dispute that the reader came for. Only one is unfolded at a time. */
export function drawFindings(game, chosen, goToHash, refresh) {
  const { disputes } = game;
  const changedAt = ({ finding, ruling }) => String((ruling ?? finding).body.at);
  const latest = disputes.toSorted((one, other) => changedAt(one).localeCompare(changedAt(other))).at(-1);
  const first = disputes.find(({ id }) => id === chosen);
  $("disputes").hidden = disputes.length === 0;
  $("disputes").onclick = ({ target }) => {
    if (target.closest("button.link")) goToHash(target.closest("button").value);
  };
  update(
    $("standing"),
    [...new Set([first, latest])].filter(Boolean).map((dispute) => standing(game, dispute)),
  );
  $("standing").onclick = ({ target }) => {
    if (target.closest("button")) showDispute(target.closest("button").value);
  };
  const inOrder = first ? [first, ...disputes.filter((other) => other !== first)] : disputes;
  const lines = inOrder.map((dispute) => lineOf(game, dispute, refresh));
  // A line that has not changed stays where it is, with whatever an arbiter is writing in it.
  for (const old of [...$("findings").children].filter((line) => !lines.includes(line))) old.remove();
  lines.forEach((line, place) => {
    if ($("findings").children[place] !== line) $("findings").insertBefore(line, $("findings").children[place]);
  });
  if (latest && !$("findings").querySelector("details[open]")) unfold((first ?? latest).id);
}

export function showDispute(id) {
  unfold(id)?.querySelector("summary").focus();
}

function unfold(id) {
  const details = $(`dispute-${id}`)?.firstChild;
  if (details) details.open = true;
  return details;
}

function lineOf(game, dispute, refresh) {
  const { reader, record, boards } = game;
  const remedies = remediesOf(game.disputes).length;
  const state = JSON.stringify([
    dispute,
    remedies,
    game.match?.sheet,
    record.names,
    boards.at(-1).status,
    reader.isArbiter,
    language,
  ]);
  const old = $(`dispute-${dispute.id}`);
  if (states.get(old) === state) return old;
  const details = el(
    "details",
    { name: "finding", open: old?.firstChild.open },
    el("summary", {}, title(game, dispute), " ", disputeMark(dispute)),
    tellDispute(game, dispute),
    reader.isArbiter &&
      (isOpen(dispute) ? rulingForm(game, namesIn(game), dispute, refresh) : tellOfAnotherRuling(game, dispute)),
  );
  const line = el("li", { id: `dispute-${dispute.id}` }, details);
  states.set(line, state);
  return line;
}

/** Above the table, where a ruling is seen as soon as it comes. */
function standing(game, dispute) {
  const link = el("button", { type: "button", class: "link", value: dispute.id }, title(game, dispute));
  return el("p", { class: "notice" }, link, " · ", tellRuling(dispute, game.disputes, namesIn(game)));
}

const title = (game, dispute) =>
  el("span", {}, tellOpener(dispute, namesIn(game, game.boards[dispute.finding.body.seq])));

function tellDispute(game, dispute) {
  const { body } = dispute.finding;
  const { about, acted } = body;
  const names = namesIn(game, game.boards[about.seq ?? body.before?.seq]);
  const how = CREDENTIALS[acted.credential] ?? WITHOUT_CREDENTIAL[acted.actor] ?? later("by the host");
  const isOnRecord = [...game.entries, ...game.refusals].some(({ hash }) => hash === body.subject);
  return [
    tellNote(game, body.arbiter ? say("The arbiter's note:") : say("The player's note:"), dispute.note),
    el(
      "p",
      {},
      tellSubject(body, game.entries, names),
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
    el("p", {}, tellRuling(dispute, game.disputes, namesIn(game))),
    tellNote(game, say("The note with the ruling:"), dispute.ruling_note),
  ];
}

/** A finding made during play has only its opener's hand. The mover's may be known here all the same. */
function tellPosition(game, { acted: { seat }, before, hands }, names) {
  const board = Number.isInteger(before?.seq) && game.boards[before.seq];
  if (!board?.top_card) return null;
  const held = [game.hands[before.seq][seat], hands?.[seat], before.you?.seat === seat && before.you.hand].find(
    listOf(isCard),
  );
  const card = cardChip(board.top_card);
  return [
    board.suit
      ? phrase("The discard showed {card}, and the suit to follow was {suit}.", { card, suit: suitName(board.suit) })
      : phrase("The discard showed {card}, and no suit had to be followed.", { card }),
    board.pending_draw > 0 && [" ", say("A penalty of {cards} was waiting.", { cards: cardCount(board.pending_draw) })],
    board.pending_skip && [" ", say("A skip was waiting.")],
    held?.length > 0 && [
      " ",
      phrase("Just before, {who} held {cards}.", { who: who(names, seat), cards: chips(held) }),
    ],
  ];
}

const tellNote = ({ sealedAt }, caption, note) =>
  isText(note) &&
  note !== "" &&
  el(
    "figure",
    {},
    el("figcaption", {}, el("small", {}, caption, !sealedAt && [" ", say("(not vouched for)")])),
    el("blockquote", { dir: "auto" }, note),
  );
