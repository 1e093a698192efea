// Huit's client, for browsers and Node.js. It does a client's half of the work: a request counts once, a stream
// resumes, each move is signed, and all that the server signs is checked and kept. It holds no rule of the game.
//
// It is one file so that a page can load it as it is. `huit.d.ts` has what is promised. The other exports are the parts
// that Huit's own pages build on, and may change.

const TRY_AGAIN = [408, 429, 502, 503, 504];
const PATIENCE = 120;
const FIRST_PATIENCE = 10; // an address that has never answered is more likely to be wrong than down
const GREETING = 3; // a stream speaks at once, unless a proxy is holding it back

// ---------------------------------------------------------------------------------------------------------- Errors

export class ApiError extends Error {
  name = "ApiError";

  /** `status` is null where no answer of the server's is the cause. `problem` is the body of one that is. */
  constructor(status, code, detail, problem = {}) {
    super(detail);
    Object.assign(this, { status, code, detail, problem });
  }

  /** Huit itself has said no. After anything else, the request may yet have counted. */
  get isFinal() {
    return "code" in this.problem && !TRY_AGAIN.includes(this.status);
  }
}

/** The rules do not allow a move, and the server has signed a receipt that says so. */
export class Refused extends ApiError {
  name = "Refused";
  rule = this.problem.rule;
}

/** The server has been caught out. */
class Fault extends ApiError {
  constructor(code, game, why) {
    super(null, code, `In game ${game}, ${why}. This seat has stopped, and signs nothing more.`);
  }
}

const goneBack = (game, seq) => new Fault("log_gone_back", game, `the log has gone back, and lacks entry ${seq}`);

// ---------------------------------------------------------------------------------------------------------- Client

export class Client {
  #server;
  #key;

  constructor(url, key = null, options = {}) {
    this.#server = new Connection(url, options);
    this.#key = key?.trim();
  }

  request(method, path, body, { signal } = {}) {
    return this.#server.request(method.toUpperCase(), path, body, { token: this.#key, signal });
  }

  createGame(body) {
    return this.request("POST", "/v1/games", body);
  }

  async join(gameId, invite, name, keep = null, { player } = {}) {
    if (!invite)
      throw new ApiError(null, "bad_invite", "There is no invite: a game has one only if it has an open seat.");
    return this.#opened(keep, async (file, kept) => {
      if (kept && (kept.games[0] !== gameId || kept.name !== name)) throw file.holdsAnother(kept);
      if (kept) return this.#seated(file, kept);
      kept = { ...(await this.#nothingKept(gameId)), name };
      if (await canSign()) {
        kept.private_key = randomHex(32);
        kept.public_key = (await signerOf(kept.private_key)).publicKey;
      } else {
        console.warn("Huit: WebCrypto has no Ed25519 here, so this seat signs no move and checks no signature.");
      }
      // The server is already committed to its seed, so the entropy keeps it from choosing the deal.
      const body = { invite: invite.trim(), name, entropy: randomHex(32), public_key: kept.public_key, player };
      kept.unanswered = newRequest(`${gamePath(gameId)}/seats`, withoutBlanks(body));
      await file.write(kept);
      return this.#seated(file, kept).catch(async (error) => {
        if (error.isFinal && error.status !== 500 && !kept.token) await file.discard();
        throw error;
      });
    });
  }

  async seat(gameId, token, keep = null) {
    if (!token) throw new ApiError(null, "bad_token", "There is no token: at creation, only a named seat has one.");
    return this.#opened(keep, async (file, kept) => {
      if (kept && !kept.games.includes(gameId)) throw file.holdsAnother(kept);
      const seated = { ...(kept ?? (await this.#nothingKept(gameId))), token: token.trim() };
      const { you } = await this.#server.request("GET", gamePath(gameId), undefined, { token: seated.token });
      if (!you) throw new ApiError(null, "bad_token", "This is not a seat's token.");
      if (kept && kept.seat !== you.seat) throw file.holdsAnother(kept);
      if (kept && kept.token !== seated.token && (await this.#wasHandedOver(seated))) {
        throw file.error("keep_foreign", "has a key that the seat lost in a handover: name another file");
      }
      return this.#seated(file, { ...seated, seat: you.seat });
    });
  }

  resume(keep, { trust } = {}) {
    return this.#opened(keep, async (file, kept) => {
      if (!kept) throw file.error("keep_unusable", "holds no seat");
      if (trust !== undefined) {
        const key = trust.trim().toLowerCase();
        if (!isKey(key)) throw new ApiError(null, "unknown_key", "Give the key to trust as 64 hex digits, not its id.");
        kept.keys[await keyId(key)] = key;
      }
      return this.#seated(file, kept);
    });
  }

  async *events(after = null, { signal } = {}) {
    for (const wait = Math.min(30, this.#server.timeout / 2); ;) {
      const asked = new URLSearchParams(withoutBlanks({ wait, after: after?.trim() }));
      const page = await this.request("GET", `/v1/events?${asked}`, undefined, { signal });
      for (const game of page.unreadable ?? []) console.warn("Huit: events are missing from the damaged game", game);
      yield* page.events.map((event, place) => [event, page.cursors[place]]);
      after = page.next;
    }
  }

  async #opened(keep, takeSeat) {
    const file = new Keep(keep);
    try {
      const kept = await file.read();
      const { url } = this.#server;
      if (kept && kept.server !== url) {
        throw file.error("keep_foreign", `is for ${kept.server}. If that server is now ${url}, change "server" in it`);
      }
      this.#server.isKnown ||= Boolean(kept);
      return await takeSeat(file, kept);
    } catch (error) {
      file.close();
      throw error;
    }
  }

  /** Its request is the first for a seat, so it finds a wrong URL before any secret is sent there. */
  async #nothingKept(gameId) {
    const { url } = this.#server;
    const { keys = {} } = (await this.#server.request("GET", "/v1/keys").catch(nullIf(404))) ?? {};
    if (!areKeys(keys)) throw new ApiError(null, "not_huit", `There is no Huit at ${url}: it has no /v1/keys.`);
    const unknown = { seat: null, joined_at: null, public_key: null, name: null, token: null, private_key: null };
    return { huit_keep: 1, server: url, keys, games: [gameId], ...unknown, unanswered: null, receipts: [] };
  }

  /** It is tried with no store, or an official's lawful act would stand there as the server's fault. */
  #wasHandedOver(kept) {
    const tried = this.#seated(new Keep(null), { ...kept, receipts: [...kept.receipts], unanswered: null });
    return tried.then(() => false).catch((error) => error.code === "key_swapped" && !kept.fault);
  }

  #seated(file, kept) {
    return Seat.sitDown(this.#server, file, kept, this.#key);
  }
}

// ------------------------------------------------------------------------------------------------------------ Seat

export const PLIES = ["play", "draw", "pass"];
const MOVES = [...PLIES, "carte", "contre_carte", "resign"];
// The next deal exists, but has no place to take. Its log says why.
const NO_PLACE = ["already_seated", "game_over", "seat_vacant"];

const turnIn = ({ id, seq, ply }) => ({ id, seq, ply });

export class Seat {
  #keep;
  #kept;
  #witness;
  #signer;
  #outbox;
  #inTurn = oneAtATime();
  /** The moment for which the player is choosing: `{id, seq, ply}` of the last view given, if it offered a move. */
  #turn = null;
  /** `turns` has offered that turn, and no other look may take its place. */
  #isChoosing = false;

  /** It finishes the join or the move that is kept, and catches up. */
  static async sitDown(server, keep, kept, appKey) {
    const seat = new Seat();
    if (kept.private_key && !(await canSign())) {
      throw new ApiError(null, "cannot_sign", "This seat signs its moves, and WebCrypto has no Ed25519 here.");
    }
    seat.#signer = kept.private_key && (await signerOf(kept.private_key));
    if ((seat.#signer?.publicKey ?? null) !== kept.public_key) {
      throw keep.error("keep_damaged", "is damaged: its private key does not fit its public key");
    }
    const witness = (seat.#witness = await Witness.of(server, keep, kept));
    [seat.#keep, seat.#kept] = [keep, kept];
    seat.#outbox = new Outbox(server, {
      get: () => kept.unanswered,
      set: (_, unanswered) => witness.save({ unanswered }),
    });
    await witness.watching(async () => {
      if (!kept.token) await seat.#finishJoining(server, appKey);
      await witness.confirm();
      await seat.#sendWhatWasLeft();
      await witness.log(seat.gameId).look();
    });
    return seat;
  }

  get gameId() {
    return this.#kept.games.at(-1);
  }

  get number() {
    return this.#kept.seat;
  }

  get token() {
    return this.#kept.token;
  }

  get publicKey() {
    return this.#kept.public_key;
  }

  async view() {
    return this.#shown(await this.#look(this.gameId));
  }

  async *turns({ signal } = {}) {
    const isOurs = ({ type, seat }) => type === "turn_began" && seat === this.number;
    for (;;) {
      await this.#alone(() => this.#sendWhatWasLeft());
      const log = this.#witness.log(this.gameId);
      const view = await this.#look(log.id, signal);
      if (log.hasEnded) {
        if (!(await this.#dealAfter(view))) return;
      } else if (view.turn === this.number) {
        [this.#isChoosing, this.#turn] = [true, turnIn(view)];
        yield view;
        this.#isChoosing = false;
      } else {
        for await (const entries of log.follow(signal, view.seq)) {
          if (entries.some(({ body }) => body.secret || body.events.some(isOurs))) break;
        }
      }
    }
  }

  async *entries({ signal } = {}) {
    for (let game = this.#kept.games[0], given = 0; game;) {
      const [view, log] = [await this.#look(game, signal), this.#witness.log(game)];
      const news = function* () {
        while (given < log.entries.length) yield copyOf(log.entries[given++]);
      };
      yield* news();
      if (log.hasEnded) [game, given] = [await this.#dealAfter(view), 0];
      else for await (const _ of log.follow(signal)) yield* news();
    }
  }

  act(given) {
    const { ply, proof, ...chosen } = given ?? {};
    const action = withoutBlanks(chosen); // as the log spells it, which is what is signed
    return this.#alone(async () => {
      const left = this.#kept.unanswered;
      const isAgain = left && canonical(action) === canonical(withoutBlanks({ ...left.body, ply: null, proof: null }));
      if (isAgain) return this.#shown(await this.#send(left));
      await this.#sendWhatWasLeft();
      // If the last view offered no move, the choice is about the present.
      const turn = PLIES.includes(action.type) ? (this.#turn ?? (await this.view())) : { id: this.gameId, seq: -1 };
      const signed = this.#signer && (await this.#proof(turn.id, turn.seq, action));
      const body = withoutBlanks({ ...action, ply: ply ?? turn.ply, proof: signed });
      return this.#shown(await this.#send(newRequest(`${gamePath(turn.id)}/actions`, body)));
    });
  }

  async proof(action) {
    if (!this.#signer) throw new ApiError(null, "cannot_sign", "This seat has no key of its own.");
    await this.#look(this.gameId);
    return this.#proof(this.gameId, -1, action);
  }

  record() {
    return this.#witness.record();
  }

  receipts() {
    const { name, token, private_key, unanswered, fault, receipts, ...evidence } = this.#kept;
    return copyOf({ ...evidence, receipts: receipts.map(({ body, hash, signature }) => ({ body, hash, signature })) });
  }

  close() {
    this.#keep.close();
  }

  #look(game, signal) {
    return this.#witness.watching(() => this.#witness.log(game).look(signal));
  }

  /** For work that sends something, which is done in the order in which it was asked for. */
  #alone(work) {
    return this.#inTurn(() => this.#witness.watching(work));
  }

  #shown(view) {
    if (!this.#isChoosing) this.#turn = view.turn === this.number ? turnIn(view) : null;
    return view;
  }

  async #proof(game, seq, action) {
    const { body, hash } = this.#witness.log(game).entries.at(seq);
    const signature = await this.#signer.sign(await hashOf({ game, seat: this.number, seen: hash, action }));
    return { seen: body.seq, signature };
  }

  async #finishJoining(server, appKey) {
    const { path, body, key } = this.#kept.unanswered;
    const { seat, token, entries } = await server.request("POST", path, body, { key, token: body.player && appKey });
    if (!token) throw new ApiError(null, "bad_token", "The seat was taken too long ago, or its token was replaced.");
    const seating = { seat, token, joined_at: entries[0].body.seq, unanswered: null };
    await this.#witness.takeSeating(this.gameId, entries, body.entropy, seating);
  }

  /** Its refusal is kept as a receipt, and the next view shows what came of it. */
  async #sendWhatWasLeft() {
    try {
      if (this.#kept.unanswered) await this.#send(this.#kept.unanswered);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
    }
  }

  async #send(request) {
    const log = this.#witness.log(request.path.split("/")[3]);
    const take = async ({ game, entries, receipt, code }) => {
      await log.take(entries ?? [receipt]);
      await log.readUpTo((game ?? receipt.body).seq);
      if (receipt ? ["stale", "game_over"].includes(code) : PLIES.includes(request.body.type)) this.#isChoosing = false;
    };
    return (await this.#outbox.send("move", request, { token: this.token, take })).game;
  }

  /** Take this seat's place in the match's next deal. Undefined if there is none: a rematch is not begun. */
  #dealAfter({ id, match, seats }) {
    const after = (games) => games[games.indexOf(id) + 1 || Infinity];
    const ask = (method, part, body) => this.#witness.ask(method, gamePath(id) + part, body);
    const unlessNoPlace = (error) => (NO_PLACE.includes(error.code) ? {} : Promise.reject(error));
    return this.#alone(async () => {
      if (!match || id !== this.gameId) return after(this.#kept.games);
      // Without its key the seat would stop signing, even if the key is another program's.
      const body = withoutBlanks({
        entropy: randomHex(32),
        public_key: this.publicKey ?? seats[this.number].public_key,
      });
      const goesOn = (await ask("GET", "/match")).status === "playing";
      const { token, entries = [] } = goesOn ? await ask("POST", "/next", body).catch(unlessNoPlace) : {};
      const following = after((await ask("GET", "/match")).deals.map(({ game }) => game));
      if (!following) return undefined;
      const there = { games: [...this.#kept.games, following], token: token ?? this.token };
      await this.#witness.takeSeating(following, entries, body.entropy, there);
      return following;
    });
  }
}

// --------------------------------------------------------------------------------------------------------- Witness

// An honest server has its reasons for these, but a log that is no longer the one that we hold gives them too.
const SUSPICIOUS = ["bad_token", "bad_signature", "game_not_found"];
// After the others, a seat may be resumed: the right key may be given, or the true log be brought back.
const FOR_GOOD = ["log_rewritten", "key_swapped"];

/** A seat's own copy of what the server has signed. Each statement is checked, and then kept. */
class Witness {
  #server;
  #keep;
  #kept;
  #logs = new Map();
  #hashes = new Set();
  /** The server's, by id. Null where no signature can be checked. */
  #keys = null;
  #fault = null;
  #isReading = true;
  #inTurn = oneAtATime();

  static async of(server, keep, kept) {
    if (kept.fault) throw new ApiError(null, kept.fault.code, kept.fault.detail);
    const witness = new Witness();
    [witness.#server, witness.#keep, witness.#kept] = [server, keep, kept];
    if (await canSign()) {
      const byId = Object.values(kept.keys).map(async (key) => [await keyId(key), key]);
      witness.#keys = new Map(await Promise.all(byId));
    }
    try {
      for (const receipt of kept.receipts.splice(0)) await witness.log(receipt.body.game).take([receipt]);
    } catch {
      // Had the server been at fault, the store would say so.
      throw keep.error("keep_damaged", "is damaged: its receipts do not hold, or are not this seat's");
    }
    witness.#isReading = false;
    return witness;
  }

  log(game) {
    const kept = this.#kept;
    const options = {
      get token() {
        return kept.token;
      },
      onStatement: (statement) => this.#checkAndKeep(game, statement),
      onEntry: ({ body }) => this.#checkOwnSeat(game, body),
      onTaken: (fault) => {
        if (fault) this.#stop(fault);
        return this.#isReading || this.save(); // a statement that proves a fault is the most worth keeping
      },
    };
    if (!this.#logs.has(game)) this.#logs.set(game, new Log(this.#server, game, options));
    return this.#logs.get(game);
  }

  /** If the store cannot be written, the changes are not made. */
  save(changes) {
    return this.#inTurn(async () => {
      await this.#keep.write({ ...this.#kept, ...changes });
      Object.assign(this.#kept, changes);
    });
  }

  ask(method, path, body) {
    return this.#server.request(method, path, body, { token: this.#kept.token });
  }

  /** Do some work with the server, unless it has been caught out. */
  async watching(work) {
    if (this.#fault) throw this.#fault;
    try {
      return await work().catch(async (error) => {
        if (SUSPICIOUS.includes(error.code)) await this.confirm();
        throw error;
      });
    } catch (error) {
      if (error instanceof Fault) this.#stop(error);
      // Only the server's own sealed record can show others what it now lacks.
      const record = error.code === "log_gone_back" && !this.#kept.record && (await this.record().catch(() => null));
      if (record) await this.save({ record });
      throw error;
    }
  }

  /** That the server still has the last entry that we have. It needs no token, which a restore may have killed. */
  async confirm() {
    const log = this.log(this.#kept.games.at(-1));
    const last = log.entries.length - 1;
    if (last < 0) return;
    const asked = this.#server.request("GET", `${log.path}/log?after=${last - 1}&limit=1`);
    // A game that has ended may have been purged.
    const page = await asked.catch(
      (error) => (error.code !== "game_not_found" || log.hasEnded) && Promise.reject(error),
    );
    if (!page.entries?.length) throw goneBack(log.id, last);
    await log.take(page.entries);
  }

  record() {
    const first = this.log(this.#kept.games[0]);
    return this.#server.request(
      "GET",
      first.path + (first.entries[0]?.body.action.match ? "/match/record" : "/record"),
    );
  }

  /** The entries that answer a join. Without our entropy, the server could have chosen the deal. */
  async takeSeating(game, entries, entropy, changes) {
    const { seat } = { ...this.#kept, ...changes };
    const join = entries.find(({ body }) => body.action.type === "join" && body.seat === seat)?.body;
    if (join && join.action.entropy !== entropy) {
      this.#stop(new Fault("log_rewritten", game, `entry ${join.seq} lacks the entropy that this seat sent`));
    }
    await this.save(changes);
    if (this.#fault) throw this.#fault;
    await this.log(game).take(entries);
  }

  #stop(fault) {
    this.#fault = fault;
    if (FOR_GOOD.includes(fault.code)) this.#kept.fault ??= { code: fault.code, detail: fault.detail };
  }

  async #checkAndKeep(game, statement) {
    const { body, hash, signature } = statement;
    const kind = isRefusal(statement) ? "refusal" : "entry";
    const fault = (why) => new Fault("bad_seal", game, `the ${kind} at ${body.seq} ${why}`);
    if (crypto.subtle && (await hashOf(body)) !== hash) throw fault("does not match its hash");
    if (this.#keys && !this.#keys.has(body.key)) {
      const why = `${kind} ${body.seq} is signed with a key that the server lacked when this seat was taken`;
      const advice = "If its operator confirms a new key at /v1/keys, resume with that as `trust`";
      throw new Fault("unknown_key", game, `${why}. ${advice}`);
    }
    if (this.#keys && !(await isSigned(this.#keys.get(body.key), kind, hash, signature))) {
      throw fault("does not have the server's signature");
    }
    if (body.game !== game) throw fault("is another game's");
    if (!this.#hashes.has(hash)) this.#kept.receipts.push(statement);
    this.#hashes.add(hash);
  }

  async #checkOwnSeat(game, body) {
    const { games, seat, public_key } = this.#kept;
    const { seq, actor, action, proof } = body;
    const before = seq === 0 && games[games.indexOf(game) - 1];
    if (before && action.previous?.hash !== this.log(before).entries.at(-1)?.hash) {
      throw new Fault("log_rewritten", game, "entry 0 does not follow the deal before");
    }
    if (!public_key) return;
    if (takesTheKeyAway(this.#kept, body)) {
      throw new Fault("key_swapped", game, `entry ${seq} does not give seat ${seat} its own key`);
    }
    if (body.seat !== seat || actor === "clock" || !MOVES.includes(action.type)) return;
    const seen = this.log(game).entries[proof?.seen]?.hash;
    if (!seen || !(await isSigned(public_key, "move", await hashOf({ game, seat, seen, action }), proof.signature))) {
      throw new Fault("log_rewritten", game, `entry ${seq} is a move that this seat did not sign`);
    }
  }
}

const isRefusal = ({ body }) => "n" in body;

/** Whether this entry leaves the seat with another key than its own, or with none. */
function takesTheKeyAway({ games, seat, joined_at, public_key }, body) {
  const { type, so_far, public_keys } = body.action;
  const given = (body.seat === seat && body.action.public_key) || public_keys?.[seat];
  // Until the join, the seat may have been another's.
  if (body.game === games[0] && body.seq <= joined_at) return body.seq === joined_at && given !== public_key;
  const changesHands = body.seat === seat && ["join", "leave", "substitute"].includes(type);
  return Boolean(given || changesHands || so_far?.ended_at) && given !== public_key;
}

// ------------------------------------------------------------------------------------------------------------- Log

/** One game's log, put together from answers, pages and streams, which overlap and come in any order. */
export class Log {
  /** From entry 0, and with no gap. */
  entries = [];
  #server;
  #options;
  /** By seq, the hash that some statement has given each entry. */
  #told = [];
  /** By seq, entries that wait for those before them. */
  #early = new Map();
  #inTurn = oneAtATime();

  /** The options are a request's, the `seat` whose side to read, and `onStatement`, `onEntry` and `onTaken`. */
  constructor(server, id, options) {
    [this.#server, this.#options, this.id, this.path] = [server, options, id, gamePath(id)];
  }

  get hasEnded() {
    return Boolean(this.entries.at(-1)?.body.secret);
  }

  /** The view, once the log has been read that far. */
  async look(signal) {
    const furthest = this.#told.length - 1; // before asking, since an answer may tell of more meanwhile
    const view = await this.#get("", signal);
    if (view.seq < furthest) throw goneBack(this.id, furthest);
    await this.readUpTo(view.seq, signal);
    return view;
  }

  async readUpTo(seq, signal) {
    if (this.entries.length <= seq) await this.read(signal);
    if (this.entries.length <= seq) throw goneBack(this.id, this.entries.length);
  }

  async read(signal) {
    for (let more = true; more;) {
      const [known, { seat }] = [this.entries.length, this.#options];
      const page = await this.#get(`/log?${new URLSearchParams(withoutBlanks({ after: known - 1, seat }))}`, signal);
      await this.take(page.entries);
      more = page.has_more && this.entries.length > known;
    }
    return this.entries;
  }

  /** Later entries in batches, of which a heartbeat is an empty one, for as long as one connection lasts. */
  async *follow(signal, after = this.entries.length - 1) {
    for await (const entries of this.#server.stream(
      `${this.path}/stream?after=${after}`,
      this.#options.token,
      signal,
    )) {
      if (entries.length) await this.take(entries);
      yield entries;
    }
  }

  take(statements) {
    return this.#inTurn(async () => {
      let fault = null;
      try {
        for (const statement of statements) await this.#takeOne(statement);
      } catch (error) {
        if (error instanceof Fault) fault = error;
        throw error;
      } finally {
        await this.#options.onTaken?.(fault);
      }
    });
  }

  async #takeOne(statement) {
    await this.#options.onStatement?.(statement);
    const { seq, prev, entry } = statement.body;
    const claims = isRefusal(statement) ? { [seq]: entry } : { [seq]: statement.hash, [seq - 1]: prev };
    for (const [place, hash] of Object.entries(claims)) {
      if ((this.#told[place] ??= hash) === hash) continue;
      throw new Fault("log_rewritten", this.id, `entry ${place} is no longer what was signed before`);
    }
    if (!isRefusal(statement) && seq >= this.entries.length) this.#early.set(seq, statement);
    for (let next; (next = this.#early.get(this.entries.length)); this.entries.push(next)) {
      await this.#options.onEntry?.(next);
    }
  }

  #get(part, signal = this.#options.signal) {
    return this.#server.request("GET", this.path + part, undefined, { token: this.#options.token, signal });
  }
}

// ---------------------------------------------------------------------------------------------------------- Outbox

export const newRequest = (path, body) => ({ path, body, key: newKey() });

/** POSTs that must happen once. Each is in a slot of the store until it is answered, so a restart can send it again. */
export class Outbox {
  #server;
  #store;
  #inTurn = oneAtATime();

  constructor(server, store) {
    [this.#server, this.#store] = [server, store];
  }

  /** It is stored at once, and sent after those before it. `take` gets its answer or refusal before it is forgotten. */
  async send(slot, request, { take, ...options }) {
    await this.#store.set(slot, request);
    // Another tab may have put a later request in the slot.
    const forget = () => this.#store.get(slot)?.key === request.key && this.#store.set(slot, null);
    return this.#inTurn(async () => {
      const { path, body, key } = request;
      const answer = await this.#server.request("POST", path, body, { ...options, key }).catch(async (error) => {
        if (error instanceof Refused) await take?.(error.problem);
        if (error.isFinal) await forget();
        throw error;
      });
      await take?.(answer);
      await forget();
      return answer;
    });
  }
}

// ------------------------------------------------------------------------------------------------------ Connection

/** HTTP to one server: a request that is sent until it is answered, and a stream. */
export class Connection {
  /** Whether something has answered at this address, now or for a kept seat. */
  isKnown = false;
  #options;
  #troubled = new Set();

  constructor(url, { timeout = 20, language = "en", ...options }) {
    this.url = readUrl(url);
    this.timeout = timeout;
    this.#options = { language, ...options };
  }

  /** Every try has the same Idempotency-Key, so that the request counts once. */
  async request(method, path, body, { token, key, signal, patience = this.#options.patience } = {}) {
    if (!path.startsWith("/")) throw new ApiError(null, "bad_url", 'A path must begin with "/", as in /v1/games.');
    const headers = this.#headers(token);
    if (["POST", "DELETE"].includes(method)) headers["Idempotency-Key"] = key ?? newKey();
    const hasBody = body != null && method !== "GET";
    if (hasBody) headers["Content-Type"] = "application/json";
    const init = { method, headers, body: hasBody ? JSON.stringify(body) : undefined };
    try {
      for (let attempt = 0, began = Date.now(); ; attempt++) {
        signal?.throwIfAborted();
        // A move that is on its way still arrives, even if nobody waits for its answer any more.
        const { answer, error, retryAfter = 0 } = await this.#tryOnce(path, init, method === "GET" ? signal : null);
        signal?.throwIfAborted();
        if (!error) return answer;
        const seconds = retryAfter + Math.min(0.1 * 2 ** attempt, 2) * (0.5 + Math.random());
        const left = (patience ?? (this.isKnown ? PATIENCE : FIRST_PATIENCE)) - (Date.now() - began) / 1000;
        if (seconds > left || (error.status !== null && !TRY_AGAIN.includes(error.status))) throw error;
        this.#options.onTrouble?.(this.#troubled.add(init).size > 0);
        await pause(seconds * 1000, signal);
      }
    } finally {
      if (this.#troubled.delete(init)) this.#options.onTrouble?.(this.#troubled.size > 0);
    }
  }

  /** It ends quietly if the stream is refused, cut or silent. The caller's next look at the game meets the cause. */
  async *stream(path, token, signal) {
    let seconds = 0.25 + Math.random() / 2;
    const pieces = this.#fetch(path, { headers: this.#headers(token) }, signal, Math.min(GREETING, this.timeout));
    try {
      const { value: response } = await pieces.next();
      seconds += Math.min(retryAfterIn(response), this.timeout);
      let rest = "";
      for await (const piece of response.status === 200 && !response.headers.has("Rewound-To") ? pieces : []) {
        const events = (rest + piece).split("\n\n");
        rest = events.pop(); // only the blank line shows that an event came whole
        yield events.flatMap((event) => event.match(/^data:.*/gm) ?? []).map((line) => JSON.parse(line.slice(5)));
      }
    } catch {
      // It was cut, or fell silent.
    } finally {
      await pieces.return();
    }
    await pause(seconds * 1000, signal);
  }

  async #tryOnce(path, init, signal) {
    try {
      const pieces = this.#fetch(path, init, signal, this.timeout);
      const { value: response } = await pieces.next();
      this.isKnown = true;
      let text = "";
      for await (const piece of pieces) text += piece;
      if (response.status === 204) return { answer: null };
      // JSON that cannot be read was cut short.
      if (response.ok && response.headers.get("Content-Type")?.includes("json")) return { answer: JSON.parse(text) };
      return { error: this.#errorIn(response, text, path), retryAfter: retryAfterIn(response) };
    } catch (error) {
      return { error: new ApiError(null, "no_answer", `${this.url} does not answer: ${error.cause ?? error}`) };
    }
  }

  /** The response, and then its text piece by piece. A connection that is silent for too long is dropped. */
  async *#fetch(path, init, signal, secondsForTheFirst) {
    const connection = new AbortController();
    const drop = () => connection.abort();
    const within = (seconds, coming) => {
      const timer = setTimeout(() => connection.abort(`it was silent for ${seconds} s`), seconds * 1000);
      return coming.finally(() => clearTimeout(timer));
    };
    signal?.addEventListener("abort", drop);
    try {
      signal?.throwIfAborted();
      // With its cache, a browser would hold a request back while another tab waits on the same address.
      const options = { ...init, redirect: "manual", cache: "no-store", signal: connection.signal };
      const response = await within(secondsForTheFirst, (this.#options.fetch ?? fetch)(this.url + path, options));
      yield response;
      const [reader, decoder] = [response.body?.getReader(), new TextDecoder()];
      for (let seconds = secondsForTheFirst; reader; seconds = this.timeout) {
        const { done, value } = await within(seconds, reader.read());
        if (done) return;
        yield decoder.decode(value, { stream: true });
      }
    } finally {
      signal?.removeEventListener("abort", drop);
      drop();
    }
  }

  #headers(token) {
    if (token && !/^[!-~]+$/.test(token)) {
      throw new ApiError(null, "bad_token", "This token or key has a character that none has. Copy it again.");
    }
    return { "Accept-Language": this.#options.language, ...(token && { Authorization: `Bearer ${token}` }) };
  }

  #errorIn({ status, type, headers }, text, path) {
    if (type === "opaqueredirect" || (status >= 300 && status < 400)) {
      const place = headers.get("Location") ?? "another address";
      return new ApiError(status, "redirected", `${this.url} redirects to ${place}, which is not followed.`);
    }
    if (status === 404 && this.url.endsWith("/v1") && text.includes("/docs")) {
      return new ApiError(404, "not_huit", `There is no Huit at ${this.url}: leave /v1 out of its URL.`);
    }
    const problem = parsed(text);
    if (problem?.code && problem.detail) {
      return new (problem.receipt ? Refused : ApiError)(status, problem.code, problem.detail, problem);
    }
    const code = TRY_AGAIN.includes(status) ? "no_answer" : "not_huit";
    return new ApiError(status, code, `${this.url}${path} gives ${status}, and no answer of Huit's.`);
  }
}

/** In one spelling, since a kept seat is only for the server that it names. */
function readUrl(typed) {
  const text = String(typed).trim();
  try {
    const { origin, pathname } = new URL(text);
    if (/^https?:\/\/[^@?#]+$/i.test(text)) return origin + pathname.replace(/\/+$/, "");
  } catch {
    // It is not quoted below, since it may be a link with a secret in it.
  }
  throw new ApiError(null, "bad_url", `A server's URL is like http://127.0.0.1:8000, with no "?", "#" or password.`);
}

const retryAfterIn = ({ headers }) => Number(headers.get("Retry-After")?.match(/^\d{1,9}$/) ?? 0);

export const gamePath = (id) => `/v1/games/${encodeURIComponent(id)}`;

/** For `catch`: an answer with one of these statuses gives null. */
export const nullIf =
  (...statuses) =>
  (error) =>
    statuses.includes(error.status) ? null : Promise.reject(error);

/** It ends early when `signal` aborts, and in a browser when the network is back or the tab is shown again. */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    const listening = new AbortController();
    const timer = setTimeout(done, signal?.aborted ? 0 : Math.min(milliseconds, 2 ** 31 - 1));
    const options = { signal: listening.signal };

    function done() {
      clearTimeout(timer);
      listening.abort();
      resolve();
    }

    globalThis.addEventListener?.("online", done, options);
    globalThis.document?.addEventListener("visibilitychange", () => document.hidden || done(), options);
    signal?.addEventListener("abort", done, options);
  });
}

// ------------------------------------------------------------------------------------------------------------ Keep

const KEPT = "huit.seat";

/** A seat's place in a store, or in a file. With neither, it is in memory. The text is the same as Python's. */
class Keep {
  #store;
  #name;
  #text = null;

  constructor(keep) {
    const isFile = typeof keep === "string";
    [this.#store, this.#name] = isFile ? [new FileStore(keep), keep] : [keep ?? new Map(), "The store"];
  }

  async read() {
    this.#text = (await this.#using((store) => store.get(KEPT))) || null;
    if (this.#text === null) return null;
    const kept = parsed(this.#text);
    if (!kept?.huit_keep && !String(this.#text).slice(0, 100).includes("huit_keep")) {
      throw this.error("keep_foreign", "holds something else than a seat");
    }
    if (kept?.huit_keep > 1) throw this.error("keep_foreign", "is from a later Huit: upgrade this client");
    if (kept && !("token" in kept || "private_key" in kept)) {
      throw this.error("keep_foreign", "is a seat's evidence alone, which cannot be played from");
    }
    if (!isKept(kept)) throw this.error("keep_damaged", "is damaged");
    return kept;
  }

  async write(kept) {
    const text = kept && JSON.stringify(kept);
    if (text === this.#text) return;
    if (((await this.#using((store) => store.get(KEPT))) || null) !== this.#text) {
      throw this.error("keep_in_use", "has been changed by something else since this seat read it");
    }
    await this.#using((store) => store.set(KEPT, text ?? ""));
    this.#text = text;
  }

  /** For a seat that was not given. */
  discard() {
    return this.write(null);
  }

  close() {
    if (this.#store instanceof FileStore) this.#store.close();
    this.#store = null;
  }

  error(code, what) {
    return new ApiError(null, code, `${this.#name} ${what}. It has been left as it is.`);
  }

  holdsAnother({ games }) {
    return this.error("keep_foreign", `holds another seat, in game ${games[0]}`);
  }

  async #using(use) {
    if (!this.#store) throw this.error("keep_unusable", "has been closed");
    try {
      return await use(this.#store);
    } catch (error) {
      throw error instanceof ApiError ? error : this.error("keep_unusable", `cannot be used: ${error.message}`);
    }
  }
}

function isKept(kept) {
  const { server, keys, games, seat, token, private_key, unanswered, receipts } = kept ?? {};
  const hasLists =
    Array.isArray(games) && games.length && Array.isArray(receipts) && receipts.every((one) => one?.body);
  const hasAWayIn = token ? typeof token === "string" && Number.isInteger(seat) : unanswered;
  const hasItsRequest = unanswered === null || (unanswered?.path?.startsWith?.("/v1/games/") && unanswered.body);
  return server && areKeys(keys) && hasLists && hasAWayIn && hasItsRequest && (!private_key || isKey(private_key));
}

/** For Node.js: private, replaced whole or not at all, and held by the process whose id is in a file beside it. */
class FileStore {
  static #held = new Set();
  static #closeAll = () => FileStore.#held.forEach((store) => store.close());
  #fs = globalThis.process?.getBuiltinModule?.("node:fs");
  #path;

  constructor(path) {
    this.#path = path;
  }

  get() {
    const fs = this.#fs;
    if (!fs) throw new Error("a path needs Node.js 20.16 or later, so give a store with get and set");
    const exists = fs.existsSync(this.#path);
    if (exists && !fs.statSync(this.#path).isFile())
      throw new ApiError(null, "keep_foreign", `${this.#path} is not a seat's file.`);
    if (!FileStore.#held.has(this)) this.#hold(exists ? fs.realpathSync(this.#path) : paths().resolve(this.#path));
    return exists ? fs.readFileSync(this.#path, "utf8") : null;
  }

  set(_, text) {
    const [fs, part] = [this.#fs, `${this.#path}.huit-part`];
    fs.rmSync(text ? part : this.#path, { force: true }); // a crash may have left that part
    if (!text) return;
    fs.writeFileSync(part, text, { flag: "wx", mode: 0o600, flush: true });
    fs.renameSync(part, this.#path);
    if (process.platform === "win32") return;
    const folder = fs.openSync(paths().dirname(this.#path));
    fs.fsyncSync(folder); // or a power cut could bring the old file back
    fs.closeSync(folder);
  }

  close() {
    const isShared = () => [...FileStore.#held].some((other) => other.#path === this.#path);
    if (FileStore.#held.delete(this) && !isShared()) this.#fs.rmSync(`${this.#path}.lock`, { force: true });
  }

  #hold(path) {
    const [fs, lock] = [this.#fs, `${path}.lock`];
    const holder = fs.existsSync(lock) && Number(fs.readFileSync(lock, "utf8"));
    if (holder > 0 && holder !== process.pid && isRunning(holder)) {
      throw new ApiError(null, "keep_in_use", `${path} is in use by another process, ${holder}, says ${lock}.`);
    }
    fs.writeFileSync(lock, String(process.pid));
    this.#path = path;
    FileStore.#held.add(this);
    process.off("exit", FileStore.#closeAll).on("exit", FileStore.#closeAll);
  }
}

const paths = () => process.getBuiltinModule("node:path");

function isRunning(pid) {
  try {
    return process.kill(pid, 0); // which only asks
  } catch (error) {
    return error.code === "EPERM";
  }
}

// ------------------------------------------------------------------------------------------- Hashes and signatures

export const ascii = (text) => new TextEncoder().encode(text);
const isKey = (hex) => /^[0-9a-f]{64}$/.test(hex);
const areKeys = (keys) => Object.keys(keys ?? {}).length > 0 && Object.values(keys).every(isKey);
export const sha256 = async (bytes) => toHex(await crypto.subtle.digest("SHA-256", bytes));
const hashOf = (value) => sha256(ascii(canonical(value)));

export const toHex = (bytes) =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
export const fromHex = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
export const randomHex = (bytes) => toHex(crypto.getRandomValues(new Uint8Array(bytes)));
export const keyId = async (publicKey) => (await sha256(fromHex(publicKey))).slice(0, 16);

/** A version 4 UUID. crypto.randomUUID is missing on plain HTTP, as on a phone on the local network. */
const newKey = () => randomHex(16).replace(/^(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");

/** RFC 8785, for what the server signs: ASCII text, integers, booleans and nulls. */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const member = (name) => `${JSON.stringify(name)}:${canonical(value[name])}`;
  return `{${Object.keys(value).sort().map(member)}}`;
}

/** Plain HTTP has no WebCrypto, and an older browser's has no Ed25519. */
export const canSign = () => signerOf("00".repeat(32)).then(Boolean, () => false);

async function signerOf(privateKey) {
  const pkcs8 = fromHex(`302e020100300506032b657004220420${privateKey}`);
  const key = await crypto.subtle.importKey("pkcs8", pkcs8, "Ed25519", true, ["sign"]);
  const { x } = await crypto.subtle.exportKey("jwk", key);
  return {
    publicKey: toHex(Array.from(atob(x.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0))),
    sign: async (hash) => toHex(await crypto.subtle.sign("Ed25519", key, ascii(`huit/move/${hash}`))),
  };
}

export async function isSigned(publicKey, purpose, hash, signature) {
  if (typeof signature !== "string" || !/^[0-9a-f]{128}$/.test(signature)) return false;
  const key = await crypto.subtle.importKey("raw", fromHex(publicKey), "Ed25519", false, ["verify"]).catch(() => null);
  return Boolean(key) && crypto.subtle.verify("Ed25519", key, fromHex(signature), ascii(`huit/${purpose}/${hash}`));
}

// --------------------------------------------------------------------------------------------------------- Helpers

/** Gives a function that does each job once those before it are done. */
function oneAtATime() {
  let last = Promise.resolve();
  return (job) => (last = last.then(job, job));
}

const isBlank = (value) => value == null || value === false || value.length === 0;
const withoutBlanks = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => !isBlank(value)));
const copyOf = (value) => JSON.parse(JSON.stringify(value));

function parsed(text) {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    return null;
  }
}
