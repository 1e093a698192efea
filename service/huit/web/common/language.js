// Each text is written in English where it is used: with `say` in a script, and under `data-say` in a page.
// The server makes catalogues.js from its gettext catalogues.

import CATALOGUES from "../catalogues.js";
import { $ } from "./dom.js";
import { read, write } from "./storage.js";

const LANGUAGES = Object.keys(CATALOGUES);
const preferred = [read("language"), ...navigator.languages].map((tag) => String(tag).split("-")[0]);
export let language = preferred.find((tag) => LANGUAGES.includes(tag)) ?? "en";

/** A sentence whose `{parts}` may be elements. */
export const phrase = (english, parts) => fill(translated(english) ?? english, parts);

export const say = (english, facts) => phrase(english, facts).join("");

/** Marks a text for the catalogues, where it is kept to be said later. */
export const later = (english) => english;

/** A text that its English alone does not explain to a translator. */
export const inContext = (context, english) => translated(`${context}\x04${english}`) ?? english;

export function counted(one, several, count) {
  const text = translated(one, CATALOGUES[language].plural(count)) ?? (count === 1 ? one : several);
  return fill(text, { count }).join("");
}

export const cardCount = (count) => counted("{count} card", "{count} cards", count);

export function dateAndTime(instant, timeStyle = "medium") {
  const locale = navigator.languages.find((tag) => tag.startsWith(language) && /^[\w-]+$/.test(tag)) ?? language;
  return new Date(instant).toLocaleString(locale, { dateStyle: "medium", timeStyle });
}

export const joined = (items, separator = ", ") => items.map((item, place) => (place ? [separator, item] : item));

export function offerLanguages(onChange) {
  translatePage();
  $("language").onclick = () => {
    language = nextLanguage();
    write("language", language);
    translatePage();
    onChange();
  };
}

const nextLanguage = () => LANGUAGES[(LANGUAGES.indexOf(language) + 1) % LANGUAGES.length];

/** Where a language puts a space beside punctuation, a line must not break there. */
export const unbroken = (text) => text?.replace(/ ([:;?!»])/g, "\u00a0$1").replace(/« /g, "«\u00a0");

const translated = (key, form = 0) => unbroken(CATALOGUES[language].messages[key]?.[form]);

const fill = (text, parts) => text.split(/\{(\w+)\}/).map((piece, place) => (place % 2 ? parts?.[piece] : piece));

function translatePage() {
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-say]")) {
    element.dataset.say ||= element.textContent;
    element.textContent = say(element.dataset.say);
  }
  for (const element of document.querySelectorAll("[data-say-label]")) {
    element.dataset.sayLabel ||= element.getAttribute("aria-label");
    element.setAttribute("aria-label", say(element.dataset.sayLabel));
  }
  $("language").textContent = CATALOGUES[nextLanguage()].name;
  $("language").lang = nextLanguage();
}
