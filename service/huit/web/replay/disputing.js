// Opening a dispute, with the seat that is saved on this device.

import { gamePath, post } from "../common/api.js";
import { $, put } from "../common/dom.js";
import { phrase } from "../common/language.js";
import { viewerLink } from "../common/links.js";
import { tellProblem } from "../common/reasons.js";
import { saveSeat } from "../common/saved.js";
import { showDispute } from "./findings.js";
import { tellMoment } from "./moments.js";

let shownFor;

export function drawDisputeForm(game, moment, refresh) {
  const [{ sealed, refused, seq }, { seat, token, isArbiter }] = [moment, game.reader];
  const form = $("dispute-form");
  const isAllowed = seat !== undefined && (!refused || sealed.body.seat === seat);
  // The note stays, but it must not be sent about another move by mistake.
  if (sealed?.hash !== shownFor) $("dispute").open = false;
  shownFor = sealed?.hash;
  $("dispute").hidden = !sealed || Boolean(isArbiter);
  $("no-dispute").hidden = isAllowed;
  form.hidden = !isAllowed;
  put(
    $("disputed-move"),
    sealed && phrase("You are disputing, at entry {seq}: {move}", { seq, move: tellMoment(game, moment) }),
  );
  put($("dispute-problem"));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const about = refused ? { refusal: sealed.body.n } : { seq };
    form.inert = true;
    try {
      const { id } = await post(
        `${gamePath(game.id)}/disputes`,
        { ...about, note: form.note.value.trim() || undefined },
        { token },
      );
      saveSeat(game.id, seat, { disputed: true });
      form.reset();
      $("dispute").open = false;
      if (game.fileName) return location.assign(viewerLink({ game: game.id, seat, dispute: id })); // the file lacks it
      await refresh();
      showDispute(id);
    } catch (error) {
      put($("dispute-problem"), tellProblem(error));
    } finally {
      form.inert = false;
    }
  };
}
