// Waiting before asking the server again.

const SHORTEST_MS = 1000;
const LONGEST_MS = 15_000;

/** It ends early when the network is back, when the tab is shown again, or when `signal` aborts. */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    const listening = new AbortController();
    const timer = setTimeout(done, signal?.aborted ? 0 : milliseconds);
    const options = { signal: listening.signal };

    function done() {
      clearTimeout(timer);
      listening.abort();
      resolve();
    }

    addEventListener("online", done, options);
    document.addEventListener("visibilitychange", () => document.hidden || done(), options);
    signal?.addEventListener("abort", done, options);
  });
}

/** Between two looks at something. The longer it has been quiet, the less often it is looked at. */
export const pauseAfterQuiet = (quietSince, signal) =>
  pause(Math.min(LONGEST_MS, SHORTEST_MS + (Date.now() - quietSince) / 40), signal);
