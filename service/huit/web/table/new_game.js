// The form for a new game, on the first screen.

import { get } from "../common/api.js";
import { $, el, put, range, setChoices } from "../common/dom.js";
import { cardFace } from "../common/faces.js";
import { say } from "../common/language.js";
import { typedName } from "../common/names.js";
import { tellProblem } from "../common/reasons.js";
import { rulesText } from "../common/rules.js";
import { keepReceipts, saveSeat } from "../common/saved.js";
import { read, write } from "../common/storage.js";
import { deliver, pending, queue } from "./outbox.js";
import { goToSeat, showScreen } from "./screens.js";

const GOALS = {
  wins: { wins: 3 },
  deals: { deals: 5 },
  short: { points: 100 },
  long: { points: 200 },
  knockout: { points: 200, knockout: true },
};
// With no clock, a friend who walks away would hold up the others for ever.
const SECONDS_WITH_FRIENDS = 60;

export async function showNewGame(signal) {
  const form = $("new-game");
  put($("fan"), ["KC", "QD", "8H", "JS", "AD"].map(cardFace));
  put($("create-problem"));
  const { rulesets } = await get("/v1/rulesets", { signal });
  const first = rulesets.find(({ name }) => name === read("preset")) ?? rulesets[0];
  const chosenRules = () => rulesets.find(({ name }) => name === form.preset.value);
  put(
    $("presets"),
    rulesets.map((ruleset) => presetChoice(ruleset, ruleset === first)),
  );
  fitToRules(form, first);
  recallChoices(form);
  form.oninput = () => {
    fitToRules(form, chosenRules());
    keepChoices(form);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (pending("create")) return;
    create(queue("create", "/v1/games", newGame(form, event.submitter?.value === "friends")), signal);
  };
  showScreen("lobby");
  if (pending("create")) await create(pending("create"), signal);
}

function presetChoice({ name, title }, checked) {
  return el("label", { class: "preset" }, el("input", { type: "radio", name: "preset", value: name, checked }), title);
}

function fitToRules(form, ruleset) {
  put($("preset-rules"), rulesText(ruleset));
  const counts = range(ruleset.options.max_players - 1, 2);
  if (counts.length === form.players.length) return;
  setChoices(
    form.players,
    counts.map((count) => [count, count]),
  );
}

function recallChoices(form) {
  form.player.value = read("name") ?? "";
  for (const select of form.querySelectorAll("select")) {
    const chosen = read("choices")?.[select.name];
    if ([...select.options].some(({ value }) => value === chosen)) select.value = chosen;
  }
}

function keepChoices(form) {
  write("name", typedName(form.player));
  write("preset", form.preset.value);
  write("choices", Object.fromEntries([...form.querySelectorAll("select")].map(({ name, value }) => [name, value])));
}

function newGame(form, withFriends) {
  const others = range(form.players.value - 1).map(() => (withFriends ? { open: true } : { bot: form.level.value }));
  const usualClock = withFriends ? SECONDS_WITH_FRIENDS : 0;
  return {
    seats: [{ name: typedName(form.player) || (withFriends ? say("Host") : say("South")) }, ...others],
    rules: { preset: form.preset.value },
    match: GOALS[form.goal.value],
    turn_seconds: (form.clock.value === "usual" ? usualClock : Number(form.clock.value)) || undefined,
    bot_seconds: Number(form.pace.value),
  };
}

async function create(request, signal) {
  try {
    const { game, tokens, host_token, invite, entries } = await deliver("create", request, { signal });
    saveSeat(game.id, 0, { token: tokens[0], host_token, invite });
    keepReceipts(game.id, 0, entries);
    goToSeat(game.id, 0);
  } catch (error) {
    const closed = say("Games on this server are begun from its own computer. Ask someone there for an invitation.");
    put($("create-problem"), error.status === 401 ? closed : tellProblem(error));
    $("create-problem").scrollIntoView({ block: "nearest" });
  }
}
