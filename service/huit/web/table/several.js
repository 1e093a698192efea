// Playing several cards at once. A tap on a card that others may follow only offers them: nothing goes before "Play".

import { inPackOrder } from "../common/cards.js";
import { $, el, put } from "../common/dom.js";
import { cardFace } from "../common/faces.js";
import { phrase } from "../common/language.js";
import { shifted } from "../common/steady.js";
import { cardsOf, chips } from "../common/story.js";

const sorted = (cards) => String(inPackOrder(cards));

/** Of the listed `plays`, those of just these cards, in the player's order. The list has one order for each top card. */
export function waysToPlay(plays, [card, ...also]) {
  if (!plays.some((play) => play.card === card && !play.also)) return [];
  const fits = (cards) => sorted(cards) === sorted([card, ...also]) && cards.at(-1) === (also.at(-1) ?? card);
  return plays.filter((play) => fits(cardsOf(play))).map((play) => (also.length ? { ...play, card, also } : play));
}

/** False if no card of the hand may follow `first`. Otherwise `onPlay` gets the cards, unless the player cancels. */
export function offerSeveral(plays, hand, first, onPlay) {
  const mayPlay = (cards) => waysToPlay(plays, cards).length > 0;
  const followers = hand.toSpliced(hand.indexOf(first), 1).filter((card) => mayPlay([first, card]));
  if (!followers.length) return false;
  const buttons = followers.map((card) => el("button", { type: "button", value: card }, cardFace(card)));
  let added = [];
  const chosen = () => [first, ...added.map(({ value }) => value)];

  function draw() {
    for (const button of buttons) {
      const isAdded = added.includes(button);
      button.setAttribute("aria-pressed", isAdded);
      button.setAttribute("aria-disabled", !isAdded && !mayPlay([...chosen(), button.value]));
    }
    const cards = chips(chosen());
    put($("play-chosen"), added.length ? phrase("Play {cards}", { cards }) : phrase("Play {cards} alone", { cards }));
    markInHand(chosen(), followers);
  }

  $("followers").onclick = ({ target }) => {
    const button = target.closest("button");
    if (!button || button.getAttribute("aria-disabled") === "true") return;
    added = added.includes(button) ? added.filter((other) => other !== button) : [...added, button];
    draw();
  };
  $("play-chosen").onclick = () => onPlay(chosen());
  put($("followers"), buttons);
  draw();
  $("several").show();
  shifted();
  return true;
}

/** While the offer is open, a tap in the hand adds a card or takes it back. Any other card only closes the offer. */
export function pickInHand(card) {
  const twins = [...$("followers").querySelectorAll(`[value="${card}"]`)];
  const button = twins.find((twin) => twin.getAttribute("aria-pressed") === "false") ?? twins.at(-1);
  if (button) return button.click();
  $("several").close();
  shifted();
}

function markInHand(cards, followers) {
  const left = [...cards];
  for (const button of $("hand").children) {
    const place = left.indexOf(button.value);
    button.classList.toggle("chosen", place >= 0);
    button.classList.toggle("follower", followers.includes(button.value));
    if (place >= 0) left.splice(place, 1);
  }
}
