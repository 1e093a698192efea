// localStorage, which may be blocked or full. What it refuses goes in the tab's history, which outlives a reload.

import { ROOT } from "./root.js";

// Two Huits on one host share a storage, and must not list each other's games.
const PREFIX = `huit${ROOT}.`;
const spare = new Map(history.state?.spare);

export function read(name) {
  if (spare.has(name)) return spare.get(name);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

/** Returns false if the value will last only as long as this tab. */
export function write(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    if (spare.delete(name)) keepSpare();
    return true;
  } catch {
    spare.set(name, value);
    keepSpare();
    return false;
  }
}

export function remove(name) {
  if (spare.delete(name)) keepSpare();
  try {
    localStorage.removeItem(PREFIX + name);
  } catch {
    // Nothing was stored there.
  }
}

export function namesUnder(start) {
  let stored = [];
  try {
    stored = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    // Only the spare is left.
  }
  const names = new Set([...stored.map((key) => key.slice(PREFIX.length)), ...spare.keys()]);
  return [...names].filter((name) => name.startsWith(start));
}

export const isDurable = () => spare.size === 0;

function keepSpare() {
  try {
    history.replaceState({ ...history.state, spare: [...spare] }, "");
  } catch {
    // Safari limits how often this may be called. The next write catches up.
  }
}

addEventListener("hashchange", () => isDurable() || keepSpare());
