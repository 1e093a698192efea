// The player's cards: one tab stop, with the arrow keys moving along it.

import { cardName } from "../common/cards.js";
import { $, el } from "../common/dom.js";
import { cardFace } from "../common/faces.js";
import { say } from "../common/language.js";

/** Cards that stay keep their buttons, and so the focus. Only new ones are animated. */
export function drawHand(cards, playable, isInPlay) {
  const hand = $("hand");
  const old = [...hand.children];
  const focusedAt = old.indexOf(document.activeElement);
  const buttons = cards.map((card) => {
    const place = old.findIndex((button) => button.value === card);
    return place < 0 ? el("button", { type: "button", value: card }, cardFace(card)) : old.splice(place, 1)[0];
  });
  for (const gone of old) gone.remove();
  buttons.forEach((button, place) => {
    if (hand.children[place] !== button) hand.insertBefore(button, hand.children[place] ?? null);
    const marked = playable.has(button.value);
    button.classList.toggle("playable", marked);
    button.setAttribute("aria-disabled", !isInPlay);
    button.firstChild.setAttribute("aria-label", cardName(button.value) + (marked ? say(", playable") : ""));
  });
  if (focusedAt >= 0 && !hand.contains(document.activeElement)) {
    (buttons[Math.min(focusedAt, buttons.length - 1)] ?? $("game")).focus({ preventScroll: true });
  }
  setTabStop(
    buttons.find((button) => button === document.activeElement) ?? hand.querySelector(".playable") ?? buttons[0],
  );
}

export function listenToHand(onPick) {
  const hand = $("hand");
  hand.replaceChildren();
  hand.onclick = ({ target }) => {
    const button = target.closest("button");
    if (button) onPick(button.value);
  };
  hand.onkeydown = (event) => {
    const buttons = [...hand.children];
    const at = buttons.indexOf(document.activeElement);
    const place = { ArrowLeft: at - 1, ArrowRight: (at + 1) % buttons.length, Home: 0, End: -1 }[event.key];
    if (place === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    setTabStop(buttons.at(place));
    buttons.at(place).focus();
  };
}

function setTabStop(stop) {
  for (const button of $("hand").children) button.tabIndex = button === stop ? 0 : -1;
}
