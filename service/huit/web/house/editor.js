// The screen for house rules. It holds no rule: after each change, the server says them in words or names the conflict.

import { get, ApiError } from "../common/api.js";
import { withChips } from "../common/cards.js";
import { $, el, put, setChoices, update } from "../common/dom.js";
import { linkToCopy } from "../common/export.js";
import { say, unbroken } from "../common/language.js";
import { typedName } from "../common/names.js";
import { differencesText, rulesText } from "../common/rules.js";
import { write } from "../common/storage.js";
import { goHome, setAddress, showFailure, showScreen } from "../table/screens.js";
import { drawCards } from "./cards.js";
import { forgetRules, inFull, keepRules, keptRules, keyOf, previewRules, rulesLink } from "./kept.js";
import { drawSettings } from "./settings.js";

const areEqual = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** `rules` is JSON, from the address. There is a `draft` if this tab was already changing them. */
export async function showHouseRules({ name, rules, draft }, signal) {
  const [{ rulesets }, ruleset] = await Promise.all([get("/v1/rulesets", { signal }), readLinked(rules, signal)]);
  if (!ruleset) return;
  const ownName = JSON.stringify(keptRules(name)?.rules) === rules ? name : null;
  new Editor(rulesets, { ...draftOf(ruleset), ownName }, ruleset, signal).show(name, draft);
}

const draftOf = (ruleset) => ({ preset: ruleset.name, options: inFull(ruleset), scale: ruleset.match_points });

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
  /** The `preset` and the `options` in full, the state of the form, and the `ownName` under which they were kept. */
  #draft;
  /** The last rules that the server accepted, as they were sent and as it told them. */
  #sound;
  /** It gives whether the rules on screen are sound, once the server has answered. */
  #checking = Promise.resolve(true);
  #conflicts = [];
  #form = $("house");

  constructor(presets, draft, ruleset, signal) {
    this.presets = presets;
    this.signal = signal;
    this.#draft = draft;
    this.#sound = { rules: this.#rules, ruleset };
  }

  show(name, earlierDraft) {
    const form = this.#form;
    setChoices(
      form.preset,
      this.presets.map((preset) => [preset.name, preset.title]),
    );
    form.preset.onchange = () => this.#changePreset();
    form.rules_name.value = name.slice(0, form.rules_name.maxLength);
    form.rules_name.oninput = () => this.#drawLink();
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#keep();
    };
    put($("house-latest"));
    form.removeAttribute("aria-busy");
    this.#changed(() => Object.assign(this.#draft, earlierDraft));
    this.#drawWords();
    showScreen("house");
  }

  get #preset() {
    return this.presets.find(({ name }) => name === this.#draft.preset);
  }

  /** The preset, and only the options that differ from it. */
  get #rules() {
    const usual = inFull(this.#preset);
    const changes = Object.entries(this.#draft.options).filter(([name, value]) => !areEqual(value, usual[name]));
    return structuredClone({ preset: this.#preset.name, ...Object.fromEntries(changes) });
  }

  #changePreset() {
    const { preset } = this.#form;
    const hasChanges = Object.keys(this.#rules).length > 1;
    if (hasChanges && !confirm(say("Start again from these rules, and drop your changes?"))) {
      preset.value = this.#preset.name;
      return;
    }
    const chosen = this.presets.find(({ name }) => name === preset.value);
    this.#changed(() => Object.assign(this.#draft, draftOf(chosen), { way: undefined }));
  }

  #changed = (change, { redraws = true, focus = document.activeElement.id } = {}) => {
    const before = this.#rules;
    change();
    if (redraws) this.#drawControls();
    $(focus)?.focus();
    this.#drawLink();
    if (!areEqual(before, this.#rules)) this.#checking = this.#check(this.#rules);
  };

  async #check(rules) {
    this.#form.setAttribute("aria-busy", true);
    const answer = await previewRules(rules, this.signal).catch((error) =>
      error.status === 422 ? error : Promise.reject(error),
    );
    if (!areEqual(rules, this.#rules)) return false; // a later change is being checked
    this.#form.removeAttribute("aria-busy");
    const isSound = !(answer instanceof ApiError);
    this.#conflicts = isSound ? [] : answer.problem.errors;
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
    this.#form.preset.value = this.#draft.preset;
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
    update($("house-keep"), this.#conflicts.length ? say("Show the conflict") : say("Use these rules"));
    const same = el("p", {}, say("So far, these are the rules of {title}.", { title: ruleset.preset_title }));
    update($("house-differences"), differencesText(ruleset) ?? same);
    update($("house-text"), rulesText(ruleset));
    this.#drawLink();
  }

  /** The draft goes with the address, so that it outlasts a reload or a change of language, even in conflict. */
  #drawLink() {
    const link = rulesLink({ name: typedName(this.#form.rules_name), rules: this.#sound.rules });
    setAddress(link, this.#draft);
    put($("house-link"), this.#conflicts.length === 0 && linkToCopy(say("Link to these rules"), link));
  }

  async #keep() {
    if (!(await this.#checking)) return this.#showConflict();
    const { rules, ruleset } = this.#sound;
    const { ownName } = this.#draft;
    const typed = typedName(this.#form.rules_name);
    const isThePreset = !typed && areEqual(ruleset.options, this.#preset.options);
    const name = typed || say("Our rules");
    const replaces = !isThePreset && name !== ownName && keptRules(name) && !areEqual(keptRules(name).rules, rules);
    if (replaces && !confirm(say("You have other rules called “{name}”. Replace them?", { name }))) {
      return this.#form.rules_name.focus();
    }
    if (ownName && areEqual(keptRules(ownName)?.rules, rules)) forgetRules(ownName); // only their name changes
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
  const all = after.differences.filter((one) => !before.differences.some((old) => areEqual(old, one)));
  // A card that has changed comes first. What is only reworded is often a side effect, and comes last.
  const news = all.find(({ section }) => section === "III") ?? all.find(({ instead_of }) => !instead_of) ?? all[0];
  if (!news) return null;
  const text = news.text || say("Not here: {text}", { text: news.instead_of });
  return el("p", {}, el("strong", {}, news.title), " · ", unbroken(text));
}
