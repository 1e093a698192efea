// Beside the table: the rules, the settings, and what else a player can do with their seat.

import { $, el, put, update } from "../common/dom.js";
import { download, linkToCopy } from "../common/export.js";
import { phrase, say } from "../common/language.js";
import { tableLink, viewerLink } from "../common/links.js";
import { isBetweenDeals, isOutOfMatch } from "../common/match.js";
import { who } from "../common/names.js";
import { differencesText, rulesText } from "../common/rules.js";
import { keepReceipts, receiptsOf, savedSeats } from "../common/saved.js";
import { read, write } from "../common/storage.js";
import { tellTerms } from "../common/terms.js";
import { inFull, rulesLink } from "../house/kept.js";
import { costOfTheDeal, costOfTheMatch } from "./giving_up.js";
import { showDialog } from "./screens.js";

export function setUpMenu(session, rules, attempt) {
  const { seat, saved } = session;
  const { id } = session.match;
  put($("rules-title"), rules.title);
  $("keep-rules").hidden = rules.differences.length === 0;
  $("keep-rules").href = rulesLink({ rules: { preset: rules.name, ...inFull(rules) } });
  $("show-rules").onclick = () => {
    put($("rules-text"), el("p", {}, tellTerms(session.view)), differencesText(rules), rulesText(rules));
    showDialog("rules");
  };
  $("auto-carte").checked = read("auto-carte") ?? false;
  $("auto-carte").onchange = ({ target }) => {
    write("auto-carte", target.checked);
    session.onChange();
  };
  $("game").classList.toggle("no-carte", rules.options.carte === "off");
  $("share").onclick = () => {
    put($("watch-link"), linkToCopy(say("Link for watching"), tableLink({ game: id })));
    showDialog("sharing");
  };
  $("move-seat").onclick = () => {
    const link = tableLink({ game: id, seat, token: saved.token, host: saved.host_token, invite: saved.invite });
    put($("move-link"), linkToCopy(say("Link to your seat"), link));
    showDialog("moving");
  };
  $("receipts").hidden = !saved;
  $("receipts").onclick = () => {
    // The last entry seen is a receipt too, for the moves that came after the player's own.
    keepReceipts(id, saved.seat, [session.steps.at(-1).entry]);
    download(`huit-${id}-receipts.json`, receiptsOf(id, saved.seat));
  };
  $("hand-over").onclick = () =>
    confirm(say("Leave, and let a bot play your cards? You cannot take them back.")) && attempt(session.handOver());
  $("resign").onclick = () =>
    confirm(costOfTheDeal(session, rules.match_points)) && attempt(session.act({ type: "resign" }));
  $("forfeit").onclick = () => confirm(costOfTheMatch(session, rules.match_points)) && attempt(session.forfeit());
}

export function drawMenu({ id, view, match, seat, canAct, refusal, steps }, names) {
  const { sheet } = match;
  const isInTheMatch =
    sheet?.status === "playing" &&
    seat !== undefined &&
    view.status !== "waiting" &&
    !view.seats[seat].public_key &&
    !isOutOfMatch(sheet, seat, view.match);
  $("move-seat").hidden = seat === undefined;
  $("resign").hidden = $("carte-setting").hidden = !canAct;
  update($("resign"), view.match ? say("Give up this deal") : say("Resign"));
  $("forfeit").hidden = !isInTheMatch;
  $("hand-over").hidden = !canAct && !(isInTheMatch && isBetweenDeals(match));
  $("to-replay").href = viewerLink({ game: id, seat, ...momentInMind(view, refusal, steps) });
  const otherSeats = savedSeats(match.id).filter((saved) => saved.token && saved.seat !== seat);
  const link = (other) => {
    const label = el("span", {}, phrase("Play as {who}", { who: who(names, other.seat) }));
    return el("a", { class: "button", href: tableLink({ game: match.id, seat: other.seat }) }, label);
  };
  update($("other-seats"), otherSeats.map(link));
}

/** The player's last refusal, unless they have moved since. Otherwise the last entry. */
function momentInMind(view, refusal, steps) {
  const { seq, seat, n } = refusal?.body ?? {};
  const isTheirs = ({ entry: { body } }) => body.actor === "player" && body.seat === seat;
  return refusal && !steps.slice(seq + 1).some(isTheirs) ? { at: seq, refusal: `${seat}-${n}` } : { at: view.seq };
}
