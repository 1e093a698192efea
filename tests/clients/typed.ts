// A program on the packed client, which must compile and then run: node dist/typed.js URL APP_KEY

import assert from "node:assert";
import { ApiError, canSign, Client, Refused, type Seat } from "huit";
import type * as huit from "huit";
import type { components } from "./contract.js";

// What the contract says that the server gives must fit the client's own types, and what they send must fit it.
type Schemas = components["schemas"];
type Fits<Wide, Narrow extends Wide> = Narrow;
export type Checks = [
  Fits<huit.View, Schemas["SeatGame"]>,
  Fits<huit.Entry, Schemas["Entry"]>,
  Fits<huit.Created, Schemas["CreatedGame"]>,
  Fits<huit.FeedEvent, Schemas["FeedEvent"]>,
  Fits<Schemas["Action"]["type"], huit.Action["type"]>,
  Fits<keyof Schemas["NewGame"], keyof huit.NewGame>,
  Fits<keyof huit.NewGame, keyof Schemas["NewGame"]>,
  Fits<keyof huit.Game, Exclude<keyof Schemas["Game"], "you" | "moved">>,
];

export function mistakes(seat: Seat) {
  // @ts-expect-error: a play needs its card
  seat.act({ type: "play" });
  // @ts-expect-error: there is no such suit
  seat.act({ type: "play", card: "8H", suit: "stars" });
}

const client = new Client(process.argv[2]!, process.argv[3], { patience: 60 });
const { game, invite } = await client.createGame({ seats: [{ open: true }, { bot: "strong" }], match: { deals: 2 } });
const store = new Map<string, string>();
const joined = await client.join(game.id, invite, "North", store, { player: "m42" });
assert((await canSign()) && joined.publicKey && joined.number === 0);
await assert.rejects(joined.act({ type: "carte" }), (error) => error instanceof Refused && error.rule === "II.C");
joined.close();

const seat = await client.resume(store);
for await (const view of seat.turns()) await seat.act(view.you.legal_actions[0]);
for await (const entry of seat.entries()) assert(entry.body.seq >= 0 && entry.hash);
for await (const [event, cursor] of client.events()) if (event.match?.status === "finished" && cursor) break;
await assert.rejects(
  client.request("GET", "/v1/nothing"),
  (error) => error instanceof ApiError && error.status === 404,
);
assert((await seat.view()).id === seat.gameId && seat.token && (await seat.proof({ type: "forfeit" })).signature);
console.log(JSON.stringify({ record: await seat.record(), receipts: seat.receipts() }));
