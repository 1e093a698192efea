// A ruleset in the server's words.

import { gamePath, get, nullIf } from "./api.js";
import { el } from "./dom.js";

export const rulesText = ({ description }) =>
  description.map(({ section, title, text }) => [
    el("h3", {}, title, el("small", {}, ` ${section}`)),
    el("p", {}, text),
  ]);

/** The points that a match adds make "house rules" of a preset. Its players still know it by the preset's title. */
export async function readRules({ id, preset, match, house_rules }, signal) {
  const rules = await get(`${gamePath(id)}/rules`, { signal });
  const chosen = match && house_rules && (await get(`/v1/rulesets/${preset}`, { signal }).catch(nullIf(404)));
  const isThatPreset = chosen && JSON.stringify({ ...rules.options, points: null }) === JSON.stringify(chosen.options);
  return isThatPreset ? { ...rules, title: chosen.title } : rules;
}
