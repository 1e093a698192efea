// Hashes, signatures and a file's seal, with WebCrypto. Plain HTTP has none, and an older browser's has no Ed25519.

import { ascii, canSign, isSigned, keyId, sha256 } from "../client/huit.js";
import { later } from "../common/language.js";
import { demand, Fault, FORMATS, isObject } from "./files.js";
import { isTime } from "./shapes.js";

const MAX_NESTING = 16;
export const MALFORMED = later("it is in none of the formats 1 to 3");

export const canHash = Boolean(crypto.subtle);
export const isHex = (value, digits) =>
  typeof value === "string" && value.length === digits && /^[0-9a-f]+$/.test(value);
export const hashOf = (value) => sha256(ascii(canonical(value)));

/** UTF-16 puts a pair of surrogates before the last characters that need none, and UTF-8 puts it after. */
const inUtf8Order = (name) => name.replace(/[\ud800-\udbff]/g, "\uffff\uffff$&");

/** As `docs/reference/record.md` defines it. */
export function canonical(value, depth = 0) {
  if (depth > MAX_NESTING) throw new Fault(later("it is nested too deeply"));
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, depth + 1))}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.keys(value)
    .filter((name) => value[name] !== undefined)
    .sort((one, other) => (inUtf8Order(one) < inUtf8Order(other) ? -1 : 1))
    .map((name) => `${JSON.stringify(name)}:${canonical(value[name], depth + 1)}`);
  return `{${members}}`;
}

export const same = (one, other) => canonical(one) === canonical(other);

export class Trust {
  canVerify = false;
  /** The public keys that signed something. */
  used = new Set();
  #keys = new Map();

  static async of(publicKeys) {
    const trust = new Trust();
    trust.canVerify = await canSign();
    // A key's id is derived here, never taken from the file.
    for (const hex of canHash ? publicKeys.filter((key) => isHex(key, 64)) : []) trust.#keys.set(await keyId(hex), hex);
    return trust;
  }

  /** The body, once its hash and signature hold, as far as this browser can tell. */
  async open(purpose, sealed) {
    const { body, hash, signature } = sealed ?? {};
    if (!isObject(body) || typeof hash !== "string" || typeof signature !== "string") {
      throw new Fault(later("it lacks a body, a hash or a signature"));
    }
    demand(FORMATS.includes(body.format) && /^[\0-\x7f]*$/.test(canonical(body)), MALFORMED);
    if (!canHash) return body;
    if ((await hashOf(body)) !== hash) {
      throw new Fault(later("its hash does not match its body, so one of them was edited"));
    }
    const signer = this.#keys.get(body.key);
    if (!signer) throw new Fault(later("its signing key is not in the file"));
    if (this.canVerify) {
      if (!(await isSigned(signer, purpose, hash, signature))) throw new Fault(later("its signature does not hold"));
      this.used.add(signer);
    }
    return body;
  }

  /** When a file was sealed, or null if it has no seal. Throws a Fault unless the file is what was sealed. */
  async checkSeal({ seal, ...parts }) {
    if (seal === undefined) return null;
    const body = await this.open("file", seal).catch(() => null);
    const isSound = body && Object.keys(seal).length === 3 && isTime(body.at) && isObject(body.parts);
    demand(isSound, later("its seal does not hold"));
    for (const part of canHash ? Object.keys({ ...parts, ...body.parts }) : []) {
      const isAsSealed = Object.hasOwn(parts, part) && (await hashOf(parts[part])) === body.parts[part];
      demand(isAsSealed, later('it was edited after it was sealed, in "{part}"'), { part: part.slice(0, 40) });
    }
    return body.at;
  }
}
