// Getting things out of the page: files, and links to copy.

import { el } from "./dom.js";
import { say } from "./language.js";
import { forOthers, worksOnlyHere } from "./links.js";

export function download(name, value) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(value)], { type: "application/json" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One of the pages' links, whole and in a field, with a button that copies it. */
export function linkToCopy(label, link) {
  const url = forOthers(link);
  const field = el("input", { readonly: true, value: url, "aria-label": label, onfocus: () => field.select() });
  const button = el("button", { type: "button", "aria-live": "polite", onclick: copy }, say("Copy"));

  async function copy() {
    field.select();
    // The clipboard API is missing on plain HTTP, and may be denied anywhere.
    const copied = await navigator.clipboard?.writeText(url).then(
      () => true,
      () => false,
    );
    if (copied || document.execCommand("copy")) button.textContent = say("Copied");
  }

  const caveat = say("This link works only on this computer, until Huit is started with --host 0.0.0.0.");
  return [el("div", { class: "copy" }, field, button), worksOnlyHere && el("small", { class: "only-here" }, caveat)];
}
