// The form with which an arbiter rules on a dispute. The viewer shows it under the finding.

import { gamePath, post } from "../common/api.js";
import { $, el, put } from "../common/dom.js";
import { say } from "../common/language.js";
import { who } from "../common/names.js";
import { tellProblem } from "../common/reasons.js";

/** By game and dispute, so that a note outlives the form's being drawn again. */
const drafts = new Map();

export function rulingForm(game, names, dispute, refresh) {
  const { status, seats } = game.boards.at(-1);
  const draft = `${game.id}.${dispute.id}`;
  const dealtIn = seats.filter(({ vacant }) => !vacant);
  const winners = group(
    say("Winners"),
    dealtIn.map(({ seat }) => choice("checkbox", "winner", seat, who(names, seat))),
  );
  const remedies = group(
    say("Remedy"),
    status === "finished"
      ? [
          choice("radio", "remedy", "none", say("None: the result stands"), { checked: true }),
          choice("radio", "remedy", "void", say("Make the game void")),
          choice("radio", "remedy", "winners", say("Name other winners")),
          el("small", {}, say("A remedy makes the dispute public, though not its notes.")),
        ]
      : el("small", {}, say("A remedy can be given only in a game that has finished.")),
  );
  const note = el("textarea", { name: "note", maxlength: 1000, rows: 2 }, drafts.get(draft));
  const problem = el("p", { class: "problem", role: "alert" });
  const form = el(
    "form",
    { class: "stack ruling", oninput: fit, onsubmit: submit },
    group(
      say("Your ruling"),
      choice("radio", "decision", "upheld", say("Uphold the dispute"), { required: true }),
      choice("radio", "decision", "rejected", say("Reject the dispute")),
    ),
    remedies,
    winners,
    el("label", {}, el("span", {}, say("A note for the player (optional)")), note),
    el("button", { class: "primary" }, say("Sign the ruling")),
    problem,
  );

  function fit() {
    drafts.set(draft, note.value);
    put(problem);
    remedies.hidden = form.decision.value !== "upheld";
    winners.hidden = remedies.hidden || form.remedy?.value !== "winners";
  }

  async function submit(event) {
    event.preventDefault();
    const chosen = { void: { void: true }, winners: { winners: new FormData(form).getAll("winner").map(Number) } };
    const remedy = remedies.hidden ? undefined : chosen[form.remedy?.value];
    if (remedy?.winners?.length === 0) return put(problem, say("Choose at least one winner."));
    if (!confirm(say("Sign this ruling on dispute {id}? It is final.", dispute))) return;
    const ruling = { decision: form.decision.value, remedy, note: note.value.trim() || undefined };
    form.inert = true;
    try {
      await post(`${gamePath(game.id)}/disputes/${dispute.id}/ruling`, ruling, { token: game.reader.token });
      await refresh();
      $(`dispute-${dispute.id}`)?.querySelector("summary").focus();
    } catch (error) {
      put(problem, tellProblem(error));
    } finally {
      form.inert = false;
    }
  }

  fit();
  return form;
}

const group = (legend, ...choices) => el("fieldset", {}, el("legend", {}, legend), choices);

const choice = (type, name, value, label, more) =>
  el("label", { class: "check" }, el("input", { type, name, value, ...more }), label);
