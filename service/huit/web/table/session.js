// One reader's link to a game: its log, its latest view, and the requests that they send.

import { PLIES } from "../client/huit.js";
import { ApiError, gamePath, get, logOf, newRequest, outbox, pending } from "../common/api.js";
import { boardAfter, handAfter, hasEnded } from "../common/board.js";
import { say } from "../common/language.js";
import { pauseAfterQuiet } from "../common/pauses.js";
import { isOpen } from "../common/rulings.js";
import { keepReceipts, savedSeat, saveSeat } from "../common/saved.js";
import { readOnwards } from "./onwards.js";
import { Tab } from "./tab.js";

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
  #outbox = outbox();
  #log;
  #quietSince = Date.now();

  /** Without a token, the reader is a spectator. */
  constructor(id, saved, signal) {
    this.id = id;
    this.saved = saved;
    this.seat = saved?.token ? saved.seat : undefined;
    this.options = { token: saved?.token, signal };
    this.#log = logOf(id, { ...this.options, onEntry: (entry) => this.#addStep(entry) });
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
    const tab = new Tab(this.options.signal);
    while (!this.options.signal.aborted) {
      const signal = tab.untilAChange();
      // A rematch or a ruling comes after the log's end, and so with no entry.
      if (!tab.isInFront || hasEnded(this.view)) await pauseAfterQuiet(this.#quietSince, signal);
      else for await (const _ of this.#log.follow(signal)) await this.catchUp();
      await this.catchUp();
    }
  }

  async catchUp() {
    const view = await this.#log.look();
    if (view.moved && !hasEnded(view)) {
      // The server says the same to a seat, but lets an onlooker see the game as it was left.
      throw new ApiError(409, "game_moved", say("This game has moved to another server, and goes on there."));
    }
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
    return interrupted.map((kind) => this.#deliver(kind, pending(this.#slot(kind))));
  }

  #slot(kind) {
    return `${kind}.${this.id}.${this.seat}`;
  }

  async #send(kind, path, body) {
    this.options.signal.throwIfAborted(); // the screen has been left, and the next is slow to come
    if (!this.#sending.has(kind)) await this.#deliver(kind, newRequest(this.path + path, body));
  }

  async #deliver(kind, request) {
    const take = (answer) => this.#take(answer);
    this.#sending.set(kind, request);
    this.onChange();
    try {
      await this.#outbox.send(this.#slot(kind), request, { ...this.options, take });
    } finally {
      this.#sending.delete(kind);
      if (!this.options.signal.aborted) this.onChange();
    }
  }

  /** An answer, or a refusal. */
  async #take({ game, entries = [], receipt }) {
    keepReceipts(this.id, this.seat, receipt ? [receipt] : entries);
    this.refusal = receipt ?? this.refusal;
    await this.#log.take(entries);
    await (game?.you ? this.#see(game) : this.catchUp());
  }

  #addStep(entry) {
    const last = this.steps.at(-1);
    this.steps.push({ entry, board: boardAfter(last?.board, entry), hand: handAfter(last?.hand, entry, this.seat) });
    this.#quietSince = Date.now();
  }

  async #see(view) {
    await this.#log.readUpTo(view.seq);
    await Promise.all([this.#readOnwards(view), this.#readDisputes()]);
    if (view.seq < this.view?.seq) return;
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
