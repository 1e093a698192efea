// The types of Huit's client. Bodies, views and actions are the API's own objects, and `openapi.yaml` has them in full.

export type Suit = "clubs" | "diamonds" | "hearts" | "spades";
/** As the API spells it, such as `8H`, `10S` or `JK`. */
export type Card = string;

export type Action = { ply?: number } & (
  | { type: "play"; card: Card; also?: Card[]; suit?: Suit; carte?: boolean }
  | { type: "contre_carte"; target: number }
  | { type: "draw" | "pass" | "carte" | "resign" }
);

export interface Goal {
  points?: number;
  deals?: number;
  wins?: number;
  knockout?: boolean;
  fine?: number;
  scoring?: string;
}

export interface NewGame {
  seats: { name?: string; open?: boolean; bot?: string; player?: string; public_key?: string }[];
  rules?: object;
  match?: Goal;
  turn_seconds?: number | null;
  bot_seconds?: number;
  dealer?: number | "random";
  metadata?: Record<string, string>;
  position?: object;
  deck?: Card[];
}

export interface Place {
  seat: number;
  name: string | null;
  kind: "named" | "open" | "bot";
  bot: string | null;
  cards: number;
  open: boolean;
  vacant: boolean;
  resigned: boolean;
  said_carte: boolean;
  timeouts: number;
  public_key: string | null;
  player?: string | null;
}

/** A game as a spectator sees it. */
export interface Game {
  id: string;
  status: "waiting" | "playing" | "finished" | "aborted";
  preset: string;
  house_rules: boolean;
  sandbox: boolean;
  match: Goal | null;
  previous: string | null;
  next: string | null;
  seats: Place[];
  dealer: number;
  seq: number;
  ply: number;
  turn: number | null;
  direction: "clockwise" | "counterclockwise";
  top_card: Card | null;
  suit: Suit | null;
  pending_draw: number;
  pending_skip: boolean;
  stock: number;
  discard: number;
  turn_seconds: number | null;
  deadline: string | null;
  max_timeouts: number;
  bot_seconds: number;
  winners: number[];
  points: number[] | null;
  result: { winners: number[]; void: boolean; ruled: boolean } | null;
  created_at: string;
  updated_at: string;
  metadata?: Record<string, string>;
}

/** A game as one seat sees it. */
export interface View extends Game {
  you: { seat: number; hand: Card[]; legal_actions: Action[] };
}

/** A view on the seat's own turn, when it always has an action. */
export interface Turn extends View {
  you: { seat: number; hand: Card[]; legal_actions: [Action, ...Action[]] };
}

export interface Entry {
  body: {
    game: string;
    seq: number;
    at: string;
    prev: string | null;
    actor: "player" | "bot" | "clock" | "host" | "arbiter";
    seat: number | null;
    action: { type: string; [field: string]: any };
    events: { type: string; [field: string]: any }[];
  };
  hash: string;
  signature: string;
  /** The cards that this seat received. */
  private?: { cards: Card[] };
}

export interface Created {
  game: Game;
  /** For each named seat. */
  tokens: (string | null)[];
  host_token: string | null;
  /** Null if no seat is open. */
  invite: string | null;
  entries: Entry[];
}

export interface FeedEvent {
  id: string;
  type: "entry" | "awaited" | "dispute_opened" | "dispute_closed";
  game: string;
  metadata: Record<string, string>;
  entry?: Entry;
  turn?: { seat: number; player: string | null; deadline: string | null } | null;
  match?: { status: "playing" | "finished" | "abandoned"; totals: number[]; winners: number[] };
  dispute?: string;
  result?: Game["result"];
}

/** It holds one seat. `set` must replace the text whole or not at all, and should return once that is durable. */
export interface Store {
  get(name: string): string | null | undefined | Promise<string | null | undefined>;
  set(name: string, text: string): unknown;
}

/** A store, or under Node.js a file's path. */
export type Keep = Store | string;

export interface Options {
  /** For how many seconds a request is sent again: by default 120, or 10 at an address that has never answered. */
  patience?: number;
  /** After how many silent seconds a connection is dropped: 20 by default. */
  timeout?: number;
  /** Of errors from the server: "en" by default. */
  language?: string;
  /** Told when requests begin to be sent again, and when none is any more. */
  onTrouble?: (isInTrouble: boolean) => void;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface Stoppable {
  signal?: AbortSignal;
}

export class Client {
  /** `key` is an app's or an arbiter's. The URL may have a prefix. */
  constructor(url: string | URL, key?: string | null, options?: Options);
  createGame(body: NewGame): Promise<Created>;
  /** Take an open seat, which signs its moves. If `keep` has this very seat already, it is resumed. */
  join(
    gameId: string,
    invite: string | null,
    name: string,
    keep?: Keep | null,
    more?: { player?: string },
  ): Promise<Seat>;
  /** For a token that was handed out. If `keep` has this seat already, it is resumed with that token. */
  seat(gameId: string, token: string | null, keep?: Keep | null): Promise<Seat>;
  /** Any move that was left unanswered is sent first. `trust` is a public key that the server has taken since. */
  resume(keep: Keep, more?: { trust?: string }): Promise<Seat>;
  /** Each event of the app's feed, with the cursor to keep once it has been dealt with. It waits for more. */
  events(after?: string | null, more?: Stoppable): AsyncGenerator<[event: FeedEvent, cursor: string], void>;
  /** Any operation, such as ("GET", "/v1/rulesets"). Gives the answer's JSON. */
  request<Answer = any>(method: string, path: string, body?: unknown, more?: Stoppable): Promise<Answer>;
}

export class Seat {
  private constructor();
  /** Of the deal that it has reached. */
  readonly gameId: string;
  readonly number: number;
  readonly token: string;
  /** Null if the seat does not sign. */
  readonly publicKey: string | null;
  view(): Promise<View>;
  /** A fresh view on each of this seat's turns, to the end of the game or of its match. */
  turns(more?: Stoppable): AsyncGenerator<Turn, void>;
  /** Each entry once, in order, from the first. Like `turns`, it goes on to each next deal. */
  entries(more?: Stoppable): AsyncGenerator<Entry, void>;
  /** Gives the new view. Throws Refused if the rules say no, or if the turn that it was chosen for has gone. */
  act(action: Action): Promise<View>;
  /** For what a seat signs beside its moves: a forfeit or a handover, sent to `gameId`. */
  proof(action: {
    type: "forfeit" | "substitute";
    bot?: string;
    public_key?: string;
  }): Promise<{ seen: number; signature: string }>;
  /** The server's record of the game or the match, for `huit verify`. */
  record(): Promise<object>;
  /** All that is kept but the secrets, for `huit verify`. */
  receipts(): object;
  /** Let another process have the seat's file. */
  close(): void;
}

export class ApiError extends Error {
  /** Null where no answer of the server's is the cause. */
  readonly status: number | null;
  readonly code: string;
  readonly detail: string;
  /** The body of the server's answer, if that is the cause. */
  readonly problem: Record<string, any>;
}

export class Refused extends ApiError {
  /** The section of the rules. */
  readonly rule: string;
}

/** Whether WebCrypto has Ed25519 here. If not, a seat signs no move and checks no signature. */
export function canSign(): Promise<boolean>;
