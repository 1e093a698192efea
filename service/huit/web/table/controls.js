// Turning taps into actions. Only what `legal_actions` lists is sent. For the rest, the server is asked why not.

import { get, post } from "../common/api.js";
import { cardChip, suitName } from "../common/cards.js";
import { $, el, put, update } from "../common/dom.js";
import { suitIcon } from "../common/faces.js";
import { phrase, say } from "../common/language.js";
import { who } from "../common/names.js";
import { tellReason } from "../common/reasons.js";
import { shifted } from "../common/steady.js";
import { tellAction } from "../common/story.js";
import { Carte } from "./carte.js";
import { drawHand, listenToHand } from "./hand.js";
import { clearRemark, remarkOnPosition } from "./remarks.js";
import { offerSeveral, pickInHand, waysToPlay } from "./several.js";

function closeChoices() {
  for (const id of ["several", "suits"]) $(id).close();
}

export class Controls {
  #names = [];
  #plays = "";
  #carte;

  constructor(session, attempt) {
    this.session = session;
    this.attempt = attempt;
    listenToHand((card) => ($("several").open ? pickInHand(card) : this.#choose({ type: "play", card })));
    $("draw").onclick = () => this.#choose({ type: "draw" });
    $("pass").onclick = () => this.#choose({ type: "pass" });
    $("piles").onclick = ({ target }) => target.closest(".stock") && this.#choose({ type: "draw" });
    $("catch").onclick = () => this.#callContreCarte();
    this.#carte = new Carte(session, attempt);
    $("hint").onclick = () => attempt(this.#hint());
    $("game").onkeydown = ({ key }) => {
      if (key === "Escape") closeChoices();
    };
  }

  draw(names) {
    const { now, view, canAct } = this.session;
    this.#names = names;
    const plays = JSON.stringify(this.session.listed("play"));
    if (plays !== this.#plays) closeChoices(); // they are out of date
    this.#plays = plays;
    drawHand(now.hand, new Set(this.session.listed("play").map(({ card }) => card)), canAct);
    $("hand").classList.toggle("choosing", canAct && view.turn === this.session.seat);
    $("actions").hidden = !canAct;
    for (const type of ["draw", "pass"]) $(type).classList.toggle("offered", this.session.listed(type).length > 0);
    const owed = this.session.listed("draw").length && view.pending_draw;
    update($("draw"), say("Draw"), owed > 0 && ` ${owed}`);
    this.#drawCatch();
    // Where a player has no choice but to draw again, a quick second press is meant.
    const isOnlyChoice = canAct && view.you.legal_actions.every(({ type }) => ["draw", "resign"].includes(type));
    const hasJustDrawn = now.entry.body.events.some(({ type, reason }) => type === "drew" && reason !== "penalty");
    $("draw").classList.toggle("any-time", isOnlyChoice && hasJustDrawn && now.entry.body.seat === this.session.seat);
    this.#carte.draw();
  }

  /** Every move comes through here, and none is taken while the last one is on its way. */
  #choose(wish) {
    if (!this.session.canAct || this.session.isSending || this.#carte.isHoldingAPlay) return;
    closeChoices();
    clearRemark();
    const { type, card } = wish;
    const listed = this.session.listed(type);
    const ways = card ? waysToPlay(listed, [card]) : listed;
    const onPlay = (cards) => this.#take(waysToPlay(listed, cards));
    const lead = listed.find(({ also }) => also?.includes(card))?.card;
    if (!ways.length && lead) this.#tellLead(lead, card);
    else if (!ways.length) this.attempt(this.#explain(wish));
    else if (!card || !offerSeveral(listed, this.session.now.hand, card, onPlay)) this.#take(ways);
  }

  /** `ways` differ only in their suit, if there are several. */
  #take(ways) {
    closeChoices();
    if (ways.some(({ suit }) => suit)) this.#askForSuit(ways);
    else this.#send(ways[0]);
  }

  #send({ carte, ...action }) {
    shifted();
    const { session } = this;
    const play = async () => session.act((await this.#carte.goesWithPlay()) ? { ...action, carte } : action);
    this.attempt(carte ? play() : session.act(action));
  }

  #callContreCarte() {
    if (this.session.listed("contre_carte").length) return this.#choose({ type: "contre_carte" });
    remarkOnPosition(say("Nobody can be caught: no rival has just forgotten Carte."), this.session.view.seq, "notice");
  }

  #askForSuit(ways) {
    const choose = (way) => () => {
      closeChoices();
      this.#send(way);
    };
    const button = (way) =>
      el("button", { type: "button", value: way.suit, onclick: choose(way) }, suitIcon(way.suit), suitName(way.suit));
    put($("suit-choices"), ways.map(button));
    $("suits").show();
    shifted();
  }

  #tellLead(lead, card) {
    const told = phrase("Choose {lead} first, then add {card}.", { lead: cardChip(lead), card: cardChip(card) });
    remarkOnPosition(told, this.session.view.seq, "notice");
  }

  /** Advice and verdicts change nothing, so a slip of the finger leaves no refusal on record. */
  async #explain(action) {
    const { path, options, view } = this.session;
    const reason = action.card
      ? (await get(`${path}/advice`, options)).unplayable.find(({ card }) => card === action.card)
      : await post(`${path}/verdicts`, { action }, options);
    if (reason?.code && this.session.view.seq === view.seq) remarkOnPosition(tellReason(reason), view.seq, "problem");
  }

  async #hint() {
    const { path, options, view } = this.session;
    const { hint } = await get(`${path}/advice`, options);
    const told = hint
      ? phrase("Hint: {action}.", { action: tellAction(hint, this.#names) })
      : say("Ask for a hint when it is your turn.");
    if (this.session.view.seq === view.seq) remarkOnPosition(told, view.seq, "notice");
  }

  #drawCatch() {
    const [first] = this.session.listed("contre_carte");
    $("catch").classList.toggle("urgent", Boolean(first));
    update($("caught"), first && who(this.#names, first.target));
  }
}
