// Getting a seat from a link: an invitation, or a seat that comes from another device.

import { randomHex } from "../client/huit.js";
import { gamePath, get, newRequest, nullIf, outbox, pending } from "../common/api.js";
import { hasEnded } from "../common/board.js";
import { $, put } from "../common/dom.js";
import { later, phrase, say } from "../common/language.js";
import { checkSeat, isOver, readMatch } from "../common/match.js";
import { company, seatNames, typedName, who } from "../common/names.js";
import { tellProblem } from "../common/reasons.js";
import { differencesText, readRules, rulesText } from "../common/rules.js";
import { heldSeat, keepReceipts, savedSeats, saveSeat } from "../common/saved.js";
import { read, write } from "../common/storage.js";
import { tellTerms } from "../common/terms.js";
import { goToSeat, reroute, showFailure, showScreen } from "./screens.js";

const TOO_LATE = {
  waiting: later("Every seat is taken"),
  playing: later("This game has begun without you"),
  finished: later("This game is over"),
  aborted: later("This game was cancelled"),
};

export const isJoining = (id) => Boolean(pending(`join.${id}`));

export async function showJoin({ game: id, seat, invite }, signal) {
  if (isJoining(id)) return join(id, pending(`join.${id}`), signal);
  const match = await readMatch(id, signal);
  const mine = await workingSeat(match, seat, signal);
  if (mine) return goToSeat(match.id, mine.seat, true);
  const game = match.deal;
  const rules = await readRules(game, signal);
  const status = isOver(match) ? match.last.status : hasEnded(game) ? "playing" : game.status;
  const wasRemoved = savedSeats(id).some(({ lost }) => lost === "removed");
  // An open seat that has a name is kept for a player of the previous game.
  const free = status === "waiting" && !wasRemoved && game.seats.find(({ open, name }) => open && !name);
  const form = $("join-form");
  const why = wasRemoved ? say("You have been removed from this table") : say(TOO_LATE[status]);
  form.hidden = !free;
  put($("join-title"), free ? say("You are invited") : why);
  put($("join-about"), phrase("{title}, with {seated}.", { title: rules.title, seated: company(game.seats) }));
  put($("join-terms"), free && tellTerms(game));
  put($("join-differences"), differencesText(rules));
  put($("join-rules"), rulesText(rules));
  put($("join-problem"));
  $("join-watch").onclick = () => goToSeat((match.rematch ?? match).id);
  $("join-watch").hidden = status === "aborted";
  form.player.value ||= read("name") ?? "";
  form.onsubmit = (event) => {
    event.preventDefault();
    if (isJoining(id)) return join(id, pending(`join.${id}`), signal);
    if (heldSeat(id)) return reroute(); // another tab has taken a seat meanwhile
    const name = typedName(form.player);
    write("name", name);
    // The server is already committed to its seed, so this keeps it from choosing the deal.
    join(id, newRequest(`${gamePath(id)}/seats`, { invite, name, entropy: randomHex(32) }), signal);
  };
  showScreen("join");
}

async function join(id, request, signal) {
  try {
    const { seat, token, entries } = await outbox().send(`join.${id}`, request, { signal });
    saveSeat(id, seat, { token, invite: request.body.invite, lost: null });
    keepReceipts(id, seat, entries);
    goToSeat(id, seat, true);
  } catch (error) {
    if (["game_full", "game_over"].includes(error.code)) return reroute();
    if ($("join").hidden) throw error;
    put($("join-problem"), tellProblem(error));
  }
}

/** Taking the seat replaces its token, so that the link and the other device both stop working. */
export async function showClaim({ game: anyDeal, seat, token, host, invite }, signal) {
  const match = await readMatch(anyDeal, signal);
  const { id } = match;
  const path = gamePath(match.last.id);
  const slot = `claim.${id}.${seat}`;

  function sitDown(newToken) {
    saveSeat(id, seat, {
      token: newToken,
      lost: null,
      isShared: newToken === token,
      ...(host && { host_token: host }),
      ...(invite && { invite }),
    });
    goToSeat(id, seat, true);
  }

  async function claim(request) {
    // Once a game or a match is over, its token can no longer be replaced. It still opens disputes and plays on.
    const answer = await outbox()
      .send(slot, request, { token, signal })
      .catch((error) => (error.code === "game_over" ? { token, entries: [] } : Promise.reject(error)));
    keepReceipts(id, seat, answer.entries);
    sitDown(answer.token);
  }

  if (pending(slot)) return claim(pending(slot));
  // A link that this device has used already leads to its seat.
  const mine = await workingSeat(match, seat, signal);
  if (mine?.seat === seat && mine.token !== token) return goToSeat(id, seat, true);
  const game = await get(path, { token, signal }).catch(nullIf(401, 403));
  if (!game) return showFailure(say("This link has been used already, or is incomplete."));
  if (game.you?.seat !== seat) return showFailure(say("This link is incomplete."));
  put($("claim-about"), phrase("This link holds the seat of {who}.", { who: who(seatNames(game.seats), seat) }));
  $("claim-seat").onclick = () => claim(pending(slot) ?? newRequest(`${path}/seats/${seat}/token`));
  showScreen("claim");
}

/** A seat of this match that the device holds, once the server has said that its token still works. */
async function workingSeat(match, seat, signal) {
  for (const saved of savedSeats(match.id)) await checkSeat(match, saved.seat, signal);
  return heldSeat(match.id, seat);
}
