// The viewer's entry point: it opens the game that the address names, or a file.

import { Problem } from "../common/api.js";
import { $, el, put } from "../common/dom.js";
import { joined, offerLanguages, say } from "../common/language.js";
import { savedSeats } from "../common/saved.js";
import { seatNames, who } from "../common/story.js";
import { Fault } from "./files.js";
import { openFromFile, openFromServer } from "./opening.js";
import { Viewer } from "./viewer.js";

let viewer = null;
let failure = null;
let leaving = new AbortController();

/** `load` is left out to show only the choices. */
async function open(load, seq = null, refusal = null) {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  viewer?.close();
  viewer = failure = null;
  drawChoices(Boolean(load));
  if (!load) return;
  try {
    const game = await load(signal);
    if (signal.aborted) return;
    viewer = new Viewer(game);
    drawChoices();
    viewer.show(seq, refusal);
  } catch (error) {
    if (signal.aborted) return;
    viewer = null;
    failure = error;
    drawChoices();
    if (!(error instanceof Fault || error instanceof Problem)) throw error;
  }
}

function drawChoices(busy = false) {
  $("viewer").hidden = !viewer;
  $("choose").hidden = Boolean(viewer);
  put($("opening"), busy && say("Checking the record…"));
  put($("open-problem"), failure && tellFailure(failure));
  const games = new Map(savedSeats().map((saved) => [saved.game, seatNames(saved.seats ?? [])]));
  const link = ([game, names]) =>
    el(
      "a",
      { href: `#${new URLSearchParams({ game })}`, class: "one-line" },
      el("code", {}, game.slice(0, 6)),
      " ",
      joined(names.map((_, seat) => who(names, seat))),
    );
  put(
    $("recent"),
    [...games].slice(0, 8).map((game) => el("li", {}, link(game))),
  );
  $("yours").hidden = games.size === 0;
}

function tellFailure(error) {
  if (error instanceof Fault) return say("This file is not a record: {why}.", { why: error.why() });
  return error instanceof Problem ? error.message : say("This record cannot be shown. Try huit verify.");
}

function route() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const number = (name) => (/^\d+$/.test(fragment.get(name)) ? Number(fragment.get(name)) : null);
  const id = fragment.get("game")?.trim().toLowerCase();
  open(id && ((signal) => openFromServer(id, number("seat"), signal)), number("at"), fragment.get("refusal"));
}

function openFile(file) {
  if (!file) return;
  history.replaceState(history.state, "", location.pathname);
  open(() => openFromFile(file));
}

function goTo(fragment) {
  history.pushState(history.state, "", location.pathname + fragment);
  route();
}

$("by-id").onsubmit = (event) => {
  event.preventDefault();
  // People paste a whole link as often as an id.
  const typed = event.target.game.value.trim();
  const game = typed.match(/(?:game=|\/games\/)(\w+)/)?.[1] ?? typed;
  const at = typed.match(/&at=(\d+)/)?.[1];
  goTo(`#${new URLSearchParams(at ? { game, at } : { game })}`);
};
$("file").onchange = ({ target }) => {
  openFile(target.files[0]);
  target.value = ""; // so that the same file can be chosen again after an edit
};
$("another").onclick = () => goTo("");
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openFile(event.dataTransfer.files[0]);
});
addEventListener("hashchange", route);
offerLanguages(() => (viewer ? viewer.draw() : drawChoices()));
route();
