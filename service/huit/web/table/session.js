// One reader's link to a deal of a match: its log, its latest view, and the requests that they send.

import { PLIES } from "../client/huit.js";
import { ApiError, gamePath, get, logOf, newRequest, outbox, pending } from "../common/api.js";
import { boardAfter, handAfter, hasEnded } from "../common/board.js";
import { say } from "../common/language.js";
import { readEarlierNames, readMatch } from "../common/match.js";
import { readOwnDisputes, rememberDisputes } from "../common/own_disputes.js";
import { pauseAfterQuiet } from "../common/pauses.js";
import { isOpen } from "../common/rulings.js";
import { keepReceipts, savedSeat, saveSeat } from "../common/saved.js";
import { Tab } from "./tab.js";

// A seat has a slot in the outbox for each, so that a resignation can wait behind a move.
const KINDS = ["move", "carte", "contre_carte", "resign", "handover", "forfeit"];
// A ruling is no entry, so no stream tells of it.
const RULINGS_SECONDS = 5;

export class Session {
  /** For each entry: `{entry, board, hand}`. It may run ahead of the view, and never lags behind. */
  steps = [];
  view = null;
  /** What `readEarlierNames` gives. */
  earlierNames = [];
  /** Every seat's, once a deal of a match has ended. */
  hands = null;
  /** Those of this deal that the reader may see, and the reader's own in any deal. */
  disputes = [];
  ownDisputes = [];
  /** The receipt of this seat's last refusal. */
  refusal = null;
  onChange = () => {};
  /** By kind, the requests that are on their way. */
  #sending = new Map();
  #outbox = outbox();
  #log;
  #quietSince = Date.now();
  #lookedAroundAt = 0;

  /** `match` is as `readMatch` gives it. Without a token, the reader is a spectator. */
  constructor(match, saved, signal) {
    this.match = match;
    this.id = match.deal.id;
    this.saved = saved;
    this.seat = saved?.token ? saved.seat : undefined;
    this.options = { token: saved?.token, signal };
    this.#log = logOf(this.id, { ...this.options, onEntry: (entry) => this.#addStep(entry) });
  }

  get path() {
    return gamePath(this.id);
  }

  /** The step that the view shows. */
  get now() {
    return this.steps[this.view.seq];
  }

  /** The next deal or the rematch, while it waits for its players. */
  get gathering() {
    return [this.match.last, this.match.rematch].find((view) => view?.status === "waiting" && view.id !== this.id);
  }

  get isSending() {
    return this.#sending.size > 0;
  }

  /** The actions that the server has not answered yet. */
  get unanswered() {
    return [...this.#sending.values()].map(({ body }) => body).filter(({ type }) => type);
  }

  /** The event in which the reader was caught without Carte, until they next move. */
  get caught() {
    const bodies = this.steps.slice(0, this.view.seq + 1).map(({ entry }) => entry.body);
    const moved = bodies.findLastIndex(({ seat, action }) => seat === this.seat && PLIES.includes(action.type));
    const events = bodies.slice(moved + 1).flatMap((body) => body.events);
    return events.find(({ type, seat }) => type === "caught" && seat === this.seat);
  }

  /** Whether the reader has a hand that this page can play. */
  get canAct() {
    const mine = this.view.seats[this.seat];
    return Boolean(mine) && this.view.status === "playing" && !mine.resigned && !mine.vacant && !mine.public_key;
  }

  /** The reader's legal actions of one type. */
  listed(type) {
    return this.canAct ? this.view.you.legal_actions.filter((action) => action.type === type) : [];
  }

  async follow() {
    const tab = new Tab(this.options.signal);
    while (!this.options.signal.aborted) {
      const signal = tab.untilAChange();
      if (tab.isInFront && this.gathering) await this.#awaitAnEntryIn(this.gathering, signal);
      else if (!tab.isInFront || hasEnded(this.view)) await pauseAfterQuiet(this.#quietSince, signal);
      else for await (const _ of this.#log.follow(signal)) await this.#keepUp();
      await this.#keepUp();
    }
  }

  /** During play, rulings are looked for now and then, and only once the latest move is on screen. */
  async #keepUp() {
    await this.catchUp();
    const isDue = Date.now() > this.#lookedAroundAt + RULINGS_SECONDS * 1000 || this.ownDisputes.some(isOpen);
    if (hasEnded(this.view) || !isDue) return;
    await this.#lookAround(this.view);
    this.onChange();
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

  forfeit() {
    return this.#send("forfeit", `/seats/${this.seat}/forfeit`, {});
  }

  /** Send again what a reload interrupted. It gives a promise for each request. */
  resume() {
    const interrupted = KINDS.filter((kind) => pending(this.#slot(kind)));
    return interrupted.map((kind) => this.#deliver(kind, pending(this.#slot(kind))));
  }

  #slot(kind) {
    return `${kind}.${this.match.id}.${this.seat}`;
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

  /** An answer, or a refusal. Between deals, it is about the next one. */
  async #take({ game, entries = [], receipt }) {
    keepReceipts(this.match.id, this.seat, receipt ? [receipt] : entries);
    if (receipt?.body.game === this.id) this.refusal = receipt;
    await this.#log.take(entries.filter(({ body }) => body.game === this.id));
    await (game?.you && game.id === this.id ? this.#see(game) : this.catchUp());
  }

  async #awaitAnEntryIn({ id, seq }, signal) {
    try {
      await get(`${gamePath(id)}/log?after=${seq}&wait=${RULINGS_SECONDS}`, { signal });
    } catch {
      await pauseAfterQuiet(this.#quietSince, signal); // the look that follows says what is wrong, if anything is
    }
  }

  #addStep(entry) {
    const last = this.steps.at(-1);
    this.steps.push({ entry, board: boardAfter(last?.board, entry), hand: handAfter(last?.hand, entry, this.seat) });
    this.#quietSince = Date.now();
  }

  async #see(view) {
    await this.#log.readUpTo(view.seq);
    if (hasEnded(view) || !this.view) await this.#lookAround(view);
    if (view.seq < this.view?.seq) return;
    this.view = view;
    this.onChange();
  }

  /** A seat that resigned has none at the end, so it is read from just before that. */
  async #handLeft(seat) {
    const resigns = ({ type, seat: its }) => type === "resigned" && its === seat;
    const seq = this.steps.findIndex(({ entry }) => entry.body.events.some(resigns));
    const moment = seq > 0 ? `/states/${seq - 1}` : "";
    return (await get(`${this.path}${moment}?seat=${seat}`, this.options)).you.hand;
  }

  /** At all that this deal's log does not tell. */
  async #lookAround(view) {
    const { saved, seat, options } = this;
    const { signal } = options;
    const isFirstLook = !this.#lookedAroundAt;
    this.#lookedAroundAt = Date.now();
    if (hasEnded(view) || (view.match && !isFirstLook)) this.match = await readMatch(this.id, signal, options.token);
    this.earlierNames = await readEarlierNames(this.match, signal);
    if (view.match && hasEnded(view))
      this.hands ??= await Promise.all(view.seats.map((place) => this.#handLeft(place.seat)));
    const hasDisputed = seat !== undefined && (isFirstLook || savedSeat(saved.game, seat)?.disputes);
    if (hasDisputed || view.result?.ruled) this.disputes = (await get(`${this.path}/disputes`, options)).disputes;
    if (!saved) return;
    if (seat !== undefined) rememberDisputes(saved, this.disputes);
    this.ownDisputes = await readOwnDisputes(saved, this.ownDisputes, signal);
    const seats = (hasEnded(view) ? this.match.last : view).seats.map(({ name, kind, open, vacant }) => ({
      name,
      kind,
      open,
      vacant,
    }));
    if (savedSeat(saved.game, saved.seat)) saveSeat(saved.game, saved.seat, { seats });
  }
}
