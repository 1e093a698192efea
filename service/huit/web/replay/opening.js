// From an id or a file to a checked game, ready to show.

import { gamePath, get, readLog } from "../common/api.js";
import { boardAfter, handAfter, hasEnded } from "../common/board.js";
import { later, say } from "../common/language.js";
import { savedSeats } from "../common/saved.js";
import { checkRecord } from "./check.js";
import { Fault, readRecord } from "./files.js";
import { handsFromSecret } from "./hands.js";
import { canHash } from "./seals.js";

const LATEST_ENGINE = 2;

export async function openFromServer(id, seat, signal) {
  let mine = seatHere(id, seat);
  const record = await get(`${gamePath(id)}/record`, { token: mine?.token, signal }).catch((error) => {
    if (error.status !== 401) throw error;
    mine = undefined; // the seat has moved to another device
    return get(`${gamePath(id)}/record`, { signal });
  });
  const game = await open(record, mine);
  if (!game.secret && !game.fault) {
    // The server tells a seat its own cards, and anyone all of them once the game has ended.
    const ended = hasEnded(game.boards.at(-1));
    const seats = ended ? game.boards[0].seats : mine ? [mine] : [];
    await Promise.all(seats.map(({ seat }) => readHands(game, seat, signal)));
  }
  return game;
}

export async function openFromFile(file) {
  const record = await readRecord(file);
  return { ...(await open(record, seatHere(record.game))), fileName: file.name };
}

function seatHere(id, seat) {
  const held = savedSeats(id).filter(({ game, token }) => token && game === id);
  return held.find((saved) => saved.seat === seat) ?? held[0];
}

async function open(record, mine) {
  const [checked, served] = await Promise.all([checkRecord(record), get("/v1/keys", { once: true }).catch(() => null)]);
  const { engine } = checked.entries[0]?.body.action ?? {};
  if (engine > LATEST_ENGINE) throw new Fault(later("it needs engine {engine}: upgrade Huit"), { engine });
  const hands = checked.secret ? await handsFromSecret(checked.entries, checked.secret) : checked.entries.map(() => []);
  if (hands.length < checked.entries.length) {
    const why = () => say("its cards do not follow from the secret");
    checked.fault = { kind: "entry", seq: hands.length, why };
    checked.entries.length = hands.length;
  }
  const boards = [];
  for (const entry of checked.entries) boards.push(boardAfter(boards.at(-1), entry));
  const serverKeys = served && Object.values(served.keys);
  return { ...checked, id: record.game, record, mine, hands, boards, serverKeys, canHash };
}

async function readHands({ id, mine, hands }, seat, signal) {
  const entries = await readLog(id, { seat, token: mine?.token, signal });
  hands.forEach((known, seq) => (known[seat] = handAfter(hands[seq - 1]?.[seat], entries[seq], seat)));
}
