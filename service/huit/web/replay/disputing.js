// Opening a dispute: with the seat that is saved on this device, or as an arbiter whom nobody has asked.

import { gamePath, post } from "../common/api.js";
import { $, put } from "../common/dom.js";
import { phrase, say } from "../common/language.js";
import { viewerLink } from "../common/links.js";
import { rememberDisputes } from "../common/own_disputes.js";
import { tellProblem } from "../common/reasons.js";
import { showDispute } from "./findings.js";
import { tellMoment } from "./moments.js";

let shownFor;
let writtenFor;

export function drawDisputeForm(game, moment, refresh) {
  const [{ sealed, refused, seq }, { seat, token, isArbiter }] = [moment, game.reader];
  const form = $("dispute-form");
  const isAllowed = seat !== undefined && (!refused || sealed.body.seat === seat);
  // The note stays, but it must not be sent about another move by mistake.
  if (sealed?.hash !== shownFor) $("dispute").open = false;
  shownFor = sealed?.hash;
  if (game.id !== writtenFor) form.reset();
  writtenFor = game.id;
  $("rule-here").hidden = !sealed || !isArbiter || Boolean(refused);
  $("dispute").hidden = !sealed || Boolean(isArbiter);
  $("no-dispute").hidden = isAllowed;
  form.hidden = !isAllowed;
  put(
    $("disputed-move"),
    sealed && phrase("You are disputing, at entry {seq}: {move}", { seq, move: tellMoment(game, moment) }),
  );
  put($("dispute-problem"));

  async function open(asked, control) {
    control.inert = true;
    try {
      const dispute = await post(`${gamePath(game.id)}/disputes`, asked, { token });
      if (!isArbiter) rememberDisputes(game.reader, [dispute]);
      form.reset();
      $("dispute").open = false;
      if (game.fileName) return location.assign(viewerLink({ game: game.id, seat, dispute: dispute.id })); // the file lacks it
      await refresh();
      showDispute(dispute.id);
    } catch (error) {
      put($("dispute-problem"), tellProblem(error));
    } finally {
      control.inert = false;
    }
  }

  $("rule-here").onclick = () => {
    const question = say(
      "This game has not finished, so a ruling can have no remedy yet. Open a dispute all the same?",
    );
    if (game.boards.at(-1).status === "finished" || confirm(question)) open({ seq }, $("rule-here"));
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    open({ ...(refused ? { refusal: sealed.body.n } : { seq }), note: form.note.value.trim() || undefined }, form);
  };
}
