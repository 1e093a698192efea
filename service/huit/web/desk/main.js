// The desk's entry point: it asks for an arbiter's key, then shows the lists.

import { gamePath, get } from "../common/api.js";
import { $, put } from "../common/dom.js";
import { offerLanguages, say } from "../common/language.js";
import { tellProblem } from "../common/reasons.js";
import { arbiterKey, forgetKey, keepKey, shareKey } from "./key.js";
import { showLists } from "./lists.js";

let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const options = { token: arbiterKey(), signal: leaving.signal };
  $("unlock").hidden = Boolean(options.token);
  $("desk").hidden = !options.token;
  for (const id of ["key-problem", "open-disputes", "found-games"]) put($(id));
  if (options.token) await showLists(options);
}

/** An app's key may list games too, but only an arbiter's reads their refusals. */
async function checkKey(token) {
  const { games } = await get("/v1/games?limit=1", { token });
  if (games.length) await get(`${gamePath(games[0].id)}/refusals`, { token });
}

function tellKeyProblem(error) {
  if (error.status === 401) return say("This server does not know this key, or it has been revoked.");
  return error.status === 403 ? say("This is not an arbiter's key.") : tellProblem(error);
}

$("unlock").onsubmit = async (event) => {
  event.preventDefault();
  // It may be pasted with quotes, or with the rest of a header. No other character can be sent in one.
  const typed = event.target.key.value;
  const token = typed.match(/huit_\w+/)?.[0] ?? (typed.replace(/[^\w.-]/g, "") || "none");
  try {
    await checkKey(token);
  } catch (error) {
    return put($("key-problem"), tellKeyProblem(error));
  }
  if (!keepKey(token)) return put($("key-problem"), say("This browser blocks storage, so it cannot keep the key."));
  event.target.reset();
  route();
  $("desk").focus();
};
$("lock").onclick = () => {
  forgetKey();
  route();
  $("unlock").key.focus();
};
addEventListener("unhandledrejection", (event) => {
  const { name, status } = event.reason ?? {};
  if (name !== "AbortError" && !status) return;
  event.preventDefault();
  if (!status) return; // its screen was left
  forgetKey();
  route();
  put($("key-problem"), tellKeyProblem(event.reason));
});
// Going back may bring the page as it was left, with a dispute that has been ruled since.
addEventListener("pageshow", ({ persisted }) => persisted && route());
offerLanguages(route);
shareKey(route);
route();
