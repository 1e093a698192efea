// The JavaScript client, driven by lines of JSON: each names a call, and gets one line back. `driven.py` is its twin.

import { createInterface } from "node:readline";

const { ApiError, Client } = await import(process.argv[2]);
let client, seat;

async function sit(taken) {
  seat = await taken;
  return { game: seat.gameId, seat: seat.number, token: seat.token, public_key: seat.publicKey };
}

async function listed(items, count = Infinity) {
  const list = [];
  for await (const item of items) if (list.push(item) === count) break;
  return list;
}

const calls = {
  client: (...given) => void (client = new Client(...given)),
  request: (...given) => client.request(...given),
  events: (after, count) => listed(client.events(after), count),
  join: (...given) => sit(client.join(...given)),
  seat: (...given) => sit(client.seat(...given)),
  resume: (keep, trust) => sit(client.resume(keep, { trust })),
  turn: async () => (await seat.turns().next()).value,
  entries: () => listed(seat.entries()),
  async play() {
    for await (const view of seat.turns()) await seat.act(view.you.legal_actions[0]);
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...given] = JSON.parse(line);
  try {
    console.log(
      JSON.stringify({ gives: (await (calls[name] ? calls[name](...given) : seat[name](...given))) ?? null }),
    );
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const { name: kind, code, status, rule, message: text } = error;
    console.log(JSON.stringify({ raises: { kind, code, status, rule, text } }));
  }
}
