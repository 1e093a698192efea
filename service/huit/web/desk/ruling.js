// The form with which an arbiter rules on a dispute. The viewer shows it under the finding.

import { gamePath, post } from "../common/api.js";
import { $, el, put } from "../common/dom.js";
import { say } from "../common/language.js";
import { isOutOfMatch } from "../common/match.js";
import { who } from "../common/names.js";
import { tellProblem } from "../common/reasons.js";
import { tellRemedy } from "../common/rulings.js";
import { scoreSheet, tellMatchEnd } from "../common/scores.js";
import { sheetOf, termsOf } from "../common/standings.js";

const MOST_POINTS = 1_000_000;

/** By game and dispute, what has been filled in, so that it outlives the form's being drawn again. */
const drafts = new Map();
const nameOf = (game, dispute) => `${game.id}.${dispute.id}`;

/** `game` is the deal on screen, with the `match` that it belongs to, if any. */
export function rulingForm(game, names, dispute, refresh) {
  const { status, seats } = game.boards.at(-1);
  const dealtIn = seats.filter(({ vacant }) => !vacant).map(({ seat }) => seat);
  const { sheet } = game.match ?? {};
  const scores = sheet?.deals.find((deal) => deal.game === game.id).scores;
  const ticks = (name, among) => among.map((seat) => choice("checkbox", name, seat, who(names, seat)));
  const scoreField = (seat) =>
    el(
      "label",
      {},
      el("span", {}, who(names, seat)),
      el("input", {
        type: "number",
        name: `score-${seat}`,
        value: scores?.[seat],
        min: 0,
        max: MOST_POINTS,
        required: true,
      }),
    );
  const details = {
    winners: group(say("Winners"), ticks("winners", dealtIn)),
    points: group(say("The deal's scores"), el("div", { class: "fields" }, dealtIn.map(scoreField))),
    forfeit: group(
      say("Out of the match"),
      ticks(
        "forfeit",
        dealtIn.filter((seat) => !sheet?.forfeited.includes(seat)),
      ),
    ),
  };
  const remedies = group(
    say("Remedy"),
    status === "finished"
      ? [
          choice("radio", "remedy", "none", say("None: the result stands"), { checked: true }),
          choice("radio", "remedy", "void", sheet ? say("Make the deal void") : say("Make the game void")),
          choice("radio", "remedy", "winners", say("Name other winners")),
          sheet && choice("radio", "remedy", "points", say("Set the deal's scores, as for a fine")),
          sheet && choice("radio", "remedy", "forfeit", say("Put a player out of the match")),
          el("small", {}, say("A remedy makes the dispute public, though not its notes.")),
        ]
      : el("small", {}, say("A remedy can be given only in a game that has finished.")),
  );
  const preview = el("div", { class: "stack preview", "aria-live": "polite" });
  const problem = el("p", { class: "problem", role: "alert" });
  const isTheArbiters = Boolean(dispute.finding.body.arbiter);
  const form = el(
    "form",
    { class: "stack ruling", oninput: keepAndFit, onsubmit: submit },
    group(
      say("Your ruling"),
      choice("radio", "decision", "upheld", say("Uphold the dispute"), { required: true, checked: isTheArbiters }),
      choice("radio", "decision", "rejected", say("Reject the dispute")),
    ),
    remedies,
    Object.values(details),
    preview,
    el(
      "label",
      {},
      el("span", {}, say("A note for the player (optional)")),
      el("textarea", { name: "note", maxlength: 1000, rows: 2 }),
    ),
    el("button", { class: "primary" }, say("Sign the ruling")),
    problem,
  );
  const chosenKind = () => (form.decision.value === "upheld" ? form.remedy?.value : undefined);

  /** Undefined if there is to be none. */
  function chosenRemedy() {
    const ticked = (name) => new FormData(form).getAll(name).map(Number);
    return {
      void: { void: true },
      winners: { winners: ticked("winners") },
      points: { points: seats.map(({ seat }) => Number(form[`score-${seat}`]?.value ?? 0)) },
      forfeit: { forfeit: ticked("forfeit") },
    }[chosenKind()];
  }

  function fit() {
    remedies.hidden = form.decision.value !== "upheld";
    for (const [kind, fields] of Object.entries(details)) fields.hidden = fields.disabled = kind !== chosenKind();
    const remedy = chosenRemedy();
    put(problem);
    put(preview, remedy && !namesNobody(remedy) && outcomeOf(game, remedy, names));
  }

  function keepAndFit() {
    drafts.set(nameOf(game, dispute), new FormData(form));
    fit();
  }

  async function submit(event) {
    event.preventDefault();
    const remedy = chosenRemedy();
    if (remedy && namesNobody(remedy)) return put(problem, say("Choose at least one player."));
    if (!confirm(say("Sign this ruling on dispute {id}? It is final.", dispute))) return;
    const ruling = { decision: form.decision.value, remedy, note: form.note.value.trim() || undefined };
    const draft = new FormData(form);
    drafts.delete(nameOf(game, dispute));
    form.inert = true;
    try {
      await post(`${gamePath(game.id)}/disputes/${dispute.id}/ruling`, ruling, { token: game.reader.token });
      await refresh();
      $(`dispute-${dispute.id}`)?.querySelector("summary").focus();
    } catch (error) {
      drafts.set(nameOf(game, dispute), draft);
      put(problem, tellProblem(error));
      if (error.code === "dispute_closed") await refresh();
    } finally {
      form.inert = false;
    }
  }

  fillIn(form, drafts.get(nameOf(game, dispute)));
  fit();
  return form;
}

/** For a dispute that was closed while this arbiter was at its form. Otherwise nothing. */
export function tellOfAnotherRuling(game, dispute) {
  const note = drafts.get(nameOf(game, dispute))?.get("note");
  if (note === undefined) return null;
  return el(
    "div",
    { class: "problem overtaken", role: "alert" },
    el("p", {}, say("Another arbiter ruled first, so your ruling was not signed.")),
    note && el("p", {}, say("Your note was:"), " ", el("bdi", {}, note)),
  );
}

const namesNobody = ({ winners, forfeit }) => (winners ?? forfeit)?.length === 0;

function outcomeOf({ id, match }, remedy, names) {
  if (!match) return el("p", { class: "notice" }, tellRemedy(remedy, names));
  const ruled = (deal) => (deal.id === id ? { ...deal, rulings: [...deal.rulings, { format: 3, remedy }] } : deal);
  const goal = termsOf(match.deals[0]).match;
  let sheet = sheetOf(match.deals.map(ruled), match.hasARematch);
  // A forfeit reaches the deal that is under way, so it may end the match there and then.
  const left = match.seats.filter(({ seat, vacant }) => !vacant && !isOutOfMatch(sheet, seat, goal));
  if (remedy.forfeit && left.length === 1) sheet = { ...sheet, status: "finished", winners: [left[0].seat] };
  return [
    el("h3", {}, say("The score sheet will become")),
    scoreSheet(sheet, goal, { ...match, current: id }),
    el("p", { class: "notice" }, tellMatchEnd(sheet, match.names) ?? say("The match goes on.")),
  ];
}

function fillIn(form, draft) {
  for (const field of draft ? form.querySelectorAll("[name]") : []) {
    if (["radio", "checkbox"].includes(field.type)) field.checked = draft.getAll(field.name).includes(field.value);
    else field.value = draft.get(field.name) ?? field.value;
  }
}

const group = (legend, ...choices) => el("fieldset", {}, el("legend", {}, legend), choices);

const choice = (type, name, value, label, more) =>
  el("label", { class: "check" }, el("input", { type, name, value, ...more }), label);
