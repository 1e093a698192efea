// The arbiter's key. It is kept only in the tabs that use it, and goes when the last of them is closed.

import { ROOT } from "../common/root.js";
import { joinOtherTabs } from "../common/tabs.js";

const NAME = `huit${ROOT}.arbiter`;
/** The desk's last search is kept beside the key, and goes with it. */
export const PLACE = `${NAME}.place`;
let onChange = null;

const tellOtherTabs = joinOtherTabs(NAME, ({ asks, key, forgets }) => {
  if (asks && arbiterKey()) tellOtherTabs({ key: arbiterKey() });
  if (key && onChange && !arbiterKey() && keepKey(key)) onChange();
  if (forgets && arbiterKey()) {
    forgetHere();
    onChange?.();
  }
});

export function arbiterKey() {
  try {
    return sessionStorage.getItem(NAME);
  } catch {
    return null;
  }
}

/** For a tab that was opened from the desk. `redraw` is called if another tab gives it the key, or forgets it. */
export function shareKey(redraw) {
  onChange = redraw;
  if (!arbiterKey()) tellOtherTabs({ asks: true });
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

function forgetHere() {
  for (const name of [NAME, PLACE]) sessionStorage.removeItem(name);
}

export function forgetKey() {
  if (arbiterKey()) forgetHere();
  tellOtherTabs({ forgets: true });
}
