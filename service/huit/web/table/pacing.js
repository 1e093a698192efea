// Bots answer at once. This shows their entries one by one, so that a person can follow.

const BEAT_MS = 850;
const LONGEST_BACKLOG = 12;

export class Pacer {
  #timer = null;

  /** `isPaced()` is the player's choice. What was played before the page opened is shown at once. */
  constructor(session, isPaced, onShow) {
    Object.assign(this, { session, isPaced, onShow, shown: session.last });
  }

  get behind() {
    return this.shown < this.session.last;
  }

  advance() {
    const { steps, view, last } = this.session;
    const waits = () => steps[this.shown + 1].entry.body.actor === "bot" && last - this.shown <= LONGEST_BACKLOG;
    while (this.behind && !(this.isPaced() && waits())) this.shown++;
    if (this.behind && this.#timer === null) {
      // The player's clock is already running, so the show may take only a tenth of it.
      const share = ((view.turn_seconds ?? Infinity) * 100) / (last - this.shown);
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
    this.shown = Math.min(seq, this.session.last);
    this.advance();
  }
}
