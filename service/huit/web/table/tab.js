// Whether this tab may hold a stream open.
// A browser has six connections to a server, for all its tabs together. So only the tab that was used last holds one,
// and the others look from time to time.

import { joinOtherTabs } from "../common/tabs.js";

const otherTabs = new EventTarget();
const tellOtherTabs = joinOtherTabs("huit", () => otherTabs.dispatchEvent(new Event("message")));

export class Tab {
  isInFront = false;
  #asItIs = new AbortController();

  constructor(signal) {
    const on = (target, type, handler) => target.addEventListener(type, handler, { signal });
    on(otherTabs, "message", () => this.isInFront && this.#become(false));
    for (const type of ["focus", "pointerdown"]) on(window, type, () => this.isInFront || this.#become(true));
    // After a sleep or a change of network, a dead connection can look open for minutes.
    on(document, "visibilitychange", () => document.hidden || this.#become(true));
    for (const type of ["online", "offline"]) on(window, type, () => this.#asItIs.abort());
    signal.addEventListener("abort", () => this.#asItIs.abort());
    this.#become(!document.hidden);
  }

  /** A signal that aborts when any wait should begin afresh. */
  untilAChange() {
    return (this.#asItIs = new AbortController()).signal;
  }

  #become(isInFront) {
    this.isInFront = isInFront;
    if (isInFront) tellOtherTabs("in front");
    this.#asItIs.abort();
  }
}
