// Waiting before asking the server again.

import { pause } from "../client/huit.js";

export { pause };

const SHORTEST_MS = 1000;
const LONGEST_MS = 15_000;

/** Between two looks at something. The longer it has been quiet, the less often it is looked at. */
export const pauseAfterQuiet = (quietSince, signal) =>
  pause(Math.min(LONGEST_MS, SHORTEST_MS + (Date.now() - quietSince) / 40), signal);
