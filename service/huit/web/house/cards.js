// What each card does, in the form for house rules. A `name` is a rank, one exact card, or the joker.

import { cardChip, cardName, CARDS, JOKER, rankName, rankOf, RANKS } from "../common/cards.js";
import { $, el, put } from "../common/dom.js";
import { say } from "../common/language.js";
import { choice, idOf, numbers, placeOf, tick } from "./fields.js";

const isExact = (name) => name !== JOKER && CARDS.includes(name);
const rankIn = (name) => (isExact(name) ? rankOf(name) : name);
const inWords = (name) => (RANKS.includes(name) ? rankName(name) : cardName(name));

export const cardLabel = (name) => (isExact(name) ? cardChip(name) : el("span", { class: "rank" }, inWords(name)));

/** Each rank of the pack, followed by those of its cards that `table` names. */
export function cardNames({ lowest_rank, jokers }, table) {
  const withItsCards = (rank) => [
    rank,
    ...CARDS.filter((card) => isExact(card) && card in table && rankOf(card) === rank),
  ];
  return [...RANKS.slice(RANKS.indexOf(lowest_rank)).flatMap(withItsCards), ...(jokers ? [JOKER] : [])];
}

export function drawCards(draft, changed) {
  const { options } = draft;
  const names = cardNames(options, options.effects);
  put(
    $("house-cards"),
    names.map((name) => cardRow(draft, name, changed)),
  );
  const others = CARDS.filter((card) => isExact(card) && names.includes(rankOf(card)) && !names.includes(card));
  const setApart = (card) => (options.effects[card] = structuredClone(options.effects[rankOf(card)] ?? {}));
  put(
    $("house-one-card"),
    choice(
      "one_card",
      say("One card that differs from its rank"),
      [[null, say("Choose a card")], ...others.map((card) => [card, cardName(card)])],
      null,
      (card) => changed(() => setApart(card), { focus: idOf(`effects.${card}`) }),
    ),
  );
}

function cardRow(draft, name, changed) {
  const effect = draft.options.effects[name] ?? {};
  const isOpen = draft.unfolded === name;
  const more = el(
    "button",
    {
      id: idOf(`more.${name}`),
      type: "button",
      class: hasDetails(effect) ? "quiet marked" : "quiet",
      "aria-expanded": String(isOpen),
      "aria-label": say("More for: {card}", { card: inWords(name) }),
      onclick: () => changed(() => (draft.unfolded = isOpen ? null : name)),
    },
    say("More"),
  );
  const choices = [
    ...(isExact(name) ? [[null, say("As the others of its rank")]] : []),
    ...powers(effect).filter(([{ wild }]) => wild || name !== JOKER),
  ];
  const row = choice(`effects.${name}`, cardLabel(name), choices, powerOf(effect), (power) =>
    changed(() => setPower(draft, name, power)),
  );
  row.append(more, isOpen ? details(draft.options, name, changed) : "");
  return row;
}

const POWERS = ["wild", "draw", "skip", "reverse", "replay"];
const powerOf = (effect) =>
  Object.fromEntries(POWERS.filter((part) => effect[part]).map((part) => [part, effect[part]]));
const hasDetails = (effect) => Object.keys(effect).some((part) => !POWERS.includes(part));

function powers({ draw = 1 }) {
  const draws = (count) => say("Next player draws {count}", { count });
  const doings = [
    ...[...new Set([1, 2, 3, 4, 5, draw])].map((count) => [{ draw: count }, draws(count)]),
    [{ skip: true }, say("Skips the next player")],
    [{ reverse: true }, say("Changes the direction")],
    [{ replay: true }, say("You play again")],
  ];
  return [
    [{}, say("Nothing")],
    [{ wild: true }, say("Wild: goes on anything")],
    ...doings,
    ...doings.map(([power, doing]) => [{ wild: true, ...power }, say("Wild + {doing}", { doing })]),
  ];
}

/** The details that went with its old power go with it. */
function setPower(draft, name, power) {
  const { effects } = draft.options;
  const [old, way] = [effects[name] ?? {}, addingUp(draft)];
  const isAlike = power && ((old.draw && power.draw) || (old.skip && power.skip));
  const kept = [...(isAlike ? ["stack_with", "cancel_with", "adds"] : []), ...(power?.wild ? ["names_suit"] : [])];
  const isPlain = !Object.keys(power ?? {}).length;
  if (!power || (isPlain && !isExact(name))) delete effects[name];
  else effects[name] = { ...power };
  for (const part of isPlain ? [] : [...kept, "last", "several"]) if (part in old) effects[name][part] = old[part];
  setAddingUp(draft, way);
}

function details(options, name, changed) {
  const effect = options.effects[name] ?? {};
  const path = (part) => `effects.${name}.${part}`;

  /** A part is left out while it has its `usual` value. */
  const set = (part, usual) => (value) =>
    changed(() => {
      options.effects[name] = { ...effect, [part]: value };
      if (String(value) === String(usual)) delete options.effects[name][part];
    });
  const pick = (part, label, choices) =>
    choice(path(part), label, choices, effect[part] ?? choices[0][0], set(part, part === "draw" ? 0 : choices[0][0]));
  const check = (part, label) => tick(path(part), label, effect[part] !== false, set(part, true));

  function answers(part, legend) {
    const listed = effect[part] ?? [];
    const toggle = (answer) => (checked) =>
      set(part, [])(checked ? [...listed, answer] : listed.filter((other) => other !== answer));
    const offered = new Set([...cardNames(options, options.effects), ...listed]);
    const boxes = [...offered].map((one) =>
      tick(`${path(part)}.${one}`, cardLabel(one), listed.includes(one), toggle(one)),
    );
    return placeOf(path(part), el("fieldset", { class: "answers" }, el("legend", {}, legend), boxes));
  }

  return el(
    "div",
    { class: "stack details" },
    effect.wild && check("names_suit", say("Its player names the suit")),
    effect.draw && pick("draw", say("Cards to draw"), numbers(1, 20)),
    (effect.draw || effect.skip) && [
      answers("stack_with", say("The next player may hand it on with")),
      answers("cancel_with", say("The next player may cancel it with")),
    ],
    effect.draw && check("adds", say("As an answer, it adds its own penalty")),
    options.several &&
      pick("several", say("Several played together"), [
        ["each", say("Each one counts")],
        ["once", say("They count as one")],
        ["no", say("Not allowed")],
      ]),
    pick("last", say("As a last card"), [
      ["wins", say("It wins")],
      ["forbidden", say("It cannot be played")],
      ["draws", say("It does not win: you draw")],
    ]),
  );
}

// "Penalties add up" is a short way to fill in what answers each penalty card.

/** `no`, `alike` or `any`, if the cards' answers are just what that way gives. Otherwise `each`. */
export function addingUp({ options: { effects }, way = "no" }) {
  const sorted = (names) => String(names?.toSorted() ?? "");
  const fits = (one) =>
    penalties(effects).every((name) => sorted(effects[name].stack_with) === sorted(answersTo(effects, name, one)));
  return [way, "no", "alike", "any"].find((one) => one !== "each" && fits(one)) ?? "each";
}

export function setAddingUp(draft, way) {
  const { effects } = draft.options;
  draft.way = way; // with few penalty cards, several ways give the same answers
  for (const name of way === "each" ? [] : penalties(effects)) {
    effects[name].stack_with = answersTo(effects, name, way);
    if (!effects[name].stack_with.length) delete effects[name].stack_with;
  }
}

const penalties = (effects) => Object.keys(effects).filter((name) => effects[name].draw);

function answersTo(effects, name, way) {
  const names = penalties(effects).filter(
    (other) => way === "any" || (way === "alike" && rankIn(other) === rankIn(name)),
  );
  // A rank stands for all of its cards, so where one of them makes nobody draw, the others are named singly.
  const cardsOf = (rank) => CARDS.filter((card) => card !== JOKER && rankOf(card) === rank);
  const draws = (card) => (effects[card] ?? effects[rankOf(card)]).draw;
  return [...new Set(names.flatMap((other) => (cardsOf(other).every(draws) ? other : cardsOf(other).filter(draws))))];
}
