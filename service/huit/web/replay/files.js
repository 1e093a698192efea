// Reading a record file, however an editor or a shell saved it again.

import { MOST_DEALS } from "../common/standings.js";
import { later, say } from "../common/language.js";

const MAX_BYTES = 32 * 1024 * 1024;
const COMPRESSED = /^(\x1f\x8b|PK\x03\x04|\x28\xb5\x2f\xfd|\xfd7zXZ|BZh)/; // gzip, zip, zstd, xz and bzip2
export const FORMATS = [1, 2, 3];

/** `why` is a function, so that the cause can be said again in another language. */
export class Fault extends Error {
  constructor(english, facts) {
    super(english);
    this.why = () => say(english, facts);
  }
}

export function demand(condition, english, facts) {
  if (!condition) throw new Fault(english, facts);
}

export const isMatch = (record) => "deals" in record && !("entries" in record);

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

export async function readRecord(file) {
  if (file.size > MAX_BYTES) throw new Fault(later("it is larger than 32 MB"));
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Fault(later("it cannot be read"));
  });
  const record = parse(new Uint8Array(bytes));
  checkHeading(record);
  if (isMatch(record)) {
    const { format, deals } = record;
    demand(
      [2, 3].includes(format) && Array.isArray(deals) && deals.length > 0 && deals.length <= MOST_DEALS,
      SOMETHING_ELSE,
    );
  }
  for (const game of isMatch(record) ? record.deals : [record]) checkParts(game);
  return record;
}

const SOMETHING_ELSE = later("it holds something other than a game's or a match's record");

/** First, since a later format may have other parts. */
function checkHeading(record) {
  demand(isObject(record), SOMETHING_ELSE);
  demand(!("code" in record && "detail" in record), later("it is an error from the server"));
  const { format } = record;
  const isUnknown = Number.isInteger(format) && !FORMATS.includes(format);
  demand(!isUnknown, later("it is in format {format}, and this page reads formats 1 to 3"), { format });
}

function checkParts(record) {
  checkHeading(record);
  const { format, game, keys, entries, names = [], refusals = [], disputes = [] } = record;
  const hasLists = [entries, names, refusals, disputes].every(Array.isArray);
  demand(Number.isInteger(format) && typeof game === "string" && isObject(keys) && hasLists, SOMETHING_ELSE);
  demand(entries.length > 0, later("it has no entries"));
}

function parse(bytes) {
  // JSON begins with ASCII, so without a byte-order mark a zero byte gives UTF-16 away.
  const encoding =
    bytes[0] === 0xfe || bytes[0] === 0 ? "utf-16be" : bytes[0] === 0xff || bytes[1] === 0 ? "utf-16le" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes).trim(); // trim() also drops a second mark
  demand(!COMPRESSED.test(String.fromCharCode(...bytes.slice(0, 6))), later("it is compressed: unpack it first"));
  if (!text) throw new Fault(later("it is empty"));
  demand(!/^\{\s*"huit_export"/.test(text), later("it is an export of many games, which only huit verify reads"));
  let value, written;
  try {
    written = JSON.stringify((value = JSON.parse(text)));
  } catch {
    throw new Fault(later("it is not JSON, or it was cut short"));
  }
  // Readers disagree on which of two equal keys counts, so neither does.
  demand(membersIn(text) === membersIn(written), later("a key appears twice in one object"));
  return value;
}

const membersIn = (json) => json.replace(/\\./g, "").replace(/"[^"]*"|[^:"]+/g, "").length;
