// The form for a new game, on the first screen.

import { get, newRequest, outbox, pending } from "../common/api.js";
import { $, el, put, range, setChoices } from "../common/dom.js";
import { cardFace } from "../common/faces.js";
import { later, say } from "../common/language.js";
import { typedName } from "../common/names.js";
import { tellProblem } from "../common/reasons.js";
import { differencesText, rulesText, scaleText } from "../common/rules.js";
import { keepReceipts, saveSeat } from "../common/saved.js";
import { MOST_DEALS } from "../common/standings.js";
import { read, write } from "../common/storage.js";
import { allKeptRules, forgetRules, keyOf, previewRules, rulesLink } from "../house/kept.js";
import { goToSeat, reroute, showScreen } from "./screens.js";

/** For each length that is a match: the API's name for its number, and that number's label, usual value and limit. */
const GOALS = {
  deals: { counts: "deals", label: later("Number of deals"), usual: 3, most: MOST_DEALS },
  wins: { counts: "wins", label: later("Deals to win"), usual: 3, most: MOST_DEALS },
  points: { counts: "points", label: later("Points to reach"), usual: 100, most: 100_000 },
  knockout: { counts: "points", label: later("Out at"), usual: 200, most: 100_000 },
};
const HAVE_A_CHOICE_OF_SCORING = ["deals", "points"];
// With no clock, a friend who walks away would hold up the others for ever.
const SECONDS_WITH_FRIENDS = 60;

export async function showNewGame(signal) {
  const form = $("new-game");
  put($("fan"), ["KC", "QD", "8H", "JS", "AD"].map(cardFace));
  const { rulesets } = await get("/v1/rulesets", { signal });
  const offers = [...rulesets.map(presetOffer), ...allKeptRules().map((kept) => keptOffer(kept, signal))];
  const first = offers.find(({ value }) => value === read("preset")) ?? offers[0];
  const chosen = () => offers.find(({ value }) => value === form.preset.value);
  put(
    $("presets"),
    offers.map(({ value, label }) => {
      const radio = el("input", { type: "radio", name: "preset", value, checked: value === first.value });
      return el("label", { class: "preset" }, radio, label);
    }),
  );
  await fitToRules(form, first);
  recallChoices(form);
  fitToChoices(form);
  form.oninput = ({ target }) => {
    if (target.name === "goal") form.target_number.value = "";
    if (target.name !== "target_number") fitToChoices(form);
    keepChoices(form);
    if (target.name === "preset") fitToRules(form, chosen());
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const body = newGame(form, chosen().rules, event.submitter?.value === "friends");
    create(pending("create") ?? newRequest("/v1/games", body), signal);
  };
  $("forget-rules").onclick = () => {
    const { name } = chosen();
    if (!confirm(say("Forget the rules called “{name}”?", { name }))) return;
    forgetRules(name);
    reroute();
  };
  showScreen("lobby");
  if (pending("create")) await create(pending("create"), signal);
}

// The rules on offer are the server's presets, and the house rules that this browser keeps. Only those have a `name`.

const presetOffer = (ruleset) => ({
  value: ruleset.name,
  label: ruleset.title,
  rules: { preset: ruleset.name },
  read: async () => ruleset,
});

const keptOffer = ({ name, rules }, signal) => ({
  value: keyOf(name),
  label: el("bdi", {}, name),
  name,
  rules,
  read: () => previewRules(rules, signal),
});

async function fitToRules(form, offer) {
  $("change-rules").href = rulesLink(offer);
  $("forget-rules").hidden = !offer.name;
  // The server may have lost the preset that house rules start from.
  const ruleset = await offer.read().catch((error) => ({ problem: tellProblem(error) }));
  if (form.preset.value !== offer.value) return;
  put($("create-problem"), ruleset.problem);
  put($("preset-rules"), !ruleset.problem && [differencesText(ruleset), rulesText(ruleset), scaleText(ruleset)]);
  setChoices(
    form.players,
    range(Math.max(2, ruleset.most_players ?? 2) - 1, 2).map((count) => [count, count]),
  );
}

function fitToChoices(form) {
  const goal = GOALS[form.goal.value];
  const number = form.target_number;
  number.closest("label").hidden = number.disabled = !goal;
  form.scoring.closest("label").hidden = !HAVE_A_CHOICE_OF_SCORING.includes(form.goal.value);
  $("usual-clock").hidden = form.clock.value !== "usual";
  if (!goal) return;
  put($("target-label"), say(goal.label));
  number.max = goal.most;
  number.value ||= goal.usual;
}

function recallChoices(form) {
  form.target_number.value = read("choices")?.target_number ?? "";
  form.player.value = read("name") ?? "";
  for (const select of form.querySelectorAll("select")) {
    const chosen = read("choices")?.[select.name];
    if ([...select.options].some(({ value }) => value === chosen)) select.value = chosen;
  }
}

function keepChoices(form) {
  write("name", typedName(form.player));
  write("preset", form.preset.value);
  write(
    "choices",
    Object.fromEntries([...form.querySelectorAll("select, [type=number]")].map(({ name, value }) => [name, value])),
  );
}

function newGame(form, rules, withFriends) {
  const others = range(form.players.value - 1).map(() => (withFriends ? { open: true } : { bot: form.level.value }));
  const usualClock = withFriends ? SECONDS_WITH_FRIENDS : 0;
  return {
    seats: [{ name: typedName(form.player) || (withFriends ? say("Host") : say("South")) }, ...others],
    rules,
    match: matchOf(form),
    turn_seconds: (form.clock.value === "usual" ? usualClock : Number(form.clock.value)) || undefined,
    bot_seconds: Number(form.pace.value),
  };
}

function matchOf({ goal, target_number, scoring }) {
  if (!GOALS[goal.value]) return undefined;
  return {
    [GOALS[goal.value].counts]: target_number.valueAsNumber,
    knockout: goal.value === "knockout" || undefined,
    scoring: HAVE_A_CHOICE_OF_SCORING.includes(goal.value) ? scoring.value : undefined,
  };
}

async function create(request, signal) {
  try {
    const { game, tokens, host_token, invite, entries } = await outbox().send("create", request, { signal });
    saveSeat(game.id, 0, { token: tokens[0], host_token, invite });
    keepReceipts(game.id, 0, entries);
    goToSeat(game.id, 0);
  } catch (error) {
    const closed = say("Games on this server are begun from its own computer. Ask someone there for an invitation.");
    put($("create-problem"), error.status === 401 ? closed : tellProblem(error));
    $("create-problem").scrollIntoView({ block: "nearest" });
  }
}
