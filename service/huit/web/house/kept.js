// House rules that this browser keeps: `{name, rules}`, where `rules` is as a new game takes them.

import { post } from "../common/api.js";
import { tableLink } from "../common/links.js";
import { namesUnder, read, remove, write } from "../common/storage.js";

/** It is also their value among the presets, whose names have no dot. */
export const keyOf = (name) => `house.${name}`;

export const keptRules = (name) => read(keyOf(name));

export const allKeptRules = () => namesUnder(keyOf("")).sort().map(read).filter(Boolean);

export const keepRules = (name, rules) => write(keyOf(name), { name, rules });

export const forgetRules = (name) => remove(keyOf(name));

// The server leaves these options out while they have these values.
const UNSAID = { several: false, hand_size_with: {}, last_card_penalty: 1 };

/** A copy of a ruleset's options, with none left out. */
export const inFull = ({ options }) => structuredClone({ ...UNSAID, ...options });

/** It opens them on the screen where they can be changed and kept. */
export const rulesLink = ({ name, rules }) => tableLink({ name, rules: JSON.stringify(rules) });

/** The server checks them and puts them in words. It stores nothing. */
export const previewRules = (rules, signal) => post("/v1/rules/preview", rules, { signal });
