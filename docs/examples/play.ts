// Play a bot, signing each move, and print the log as it grows: node dist/play.js URL [APP_KEY]

import { createHash, generateKeyPairSync, type KeyObject, randomUUID, sign } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { EventSourceParserStream } from "eventsource-parser/stream";
import createClient, { type Client } from "openapi-fetch";
import type { components, paths } from "./huit.js";

type Entry = components["schemas"]["Entry"];
type Problem = components["schemas"]["Problem"];

/** Sends the very same request again, so that its Idempotency-Key makes it count once. */
async function retrying(request: Request): Promise<Response> {
  for (let attempt = 0; attempt < 60; attempt++) {
    let pause = Math.min(0.1 * 2 ** attempt, 2) * (0.5 + Math.random() / 2);
    try {
      // The timeout also ends a stream that has gone silent. A healthy one just resumes.
      const response = await fetch(request.clone(), { signal: AbortSignal.timeout(30_000) });
      if (response.headers.get("Content-Type")?.startsWith("text/event-stream")) return response;
      const body = await response.text(); // an answer can be lost halfway, too
      if (![408, 429, 502, 503, 504].includes(response.status)) return new Response(body || null, response);
      pause = Number(response.headers.get("Retry-After") ?? pause);
    } catch {
      // No answer: the request may or may not have been applied.
    }
    await sleep(pause * 1000);
  }
  throw new Error(`${new URL(request.url).host} does not answer`);
}

function connect(baseUrl: string, token?: string | null): Client<paths> {
  return createClient<paths>({ baseUrl, fetch: retrying, headers: token ? { Authorization: `Bearer ${token}` } : {} });
}

function ok<T>({ data, error }: { data?: T; error?: Problem }): T {
  if (data === undefined) throw new Error(`${error?.code}: ${error?.detail}`);
  return data;
}

/** For all that Huit signs, sorted keys and no spaces give RFC 8785. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const members = Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1));
  return `{${members.map(([name, member]) => `${JSON.stringify(name)}:${canonical(member)}`)}}`;
}

const hashOf = (value: unknown) => createHash("sha256").update(canonical(value)).digest("hex");

/** A signature vouches for the whole log, so check that each new entry goes on from those that we have. */
async function readUpTo(seq: number, seat: Client<paths>, path: { game_id: string }, hashes: string[]): Promise<void> {
  while (hashes.length <= seq) {
    const log = ok(await seat.GET("/v1/games/{game_id}/log", { params: { path, query: { after: hashes.length - 1 } } }));
    for (const { body } of log.entries) {
      if (body.prev !== hashes.at(-1)) throw new Error("the log was rewritten");
      hashes.push(hashOf(body));
    }
  }
}

async function play(seat: Client<paths>, path: { game_id: string }, key: KeyObject, first: Entry): Promise<void> {
  const hashes = [hashOf(first.body)];
  const look = async () => ok(await seat.GET("/v1/games/{game_id}", { params: { path } }));
  let game = await look();
  // The bot moves within our request, so each answer gives the turn back.
  for (let action; (action = game.you?.legal_actions[0]); ) {
    await readUpTo(game.seq, seat, path, hashes);
    const move = { game: path.game_id, seat: game.you?.seat, seen: hashes[game.seq], action };
    const signature = sign(null, Buffer.from(`huit/move/${hashOf(move)}`), key).toString("hex");
    const answer = await seat.POST("/v1/games/{game_id}/actions", {
      params: { path, header: { "Idempotency-Key": randomUUID() } },
      body: { ...action, ply: game.ply, proof: { seen: game.seq, signature } },
    });
    const overtaken = answer.error?.code === "stale" || answer.error?.code === "game_over";
    game = overtaken ? await look() : ok(answer).game;
  }
}

async function follow(seat: Client<paths>, path: { game_id: string }): Promise<void> {
  for (let last = -1; ; await sleep(200)) {
    const answer = await seat.GET("/v1/games/{game_id}/stream", {
      params: { path, header: { "Last-Event-ID": last } },
      parseAs: "stream",
    });
    if (answer.response.status === 204) return;
    const events = ok(answer)!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
    const reader = events.getReader();
    const next = async () => (await reader.read().catch(() => null))?.value; // nothing once the stream is cut
    for (let event; (event = await next()); ) {
      const entry: Entry = JSON.parse(event.data);
      show(entry);
      last = entry.body.seq;
    }
  }
}

function show({ body }: Entry): void {
  const words: (string | number)[] = [body.seq, body.actor, body.action.type];
  for (const event of body.events) {
    if (event.type === "played") words.push(event.card);
    else if (event.type === "ended") words.push(`winners: [${event.winners.join(", ")}]`);
  }
  console.log(words.join(" "));
}

const [url = "http://127.0.0.1:8000", appKey] = process.argv.slice(2);
// A real client keeps the private key with the token: without it the seat cannot move.
const { privateKey, publicKey } = generateKeyPairSync("ed25519");
const public_key = Buffer.from(publicKey.export({ format: "jwk" }).x!, "base64url").toString("hex");
const created = ok(
  await connect(url, appKey).POST("/v1/games", {
    params: { header: { "Idempotency-Key": randomUUID() } },
    body: { seats: [{ name: "North", public_key }, { bot: "strong" }] },
  }),
);
console.log("game", created.game.id);
const first = created.entries[0]!;
if (first.body.action.type !== "create" || first.body.action.public_keys?.[0] !== public_key) {
  throw new Error("the log gives our seat another key");
}
const seat = connect(url, created.tokens[0]);
const path = { game_id: created.game.id };
await Promise.all([play(seat, path, privateKey, first), follow(seat, path)]);
