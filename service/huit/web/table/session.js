// One reader's link to a game: its log, its latest view, and the moves that they send.

import { gamePath, get, Problem, readLog } from "../common/api.js";
import { boardAfter, handAfter, hasEnded } from "../common/board.js";
import { keepReceipts, saveSeat } from "../common/saved.js";
import { deliver, isPending, queue } from "./outbox.js";
import { follow } from "./stream.js";

// The rest are good whatever was played meanwhile, so they go without `ply`.
const TIED_TO_A_PLY = ["play", "draw", "pass"];

export class Session {
  /** For each entry: `{entry, board, hand}`. */
  steps = [];
  view = null;
  onChange = () => {};
  onRefusal = () => {};
  #refreshing = false;

  /** Without a token, the reader is a spectator. */
  constructor(id, saved, signal) {
    this.id = id;
    this.seat = saved?.token ? saved.seat : undefined;
    this.options = { token: saved?.token, signal };
    this.slot = `move.${id}.${this.seat}`;
  }

  /** The last entry that can be shown: the view brings the names and legal actions that go with it. */
  get last() {
    return Math.min(this.steps.length - 1, this.view.seq);
  }

  get sending() {
    return isPending(this.slot);
  }

  async load() {
    const entries = await readLog(this.id, this.options);
    this.#take(entries, await get(gamePath(this.id), this.options));
  }

  /** Send the move that a reload interrupted, and follow the game to its end. */
  async run() {
    const { token, signal } = this.options;
    const onEntry = (entry) => this.#take([entry]);
    const following =
      !hasEnded(this.steps.at(-1).board) && follow(this.id, token, () => this.steps.length - 1, onEntry, signal);
    await Promise.all([following, this.sending && this.#deliver()]);
  }

  async send(action) {
    if (this.sending) return;
    const ply = TIED_TO_A_PLY.includes(action.type) ? this.view.ply : undefined;
    queue(this.slot, `${gamePath(this.id)}/actions`, { ...action, ply });
    this.onChange();
    await this.#deliver();
  }

  async #deliver() {
    try {
      const { entries, game } = await deliver(this.slot, this.options);
      keepReceipts(this.id, this.seat, entries);
      this.#take(entries, game);
    } catch (error) {
      if (!(error instanceof Problem) || error.status === 401) throw error;
      if (error.receipt) keepReceipts(this.id, this.seat, [error.receipt]);
      this.onRefusal(error);
      this.onChange();
    }
  }

  /** Answers and the stream overlap, and come in any order. An entry that comes early comes again on the stream. */
  #take(entries, view) {
    for (const entry of entries) {
      if (entry.body.seq !== this.steps.length) continue;
      const last = this.steps.at(-1);
      if (last && entry.body.prev !== last.entry.hash) return location.reload(); // a backup was restored
      this.steps.push({ entry, board: boardAfter(last?.board, entry), hand: handAfter(last?.hand, entry, this.seat) });
    }
    if (view && view.seq > (this.view?.seq ?? -1)) {
      this.view = view;
      const seats = view.seats.map(({ name, kind }) => ({ name, kind }));
      if (view.you) saveSeat(this.id, this.seat, { seats, status: view.status });
    }
    this.onChange();
    this.#refresh();
  }

  async #refresh() {
    if (this.#refreshing || this.view.seq >= this.steps.length - 1) return;
    this.#refreshing = true;
    // A 401 means that the seat has moved, which the stream reports.
    const view = await get(gamePath(this.id), this.options).catch((error) =>
      error.status === 401 ? null : Promise.reject(error),
    );
    this.#refreshing = false;
    if (view) this.#take([], view);
  }
}
