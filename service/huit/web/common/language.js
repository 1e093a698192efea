// French and English. Each text stands where it is used: `say(en, fr)` in scripts, `data-fr` in pages.

import { $ } from "./dom.js";
import { read, write } from "./storage.js";

const preferred = [read("language"), ...navigator.languages].map((tag) => String(tag).slice(0, 2));
export let language = preferred.find((tag) => tag === "en" || tag === "fr") ?? "en";

export const say = (en, fr) =>
  language === "fr" ? fr.replace(/ ([:;?!»])/g, "\u00a0$1").replace(/« /g, "«\u00a0") : en;

/** A sentence whose `{parts}` may be elements. */
export function phrase(en, fr, parts) {
  return say(en, fr)
    .split(/\{(\w+)\}/)
    .map((piece, place) => (place % 2 ? parts[piece] : piece));
}

export const cardCount = (count) =>
  say(`${count} card${count === 1 ? "" : "s"}`, `${count} carte${count > 1 ? "s" : ""}`);

export function dateAndTime(instant, timeStyle = "medium") {
  const locale = navigator.languages.find((tag) => tag.startsWith(language) && /^[\w-]+$/.test(tag)) ?? language;
  return new Date(instant).toLocaleString(locale, { dateStyle: "medium", timeStyle });
}

export const joined = (items, separator = ", ") => items.map((item, place) => (place ? [separator, item] : item));

export function offerLanguages(onChange) {
  translatePage();
  $("language").onclick = () => {
    language = language === "fr" ? "en" : "fr";
    write("language", language);
    translatePage();
    onChange();
  };
}

function translatePage() {
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-fr]")) {
    element.dataset.en ??= element.textContent;
    element.textContent = say(element.dataset.en, element.dataset.fr);
  }
  for (const element of document.querySelectorAll("[data-fr-label]")) {
    element.dataset.enLabel ??= element.getAttribute("aria-label");
    element.setAttribute("aria-label", say(element.dataset.enLabel, element.dataset.frLabel));
  }
  $("language").textContent = say("Français", "English");
  $("language").lang = say("fr", "en");
}
