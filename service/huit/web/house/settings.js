// The house rules that are not about one card, in a player's words. Each control changes `options`, then calls `changed`.

import { rankOf } from "../common/cards.js";
import { $, el, put, range } from "../common/dom.js";
import { cardCount, counted, say } from "../common/language.js";
import { addingUp, cardLabel, cardNames, setAddingUp } from "./cards.js";
import { choice, idOf, numbers, placeOf, tick } from "./fields.js";

export function drawSettings(draft, changed) {
  const { options } = draft;
  const set = (field) => (value) => changed(() => (options[field] = value));
  const controls = {
    pick: (field, label, choices) => choice(field, label, choices, options[field], set(field)),
    /** By default the option is true or false. */
    check: (field, label, yes = true, no = false) =>
      tick(field, label, options[field] === yes, (checked) => set(field)(checked ? yes : no)),
  };
  const sections = { usual, deal, drawing, special, carte, points };
  for (const [name, section] of Object.entries(sections)) put($(`house-${name}`), section(controls, draft, changed));
}

function usual({ pick, check }, draft, changed) {
  const current = addingUp(draft);
  const ways = [
    ["no", say("No")],
    ["alike", say("Yes, with the same card")],
    ["any", say("Yes, with any penalty card")],
    ...(current === "each" ? [["each", say("As set for each card")]] : []),
  ];
  return [
    pick("hand_size", say("Cards for each player"), numbers(1, 13, cardCount)),
    choice("adding_up", say("Penalties add up"), ways, current, (way) => changed(() => setAddingUp(draft, way))),
    check("after_penalty", say("Whoever takes a penalty misses their turn"), "lose_turn", "play"),
    check("several", say("Cards of one rank may be played together")),
  ];
}

function deal({ pick }, { options }, changed) {
  const setJokers = (jokers) => {
    options.jokers = jokers;
    if (jokers) options.effects.JK = { ...options.effects.JK, wild: true };
  };
  const handSizeWith = (players) =>
    choice(
      `hand_size_with.${players}`,
      say("Cards each, with {players} players", { players }),
      [[null, say("As above")], ...numbers(1, 13, cardCount)],
      options.hand_size_with[players] ?? null,
      (size) =>
        changed(() => (size ? (options.hand_size_with[players] = size) : delete options.hand_size_with[players])),
    );
  return [
    pick("lowest_rank", say("Pack"), [
      ["2", cardCount(52)],
      ["6", cardCount(36)],
      ["7", cardCount(32)],
    ]),
    pick("packs", say("Number of packs"), numbers(1, 3)),
    choice("jokers", say("Jokers"), numbers(0, 6), options.jokers, (jokers) => changed(() => setJokers(jokers))),
    pick("max_players", say("Most players"), numbers(2, 10)),
    pick("starter", say("If the first card turned up is special"), [
      ["plain", say("Another is turned up")],
      ["not_wild", say("It acts, unless it is wild")],
      ["any", say("It acts, even if it is wild")],
      ["no_effect", say("It stays, and has no effect")],
    ]),
    range(options.max_players - 1, 2).map(handSizeWith),
  ];
}

function drawing({ pick, check }, { options }) {
  const limits = [...new Set([1, 2, 3, 4, 5, options.max_draws ?? 1])];
  const upTo = (count) => counted("One card", "Up to {count} cards", count);
  return [
    check("voluntary_draw", say("You may draw even if you could play")),
    pick("after_draw", say("After drawing"), [
      ["any", say("You may play any card")],
      ["drawn", say("You may play only the card drawn")],
      ["none", say("Your turn is over")],
    ]),
    options.after_draw !== "none" && [
      pick("max_draws", say("In one turn, you draw"), [
        ...limits.map((count) => [count, upTo(count)]),
        [null, say("Until you play")],
      ]),
      options.voluntary_draw &&
        pick("must_play_after_draw", say("After drawing, you must play"), [
          ["no", say("Never")],
          ["drawn", say("If the card drawn fits")],
          ["any", say("If any card fits")],
        ]),
    ],
    check("reshuffle", say("An empty stock is made again from the discard")),
  ];
}

const special = ({ pick, check }) => [
  check("wild_on_wild", say("A wild card may go on another")),
  check("reverse_with_two", say("With two players, a change of direction lets you play again"), "replay", "nothing"),
  pick("last_card_penalty", say("For a last card that does not win, you draw"), numbers(1, 10, cardCount)),
];

const carte = ({ pick }, { options }) => [
  pick("carte", say("Forgetting to say Carte"), [
    ["until_caught", say("Can be caught at any time")],
    ["until_next_move", say("Can be caught until the next move")],
    ["off", say("Is fine: nobody says it")],
  ]),
  options.carte !== "off" && pick("carte_penalty", say("Whoever is caught draws"), numbers(1, 10, cardCount)),
];

function points(controls, { options, scale }, changed) {
  const count = (checked) => changed(() => (options.points = checked ? { ...scale } : null));

  function pointsOf(name) {
    const field = `points.${name}`;
    const value = options.points[name] ?? options.points[rankOf(name)] ?? 0; // a card's own, else its rank's
    // The form is not drawn again, or the field that is being typed in would go.
    const oninput = () => changed(() => (options.points[name] = Number(input.value)), { redraws: false });
    const input = el("input", { id: idOf(field), type: "number", inputmode: "numeric", value, oninput });
    return placeOf(field, el("label", {}, el("span", {}, cardLabel(name)), input));
  }

  return [
    tick("points", say("Count the points left in each hand"), Boolean(options.points), count),
    options.points
      ? el("div", { class: "scale" }, cardNames(options, options.points).map(pointsOf))
      : el("small", {}, say("A match for points counts them all the same, on the usual scale.")),
  ];
}
