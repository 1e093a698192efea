// "Was this legal here?" The server answers, from its own copy of the game.

import { gamePath, post, Problem } from "../common/api.js";
import { cardName, CARDS, suitName, SUITS } from "../common/cards.js";
import { $, el, put, setChoices } from "../common/dom.js";
import { phrase, say } from "../common/language.js";
import { isMove, tellAction, tellReason, who } from "../common/story.js";

const latest = new WeakMap();

export function drawQuestions(game, moment, names) {
  const { body } = moment.sealed ?? {};
  for (const output of [$("verdict"), $("other-verdict")]) {
    latest.delete(output);
    put(output);
  }
  // A verdict is for a player, and from engine 2 the clock may pass where a player may not.
  const isClocksOwn = body?.actor === "clock" && body.action.type === "pass" && game.entries[0].body.action.engine > 1;
  $("ask").hidden = !body || !isMove(body.action) || isClocksOwn;
  if (isClocksOwn) put($("verdict"), say("The clock may pass after one card, even where a player must draw again."));
  // An entry was judged on the position before it, and a refusal on the one that it names.
  $("ask").onclick = () =>
    ask(game, names, $("verdict"), {
      at: moment.refused ? body.seq : body.seq - 1,
      seat: body.seat,
      action: body.action,
    });
  $("other-move").hidden = !body;
  if (body) drawForm(game, moment, names);
}

export function tellProblem(error) {
  if (!(error instanceof Problem)) throw error;
  if (error.code !== "game_not_found") return error.message;
  return say("This server does not have this game. huit verify judges every move of a file.");
}

function drawForm(game, { seq, board, hands }, names) {
  const form = $("question");
  const seats = names.map((name, seat) => [seat, name]);
  setChoices(form.seat, seats);
  setChoices(form.target_seat, seats);
  setChoices(form.suit, [["", say("none")], ...SUITS.map((suit) => [suit, suitName(suit)])]);
  form.seat.value = (game.entries.at(-1).body.secret ? board.turn : game.mine?.seat) ?? 0;

  function listCards() {
    const held = [...new Set(hands[form.seat.value] ?? [])];
    const group = (label, cards) =>
      cards.length > 0 &&
      el(
        "optgroup",
        { label },
        cards.map((value) => el("option", { value }, cardName(value))),
      );
    put(
      form.card,
      group(say("In hand"), held),
      group(
        say("Other cards"),
        CARDS.filter((card) => !held.includes(card)),
      ),
    );
  }

  function showFields() {
    for (const field of form.querySelectorAll("[data-for]")) field.hidden = field.dataset.for !== form.kind.value;
  }

  listCards();
  showFields();
  form.seat.onchange = listCards;
  form.kind.onchange = showFields;
  form.onsubmit = (event) => {
    event.preventDefault();
    const fields = {
      play: { card: form.card.value, suit: form.suit.value || undefined, carte: form.carte.checked || undefined },
      contre_carte: { target: Number(form.target_seat.value) },
    };
    const action = { type: form.kind.value, ...fields[form.kind.value] };
    ask(game, names, $("other-verdict"), { at: seq, seat: Number(form.seat.value), action });
  };
}

async function ask(game, names, output, question) {
  latest.set(output, question);
  const told = await post(`${gamePath(game.id)}/verdicts`, question, { token: game.mine?.token }).then(
    ({ legal, detail, rule, seat, action, at }) => [
      el("strong", { class: legal ? "legal" : "illegal" }, legal ? say("Legal. ") : say("Not legal. ")),
      phrase("After entry {at}, {who} {may} {action}. ", {
        at,
        who: who(names, seat),
        may: legal ? say("may") : say("may not"),
        action: tellAction(action, names),
      }),
      tellReason(legal ? "" : detail, rule),
      game.fileName && say(" Judged on the server's copy of the game."),
    ],
    (error) =>
      ["token_required", "forbidden"].includes(error.code)
        ? say("While the game goes on, only that seat may ask, since the answer can betray its hand.")
        : tellProblem(error),
  );
  if (latest.get(output) === question) put(output, told);
}
