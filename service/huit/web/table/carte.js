// Saying Carte. It may be pressed before the play, while the play is on its way, or after it, and is said when it can be.

import { serverNow } from "../common/api.js";
import { $ } from "../common/dom.js";
import { say } from "../common/language.js";
import { pause } from "../common/pauses.js";
import { savedSeat, saveSeat } from "../common/saved.js";
import { remarkOnPosition } from "./remarks.js";

// What a bot at the normal pace leaves a player.
const GRACE_MS = 1000;

export class Carte {
  /** Set while a play is held back, so that Carte can still go with it. */
  #grace = null;
  #saidAfter = null;

  constructor(session, attempt) {
    this.session = session;
    this.attempt = attempt;
    $("carte").onclick = () => this.#press();
  }

  get isHoldingAPlay() {
    return this.#grace !== null;
  }

  /** For a play that leaves one card. A bot that takes no time would catch it at once, so it then waits a moment. */
  async goesWithPlay() {
    const { bot_seconds, deadline, seats } = this.session.view;
    const hasTime = !deadline || Date.parse(deadline) - serverNow() > 3 * GRACE_MS;
    if (!this.#isWanted && bot_seconds === 0 && seats.some(({ kind }) => kind === "bot") && hasTime) {
      this.#grace = new AbortController();
      this.draw();
      await pause(GRACE_MS, this.#grace.signal);
      this.#grace = null;
    }
    return this.#isWanted;
  }

  draw() {
    const { session } = this;
    const [now] = session.listed("carte");
    const mayComeNext = session.listed("play").some(({ carte }) => carte) || session.now.hand.length === 2;
    const isDue = now && this.#isWanted && this.#saidAfter !== session.view.seq;
    if (now || !mayComeNext) this.#wish = false;
    const isOffered = mayComeNext && !now && !this.#grace;
    $("carte").classList.toggle("urgent", Boolean(now || this.#grace));
    $("carte").classList.toggle("offered", isOffered);
    if (isOffered) $("carte").setAttribute("aria-pressed", this.#isWanted);
    else $("carte").removeAttribute("aria-pressed");
    if (!isDue) return;
    this.#saidAfter = session.view.seq;
    this.attempt(session.act(now));
  }

  #press() {
    const { view, seat, isSending } = this.session;
    this.#wish = true;
    this.#grace?.abort();
    this.draw();
    if (this.#wish || isSending || this.session.isSending || view.seats[seat].said_carte) return;
    const told = this.session.caught
      ? say("Too late: you have been caught. You can press Carte before you play.")
      : say("Say Carte as you play your last card but one.");
    remarkOnPosition(told, view.seq, "notice");
  }

  get #isWanted() {
    return this.#wish || $("auto-carte").checked;
  }

  /** Saved with the seat, so that it outlasts a reload or a change of language. */
  get #wish() {
    return Boolean(savedSeat(this.session.match.id, this.session.seat)?.carte);
  }

  set #wish(carte) {
    if (carte !== this.#wish) saveSeat(this.session.match.id, this.session.seat, { carte });
  }
}
