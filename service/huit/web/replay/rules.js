// The rules of the game on screen. The server puts them in words, once they are asked for.

import { $, el, put } from "../common/dom.js";
import { language, phrase } from "../common/language.js";
import { tellProblem } from "../common/reasons.js";
import { differencesText, readRules, rulesText } from "../common/rules.js";
import { tellTerms } from "../common/terms.js";

let drawnFor;

export function drawRules({ view }, game) {
  const [details, text] = [$("game-rules"), $("game-rules-text")];
  details.hidden = game.entries.length === 0;
  const state = JSON.stringify([game.id, Boolean(view), language]);
  if (details.hidden || state === drawnFor) return;
  drawnFor = state;
  const terms = game.entries[0].body.action;

  async function fill() {
    if (!details.open) return;
    const told = view ? await readRules(view).then(inWords, tellProblem) : asInFile(terms);
    if (state === drawnFor) put(text, view && el("p", {}, tellTerms(terms)), told);
  }

  put(text);
  details.ontoggle = fill;
  fill();
}

const inWords = (rules) => [el("h3", {}, rules.title), differencesText(rules), rulesText(rules)];

const asInFile = ({ preset, rules }) => [
  el(
    "p",
    {},
    phrase("The file gives the preset {preset}, with these options:", { preset: el("code", {}, String(preset)) }),
  ),
  el("code", {}, JSON.stringify(rules)),
];
