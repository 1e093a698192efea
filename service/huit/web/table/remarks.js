// The table's answer to a tap: a hint, why a card cannot be played, or why a request was refused.

import { $, el, put, update } from "../common/dom.js";
import { joined, phrase, say } from "../common/language.js";
import { tellProblem } from "../common/reasons.js";
import { tellAction } from "../common/story.js";

const READING_MS = 8000;
let holdsAt = null;
let timer;

export function clearRemark() {
  clearTimeout(timer);
  holdsAt = null;
  put($("refusal"));
}

/** It is about the position after entry `seq`, and goes with that. */
export function remarkOnPosition(content, seq, kind) {
  show(content, kind);
  holdsAt = seq;
}

export function withdrawOutdatedRemark(seq) {
  if (holdsAt !== null && holdsAt !== seq) clearRemark();
}

/** `sentAfter` is the last entry that the player had seen. The remark stays long enough to be read, whoever plays. */
export function remarkOnProblem(error, { steps, seat }, sentAfter) {
  const isClocks = ({ entry: { body } }) => body.actor === "clock" && body.seat === seat;
  const wasTooLate = error.problem?.receipt && steps.slice(sentAfter + 1).some(isClocks);
  if (error.code === "carte_not_allowed") show(say("Too late to say Carte."), "problem");
  else show(wasTooLate ? say("Too late: the clock played for you.") : tellProblem(error), "problem");
  timer = setTimeout(clearRemark, READING_MS);
}

/** A move is answered at once as a rule, so the style sheet shows this only after a moment. */
export function drawUnanswered({ unanswered }, names) {
  const actions = joined(unanswered.map((action) => tellAction(action, names)));
  update(
    $("unanswered"),
    actions.length > 0 && el("p", { class: "notice" }, phrase("On its way: {actions}.", { actions })),
  );
}

function show(content, kind) {
  clearRemark();
  $("refusal").className = kind;
  put($("refusal"), content);
  $("refusal").scrollIntoView({ block: "nearest" });
}
