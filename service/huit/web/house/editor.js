// The screen for house rules. It holds no rule: after each change, the server says them in words or names the conflict.

import { get, Problem } from "../common/api.js";
import { withChips } from "../common/cards.js";
import { $, el, put, setChoices, update } from "../common/dom.js";
import { linkToCopy } from "../common/export.js";
import { say, unbroken } from "../common/language.js";
import { typedName } from "../common/names.js";
import { differencesText, rulesText } from "../common/rules.js";
import { write } from "../common/storage.js";
import { goHome, setAddress, showFailure, showScreen } from "../table/screens.js";
import { drawCards } from "./cards.js";
import { keepRules, keptRules, keyOf, previewRules, rulesLink } from "./kept.js";
import { drawSettings } from "./settings.js";

// The server leaves these options out while they have these values.
const UNSAID = { several: false, hand_size_with: {}, last_card_penalty: 1 };
const inFull = ({ options }) => structuredClone({ ...UNSAID, ...options });
const areEqual = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** `linked` is the JSON of the rules, from the address. */
export async function showHouseRules(name, linked, signal) {
  const [{ rulesets }, ruleset] = await Promise.all([get("/v1/rulesets", { signal }), readLinked(linked, signal)]);
  if (ruleset) new Editor(rulesets, ruleset, signal).show(name, JSON.stringify(keptRules(name)?.rules) === linked);
}

async function readLinked(linked, signal) {
  try {
    return await previewRules(JSON.parse(linked), signal);
  } catch (error) {
    if (error instanceof SyntaxError) return showFailure(say("This link is incomplete."));
    if (error.status !== 422) throw error;
    showFailure([say("The rules in this link cannot be played here."), " ", error.message]);
  }
}

class Editor {
  /** What the controls change: the `options` in full, and the state of the form. */
  #draft;
  /** The last rules that the server accepted, as they were sent and as it told them. */
  #sound;
  /** It gives whether the rules on screen are sound, once the server has answered. */
  #checking;
  #conflicts = [];
  #form = $("house");

  constructor(presets, ruleset, signal) {
    this.presets = presets;
    this.signal = signal;
    this.#startFrom(ruleset);
    this.#sound = { rules: this.#rules, ruleset };
    this.#checking = Promise.resolve(true);
  }

  /** `areOwn` if this browser keeps just these rules under that name, so that to change them needs no warning. */
  show(name, areOwn) {
    const form = this.#form;
    setChoices(
      form.preset,
      this.presets.map((preset) => [preset.name, preset.title]),
    );
    form.preset.value = this.preset.name;
    form.preset.onchange = () => this.#changePreset();
    form.rules_name.value = name.slice(0, form.rules_name.maxLength);
    form.rules_name.oninput = () => this.#drawLink();
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#keep(areOwn && name);
    };
    put($("house-latest"));
    this.#drawControls();
    this.#drawWords();
    showScreen("house");
  }

  #startFrom(ruleset) {
    this.preset = this.presets.find(({ name }) => name === ruleset.name);
    this.#draft = { options: inFull(ruleset), scale: ruleset.match_points };
  }

  /** The preset, and only the options that differ from it. */
  get #rules() {
    const usual = inFull(this.preset);
    const changes = Object.entries(this.#draft.options).filter(([name, value]) => !areEqual(value, usual[name]));
    return structuredClone({ preset: this.preset.name, ...Object.fromEntries(changes) });
  }

  #changePreset() {
    const { preset } = this.#form;
    const hasChanges = Object.keys(this.#rules).length > 1;
    if (hasChanges && !confirm(say("Start again from these rules, and drop your changes?"))) {
      preset.value = this.preset.name;
      return;
    }
    this.#changed(() => this.#startFrom(this.presets.find(({ name }) => name === preset.value)));
  }

  #changed = (change, { redraws = true, focus = document.activeElement.id } = {}) => {
    const before = this.#rules;
    change();
    if (redraws) this.#drawControls();
    $(focus)?.focus();
    if (!areEqual(before, this.#rules)) this.#checking = this.#check(this.#rules);
  };

  async #check(rules) {
    this.#form.setAttribute("aria-busy", true);
    const answer = await previewRules(rules, this.signal).catch((error) =>
      error.status === 422 ? error : Promise.reject(error),
    );
    if (!areEqual(rules, this.#rules)) return false; // a later change is being checked
    this.#form.removeAttribute("aria-busy");
    const isSound = !(answer instanceof Problem);
    this.#conflicts = isSound ? [] : answer.errors;
    if (isSound) {
      update($("house-latest"), latestChange(this.#sound.ruleset, answer));
      this.#sound = { rules, ruleset: answer };
      this.#draft.scale = answer.match_points;
    } else {
      update($("house-latest"), explained(this.#conflicts[0]));
    }
    this.#drawConflicts();
    this.#drawWords();
    return isSound;
  }

  #drawControls() {
    drawSettings(this.#draft, this.#changed);
    drawCards(this.#draft, this.#changed);
    this.#drawConflicts();
  }

  #drawConflicts() {
    for (const old of this.#form.querySelectorAll("[data-field] > .problem")) old.remove();
    const places = [...this.#form.querySelectorAll("[data-field]")];
    for (const conflict of this.#conflicts) {
      // The last is the innermost.
      const place = places.findLast(({ dataset }) => `${conflict.field}.`.startsWith(`${dataset.field}.`));
      if (place && !place.querySelector(":scope > .problem")) place.append(explained(conflict));
    }
  }

  #drawWords() {
    const { ruleset } = this.#sound;
    $("house-words").classList.toggle("outdated", this.#conflicts.length > 0);
    const same = el("p", {}, say("So far, these are the rules of {title}.", { title: ruleset.preset_title }));
    update($("house-differences"), differencesText(ruleset) ?? same);
    update($("house-text"), rulesText(ruleset));
    this.#drawLink();
  }

  /** The address holds the rules too, so that they outlast a reload or a change of language. */
  #drawLink() {
    const link = rulesLink({ name: typedName(this.#form.rules_name), rules: this.#sound.rules });
    setAddress(link);
    put($("house-link"), this.#conflicts.length === 0 && linkToCopy(say("Link to these rules"), link));
  }

  async #keep(ownName) {
    if (!(await this.#checking)) return this.#showConflict();
    const { rules, ruleset } = this.#sound;
    const typed = typedName(this.#form.rules_name);
    const isThePreset = !typed && areEqual(ruleset.options, this.preset.options);
    const name = typed || say("Our rules");
    const replaces = !isThePreset && name !== ownName && keptRules(name) && !areEqual(keptRules(name).rules, rules);
    if (replaces && !confirm(say("You have other rules called “{name}”. Replace them?", { name }))) {
      return this.#form.rules_name.focus();
    }
    if (!isThePreset) keepRules(name, rules);
    write("preset", isThePreset ? rules.preset : keyOf(name));
    goHome();
  }

  #showConflict() {
    const place = this.#form.querySelector("[data-field]:has(> .problem)");
    place?.closest("details")?.setAttribute("open", "");
    place?.querySelector("select, input").focus();
  }
}

function explained({ detail }) {
  return el("p", { class: "problem" }, withChips(`${detail[0].toUpperCase()}${detail.slice(1)}.`));
}

/** On a phone the rules in words are out of sight, so what a change has brought is told beside the button. */
function latestChange(before, after) {
  const isNew = ({ title, text }) =>
    text && !before.differences.some((old) => old.title === title && old.text === text);
  const all = after.differences.filter(isNew);
  const news = all.find(({ instead_of }) => !instead_of) ?? all[0]; // what is reworded is often a side effect
  return news && el("p", {}, el("strong", {}, news.title), " · ", unbroken(news.text));
}
