// POSTs that must happen exactly once. Each is stored with its key until answered, so a reload can send it again.

import { newKey, post, Problem } from "../common/api.js";
import { read, remove, write } from "../common/storage.js";

/** The request that waits in this slot, or null. */
export const pending = (slot) => read(`pending.${slot}`);

export function queue(slot, path, body) {
  const request = { path, body, key: newKey() };
  write(`pending.${slot}`, request);
  return request;
}

export async function deliver(slot, { path, body, key }, options) {
  // Another tab may have put a later request in the slot.
  const clear = () => pending(slot)?.key === key && remove(`pending.${slot}`);
  try {
    const answer = await post(path, body, { ...options, key });
    clear();
    return answer;
  } catch (error) {
    if (error instanceof Problem) clear();
    throw error;
  }
}
