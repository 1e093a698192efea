// Following a game's log with EventSource, until `signal` aborts or the game ends.

import { gamePath, pause, post, reportTrouble } from "../common/api.js";
import { ROOT } from "../common/root.js";

/** `lastSeq()` is the last entry that the caller has. Rejects with a 401 once the token has been replaced. */
export async function follow(id, token, lastSeq, onEntry, signal) {
  for (let outcome; outcome !== "done" && !signal.aborted;) {
    // EventSource cannot send a header, and the token must not stand in a URL: a short-lived ticket does.
    const ticket = token && (await post(`${gamePath(id)}/stream-tickets`, undefined, { token, signal }));
    const url = new URL(ticket ? ticket.url : `${ROOT}${gamePath(id)}/stream`, location.origin);
    url.searchParams.set("after", lastSeq());
    url.searchParams.set("rewinds", true);
    outcome = await listen(url, onEntry, signal);
    if (outcome === "refused") await pause(1000);
  }
}

function listen(url, onEntry, signal) {
  return new Promise((resolve) => {
    const source = new EventSource(url);
    const listening = new AbortController();
    const on = (target, type, handler) => target.addEventListener(type, handler, { signal: listening.signal });

    function finish(outcome) {
      source.close();
      listening.abort();
      reportTrouble(source, false);
      resolve(outcome);
    }

    on(source, "open", () => reportTrouble(source, false));
    on(source, "message", ({ data }) => {
      const entry = JSON.parse(data);
      if (entry.body.secret) finish("done");
      onEntry(entry);
    });
    on(source, "rewound", () => location.reload()); // a backup was restored, and what is on screen is no more
    // It reconnects by itself after a network failure, but gives up for good on any answer but 200.
    on(source, "error", () =>
      source.readyState === EventSource.CLOSED ? finish("refused") : reportTrouble(source, true),
    );
    // After a sleep or a change of network, a dead connection can look open for minutes.
    on(window, "online", () => finish("stale"));
    on(document, "visibilitychange", () => document.hidden || finish("stale"));
    on(window, "offline", () => reportTrouble(source, true));
    on(signal, "abort", () => finish("done"));
  });
}
