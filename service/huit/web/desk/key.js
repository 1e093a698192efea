// The arbiter's key. It is kept for this tab alone, and goes when the tab is closed.

import { ROOT } from "../common/root.js";

const NAME = `huit${ROOT}.arbiter`;

export function arbiterKey() {
  try {
    return sessionStorage.getItem(NAME);
  } catch {
    return null;
  }
}

/** Returns false if this browser keeps nothing. */
export function keepKey(key) {
  try {
    sessionStorage.setItem(NAME, key);
    return true;
  } catch {
    return false;
  }
}

export const forgetKey = () => arbiterKey() && sessionStorage.removeItem(NAME);
