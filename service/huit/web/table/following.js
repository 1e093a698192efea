// Waiting for a game's next entries.
// A browser has six connections to a server, for all its tabs together. So only the tab that was used last holds a
// request open, and the others look from time to time.

import { gamePath, get } from "../common/api.js";
import { pauseAfterQuiet } from "../common/pauses.js";

const WAIT_SECONDS = 25;
const otherTabs = new BroadcastChannel("huit");

export class Follower {
  #isInFront = false;
  #waiting = new AbortController();
  #quietSince = Date.now();

  constructor(id, { token, signal }) {
    this.id = id;
    this.token = token;
    const on = (target, type, handler) => target.addEventListener(type, handler, { signal });
    on(otherTabs, "message", () => this.#isInFront && this.#become(false));
    for (const type of ["focus", "pointerdown"]) on(window, type, () => this.#isInFront || this.#become(true));
    // After a sleep or a change of network, a dead connection can look open for minutes.
    on(document, "visibilitychange", () => document.hidden || this.#become(true));
    for (const type of ["online", "offline"]) on(window, type, () => this.#waiting.abort());
    signal.addEventListener("abort", () => this.#waiting.abort());
    this.#become(!document.hidden);
  }

  /** It returns when the game is worth another look, with the entries after `seq` if it has them already. */
  async wait(seq, hasEnded) {
    const { signal } = (this.#waiting = new AbortController());
    if (seq !== this.seq) [this.seq, this.#quietSince] = [seq, Date.now()];
    // A rematch or a ruling comes after the log's end, and so with no entry.
    if (this.#isInFront && !hasEnded) {
      const path = `${gamePath(this.id)}/log?after=${seq}&wait=${WAIT_SECONDS}&rewinds=true`;
      const options = { token: this.token, signal, once: true, patience: (WAIT_SECONDS + 10) * 1000 };
      const page = await get(path, options).catch(() => null); // the look that follows meets the cause again
      if (page?.entries.length) return page.entries;
      await pauseAfterQuiet(Date.now(), signal);
    } else {
      await pauseAfterQuiet(this.#quietSince, signal);
    }
    return [];
  }

  #become(isInFront) {
    this.#isInFront = isInFront;
    if (isInFront) otherTabs.postMessage("in front");
    this.#waiting.abort();
  }
}
