// Saying why a reader is not shown what their link asked for.

import { $, el, update } from "../common/dom.js";
import { say } from "../common/language.js";
import { ROOT } from "../common/root.js";

export function drawLacking(game, asked) {
  const text = whatLacks(game, asked);
  update($("lacking"), text && el("p", { class: "notice" }, text));
}

function whatLacks({ reader, disputes, refusals }, { isFromDesk, seat, dispute, refusal }) {
  if (isFromDesk && !reader.isArbiter) {
    const link = el("a", { href: `${ROOT}/desk` }, say("Open the desk"));
    return [say("This tab has no arbiter's key, so it shows only what anyone may see."), " ", link];
  }
  const lacksDispute = dispute && !disputes.some(({ id }) => id === dispute);
  const lacksRefusal = refusal && !refusals.some(({ body }) => `${body.seat}-${body.n}` === refusal);
  if (lacksDispute || lacksRefusal) return say("This link is to a dispute or a refusal that this device may not see.");
  const lacksSeat = Number.isInteger(seat) && !reader.token;
  return lacksSeat && say("This device does not hold that seat, so it shows only what anyone may see.");
}
