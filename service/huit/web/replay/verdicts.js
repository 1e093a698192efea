// "Was this legal here?" The server answers, from its own copy of the game.

import { gamePath, post } from "../common/api.js";
import { cardChip, cardName, CARDS, rankOf, suitName, suitOf, SUITS } from "../common/cards.js";
import { $, el, put, setChoices } from "../common/dom.js";
import { phrase, say } from "../common/language.js";
import { who } from "../common/names.js";
import { tellProblem, tellReason } from "../common/reasons.js";
import { isMove, tellAction } from "../common/story.js";
import { isWhole } from "./check.js";
import { judgedAfter, namesIn } from "./moments.js";

const latest = new WeakMap();

export function drawQuestions(game, moment) {
  const { body } = moment.sealed ?? {};
  for (const output of [$("verdict"), $("other-verdict")]) {
    latest.delete(output);
    put(output);
  }
  // A verdict is for a player, and from engine 2 the clock may pass where a player may not.
  const isClocksOwn = body?.actor === "clock" && body.action.type === "pass" && game.entries[0].body.action.engine > 1;
  $("ask").hidden = !body || !isMove(body.action) || isClocksOwn;
  if (isClocksOwn) put($("verdict"), say("The clock may pass after one card, even where a player must draw again."));
  // Without its `ply`, a move that came late is judged for what it is.
  $("ask").onclick = () =>
    ask(
      game,
      $("verdict"),
      { at: judgedAfter(moment), seat: body.seat, action: { ...body.action, ply: undefined } },
      moment,
    );
  $("other-move").hidden = !body;
  if (body) drawForm(game, moment);
}

/** The other move is judged in place of this moment's. */
function drawForm(game, moment) {
  const form = $("question");
  const [at, { body }] = [judgedAfter(moment), moment.sealed];
  const hands = game.hands[at];
  const seats = namesIn(game, game.boards[at]).map((name, seat) => [seat, name]);
  const mover = isMove(body.action) ? body.seat : game.boards[at].turn;
  const mayAskForAnyone = isWhole(game) || game.reader.isArbiter;
  setChoices(form.seat, seats);
  setChoices(form.target_seat, seats);
  setChoices(form.suit, [["", say("none")], ...SUITS.map((suit) => [suit, suitName(suit)])]);
  form.seat.value = (mayAskForAnyone ? mover : game.reader.seat) ?? 0;
  form.target_seat.value = (Number(form.seat.value) + 1) % seats.length;

  let also = [];

  /** What went with another card does not go with this one. */
  function forgetTheRest() {
    form.suit.value = "";
    form.carte.checked = false;
    also = [];
    put($("also"), game.entries[0].body.action.rules.several && followers().map(boxFor));
  }

  function followers() {
    const card = form.card.value;
    const alike = (hands[form.seat.value] ?? CARDS).filter((other) => rankOf(other) === rankOf(card));
    return alike.filter((_, place) => place !== alike.indexOf(card));
  }

  /** The cards follow in the order in which they are ticked. */
  function boxFor(card) {
    const onchange = ({ target }) => (target.checked ? also.push(card) : also.splice(also.indexOf(card), 1));
    const label = el("span", {}, phrase("then {card}", { card: cardChip(card) }));
    return el("label", { class: "check" }, el("input", { type: "checkbox", onchange }), label);
  }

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
    forgetTheRest();
  }

  function showFields() {
    for (const field of form.querySelectorAll("[data-for]")) field.hidden = field.dataset.for !== form.kind.value;
  }

  listCards();
  showFields();
  form.seat.onchange = listCards;
  form.card.onchange = forgetTheRest;
  form.kind.onchange = showFields;
  form.onsubmit = async (event) => {
    event.preventDefault();
    const fields = {
      play: {
        card: form.card.value,
        also: also.length ? [...also] : undefined,
        suit: form.suit.value || undefined,
        carte: form.carte.checked || undefined,
      },
      contre_carte: { target: Number(form.target_seat.value) },
    };
    const action = { type: form.kind.value, ...fields[form.kind.value] };
    const verdict = await ask(game, $("other-verdict"), { at, seat: Number(form.seat.value), action });
    if (verdict?.code !== "suit_required") return;
    // Only the server knows which cards are wild. Any suit will do for the question.
    form.suit.value = suitOf(form.card.value) ?? SUITS[0];
    form.requestSubmit();
  };
}

/** `moment` is given if the question is about what was really done there. It gives the verdict, if that is shown. */
async function ask(game, output, question, moment) {
  latest.set(output, question);
  const answer = await post(`${gamePath(game.id)}/verdicts`, question, { token: game.reader.token }).then(
    (verdict) => ({ verdict, told: tellVerdict(game, verdict, moment) }),
    (error) => ({ told: tellWhyNoVerdict(error) }),
  );
  if (latest.get(output) !== question) return null;
  put(output, answer.told);
  return answer.verdict;
}

function tellVerdict(game, { legal, code, detail, rule, seat, action, at }, moment) {
  const isLate = legal && Boolean(moment?.refused);
  const headline = isLate ? say("Legal in itself, but late. ") : legal ? say("Legal. ") : say("Not legal. ");
  const isClocks = !moment?.refused && moment?.sealed.body.actor === "clock";
  return [
    el("strong", { class: legal && !isLate ? "legal" : "illegal" }, headline),
    isLate && [tellReason({ code: moment.sealed.body.code }), " "],
    isClocks && [
      action.type === "resign"
        ? say("The clock resigned this seat, whose time had run out once too often.")
        : say("The clock made this move, since the time had run out."),
      " ",
    ],
    phrase("After entry {at}, {who} {may} {action}. ", {
      at,
      who: who(namesIn(game, game.boards[at]), seat),
      may: legal ? say("may") : say("may not"),
      action: tellAction(action, namesIn(game, game.boards[at])),
    }),
    tellReason({ code, detail: legal ? "" : detail, rule }),
    game.fileName && say(" Judged on the server's copy of the game."),
  ];
}

function tellWhyNoVerdict(error) {
  if (error.code === "game_not_found")
    return say("This server does not have this game. huit verify judges every move of a file.");
  if (!["token_required", "forbidden"].includes(error.code)) return tellProblem(error);
  return say("While the game goes on, only that seat may ask, since the answer can betray its hand.");
}
