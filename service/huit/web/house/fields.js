// The controls of the form for house rules. `field` is the option's path, as the server names it in a conflict.

import { el, range } from "../common/dom.js";

/** `choices` are `[value, label]`, with values of any type. */
export function choice(field, label, choices, value, onChange) {
  const texts = choices.map(([one]) => JSON.stringify(one));
  const select = el(
    "select",
    { id: idOf(field), onchange: () => onChange(JSON.parse(select.value)) },
    choices.map(([, told], place) => el("option", { value: texts[place] }, told)),
  );
  select.value = JSON.stringify(value);
  return placeOf(field, el("label", {}, el("span", {}, label), select));
}

export function tick(field, label, checked, onChange) {
  const box = el("input", { id: idOf(field), type: "checkbox", checked, onchange: () => onChange(box.checked) });
  return placeOf(field, el("label", { class: "check" }, box, el("span", {}, label)));
}

/** A conflict that names the field, or a part of it, is explained at the end of this. */
export const placeOf = (field, ...content) => el("div", { "data-field": field }, content);

export const idOf = (field) => `rule-${field.replaceAll(".", "-")}`;

export const numbers = (low, high, tell = String) => range(high - low + 1, low).map((number) => [number, tell(number)]);
