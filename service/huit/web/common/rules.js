// A ruleset in the server's words.

import { gamePath, get } from "./api.js";
import { el } from "./dom.js";
import { say, unbroken } from "./language.js";

export const readRules = ({ id }, signal) => get(`${gamePath(id)}/rules`, { signal });

export const rulesText = ({ description }) =>
  description.map(({ section, title, text }) => [
    el("h3", {}, title, el("small", {}, ` ${section}`)),
    el("p", {}, unbroken(text)),
  ]);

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
