// Checking what stands beside a chain: refusals, and disputes with their findings and rulings.
// It follows `huit.record.beside`. Whether a move was legal is taken as the statement gives it.

import { hasEnded, PLIES } from "../common/board.js";
import { later } from "../common/language.js";
import { isAsLogged } from "./conduct.js";
import { demand } from "./files.js";
import { MALFORMED, same } from "./seals.js";
import { isFinding, isRefusal, isText, isTime, listOf, upTo } from "./shapes.js";
import { from1To, isSetOfSeats, isTrue, shaped } from "./terms.js";

const CONTRADICTS = later("it contradicts the entries");
const seatsOf = (game) => game.boards[0].seats;

export async function checkRefusal(game, refusal, isWhole) {
  const { id, trust, proofs, entries, refusals } = game;
  const body = await trust.open("refusal", refusal);
  demand(Number.isInteger(body.seq) && isRefusal(body, seatsOf(game).length), MALFORMED);
  // A record that is cut short cannot contradict a later refusal.
  if (isWhole || body.seq < entries.length) {
    const isOfChain = body.game === id && body.seq in entries && body.entry === entries[body.seq].hash;
    demand(isOfChain, later("it was judged against an entry that is not in this chain"));
    await proofs.checkRefusal(body);
  }
  if (isWhole) checkRefusalsFacts(game, body);
  const earlier = refusals.filter((other) => other.body.seat === body.seat);
  demand(body.n === earlier.length + 1, later("its number shows that another was dropped or added"));
}

function checkRefusalsFacts({ id, boards }, body) {
  const { key, seat, n, at, seq, entry, action, code, proof } = body;
  const { ply, ...move } = action;
  const facts = { format: refusalFormat(body), key, game: id, seat, n, at, seq, entry, action, code, proof };
  demand(same(body, facts) && isAsLogged(move), MALFORMED);
  // These are the first reasons that are tried, and the log shows whether each held.
  const board = boards[seq];
  const reasons = {
    game_over: hasEnded(board),
    seat_vacant: board.seats[seat].vacant,
    game_not_started: board.status === "waiting",
    stale: (ply ?? board.ply) !== board.ply || (Boolean(proof) && code === "stale"),
    seat_resigned: board.seats[seat].resigned,
    not_your_turn: PLIES.includes(move.type) && board.turn !== seat,
  };
  const first = Object.keys(reasons).find((reason) => reasons[reason]);
  demand(first ? code === first : !(code in reasons), CONTRADICTS);
}

export async function checkDispute(game, dispute, isWhole) {
  const finding = await game.trust.open("finding", dispute?.finding);
  demand(isFinding(finding, seatsOf(game).length), MALFORMED);
  demand(!game.disputes.some(({ id }) => id === finding.dispute), later("it is in the file twice"));
  const ruling = dispute.ruling ? await game.trust.open("ruling", dispute.ruling) : null;
  if (isWhole) await checkFinding(game, finding, Boolean(ruling?.remedy));
  if (ruling) checkRuling(game, ruling, dispute.finding, isWhole);
  const { id, seat, opened_at, status } = dispute;
  const signed = [finding.dispute, game.id, game.id, finding.seat, finding.at, ruling ? "closed" : "open"];
  const agrees = same([id, dispute.game, finding.game, seat, opened_at, status], signed);
  demand(agrees, later("its id, game, seat, time or status contradicts what was signed"));
}

/** The bodies of the rulings that have a remedy, the latest last. */
export function remediesOf(disputes) {
  const rulings = disputes.map(({ ruling }) => ruling?.body).filter((body) => body?.remedy);
  return rulings.sort((one, other) => one.remedy_number - other.remedy_number);
}

async function checkFinding(game, finding, isPublic) {
  const found = [...game.entries, ...game.refusals].find(({ hash }) => hash === finding.subject)?.body;
  // Every copy has a dispute with a remedy, but only some have its refusal.
  const subject = found ?? (isPublic && refusalToldBy(finding));
  const isThere = subject && upTo(game.entries.length - 1)(finding.seq) && upTo(finding.seq)(subject.seq);
  demand(isThere, later("its finding is about an entry or a refusal that the file lacks"));
  if (!found) await game.proofs.checkRefusal(subject);
  const isRefused = "n" in subject;
  const before = isRefused ? subject.seq : subject.seq - 1;
  const isByAnArbiter = isText(finding.arbiter) && !isRefused;
  const takenAsGiven = ["key", "game", "dispute", "at", "seat", "seq", "subject", "rule"];
  const facts = {
    ...Object.fromEntries(takenAsGiven.map((name) => [name, finding[name]])),
    format: isByAnArbiter ? 3 : subject.format,
    arbiter: isByAnArbiter ? finding.arbiter : undefined,
    about: isRefused ? { refusal: subject.n } : { seq: subject.seq },
    acted: deed(game, isRefused ? { ...subject, actor: "player" } : subject, before),
    action: subject.action,
    legal: !subject.code,
    code: subject.code ?? null,
    before: before < 0 ? null : viewAfter(game, before, finding),
    hands:
      game.boards[before]?.top_card && hasEnded(game.boards[finding.seq]) ? handsAfter(game, before, finding) : null,
  };
  demand(same(finding, facts), CONTRADICTS);
}

/** What a finding says that its opener could see. Where this browser cannot work out the cards, it takes them as given. */
function viewAfter({ id, entries, boards, hands, secret }, seq, { seat, before }) {
  const { preset, dealer } = entries[0].body.action;
  const seats = boards[seq].seats.map(shownInAFinding);
  const you = { seat, hand: secret ? hands[seq][seat] : before?.you?.hand, legal_actions: before?.you?.legal_actions };
  return { ...boards[seq], id, seq, preset, dealer, seats, you };
}

const shownInAFinding = ({ seat, kind, open, cards, said_carte, resigned }) => ({
  seat,
  kind,
  open,
  cards,
  said_carte,
  resigned,
});

const handsAfter = ({ hands, secret }, seq, finding) => (secret ? hands[seq] : finding.hands);

function refusalToldBy({ about, before, seat, acted: { at, proof }, action, code }) {
  const told = { n: about.refusal, seq: before?.seq, seat, at, action, code, proof };
  return "refusal" in about && { ...told, format: refusalFormat(told) };
}

const refusalFormat = ({ code, proof }) => (proof || code === "seat_vacant" ? 2 : 1);

function deed({ boards, proofs }, { actor, seat, at, action, proof }, before) {
  const place = boards[before]?.seats[seat];
  const credential = credentialOf(actor, action, place);
  const generation = credential === "seat_token" && action.type !== "join" ? place.generation : null;
  return { actor, seat, at, credential, generation, signed_by: proof && proofs.keyOf(seat, before), proof };
}

function credentialOf(actor, action, place) {
  if (action.type === "create") return action.by && !action.previous ? "app_key" : "none";
  if (action.by) return "app_key";
  if (actor === "player")
    return action.type === "join" && !place.reserved && !action.returning ? "invite" : "seat_token";
  return { host: "host_token", arbiter: "arbiter_key" }[actor] ?? "none";
}

function checkRuling(game, ruling, finding, isWhole) {
  demand(ruling.finding === finding.hash, later("its ruling is about another finding"));
  const { key, at, arbiter, decision, remedy, remedy_number } = ruling;
  const { dispute } = finding.body;
  const facts = { format: 1, key, game: finding.body.game, dispute, finding: finding.hash, at, arbiter, decision };
  const hasRemedy = "remedy" in ruling;
  const isInAMatch = "match" in game.entries[0].body.action;
  const format = remedy?.points || remedy?.forfeit || (isInAMatch && ruling.format === 3) ? 3 : 2;
  const expected = hasRemedy ? { ...facts, format, decision: "upheld", remedy, remedy_number } : facts;
  demand(
    same(ruling, expected) && isTime(at) && isText(arbiter) && ["upheld", "rejected"].includes(decision),
    MALFORMED,
  );
  if (!hasRemedy) return;
  const areSeats = (seats) => isSetOfSeats(seats) && seats.at(-1) < seatsOf(game).length;
  const areScores = (points) => listOf(upTo(1_000_000))(points) && points.length === seatsOf(game).length;
  const kinds = [
    { void: isTrue },
    { winners: areSeats },
    ...(isInAMatch ? [{ points: areScores }, { forfeit: areSeats }] : []),
  ];
  const isRemedy = kinds.some((kind) => shaped(kind)(remedy));
  demand(isRemedy && from1To(2 ** 31)(remedy_number), MALFORMED);
  demand(at >= finding.body.at, later("its remedy is dated before its finding"));
  if (!isWhole) return;
  const { status, seats } = game.boards.at(-1);
  demand(
    status === "finished" && at >= game.entries.at(-1).body.at,
    later("a remedy is only for a game that has finished"),
  );
  const isNamed = ({ seat }) => remedy.points?.[seat] || (remedy.winners ?? remedy.forfeit)?.includes(seat);
  demand(
    !seats.some((place) => place.vacant && isNamed(place)),
    later("its remedy names a seat that was not dealt in"),
  );
}
