// The time that is left for the turn.

import { serverNow } from "../common/api.js";
import { update } from "../common/dom.js";

/** It stands on the felt, and in each choice that may cover that. */
export function drawClock({ deadline, turn_seconds }) {
  const left = Math.min(turn_seconds, Math.max(0, Math.ceil((Date.parse(deadline) - serverNow()) / 1000)));
  const [hours, minutes, seconds] = [left / 3600, (left / 60) % 60, left % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  for (const clock of document.querySelectorAll(".clock")) {
    clock.hidden = !deadline;
    if (deadline) update(clock, hours ? `${hours} h ${two(minutes)}` : `${minutes}:${two(seconds)}`);
    clock.classList.toggle("short", left <= 10);
  }
}
