// The one rule for taps and keys: just after things have moved on the screen, they count for nothing.
// Such a tap was aimed at what stood there before. It is the second half of a double tap, as a rule.

const SETTLING_MS = 400;
let steadyFrom = 0;
let arrivedAt = 0;
let timer;

/** Call it whenever something else may have come under the player's finger. Only `.any-time` escapes it. */
export function shifted() {
  steadyFrom = performance.now() + SETTLING_MS;
  document.body.classList.add("shifting");
  clearTimeout(timer);
  timer = setTimeout(() => document.body.classList.remove("shifting", "arriving"), SETTLING_MS);
}

/** On a screen that has only just come, no tap was aimed at anything, so not even `.any-time` escapes. */
export function arrived() {
  shifted();
  arrivedAt = steadyFrom;
  document.body.classList.add("arriving");
}

const lastSeen = new WeakMap();

/** `layout` is whatever decides where things are within `element`. */
export function shiftedIfChanged(element, layout) {
  const text = JSON.stringify(layout);
  if (lastSeen.get(element) !== text) shifted();
  lastSeen.set(element, text);
}

function ignore(event) {
  event.preventDefault();
  event.stopPropagation();
}

// The style sheet lets no pointer through meanwhile. This catches keys, and taps that a busy device delivers late.
const isTooSoon = (event) =>
  event.timeStamp < (event.target.closest(".any-time") ? arrivedAt : steadyFrom) &&
  event.target.closest("main, dialog");
addEventListener("click", (event) => isTooSoon(event) && ignore(event), true);
const isHeldDown = (event) => event.repeat && event.key === "Enter" && event.target.matches("button");
addEventListener("keydown", (event) => isHeldDown(event) && ignore(event), true);
