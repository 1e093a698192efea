// What a game is played to, and against which clock, in words.

import { counted, later, say } from "./language.js";

/** A view has it as `max_timeouts`, but a record does not. */
const MAX_TIMEOUTS = 3;

const CLOCK = later(
  "A turn lasts {time}. After that the clock plays for you, and if that happens {count} times in a row, you resign.",
);

export function duration(seconds) {
  if (seconds % 3600 === 0) return `${seconds / 3600}\u00a0h`;
  return seconds % 60 === 0 ? `${seconds / 60}\u00a0min` : `${seconds}\u00a0s`;
}

const tellClock = (seconds) =>
  seconds ? say(CLOCK, { time: duration(seconds), count: MAX_TIMEOUTS }) : say("Turns are not timed.");

export function tellGoal({ points, knockout, deals, wins, scoring }) {
  if (scoring && deals)
    return counted(
      "The match is {count} deal. Its winner collects the others' points.",
      "The match is {count} deals. Each winner collects the others' points, and the highest score wins.",
      deals,
    );
  if (scoring) return say("Each winner collects the others' points, and the first to reach {points} wins.", { points });
  if (wins)
    return counted(
      "The first to win {count} deal takes the match.",
      "The first to win {count} deals takes the match.",
      wins,
    );
  if (deals)
    return counted(
      "The match is {count} deal, and the lowest score wins.",
      "The match is {count} deals, and the lowest score wins.",
      deals,
    );
  return knockout
    ? say("Whoever reaches {points} points is out, and the last one left wins.", { points })
    : say("The match ends when someone reaches {points} points, and the lowest score wins.", { points });
}

const tellFine = ({ fine }) => fine > 0 && `${say("Giving up a deal costs a fine of {fine}.", { fine })} `;

/** From a view. */
export const tellTerms = ({ match, turn_seconds }) => [
  match && [`${tellGoal(match)} `, tellFine(match)],
  tellClock(turn_seconds),
];
