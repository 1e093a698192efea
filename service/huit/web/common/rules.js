// A ruleset in the server's words.

import { el } from "./dom.js";

export const rulesText = ({ description }) =>
  description.map(({ section, title, text }) => [
    el("h3", {}, title, el("small", {}, ` ${section}`)),
    el("p", {}, text),
  ]);
