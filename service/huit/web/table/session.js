// One reader's link to a game: its log, its latest view, and the requests that they send.

import { gamePath, get, Problem, readLog } from "../common/api.js";
import { boardAfter, handAfter, hasEnded, PLIES } from "../common/board.js";
import { say } from "../common/language.js";
import { isOpen } from "../common/rulings.js";
import { keepReceipts, savedSeat, saveSeat } from "../common/saved.js";
import { Follower } from "./following.js";
import { readOnwards } from "./onwards.js";
import { deliver, pending, queue } from "./outbox.js";

// A seat has a slot in the outbox for each, so that a resignation can wait behind a move.
const KINDS = ["move", "carte", "contre_carte", "resign", "handover"];
const PARTINGS = ["replace_token", "leave", "substitute"];

export class Session {
  /** For each entry: `{entry, board, hand}`. It may run ahead of the view, and never lags behind. */
  steps = [];
  view = null;
  /** What `readOnwards` gives. */
  onwards = {};
  disputes = [];
  /** The receipt of this seat's last refusal. */
  refusal = null;
  onChange = () => {};
  /** By kind, the requests that are on their way. */
  #sending = new Map();
  #lastSent = Promise.resolve();

  /** Without a token, the reader is a spectator. */
  constructor(id, saved, signal) {
    this.id = id;
    this.saved = saved;
    this.seat = saved?.token ? saved.seat : undefined;
    this.options = { token: saved?.token, signal };
  }

  get path() {
    return gamePath(this.id);
  }

  /** The step that the view shows. */
  get now() {
    return this.steps[this.view.seq];
  }

  /** The view whose deadline concerns the reader: once this game is over, that of a next deal which is waiting. */
  get timed() {
    return this.onwards.latest?.status === "waiting" ? this.onwards.latest : this.view;
  }

  get isSending() {
    return this.#sending.size > 0;
  }

  /** The actions that the server has not answered yet. */
  get unanswered() {
    return [...this.#sending.values()].map(({ body }) => body).filter(({ type }) => type);
  }

  /** The entry that took the saved seat from this device, if one has. */
  get parting() {
    if (!this.saved || this.saved.token) return undefined;
    const { seat, seq = 0 } = this.saved;
    const isParting = ({ action, seat: its }) => its === seat && PARTINGS.includes(action.type);
    return this.steps
      .slice(seq + 1)
      .map(({ entry }) => entry.body)
      .find(isParting);
  }

  /** The host's rights go to another device with the seat. */
  get isHost() {
    const { action, actor } = this.parting ?? {};
    return Boolean(this.saved?.host_token) && !(action?.type === "replace_token" && actor === "player");
  }

  /** Whether the reader has a hand that this page can play. */
  get canAct() {
    const mine = this.view.seats[this.seat];
    return Boolean(mine) && this.view.status === "playing" && !mine.resigned && !mine.vacant && !mine.public_key;
  }

  async follow() {
    const follower = new Follower(this.id, this.options);
    while (!this.options.signal.aborted) {
      this.#take(await follower.wait(this.view.seq, hasEnded(this.view)));
      await this.catchUp();
    }
  }

  async catchUp() {
    const known = this.steps.length - 1;
    const view = await get(this.path, this.options);
    if (view.moved && !hasEnded(view)) {
      // The server says the same to a seat, but lets an onlooker see the game as it was left.
      throw new Problem(409, { detail: say("This game has moved to another server, and goes on there.") });
    }
    if (view.seq < known) return location.reload(); // a backup was restored
    await this.#see(view);
  }

  act(action) {
    const isPly = PLIES.includes(action.type);
    // The rest are good whatever was played meanwhile, so they go without `ply`.
    return this.#send(isPly ? "move" : action.type, "/actions", isPly ? { ...action, ply: this.view.ply } : action);
  }

  handOver() {
    return this.#send("handover", `/seats/${this.seat}/substitute`, { bot: "strong" });
  }

  /** Send again what a reload interrupted. It gives a promise for each request. */
  resume() {
    const interrupted = KINDS.filter((kind) => pending(this.#slot(kind)));
    return interrupted.map((kind) => this.#inTurn(kind, pending(this.#slot(kind))));
  }

  #slot(kind) {
    return `${kind}.${this.id}.${this.seat}`;
  }

  async #send(kind, path, body) {
    this.options.signal.throwIfAborted(); // the screen has been left, and the next is slow to come
    if (!this.#sending.has(kind)) await this.#inTurn(kind, queue(this.#slot(kind), this.path + path, body));
  }

  /** Requests go in the order in which they were made. */
  async #inTurn(kind, request) {
    this.#sending.set(kind, request);
    const sent = this.#lastSent.then(() => this.#deliver(kind, request));
    this.#lastSent = sent.catch(() => {});
    this.onChange();
    try {
      await sent;
    } finally {
      this.#sending.delete(kind);
      if (!this.options.signal.aborted) this.onChange();
    }
  }

  async #deliver(kind, request) {
    try {
      const { entries, game } = await deliver(this.#slot(kind), request, this.options);
      keepReceipts(this.id, this.seat, entries);
      this.#take(entries);
      await (game.you ? this.#see(game) : this.catchUp());
    } catch (error) {
      if (error.receipt) {
        this.refusal = error.receipt;
        keepReceipts(this.id, this.seat, [error.receipt]);
        await this.catchUp();
      }
      throw error;
    }
  }

  /** Answers and the log overlap, and come in any order. An entry that comes early is read again later. */
  #take(entries) {
    for (const entry of entries) {
      if (entry.body.seq !== this.steps.length) continue;
      const last = this.steps.at(-1);
      if (last && entry.body.prev !== last.entry.hash) return location.reload(); // a backup was restored
      this.steps.push({ entry, board: boardAfter(last?.board, entry), hand: handAfter(last?.hand, entry, this.seat) });
    }
  }

  async #see(view) {
    const after = this.steps.length - 1;
    if (view.seq > after) this.#take(await readLog(this.id, { ...this.options, after }));
    await Promise.all([this.#readOnwards(view), this.#readDisputes()]);
    if (view.seq < this.view?.seq || view.seq >= this.steps.length) return;
    if (view.you && view.seq !== this.view?.seq) {
      const seats = view.seats.map(({ name, kind, open, vacant }) => ({ name, kind, open, vacant }));
      saveSeat(this.id, this.seat, { seats, status: view.status, seq: view.seq });
    }
    this.view = view;
    this.onChange();
  }

  /** During a deal, the sheet is read once. */
  async #readOnwards(view) {
    if (hasEnded(view) || !this.view) this.onwards = await readOnwards(view, this.options.signal, this.onwards);
  }

  /** They are opened in the viewer, which marks the saved seat. */
  async #readDisputes() {
    const isAwaited = this.disputes.some(isOpen) || savedSeat(this.id, this.seat)?.disputed;
    if (this.seat === undefined || (this.view && !isAwaited)) return;
    const { disputes } = await get(`${this.path}/disputes`, this.options);
    if (!this.view && disputes.length) saveSeat(this.id, this.seat, { disputed: true });
    this.disputes = disputes;
  }
}
