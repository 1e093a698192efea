// Getting a seat from a link: an invitation, or a seat that comes from another device.

import { gamePath, get, Problem, randomHex } from "../common/api.js";
import { hasEnded } from "../common/board.js";
import { $, el, put } from "../common/dom.js";
import { joined, phrase, say } from "../common/language.js";
import { rulesText } from "../common/rules.js";
import { keepReceipts, savedSeats, saveSeat } from "../common/saved.js";
import { read, write } from "../common/storage.js";
import { seatNames, who } from "../common/story.js";
import { deliver, isPending, queue } from "./outbox.js";
import { goToSeat, linkTo, showFailure, showScreen } from "./screens.js";

export const isJoining = (id) => isPending(`join.${id}`);

export async function showJoin(id, invite, signal) {
  if (isJoining(id)) return join(id, invite, signal);
  const [game, rules] = await Promise.all(["", "/rules"].map((part) => get(gamePath(id) + part, { signal })));
  const form = $("join-form");
  const names = seatNames(game.seats);
  const seated = joined(game.seats.filter(({ open }) => !open).map(({ seat }) => who(names, seat)));
  const mine = savedSeats(id).find(({ token }) => token);
  form.hidden = game.status !== "waiting";
  if (mine && form.hidden) return goToSeat(id, mine.seat, true);
  put($("join-about"), phrase("{title}, with {seated}.", { title: rules.title, seated }));
  put($("join-rules"), rulesText(rules));
  put($("join-problem"), form.hidden && say("No seat is free any more."));
  put(
    $("join-instead"),
    mine
      ? el("a", { href: linkTo({ game: id, seat: mine.seat }) }, say("You already have a seat: go back to it"))
      : el("a", { href: linkTo({ game: id, seat: "none" }) }, say("Only watch")),
  );
  form.player.value ||= (!mine && read("name")) || "";
  form.onsubmit = (event) => {
    event.preventDefault();
    if (isJoining(id)) return;
    const name = form.player.value.trim();
    write("name", name);
    // The server is already committed to its seed, so this keeps it from choosing the deal.
    queue(`join.${id}`, `${gamePath(id)}/seats`, { invite, name, entropy: randomHex(32) });
    join(id, invite, signal);
  };
  showScreen("join");
}

async function join(id, invite, signal) {
  try {
    const { seat, token, entries } = await deliver(`join.${id}`, { signal });
    saveSeat(id, seat, { token, invite });
    keepReceipts(id, seat, entries);
    goToSeat(id, seat, true);
  } catch (error) {
    if (!(error instanceof Problem) || $("join").hidden) throw error;
    put($("join-problem"), error.message);
  }
}

/** Taking the seat replaces its token, so that the link and the other device both stop working. */
export async function showClaim(id, seat, token, signal) {
  const slot = `claim.${id}.${seat}`;

  async function claim() {
    const answer = await deliver(slot, { token, signal });
    saveSeat(id, seat, { token: answer.token });
    keepReceipts(id, seat, answer.entries);
    goToSeat(id, seat, true);
  }

  if (isPending(slot)) return claim();
  let game;
  try {
    game = await get(gamePath(id), { token, signal });
  } catch (error) {
    if (error.status !== 401) throw error;
    return showFailure(say("This link has been used already, or is incomplete."));
  }
  if (game.you?.seat !== seat) return showFailure(say("This link is incomplete."));
  const parts = { who: who(seatNames(game.seats), seat) };
  put($("claim-about"), phrase("This link holds the seat of {who}.", parts));
  $("claim-seat").onclick = () => {
    if (isPending(slot)) return;
    if (hasEnded(game)) {
      // The log is closed, so the token can no longer be replaced. It still opens disputes.
      saveSeat(id, seat, { token });
      return goToSeat(id, seat, true);
    }
    queue(slot, `${gamePath(id)}/seats/${seat}/token`);
    claim();
  };
  showScreen("claim");
}
