// The desk's two lists: the open disputes, and a search of games. Each row opens in the viewer, with the key.

import { gamePath, get, logOf, nullIf } from "../common/api.js";
import { boardAfter } from "../common/board.js";
import { $, el, put, update } from "../common/dom.js";
import { counted, dateAndTime, say } from "../common/language.js";
import { idIn, query, viewerLink } from "../common/links.js";
import { company, namesAt, seatNames } from "../common/names.js";
import { pause } from "../common/pauses.js";
import { tellProblem } from "../common/reasons.js";
import { tellFinding, tellOpener, tellSubject } from "../common/rulings.js";
import { tellStatus } from "../common/story.js";
import { PLACE } from "./key.js";

const PAGE = 20;
const WHOLE_ID = /^[0-9a-f]{24}$/;
const REFRESH_MS = 5000;

/** The search, the pages that were shown and the scroll, for an arbiter who comes back from a game. */
const lastPlace = () => JSON.parse(sessionStorage.getItem(PLACE)) ?? {};
const keepPlace = (facts) => sessionStorage.setItem(PLACE, JSON.stringify({ ...lastPlace(), ...facts }));

export async function showLists(options) {
  const { scroll = 0 } = lastPlace();
  const [drawDisputes] = await Promise.all([showDisputes(options), showGames(options)]);
  scrollTo(0, scroll);
  addEventListener("scroll", () => keepPlace({ scroll: scrollY }), { signal: options.signal });
  while (!options.signal.aborted) {
    await pause(REFRESH_MS, options.signal);
    if (!document.hidden) await drawDisputes();
  }
}

/** It gives a function that draws them again. */
async function showDisputes(options) {
  /** By game and dispute. A row takes its game's whole log to make, and never changes. */
  const rows = new Map();
  let pages = lastPlace().disputePages ?? 1;

  async function rowOf(dispute) {
    const name = `${dispute.game}.${dispute.id}`;
    if (!rows.has(name)) rows.set(name, await disputeRow(dispute, options).catch(nullIf(404, 500, null))); // or damaged
    return rows.get(name)?.cloneNode(true);
  }

  async function draw() {
    const { items, hasMore, damaged } = await readPages("disputes", { status: "open" }, pages, options);
    update($("open-disputes"), await Promise.all(items.map(rowOf)));
    update($("disputes-state"), !items.length && say("No dispute is open."), damaged);
    $("more-disputes").hidden = !hasMore;
  }

  $("more-disputes").onclick = () => {
    pages += 1;
    keepPlace({ disputePages: pages });
    draw();
  };
  await draw();
  return draw;
}

async function showGames(options) {
  const form = $("search");
  let latest;

  async function search(pages) {
    const asked = (latest = {});
    keepPlace({ search: Object.fromEntries(new FormData(form)), gamePages: pages });
    const found = await find(form, pages, options).catch((error) =>
      error.status === 401 ? Promise.reject(error) : { items: [], problem: tellProblem(error) },
    );
    const rows = await Promise.all(found.items.map((view) => gameRow(view, found.items, options)));
    if (asked !== latest) return;
    put($("found-games"), rows);
    put($("games-state"), found.problem ?? (!found.items.length && say("No game fits.")), found.damaged);
    $("more-games").hidden = !found.hasMore;
    $("more-games").onclick = () => search(pages + 1);
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    search(1);
  };
  const { search: fields = {}, gamePages = 1 } = lastPlace();
  form.reset();
  for (const [name, value] of Object.entries(fields)) form[name].value = value;
  await search(gamePages);
}

async function find(form, pages, options) {
  const id = idIn(form.game.value);
  if (WHOLE_ID.test(id)) return { items: [await get(gamePath(id), options)] };
  // A day is the arbiter's own, and not UTC's.
  const instant = ({ value }, time) => value && new Date(`${value}T${time}`).toJSON();
  const period = { since: instant(form.since, "00:00"), until: instant(form.until, "23:59:59.999") };
  const filters = { search: id, status: form.status.value, player: form.player.value.trim() };
  return readPages("games", { ...filters, ...period }, pages, options);
}

async function readPages(name, filters, pages, options) {
  const items = [];
  let [page, unreadable] = [null, 0];
  for (let read = 0; read < pages && (!page || page.has_more); read++) {
    page = await get(`/v1/${name}?${query({ ...filters, limit: PAGE, after: page?.next })}`, options);
    items.push(...page[name]);
    unreadable += page.unreadable?.length ?? 0;
  }
  const damaged = unreadable > 0 && [
    " ",
    counted("{count} damaged game is left out.", "{count} damaged games are left out.", unreadable),
  ];
  return { items, hasMore: page.has_more, damaged };
}

/** The seat may have changed hands, and only the log says whose move it was. */
async function disputeRow(dispute, options) {
  const { id, game, opened_at, note, finding } = dispute;
  const { seats } = await get(gamePath(game), options);
  const entries = await logOf(game, options).read();
  const boards = [];
  for (const entry of entries) boards.push(boardAfter(boards.at(-1), entry));
  const namesAfter = (seq) =>
    namesAt(
      boards[seq],
      boards.at(-1),
      seats.map(({ name }) => name),
    );
  const { about, before, seq } = finding.body;
  return row(
    { game, dispute: id },
    el("strong", {}, tellOpener(dispute, namesAfter(seq))),
    el(
      "span",
      {},
      tellSubject(finding.body, entries, namesAfter(about.seq ?? before.seq)),
      " ",
      tellFinding(finding.body),
    ),
    note && el("q", { class: "one-line", dir: "auto" }, note),
    el("small", {}, company(seats), ` · ${dateAndTime(opened_at, "short")}`),
  );
}

/** A deal that has no cards yet has nothing to rule on, so it stands for the one before. */
async function gameRow(view, listed, options) {
  const sheet = view.match && (await get(`${gamePath(view.id)}/match`, options).catch(nullIf(404, 500)));
  const number = sheet ? sheet.deals.findIndex(({ game }) => game === view.id) + 1 : 0;
  const isUndealt = number > 1 && !view.top_card;
  if (isUndealt && listed.some(({ id }) => id === view.previous)) return null;
  const facts = [
    number > 0 && `${say("Deal {number}", { number })} · `,
    tellStatus(view, seatNames(view.seats)),
    ` · ${dateAndTime(view.updated_at, "short")} · `,
  ];
  return row(
    isUndealt ? { game: view.previous } : { game: view.id, at: view.seq },
    el("strong", { class: "one-line" }, company(view.seats)),
    el("small", {}, facts, el("code", {}, view.id)),
  );
}

const row = (moment, ...content) => el("li", {}, el("a", { href: viewerLink({ ...moment, desk: 1 }) }, content));
