// Reading a record file, however an editor or a shell saved it again.

const MAX_BYTES = 32 * 1024 * 1024;

/** `why` is `[en, fr]`, so that it can be said again in the other language. */
export class Fault extends Error {
  constructor(en, fr) {
    super(en);
    this.why = [en, fr];
  }
}

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

export async function readRecord(file) {
  if (file.size > MAX_BYTES) throw new Fault("it is larger than 32 MB", "il dépasse 32 Mo");
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Fault("it cannot be read", "il est illisible");
  });
  const record = parse(new Uint8Array(bytes));
  if (!isObject(record)) throw new Fault("it is not a JSON object", "ce n'est pas un objet JSON");
  if ("code" in record && "detail" in record)
    throw new Fault("it is an error from the server", "c'est une erreur du serveur");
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
    if (!fits(record[name])) throw new Fault(`it has no valid "${name}"`, `il n'a pas de "${name}" valide`);
  }
  if (record.format !== 1) {
    throw new Fault(
      `it is in format ${record.format}, and this page reads format 1`,
      `il est au format ${record.format}, et cette page lit le format 1`,
    );
  }
  if (!record.entries.length) throw new Fault("it has no entries", "il n'a aucune entrée");
  return record;
}

function parse(bytes) {
  // JSON begins with ASCII, so without a byte-order mark a zero byte gives UTF-16 away.
  const encoding =
    bytes[0] === 0xfe || bytes[0] === 0 ? "utf-16be" : bytes[0] === 0xff || bytes[1] === 0 ? "utf-16le" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes).trim(); // trim() also drops a second mark
  if (!text) throw new Fault("it is empty", "il est vide");
  try {
    return JSON.parse(text);
  } catch {
    throw new Fault("it is not JSON, or it was cut short", "ce n'est pas du JSON, ou il est tronqué");
  }
}
