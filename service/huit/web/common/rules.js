// A ruleset in the server's words.

import { gamePath, get } from "./api.js";
import { cardName, rankName, RANKS } from "./cards.js";
import { el } from "./dom.js";
import { say, unbroken } from "./language.js";

export const readRules = ({ id }, signal) => get(`${gamePath(id)}/rules`, { signal });

export const rulesText = ({ description }) =>
  description.map(({ section, title, text }) => [
    el("h3", {}, title, el("small", {}, ` ${section}`)),
    el("p", {}, unbroken(text)),
  ]);

/** For a match that counts points, where the rules themselves have none. */
export function scaleText({ options, match_points }) {
  if (options.points) return null;
  const values = [...new Set(Object.values(match_points))].sort((one, other) => other - one);
  const nameOf = (key) => (RANKS.includes(key) ? rankName(key) : cardName(key));
  const worth = (value) => Object.keys(match_points).filter((key) => match_points[key] === value);
  const scale = values.map((value) => `${worth(value).map(nameOf).join(", ")} = ${value}`).join(" · ");
  return [el("h3", {}, say("Points in a match")), el("p", {}, scale)];
}

/** How house rules differ from their preset. Null if they do not. */
export function differencesText({ preset_title, differences }) {
  if (!differences.length) return null;
  const line = ({ title, text, instead_of }) => {
    const gone = text ? say("Instead of: {text}", { text: instead_of }) : say("Not here: {text}", { text: instead_of });
    return el(
      "li",
      {},
      el("strong", {}, title),
      text && [" · ", unbroken(text)],
      instead_of && el("small", {}, unbroken(gone)),
    );
  };
  return el(
    "div",
    { class: "differences" },
    el("p", {}, say("What differs from {title}:", { title: preset_title })),
    el("ul", {}, differences.map(line)),
  );
}
