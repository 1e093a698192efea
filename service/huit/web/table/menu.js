// Beside the table: the rules, the settings, and what else a player can do with their seat.

import { gamePath, post, Problem } from "../common/api.js";
import { hasEnded } from "../common/board.js";
import { $, put } from "../common/dom.js";
import { download, linkToCopy } from "../common/export.js";
import { say } from "../common/language.js";
import { ROOT } from "../common/root.js";
import { rulesText } from "../common/rules.js";
import { keepReceipts, receiptsOf } from "../common/saved.js";
import { isDurable, read, write } from "../common/storage.js";
import { linkTo } from "./screens.js";

export function setUpMenu(session, saved, rules, onSetting) {
  const { id, seat, options } = session;
  put($("rules-title"), rules.title);
  put($("rules-text"), rulesText(rules));
  put($("preset-title"), rules.title, session.view.sandbox && say(" · sandbox: chosen cards"));
  $("show-rules").onclick = () => $("rules").showModal();
  for (const link of document.querySelectorAll(".to-replay")) {
    link.href = `${ROOT}/replay#${new URLSearchParams(seat === undefined ? { game: id } : { game: id, seat })}`;
  }
  for (const box of [$("auto-carte"), $("paced")]) {
    box.checked = read(box.id) ?? box.defaultChecked;
    box.onchange = () => {
      write(box.id, box.checked);
      onSetting();
    };
  }
  for (const element of document.querySelectorAll(".with-carte")) element.hidden = rules.options.carte === "off";
  put(
    $("invite-link"),
    saved?.invite && linkToCopy(say("Invitation link"), linkTo({ game: id, invite: saved.invite })),
  );
  $("invitation").hidden = !saved?.invite;
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  for (const note of document.querySelectorAll(".local-only")) note.hidden = !local;
  $("move-seat").onclick = () => {
    put($("move-link"), linkToCopy(say("Link to your seat"), linkTo({ game: id, seat, token: options.token })));
    $("moving").showModal();
  };
  $("receipts").hidden = !saved;
  $("receipts").onclick = () => {
    // The last entry seen is a receipt too, for the moves that came after the player's own.
    keepReceipts(id, saved.seat, [session.steps.at(-1).entry]);
    download(`huit-${id}-receipts.json`, receiptsOf(id, saved.seat));
  };
  $("resign").onclick = () => confirm(say("Resign this game?")) && session.send({ type: "resign" });
  $("cancel-game").hidden = !saved?.host_token;
  $("cancel-game").onclick = () =>
    post(`${gamePath(id)}/abort`, undefined, { ...options, token: saved.host_token }).catch((error) => {
      if (!(error instanceof Problem)) throw error;
      session.onRefusal(error);
    });
}

export function drawMenu({ view, seat }) {
  $("move-seat").hidden = seat === undefined;
  $("resign").hidden = seat === undefined || view.status !== "playing" || view.seats[seat].resigned;
  $("unsaved").hidden = seat === undefined || hasEnded(view) || isDurable();
}
