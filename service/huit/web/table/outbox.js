// POSTs that must happen exactly once. Each is stored with its key until answered, so a reload can send it again.

import { newKey, post, Problem } from "../common/api.js";
import { read, remove, write } from "../common/storage.js";

export const isPending = (slot) => read(`pending.${slot}`) !== null;

export function queue(slot, path, body) {
  if (!isPending(slot)) write(`pending.${slot}`, { path, body, key: newKey() });
}

export async function deliver(slot, options) {
  const { path, body, key } = read(`pending.${slot}`);
  try {
    const answer = await post(path, body, { ...options, key });
    remove(`pending.${slot}`);
    return answer;
  } catch (error) {
    if (error instanceof Problem) remove(`pending.${slot}`);
    throw error;
  }
}
