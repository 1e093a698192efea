// The viewer's entry point: it opens the game that the address names, or a file, and keeps a game up to date.

import { ApiError } from "../common/api.js";
import { $, put } from "../common/dom.js";
import { offerLanguages, say } from "../common/language.js";
import { fieldsIn } from "../common/links.js";
import { pauseAfterQuiet } from "../common/pauses.js";
import { tellProblem } from "../common/reasons.js";
import { arbiterKey, shareKey } from "../desk/key.js";
import { drawSavedGames, fieldsTyped } from "./choosing.js";
import { Fault } from "./files.js";
import { isOutdated, openFromFile, openFromServer } from "./opening.js";
import { Viewer } from "./viewer.js";

/** Those that have been opened, so that Back and Forward can show each again. */
const files = [];
let viewer = null;
let failure = null;
let leaving = new AbortController();

function route() {
  const fragment = fieldsIn(location.hash);
  const number = (name) => (/^\d+$/.test(fragment.get(name)) ? Number(fragment.get(name)) : null);
  const id = fragment.get("game")?.trim().toLowerCase();
  const [refusal, dispute] = [fragment.get("refusal"), fragment.get("dispute")];
  const asked = { seq: number("at"), refusal, dispute, seat: number("seat"), isFromDesk: fragment.has("desk") };
  const file = files[number("file")];
  // The key is used only when the desk asks, since an arbiter may also be a player.
  const as = { seat: asked.seat, arbiterKey: asked.isFromDesk ? arbiterKey() : null };
  if (asked.isFromDesk) shareKey(route);
  if (id) open((signal) => openFromServer(id, as, signal, viewer?.opened), asked);
  else open(file && (() => openFromFile(file)), asked);
}

/** With no `load`, it shows only the choices. */
async function open(load, asked) {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  viewer?.close();
  viewer = failure = null;
  drawChoices(Boolean(load));
  if (!load) return;

  async function refresh() {
    const fresh = await load(signal);
    signal.throwIfAborted();
    viewer.update(fresh);
  }

  try {
    const opened = await load(signal);
    signal.throwIfAborted();
    viewer = new Viewer(opened, refresh);
    drawChoices();
    viewer.show(asked);
    for (let quietSince = Date.now(); opened.view;) {
      await pauseAfterQuiet(quietSince, signal);
      signal.throwIfAborted();
      if (document.hidden || !(await isOutdated(viewer.opened, signal))) continue;
      await refresh();
      quietSince = Date.now();
    }
  } catch (error) {
    if (signal.aborted) return;
    viewer?.close();
    [viewer, failure] = [null, error];
    drawChoices();
    if (!(error instanceof Fault || error instanceof ApiError)) throw error;
  }
}

function drawChoices(busy = false) {
  $("viewer").hidden = !viewer;
  $("choose").hidden = Boolean(viewer);
  put($("opening"), busy && say("Checking the record…"));
  put($("open-problem"), failure && tellFailure(failure));
  drawSavedGames();
}

function tellFailure(error) {
  if (error instanceof Fault)
    return [
      say("This file is not a record: {why}.", { why: error.why() }),
      " ",
      say("For kept answers and exports, use huit verify."),
    ];
  return error instanceof ApiError ? tellProblem(error) : say("This record cannot be shown. Try huit verify.");
}

function openFile(file) {
  if (file) goTo(`#file=${files.push(file) - 1}`);
}

function goTo(fragment) {
  if (fragment !== location.hash) history.pushState(history.state, "", location.pathname + fragment);
  route();
}

$("by-id").onsubmit = (event) => {
  event.preventDefault();
  goTo(`#${fieldsTyped(event.target.game.value)}`);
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
addEventListener("unhandledrejection", (event) => event.reason?.name === "AbortError" && event.preventDefault());
addEventListener("hashchange", route);
// Going back may bring the page as it was left, with a key that has been forgotten since.
addEventListener("pageshow", ({ persisted }) => persisted && route());
offerLanguages(() => (viewer ? viewer.draw() : drawChoices()));
route();
