// Turning taps into actions. What is offered comes from `legal_actions` alone.

import { suitName } from "../common/cards.js";
import { $, el, put, update } from "../common/dom.js";
import { suitIcon } from "../common/faces.js";
import { phrase, say } from "../common/language.js";
import { who } from "../common/story.js";
import { drawHand, listenToHand } from "./hand.js";

export class Controls {
  #legal = [];
  #armed = false;

  /** `ready()` is asked before a move: it is false while the table on screen is not yet the real one. */
  constructor(send, ready) {
    this.send = send;
    const whenReady = (act) => (given) => ready() && act(given);
    listenToHand(whenReady((card) => this.#play(card)));
    // These are sent even when they are not listed, since the refusal says why.
    $("draw").onclick = whenReady(() => send({ type: "draw" }));
    $("pass").onclick = whenReady(() => send({ type: "pass" }));
    $("piles").onclick = ({ target }) => target.closest(".stock") && $("draw").click();
    $("carte").onclick = whenReady(() => this.#carte());
    $("catch").onclick = ({ target }) => {
      const seat = target.closest("button")?.value;
      if (seat) send({ type: "contre_carte", target: Number(seat) });
    };
  }

  draw(hand, legal, board, names) {
    if (JSON.stringify(this.#listed("play")) !== JSON.stringify(legal.filter(({ type }) => type === "play"))) {
      $("suits").close(); // its choices are out of date
    }
    this.#legal = legal;
    drawHand(hand, new Set(this.#listed("play").map(({ card }) => card)));
    $("hand").classList.toggle(
      "choosing",
      ["play", "draw", "pass"].some((type) => this.#listed(type).length),
    );
    for (const type of ["draw", "pass"]) $(type).classList.toggle("offered", this.#listed(type).length > 0);
    const owed = this.#listed("draw").length && board.pending_draw;
    update($("draw"), say("Draw"), owed > 0 && ` ${owed}`);
    this.#drawCarte();
    const catches = this.#listed("contre_carte").map(({ target }) => {
      const label = phrase("Contre-carte: {who}", { who: who(names, target) });
      return el("button", { type: "button", class: "urgent", value: target }, el("span", {}, label));
    });
    const hadFocus = $("catch").contains(document.activeElement);
    update($("catch"), catches.length ? catches : el("button", { type: "button", disabled: true }, "Contre-carte"));
    if (hadFocus && !$("catch").contains(document.activeElement)) $("draw").focus();
  }

  #listed(type) {
    return this.#legal.filter((action) => action.type === type);
  }

  #drawCarte() {
    const withPlay = this.#listed("play").some(({ carte }) => carte);
    const now = this.#listed("carte").length > 0;
    if (this.#legal.length && !withPlay) this.#armed = false;
    $("carte").className = now ? "urgent" : withPlay ? "offered" : "";
    $("carte").setAttribute("aria-disabled", !now && !withPlay);
    if (withPlay && !now) $("carte").setAttribute("aria-pressed", this.#armed || $("auto-carte").checked);
    else $("carte").removeAttribute("aria-pressed");
  }

  #carte() {
    if (this.#listed("carte").length) return this.send({ type: "carte" });
    this.#armed = !this.#armed && this.#listed("play").some(({ carte }) => carte);
    this.#drawCarte();
  }

  #play(card) {
    const ways = this.#listed("play").filter((action) => action.card === card);
    if (!ways.some(({ suit }) => suit)) return this.#sendPlay(ways[0] ?? { type: "play", card });
    const choose = (way) => () => {
      $("suits").close();
      this.#sendPlay(way);
    };
    const button = (way) =>
      el("button", { type: "button", value: way.suit, onclick: choose(way) }, suitIcon(way.suit), suitName(way.suit));
    put($("suit-choices"), ways.map(button));
    $("suits").showModal();
  }

  #sendPlay({ carte, ...play }) {
    this.send(carte && (this.#armed || $("auto-carte").checked) ? { ...play, carte } : play);
    this.#armed = false;
  }
}
