// Stepping through a game. A moment is an entry, a refusal in its place, or the entry at which a file goes wrong.

import { gamePath, get } from "../common/api.js";
import { $, el, put, update } from "../common/dom.js";
import { download, linkToCopy } from "../common/export.js";
import { drawPiles, seatPlate } from "../common/felt.js";
import { dateAndTime, say } from "../common/language.js";
import { ROOT } from "../common/root.js";
import { seatNames, tellEntry, tellRefusal, tellStatus } from "../common/story.js";
import { drawDisputeForm, drawDisputes } from "./disputes.js";
import { drawReport, tellFault } from "./report.js";
import { drawQuestions } from "./verdicts.js";

const BEAT_MS = 1100;

export class Viewer {
  #at = 0;
  #playing = null;

  constructor(game) {
    this.game = game;
    this.moments = momentsOf(game);
    const last = this.moments.length - 1;
    const steps = { first: () => 0, back: () => this.#at - 1, forward: () => this.#at + 1, last: () => last };
    for (const [id, place] of Object.entries(steps)) $(id).onclick = () => this.#step(place());
    $("scrub").max = last;
    $("scrub").oninput = () => this.#step(Number($("scrub").value));
    $("play").onclick = () => (this.#playing ? this.stop() : this.#play());
    $("download").hidden = Boolean(game.fileName);
    // Fetched again, to hold any dispute opened since.
    $("download").onclick = async () =>
      download(`huit-${game.id}.json`, await get(`${gamePath(game.id)}/record`, { token: game.mine?.token }));
    document.onkeydown = (event) => {
      const step = { ArrowLeft: steps.back, ArrowRight: steps.forward }[event.key];
      if (step && !event.altKey && !event.metaKey && !event.target.matches("input, select, textarea"))
        this.#step(step());
    };
  }

  /** Show the moment that a link names, or else the one that is wrong, or else the deal. */
  show(seq, refusal) {
    const found = [
      (moment) => refusal && moment.refused === refusal,
      (moment) => seq !== null && moment.seq === Math.min(seq, this.moments.at(-1).seq),
      (moment) => moment.wrong,
      (moment) => moment.board?.top_card,
    ].map((fits) => this.moments.findIndex(fits));
    this.#at = found.find((place) => place >= 0) ?? 0;
    this.draw();
  }

  draw() {
    const { game } = this;
    const named = (name) => (typeof name === "string" ? name.slice(0, 128) : null);
    this.names = seatNames(
      game.boards[0]?.seats.map(({ kind, seat }) => ({ kind, name: named(game.record.names[seat]) })) ?? [],
    );
    put(
      $("game-title"),
      game.fileName ?? `${say("Game")} ${game.id}`,
      game.boards[0]?.sandbox && say(" · sandbox: chosen cards"),
    );
    $("to-table").hidden = Boolean(game.fileName || game.fault || game.entries.at(-1).body.secret);
    $("no-refusals").hidden = Boolean(game.fileName || game.mine);
    $("to-table").href = `${ROOT}/#${new URLSearchParams({ game: game.id, seat: game.mine?.seat ?? "none" })}`;
    put(
      $("moments"),
      this.moments.map((moment, place) => this.#line(moment, place)),
    );
    drawReport(game);
    this.#drawDisputes();
    this.#drawMoment();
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

  #play() {
    const last = this.moments.length - 1;
    this.#go(this.#at === last ? 0 : this.#at + 1);
    $("play").setAttribute("aria-pressed", true);
    this.#playing = setInterval(() => (this.#at === last ? this.stop() : this.#go(this.#at + 1)), BEAT_MS);
  }

  #step(place) {
    this.stop();
    this.#go(place);
  }

  #go(place) {
    if (!this.moments[place]) return;
    this.#at = place;
    this.#drawMoment();
    if (this.game.fileName) return;
    try {
      history.replaceState(history.state, "", this.#link(this.game.mine && { seat: this.game.mine.seat }));
    } catch {
      // Safari limits how often the address may change, and scrubbing is fast.
    }
  }

  #link(more) {
    const { seq, refused } = this.moments[this.#at];
    return `${location.origin}${ROOT}/replay#${new URLSearchParams({ game: this.game.id, ...more, at: seq, ...(refused && { refusal: refused }) })}`;
  }

  #tell({ sealed, refused, wrong }) {
    if (wrong) return [tellFault(this.game.fault), say(" The replay stops here.")];
    const { body } = sealed;
    return [
      refused ? [tellRefusal(body, this.names), " ", el("code", {}, body.code)] : tellEntry(body, this.names),
      body.proof && [" ", el("span", { class: "signed" }, say("signed"))],
    ];
  }

  #line(moment, place) {
    const mark = el("small", {}, moment.refused ? "✕" : moment.seq);
    const button = el(
      "button",
      { type: "button", tabindex: -1, onclick: () => this.#step(place) },
      mark,
      el("span", {}, this.#tell(moment)),
    );
    return el("li", { class: moment.wrong ? "wrong" : moment.refused && "refused" }, button);
  }

  #drawDisputes() {
    drawDisputes(this.game, this.names, (hash) => {
      this.#step(this.moments.findIndex(({ sealed }) => sealed?.hash === hash));
      $("moment").scrollIntoView({ block: "nearest" });
    });
  }

  #drawMoment() {
    const moment = this.moments[this.#at];
    const { board, hands, seq, sealed } = moment;
    const where = say("Entry {seq} of {length}", { seq, length: this.game.record.entries.length - 1 });
    update(
      $("seats"),
      board?.seats.map(({ seat }) => seatPlate(board, seat, this.names, hands[seat])),
    );
    drawPiles($("piles"), board ?? {});
    update($("status"), board && tellStatus(board, this.names));
    $("scrub").value = this.#at;
    $("scrub").setAttribute("aria-valuetext", where);
    $("moment").className = moment.wrong || moment.refused ? "problem" : "";
    update($("moment"), this.#tell(moment));
    put($("where"), where, sealed && ` · ${dateAndTime(sealed.body.at)}`);
    put($("move-link"), linkToCopy(say("Link to this move"), this.#link()));
    $("link-caveat").hidden = !this.game.fileName;
    this.#markLine();
    drawQuestions(this.game, moment, this.names);
    drawDisputeForm(this.game, moment, () => this.#drawDisputes());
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

function momentsOf({ entries, refusals, boards, hands, fault }) {
  const inOrder = refusals.toSorted((one, other) => Date.parse(one.body.at) - Date.parse(other.body.at));
  const moments = entries.flatMap((entry, seq) => {
    const table = { seq, board: boards[seq], hands: hands[seq] };
    const refused = inOrder.filter(({ body }) => body.seq === seq);
    return [
      { ...table, sealed: entry },
      ...refused.map((sealed) => ({ ...table, sealed, refused: `${sealed.body.seat}-${sealed.body.n}` })),
    ];
  });
  if (fault?.kind === "entry") moments.push({ seq: fault.seq, board: boards.at(-1), hands: hands.at(-1), wrong: true });
  return moments;
}
