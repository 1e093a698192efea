// Building elements. Strings always become text nodes, so a name can never be markup.

export const $ = (id) => document.getElementById(id);

export const el = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function put(parent, ...children) {
  parent.replaceChildren(...present(children));
}

/** Like `put`, but leaves equal content alone, so that live regions and animations do not fire again. */
export function update(parent, ...children) {
  const next = el("div", {}, children).childNodes;
  const same = (node, place) => node.isEqualNode(parent.childNodes[place]);
  if (next.length !== parent.childNodes.length || ![...next].every(same)) parent.replaceChildren(...next);
}

/** Set a list's `[value, label]` choices, keeping the chosen one if it is still there. */
export function setChoices(select, choices) {
  const chosen = select.value;
  put(
    select,
    choices.map(([value, label]) => el("option", { value: String(value) }, label)),
  );
  if (choices.some(([value]) => String(value) === chosen)) select.value = chosen;
}

export const range = (length, first = 0) => Array.from({ length }, (_, index) => first + index);

function build(element, attributes = {}, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child !== false && child != null);
