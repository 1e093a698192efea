// The pages' connection to their server, which is the JavaScript client's. It never gives up on an answer.

import { Connection, Log, Outbox } from "../client/huit.js";
import { $ } from "./dom.js";
import { language } from "./language.js";
import { ROOT } from "./root.js";
import { read, remove, write } from "./storage.js";

export { ApiError, gamePath, newRequest, nullIf } from "../client/huit.js";

let clockOffset = 0;

const server = new Connection(location.origin + ROOT, {
  patience: Infinity,
  onTrouble: (isInTrouble) => ($("offline").hidden = !isInTrouble),
  async fetch(url, init) {
    const response = await fetch(url, { ...init, headers: { ...init.headers, "Accept-Language": language } });
    // The Date header counts whole seconds, so a small difference means nothing.
    const offset = Date.parse(response.headers.get("Date")) + 500 - Date.now();
    clockOffset = Math.abs(offset) > 2000 ? offset : 0;
    return response;
  },
});

/** The server's time, since a phone's own clock may be wrong. */
export const serverNow = () => Date.now() + clockOffset;

export const get = (path, options) => server.request("GET", path, null, options);

export const post = (path, body, options) => server.request("POST", path, body, options);

export const del = (path, options) => server.request("DELETE", path, null, options);

export const logOf = (id, options) => new Log(server, id, options);

/** The request that waits in this slot of an outbox, or null. */
export const pending = (slot) => read(`pending.${slot}`);

/** For requests that a reload must send again. Those of one outbox go in order. */
export const outbox = () =>
  new Outbox(server, {
    get: pending,
    set: (slot, request) => (request ? write(`pending.${slot}`, request) : remove(`pending.${slot}`)),
  });
