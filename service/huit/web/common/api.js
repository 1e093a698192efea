// Requests to the public API. One that gets no answer is sent again, a POST with the same Idempotency-Key.

import { $ } from "./dom.js";
import { language, say } from "./language.js";
import { pause } from "./pauses.js";
import { ROOT } from "./root.js";

const TRY_AGAIN = [408, 429, 502, 503, 504];
const PATIENCE_MS = 20_000;
const troubles = new Set();
let clockOffset = 0;

export class Problem extends Error {
  constructor(status, body) {
    super(body?.detail ?? say("The server answered {status}.", { status }));
    Object.assign(this, { status, code: body?.code, rule: body?.rule, receipt: body?.receipt, errors: body?.errors });
  }
}

export const gamePath = (id) => `/v1/games/${encodeURIComponent(id)}`;

/** The server's time, since a phone's own clock may be wrong. */
export const serverNow = () => Date.now() + clockOffset;

export const get = (path, options) => request("GET", path, options);

export const post = (path, body, options) => request("POST", path, { key: newKey(), ...options, body });

export const del = (path, options) => request("DELETE", path, { key: newKey(), ...options });

/** For `catch`: a refusal with one of these statuses gives null. */
export const nullIf =
  (...statuses) =>
  (error) =>
    statuses.includes(error.status) ? null : Promise.reject(error);

export async function readLog(id, { seat, after = -1, ...options }) {
  const entries = [];
  for (let more = true; more;) {
    const query = new URLSearchParams(after + entries.length < 0 ? {} : { after: after + entries.length });
    if (seat !== undefined) query.set("seat", seat);
    const page = await get(`${gamePath(id)}/log?${query}`, options);
    entries.push(...page.entries);
    more = page.has_more;
  }
  return entries;
}

export const toHex = (bytes) =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

export const randomHex = (bytes) => toHex(crypto.getRandomValues(new Uint8Array(bytes)));

/** A version 4 UUID. crypto.randomUUID is missing on plain HTTP, as on a phone on the local network. */
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return toHex(bytes).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** The page says that it is offline while any request is in trouble. */
function reportTrouble(request, troubled) {
  troubles[troubled ? "add" : "delete"](request);
  $("offline").hidden = troubles.size === 0;
}

async function request(method, path, { token, key, body, signal, once, patience = PATIENCE_MS }) {
  const headers = { "Accept-Language": language };
  if (token) headers.Authorization = `Bearer ${token}`;
  if (key) headers["Idempotency-Key"] = key;
  if (body) headers["Content-Type"] = "application/json";
  // With its cache, a browser would hold a request back while another tab waits on the same address.
  const init = { method, headers: new Headers(headers), body: body && JSON.stringify(body), cache: "no-store" };
  try {
    for (let attempt = 0; ; attempt++) {
      signal?.throwIfAborted();
      // A move that is on its way still arrives when its player leaves the screen.
      const answer = await fetchOnce(path, init, patience, method === "GET" ? signal : undefined);
      signal?.throwIfAborted();
      if (answer.status && answer.status < 300) return answer.body;
      if (once || (answer.status && !TRY_AGAIN.includes(answer.status))) throw new Problem(answer.status, answer.body);
      reportTrouble(init, true);
      await pause(answer.retryAfter * 1000 || Math.min(2000, 300 * 2 ** attempt) * (0.5 + Math.random()), signal);
    }
  } finally {
    reportTrouble(init, false);
  }
}

async function fetchOnce(path, init, patience, signal) {
  const fetching = new AbortController();
  const giveUp = () => fetching.abort();
  const timer = setTimeout(giveUp, patience);
  signal?.addEventListener("abort", giveUp);
  try {
    const response = await fetch(ROOT + path, { ...init, signal: fetching.signal });
    // The Date header counts whole seconds, so a small difference means nothing.
    const offset = Date.parse(response.headers.get("Date")) + 500 - Date.now();
    clockOffset = Math.abs(offset) > 2000 ? offset : 0;
    const body = await (response.ok ? response.json() : response.json().catch(() => null));
    return { status: response.status, body, retryAfter: Number(response.headers.get("Retry-After")) };
  } catch {
    return { status: 0 };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
  }
}
