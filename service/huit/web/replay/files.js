// Reading a record file, however an editor or a shell saved it again.

import { later, say } from "../common/language.js";

const MAX_BYTES = 32 * 1024 * 1024;
export const FORMATS = [1, 2];

/** `why` is a function, so that the cause can be said again in another language. */
export class Fault extends Error {
  constructor(english, facts) {
    super(english);
    this.why = () => say(english, facts);
  }
}

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

export async function readRecord(file) {
  if (file.size > MAX_BYTES) throw new Fault(later("it is larger than 32 MB"));
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Fault(later("it cannot be read"));
  });
  const record = parse(new Uint8Array(bytes));
  if (!isObject(record)) throw new Fault(later("it is not a JSON object"));
  if ("code" in record && "detail" in record) throw new Fault(later("it is an error from the server"));
  if (Number.isInteger(record.format) && !FORMATS.includes(record.format)) {
    throw new Fault(later("it is in format {format}, and this page reads formats 1 and 2"), { format: record.format });
  }
  if ("deals" in record) throw new Fault(later("it holds a whole match, and this page reads one deal at a time"));
  const shapes = {
    format: Number.isInteger,
    game: (id) => typeof id === "string",
    entries: Array.isArray,
    keys: isObject,
  };
  for (const name of ["names", "refusals", "disputes"]) {
    record[name] ??= [];
    shapes[name] = Array.isArray;
  }
  for (const [name, fits] of Object.entries(shapes)) {
    if (!fits(record[name])) throw new Fault(later('it has no valid "{name}"'), { name });
  }
  if (!record.entries.length) throw new Fault(later("it has no entries"));
  return record;
}

function parse(bytes) {
  // JSON begins with ASCII, so without a byte-order mark a zero byte gives UTF-16 away.
  const encoding =
    bytes[0] === 0xfe || bytes[0] === 0 ? "utf-16be" : bytes[0] === 0xff || bytes[1] === 0 ? "utf-16le" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes).trim(); // trim() also drops a second mark
  if (!text) throw new Fault(later("it is empty"));
  try {
    return JSON.parse(text);
  } catch {
    throw new Fault(later("it is not JSON, or it was cut short"));
  }
}
