// Bots answer at once. This shows their entries one by one, so that a person can follow.

const BEAT_MS = 850;
const LONGEST_BACKLOG = 12;

export class Pacer {
  #timer = null;

  /** `isPaced()` is the player's choice. What was played before the page opened is shown at once. */
  constructor(session, isPaced, onShow) {
    Object.assign(this, { session, isPaced, onShow, shown: session.steps.length - 1 });
  }

  get behind() {
    return this.shown < this.session.steps.length - 1;
  }

  advance() {
    const { steps, view } = this.session;
    const waits = () => steps[this.shown + 1].entry.body.actor === "bot" && steps.length - this.shown <= LONGEST_BACKLOG;
    while (this.behind && !(this.isPaced() && waits())) this.shown++;
    if (this.behind && this.#timer === null) {
      // The player's clock is already running, so the show may take only a tenth of it.
      const share = ((view.turn_seconds ?? Infinity) * 100) / (steps.length - this.shown);
      this.#timer = setTimeout(() => this.#jump(this.shown + 1), Math.min(BEAT_MS, share));
    }
    this.onShow();
  }

  skip() {
    this.#jump(Infinity);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = null;
  }

  #jump(seq) {
    this.stop();
    this.shown = Math.min(seq, this.session.steps.length - 1);
    this.advance();
  }
}
