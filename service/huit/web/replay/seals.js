// Hashes and signatures, with WebCrypto. Plain HTTP has none, and an older browser's has no Ed25519.

import { toHex } from "../common/api.js";
import { later } from "../common/language.js";
import { demand, Fault, FORMATS, isObject } from "./files.js";

const MAX_NESTING = 16;
export const MALFORMED = later("it is in none of the formats 1 to 3");

export const canHash = Boolean(crypto.subtle);
export const ascii = (text) => new TextEncoder().encode(text);
export const fromHex = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
export const isHex = (value, digits) =>
  typeof value === "string" && value.length === digits && /^[0-9a-f]+$/.test(value);
export const hashOf = async (value) => toHex(await crypto.subtle.digest("SHA-256", ascii(canonical(value))));

/** RFC 8785, for what a body may hold. */
export function canonical(value, depth = 0) {
  if (depth > MAX_NESTING) throw new Fault(later("it is nested too deeply"));
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, depth + 1))}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.keys(value)
    .filter((name) => value[name] !== undefined)
    .sort()
    .map((name) => `${JSON.stringify(name)}:${canonical(value[name], depth + 1)}`);
  return `{${members}}`;
}

export const same = (one, other) => canonical(one) === canonical(other);

export class Trust {
  canVerify = canHash;
  /** The public keys that signed something. */
  used = new Set();
  #keys = new Map();

  static async of(publicKeys) {
    const trust = new Trust();
    for (const hex of canHash ? publicKeys.filter((key) => isHex(key, 64)) : []) {
      // A key's id is derived here, never taken from the file.
      const id = toHex(await crypto.subtle.digest("SHA-256", fromHex(hex))).slice(0, 16);
      const key = await importKey(hex).catch((error) => {
        if (error.name === "NotSupportedError") trust.canVerify = false;
      });
      trust.#keys.set(id, { hex, key });
    }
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
      if (!(await holds(signer.key, purpose, hash, signature))) throw new Fault(later("its signature does not hold"));
      this.used.add(signer.hex);
    }
    return body;
  }

  /** Only for a browser that `canVerify`. */
  async playerSigned(publicKey, hash, signature) {
    return holds(await importKey(publicKey).catch(() => null), "move", hash, signature);
  }
}

const importKey = (hex) => crypto.subtle.importKey("raw", fromHex(hex), "Ed25519", false, ["verify"]);

function holds(key, purpose, hash, signature) {
  const message = ascii(`huit/${purpose}/${hash}`);
  return key && isHex(signature, 128) && crypto.subtle.verify("Ed25519", key, fromHex(signature), message);
}
