// Turning taps into actions. Only what `legal_actions` lists is sent. For the rest, the server is asked why not.

import { get, post } from "../common/api.js";
import { cardChip, suitName } from "../common/cards.js";
import { $, el, put, update } from "../common/dom.js";
import { suitIcon } from "../common/faces.js";
import { phrase, say } from "../common/language.js";
import { who } from "../common/names.js";
import { tellReason } from "../common/reasons.js";
import { savedSeat, saveSeat } from "../common/saved.js";
import { shifted } from "../common/steady.js";
import { tellAction } from "../common/story.js";
import { drawHand, listenToHand } from "./hand.js";
import { clearRemark, remarkOnPosition } from "./remarks.js";
import { offerSeveral, pickInHand, waysToPlay } from "./several.js";

function closeChoices() {
  for (const id of ["several", "suits"]) $(id).close();
}

export class Controls {
  #names = [];
  #plays = "";

  constructor(session, attempt) {
    this.session = session;
    this.attempt = attempt;
    listenToHand((card) => ($("several").open ? pickInHand(card) : this.#choose({ type: "play", card })));
    $("draw").onclick = () => this.#choose({ type: "draw" });
    $("pass").onclick = () => this.#choose({ type: "pass" });
    $("piles").onclick = ({ target }) => target.closest(".stock") && this.#choose({ type: "draw" });
    $("catch").onclick = () => this.#listed("contre_carte").length && this.#choose({ type: "contre_carte" });
    $("carte").onclick = () => this.#wishCarte();
    $("hint").onclick = () => attempt(this.#hint());
    $("game").onkeydown = ({ key }) => {
      if (key === "Escape") closeChoices();
    };
  }

  draw(names) {
    const { now, view, canAct } = this.session;
    this.#names = names;
    const plays = JSON.stringify(this.#listed("play"));
    if (plays !== this.#plays) closeChoices(); // they are out of date
    this.#plays = plays;
    drawHand(now.hand, new Set(this.#listed("play").map(({ card }) => card)), canAct);
    $("hand").classList.toggle("choosing", canAct && view.turn === this.session.seat);
    $("actions").hidden = !canAct;
    for (const type of ["draw", "pass"]) $(type).classList.toggle("offered", this.#listed(type).length > 0);
    const owed = this.#listed("draw").length && view.pending_draw;
    update($("draw"), say("Draw"), owed > 0 && ` ${owed}`);
    this.#drawCatch();
    this.#drawCarte();
  }

  #listed(type) {
    const { canAct, view } = this.session;
    return canAct ? view.you.legal_actions.filter((action) => action.type === type) : [];
  }

  /** Every move comes through here, and none is taken while the last one is on its way. */
  #choose(wish) {
    if (!this.session.canAct || this.session.isSending) return;
    closeChoices();
    clearRemark();
    const { type, card } = wish;
    const listed = this.#listed(type);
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
    const saysCarte = carte && (this.#wishesCarte || $("auto-carte").checked);
    this.attempt(this.session.act(saysCarte ? { ...action, carte } : action));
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
    const [first] = this.#listed("contre_carte");
    $("catch").classList.toggle("urgent", Boolean(first));
    $("catch").setAttribute("aria-disabled", !first);
    update($("caught"), first && who(this.#names, first.target));
  }

  /** Saved with the seat, so that it outlasts a reload or a change of language. */
  get #wishesCarte() {
    return Boolean(savedSeat(this.session.id, this.session.seat)?.carte);
  }

  set #wishesCarte(carte) {
    if (carte !== this.#wishesCarte) saveSeat(this.session.id, this.session.seat, { carte });
  }

  /** It may be pressed before the play, while the play is on its way, or after it. It is said as soon as it can be. */
  #wishCarte() {
    this.#wishesCarte = true;
    this.#drawCarte();
    if (this.#wishesCarte || this.session.isSending || this.session.view.seats[this.session.seat].said_carte) return;
    remarkOnPosition(say("Say Carte as you play your last card but one."), this.session.view.seq, "notice");
  }

  #drawCarte() {
    const withPlay = this.#listed("play").some(({ carte }) => carte);
    const [now] = this.#listed("carte");
    const isDue = now && this.#wishesCarte;
    if (now || !withPlay) this.#wishesCarte = false;
    $("carte").classList.toggle("urgent", Boolean(now));
    $("carte").classList.toggle("offered", withPlay && !now);
    if (withPlay && !now) $("carte").setAttribute("aria-pressed", this.#wishesCarte || $("auto-carte").checked);
    else $("carte").removeAttribute("aria-pressed");
    if (isDue) this.attempt(this.session.act(now));
  }
}
