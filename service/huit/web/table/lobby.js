// The first screen: choosing rules and opponents, and the saved games.

import { get, Problem } from "../common/api.js";
import { $, el, put, range, setChoices } from "../common/dom.js";
import { cardFace } from "../common/faces.js";
import { dateAndTime, joined, later, say } from "../common/language.js";
import { rulesText } from "../common/rules.js";
import { forgetSeat, keepReceipts, savedSeats, saveSeat } from "../common/saved.js";
import { read, write } from "../common/storage.js";
import { seatNames, who } from "../common/story.js";
import { deliver, isPending, queue } from "./outbox.js";
import { goToSeat, linkTo, showScreen } from "./screens.js";

const STATUSES = {
  waiting: later("waiting for players"),
  playing: later("under way"),
  finished: later("finished"),
  aborted: later("cancelled"),
};

export async function showLobby(signal) {
  const form = $("new-game");
  put($("fan"), ["KC", "QD", "8H", "JS", "AD"].map(cardFace));
  put($("create-problem"));
  form.player.value ||= read("name") ?? "";
  listSaved();
  const { rulesets } = await get("/v1/rulesets", { signal });
  const chosen = form.preset?.value ?? read("preset");
  const first = rulesets.find(({ name }) => name === chosen) ?? rulesets[0];
  put(
    $("presets"),
    rulesets.map((ruleset) => presetChoice(ruleset, ruleset === first)),
  );
  form.onchange = () =>
    fitForm(
      form,
      rulesets.find(({ name }) => name === form.preset.value),
    );
  form.onchange();
  form.onsubmit = (event) => {
    event.preventDefault();
    if (isPending("create")) return;
    write("name", form.player.value.trim());
    write("preset", form.preset.value);
    queue("create", "/v1/games", newGame(form, event.submitter?.value === "friends"));
    create(signal);
  };
  showScreen("lobby");
  if (isPending("create")) await create(signal);
}

function presetChoice({ name, title }, checked) {
  return el("label", { class: "preset" }, el("input", { type: "radio", name: "preset", value: name, checked }), title);
}

function fitForm(form, ruleset) {
  const numbers = (length, first) => range(length, first).map((number) => [number, number]);
  put($("preset-rules"), rulesText(ruleset));
  setChoices(form.players, numbers(ruleset.options.max_players - 1, 2));
  setChoices(form.extra, numbers(form.players.value - 1, 0));
  $("extra-bots").hidden = form.players.value === "2";
}

function newGame(form, withFriends) {
  const others = form.players.value - 1;
  const friends = withFriends ? others - form.extra.value : 0;
  const seats = range(others).map((place) => (place < friends ? { open: true } : { bot: form.level.value }));
  return {
    seats: [{ name: form.player.value.trim() || say("South") }, ...seats],
    rules: { preset: form.preset.value },
    turn_seconds: Number(form.clock.value) || undefined,
  };
}

async function create(signal) {
  try {
    const { game, tokens, host_token, invite, entries } = await deliver("create", { signal });
    saveSeat(game.id, 0, { token: tokens[0], host_token, invite });
    keepReceipts(game.id, 0, entries);
    goToSeat(game.id, 0);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const closed = say(
      "This server lets only its own machine create games. Ask someone there for an invitation, or ask its operator to start it with HUIT_OPEN_CREATION=on.",
    );
    put($("create-problem"), error.status === 401 ? closed : error.message);
    $("create-problem").scrollIntoView({ block: "nearest" });
  }
}

function listSaved() {
  const seats = savedSeats();
  $("saved").hidden = seats.length === 0;
  put($("saved-list"), seats.map(savedRow));
}

function savedRow({ game, seat, seats = [], status = "waiting", token, at }) {
  const names = seatNames(seats);
  const title = names.length ? joined(names.map((_, place) => who(names, place))) : game;
  const when = dateAndTime(at, "short");
  const state = token ? say(STATUSES[status]) : say("moved to another device");

  function forget() {
    const warning = say("Forget this game? Its seat and receipts will be lost.");
    if (!confirm(warning)) return;
    forgetSeat(game, seat);
    listSaved();
    $("lobby").focus();
  }

  return el(
    "li",
    {},
    el(
      "a",
      { href: linkTo({ game, seat }) },
      el("strong", { class: "one-line" }, title),
      el("small", {}, `${state} · ${when}`),
    ),
    el("button", { type: "button", class: "quiet", onclick: forget }, say("Forget")),
  );
}
