// Play a signed match against a bot. Kill it at any point, and run it again: node play.mjs URL FILE

import { existsSync } from "node:fs";
import { Client } from "huit";

const [url, keep] = process.argv.slice(2);
const client = new Client(url);
const made = existsSync(keep)
  ? null
  : await client.createGame({ seats: [{ open: true }, { bot: "strong" }], match: { deals: 3 } });
const seat = await (made ? client.join(made.game.id, made.invite, "North", keep) : client.resume(keep));

for await (const view of seat.turns()) {
  const [action] = view.you.legal_actions;
  console.log(view.top_card, action);
  await seat.act(action);
}
console.log(`To check the match: huit verify ${keep}`);
