// Stepping through a game.

import { $, el, put, update } from "../common/dom.js";
import { download, linkToCopy } from "../common/export.js";
import { drawPiles, seatPlate } from "../common/felt.js";
import { dateAndTime, say } from "../common/language.js";
import { viewerLink } from "../common/links.js";
import { marksOn } from "../common/rulings.js";
import { heldSeat } from "../common/saved.js";
import { tellStatus } from "../common/story.js";
import { drawOfficiating } from "../desk/officiating.js";
import { drawAround, matchAround } from "./around.js";
import { drawDisputeForm } from "./disputing.js";
import { drawFindings } from "./findings.js";
import { drawLacking } from "./lacking.js";
import { momentsOf, namesIn, tellMoment } from "./moments.js";
import { drawReport, tellUnvouched } from "./report.js";
import { drawRules } from "./rules.js";
import { drawQuestions } from "./verdicts.js";

const BEAT_MS = 1100;

export class Viewer {
  #at = 0;
  #playing = null;
  #asked = {};

  /** `refresh` reads the game from the server again. */
  constructor(opened, refresh) {
    this.refresh = refresh;
    this.#take(opened);
    const steps = { first: () => 0, back: () => this.#at - 1, forward: () => this.#at + 1, last: () => this.#last };
    for (const [id, place] of Object.entries(steps)) $(id).onclick = () => this.#step(place());
    $("scrub").oninput = () => this.#step(Number($("scrub").value));
    $("play").onclick = () => (this.#playing ? this.stop() : this.#play());
    // Whoever turns to a form means the move that is on screen now.
    for (const id of ["this-move", "disputes"]) $(id).onpointerdown = $(id).onkeydown = () => this.stop();
    $("download").onclick = async () => {
      const record = await this.opened.readFile();
      download(record.deals ? `huit-match-${record.deals[0].game}.json` : `huit-${record.game}.json`, record);
    };
    document.onkeydown = (event) => {
      const step = { ArrowLeft: steps.back, ArrowRight: steps.forward }[event.key];
      const isTheirs = event.altKey || event.metaKey || event.target.matches("input, select, textarea, .sheet");
      if (step && !isTheirs) this.#step(step());
    };
  }

  /** Show the moment that a link names, or else the one that is wrong, or else the deal. */
  show(asked = {}) {
    const { seq = null, refusal, dispute } = (this.#asked = asked);
    const disputed = this.game.disputes.find(({ id }) => id === dispute)?.finding.body.subject;
    const found = [
      (moment) => refusal && moment.refused === refusal,
      (moment) => seq !== null && moment.seq === Math.min(seq, this.moments.at(-1).seq),
      (moment) => disputed && moment.sealed?.hash === disputed,
      (moment) => moment.wrong,
      (moment) => moment.board?.top_card,
    ].map((fits) => this.moments.findIndex(fits));
    this.#at = found.find((place) => place >= 0) ?? 0;
    this.draw();
  }

  /** With newer news of the same game. A reader who is at its end goes on with it, unless they are at a form. */
  update(opened) {
    const { sealed } = this.moments[this.#at];
    const isAtAForm = $("this-move").querySelector("details[open]") || $("verdict").hasChildNodes();
    const follows = this.#at === this.#last && !isAtAForm;
    const hadReader = this.game.reader.token;
    this.#take(opened);
    const place = this.moments.findIndex((moment) => moment.sealed?.hash === sealed?.hash);
    this.#at = place < 0 || follows ? this.#last : place;
    this.#drawGame();
    if (place !== this.#at || hadReader !== this.game.reader.token) this.#drawForms();
  }

  draw() {
    this.#drawGame();
    this.#drawForms();
  }

  stop() {
    clearInterval(this.#playing);
    this.#playing = null;
    $("play").setAttribute("aria-pressed", false);
  }

  close() {
    this.stop();
    document.onkeydown = null;
  }

  get #last() {
    return this.moments.length - 1;
  }

  #take(opened) {
    const deal = opened.deals[opened.place];
    this.opened = opened;
    const reader = opened.reader ?? heldSeat(deal.entries[0]?.body.action.so_far?.first ?? deal.id) ?? {};
    const openerOf = ({ id }) => opened.news?.disputes.find((listed) => listed.id === id)?.opener;
    const disputes = deal.disputes.map((dispute) => ({ ...dispute, opener: openerOf(dispute) }));
    this.game = { ...deal, disputes, reader, fileName: opened.fileName, match: matchAround(opened, reader) };
    this.moments = momentsOf(deal);
  }

  #play() {
    this.#go(this.#at === this.#last ? 0 : this.#at + 1);
    $("play").setAttribute("aria-pressed", true);
    this.#playing = setInterval(() => (this.#at === this.#last ? this.stop() : this.#go(this.#at + 1)), BEAT_MS);
  }

  #step(place) {
    this.stop();
    this.#go(place);
  }

  /** From a list, which on a phone is far below the table. */
  #jump(place) {
    this.#step(place);
    $("felt").scrollIntoView({ block: "nearest" });
  }

  #go(place) {
    if (!this.moments[place]) return;
    this.#at = place;
    this.#drawMoment();
    this.#drawForms();
    if (this.game.fileName) return;
    try {
      const { isFromDesk, dispute } = this.#asked;
      const more = isFromDesk ? { desk: 1, dispute } : { seat: this.game.reader.seat };
      history.replaceState(history.state, "", this.#link(more));
    } catch {
      // Safari limits how often the address may change, and scrubbing is fast.
    }
  }

  #link(more) {
    const { seq, refused } = this.moments[this.#at];
    return viewerLink({ game: this.game.id, ...more, at: seq, refusal: refused });
  }

  #drawGame() {
    const { game, opened, moments } = this;
    const { scrollTop } = $("moments");
    put(
      $("moments"),
      moments.map((moment, place) => this.#line(moment, place)),
    );
    $("moments").scrollTop = scrollTop;
    $("scrub").max = this.#last;
    $("download").hidden = Boolean(game.fileName);
    $("no-refusals").hidden = Boolean(game.fileName || game.reader.token);
    drawReport(opened, namesIn(game));
    drawAround(opened, game, (place) => {
      this.stop();
      this.#take({ ...opened, place });
      this.show();
    });
    drawLacking(game, this.#asked);
    drawRules(opened, game);
    drawFindings(
      game,
      this.#asked.dispute,
      (hash) => this.#jump(this.moments.findIndex(({ sealed }) => sealed?.hash === hash)),
      this.refresh,
    );
    drawOfficiating(opened, () => this.refresh().then(() => this.#step(this.#last)));
    this.#drawMoment();
  }

  #line(moment, place) {
    const mark = el("small", {}, moment.refused ? "✕" : moment.seq);
    const told = el(
      "span",
      {},
      tellMoment(this.game, moment),
      moment.sealed && marksOn(moment.sealed, this.game.disputes),
    );
    const button = el("button", { type: "button", tabindex: -1, onclick: () => this.#jump(place) }, mark, told);
    return el("li", { class: moment.wrong ? "wrong" : moment.refused && "refused" }, button);
  }

  #drawMoment() {
    const moment = this.moments[this.#at];
    const { board, hands, seq, sealed } = moment;
    const names = namesIn(this.game, board);
    const where = say("Entry {seq} of {length}", { seq, length: this.game.record.entries.length - 1 });
    update(
      $("seats"),
      board?.seats.filter(({ vacant }) => !vacant).map(({ seat }) => seatPlate(board, seat, names, hands[seat])),
    );
    drawPiles($("piles"), board ?? {});
    update($("status"), board && tellStatus(board, names));
    update($("unvouched"), board?.result && tellUnvouched(this.opened));
    $("scrub").value = this.#at;
    $("scrub").setAttribute("aria-valuetext", where);
    $("moment").className = moment.wrong || moment.refused ? "problem" : "";
    update($("moment"), tellMoment(this.game, moment));
    put($("where"), where, sealed && ` · ${dateAndTime(sealed.body.at)}`);
    this.#markLine();
  }

  #drawForms() {
    const moment = this.moments[this.#at];
    put($("move-link"), linkToCopy(say("Link to this move"), this.#link()));
    $("link-caveat").hidden = !this.game.fileName;
    drawQuestions(this.game, moment);
    drawDisputeForm(this.game, moment, this.refresh);
  }

  #markLine() {
    const list = $("moments");
    const line = list.children[this.#at];
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    line.setAttribute("aria-current", "step");
    // Not scrollIntoView, which would also scroll the page away from the table.
    const top = line.offsetTop - list.scrollTop;
    if (top < 0 || top + line.offsetHeight > list.clientHeight) list.scrollTop = line.offsetTop - list.clientHeight / 2;
  }
}
