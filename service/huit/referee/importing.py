"""Taking games in from an export. Each is verified, and stored whole or not at all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import orjson

from huit import times
from huit.access import permissions
from huit.access.credentials import OPERATOR
from huit.bots import BOTS
from huit.record.export_file import Kept, secret_in
from huit.record.game import Game
from huit.record.log import Step
from huit.record.matches import deals_before
from huit.record.remedies import remedied_rulings, standing_remedy
from huit.record.seal import PUBLIC_KEY, Json, key_id
from huit.record.verify.game import SOUND, verify_game
from huit.record.verify.match import check_next_deal, check_rematch
from huit.referee.records import record_of
from huit.referee.referee import GAME_ID, Ask, Referee
from huit.referee.writing.drafts import log_entry
from huit.rules.position import MAX_SEATS
from huit.rules.readers import Choice, ListOf, OrNull, Reader, Whole, as_object, read_field, text_matching, with_all_of
from huit.storage import Damaged
from huit.storage.admin.export_import import WholeGame, import_game
from huit.storage.disputes import ARBITERS, Dispute, read_dispute_id
from huit.storage.keys import ApiKey
from huit.storage.locked_game import REMEDIES_TALLY, disputes_tally, refusals_tally
from huit.storage.saved_game import SavedGame, Seating, TurnGivenBack, as_text
from huit.text import BadValue, message

_COUNT = Whole(0, 2**30)
TEXT = OrNull(text_matching(r"[^\x00]{0,4096}"))  # whatever a release has accepted, and that PostgreSQL can hold

Imported = Literal["ended", "unfinished", "already here"]


def _read_kept(value: Any, seats: int) -> Kept:
    """Raises BadValue."""
    readers: dict[str, Reader] = {
        "secret": OrNull(as_object),
        "bots": by_seat(OrNull(Choice(tuple(BOTS))), seats),
        "bot_ms": Whole(0, 10_000),
        "next": OrNull(text_matching("[0-9a-f]{24}")),
        "refusal_counts": by_seat(_COUNT, seats),
        "app": OrNull(text_matching("[0-9a-f]{12}")),
        "app_label": TEXT,
        "players": ListOf(with_all_of(seat=Whole(0, seats - 1), since=_COUNT, player=text_matching(r"[^\x00]{1,128}"))),
        "metadata": lambda named: {TEXT(name): TEXT(text) or "" for name, text in as_object(named).items()},
    }
    kept: Kept = read_field("kept", with_all_of(**readers), value)
    return kept


def by_seat(read: Reader, seats: int) -> Reader:
    def read_list(value: Any) -> list[Any]:
        items = ListOf(read, most=MAX_SEATS)(value)
        if len(items) != seats:
            raise BadValue(message("must have an item for each of the {seats} seats", seats=seats))
        return items

    return read_list


class Importer:
    def __init__(self, referee: Referee, pinned_keys: Sequence[str], app_id: str | None) -> None:
        """With an `app_id`, that app gets the games of every app in the file."""
        self._referee = referee
        self._pinned_keys = pinned_keys
        self._app_id = app_id
        self._own_keys = referee.public_keys()
        self._apps: set[str] = set()
        self.new_apps: list[str] = []

    def take(self, record: Json) -> Imported:
        """Raises BadValue, with the cause, for a game that is refused."""
        try:
            return self._take(record)
        except Damaged:
            raise BadValue(message("what is stored here of it, or of the game before it, is damaged")) from None

    def _take(self, record: Json) -> Imported:
        if not GAME_ID.fullmatch(record["game"]):
            raise BadValue(message("its id is not one that a server gives"))
        if self._is_here(record):  # asked first, so that a second run need not verify it all again
            return "already here"
        report = verify_game(record, self._pinned_keys, secret=secret_in(record))
        if report.verdict not in SOUND:
            where = message("invalid at entry {entry}: {reason}", entry=report.entry, reason=report.why)
            raise BadValue(report.why if report.why and report.entry is None else where)
        if not report.steps:
            raise BadValue(message("it has not ended, and its secret is missing"))
        game = report.steps[-1].game
        self._check_what_it_follows(game)
        kept = _read_kept(record.get("kept"), len(game.terms.seats))
        keys = [key for key in self._pinned_keys or record["keys"].values() if PUBLIC_KEY.fullmatch(str(key))]
        foreign = [key for key in keys if key not in self._own_keys.values()]
        app_id = self._app_id or kept["app"] if kept["app"] and game.terms.by == "app" else None
        whole = unpack(record, report.steps, kept, app_id, foreign)
        if app_id:
            self._make_sure_of_app(app_id, kept)
        if import_game(self._referee.store.database, whole):
            return "ended" if game.ended else "unfinished"
        if self._is_here(record):
            return "already here"  # another import was first
        raise BadValue(message("the game before it has another successor here"))

    def _is_here(self, record: Json) -> bool:
        """Raises BadValue if another version is. Names and notes are not compared: they may have been erased."""
        if self._referee.store.games.load(record["game"]) is None:
            return False
        here = orjson.loads(orjson.dumps(record_of(self._referee, Ask(OPERATOR, permissions.SEE_GAME, record["game"]))))
        ours, theirs = here["entries"], record["entries"]
        for seq, (our, their) in enumerate(zip(ours, theirs, strict=False)):
            if our != their:
                raise BadValue(message("it differs from the game that is here, from entry {seq} on", seq=seq))
        if len(ours) != len(theirs):
            why = message(
                "it differs from the game that is here: it ends at entry {theirs}, and that one at entry {ours}",
                theirs=len(theirs) - 1,
                ours=len(ours) - 1,
            )
            raise BadValue(why)
        if list(_statements_in(here)) != list(_statements_in(record)):
            raise BadValue(message("it differs from the game that is here, in its refusals or its disputes"))
        return True

    def _check_what_it_follows(self, game: Game) -> None:
        before = game.terms.previous and self._referee.store.games.load(game.terms.previous["game"])
        creation = dict(game.terms.action())
        if game.terms.is_a_later_deal:
            match = self._referee.store.games.match_of(before.game) if before and before.game.terms.match else None
            if match is None:
                raise BadValue(message("the deal before it is missing, or at fault"))
            check_next_deal(match.deals[: deals_before(game)], creation)
        elif before:
            check_rematch(before.game, creation)

    def _make_sure_of_app(self, app_id: str, kept: Kept) -> None:
        """One that is not known here is added with no key that works, so that it loses nothing and gains no right."""
        if app_id in self._apps:
            return
        holder = self._referee.store.keys.api_key(app_id)
        if holder is None:
            now = times.now()
            self._referee.store.keys.add_api_key(ApiKey(app_id, "app", kept["app_label"], "", now, now, app_id))
            self.new_apps.append(app_id)
        elif (holder.role, holder.holder_id) != ("app", app_id):
            raise BadValue(message("its app's id, {app}, is another key's here: name an app with --app", app=app_id))
        self._apps.add(app_id)


def unpack(record: Json, steps: list[Step], kept: Kept, app_id: str | None, keys: list[str]) -> WholeGame:
    """`keys` are those that it was verified with. Raises BadValue if what is not signed does not fit the log."""
    game, disputes = steps[-1].game, record.get("disputes", [])
    saved = SavedGame(
        game,
        revision=0,
        names=read_field("names", by_seat(TEXT, len(game.terms.seats)), record.get("names")),
        bots=kept["bots"],
        app_id=app_id,
        created_at=steps[0].game.at,
        bot_ms=kept["bot_ms"],
        given_back=_whole_turn_from_now(game),
        remedy=standing_remedy(remedied_rulings(disputes)) or None,
        next_id=kept["next"] if game.may_be_followed else None,
        seatings=[Seating(**seating) for seating in kept["players"]] if app_id and kept["players"] else None,
        metadata=kept["metadata"] if app_id else None,
        payer=app_id,
    )
    is_bots = [kind == "bot" for kind in game.terms.seats]
    if list(map(bool, saved.bots)) != is_bots or any(one.bot not in (None, *BOTS) for one in game.handovers):
        raise BadValue(message("its bots do not fit its seats, or are not among this Huit's"))
    signers = {sealed["body"]["key"] for sealed in _statements_in(record)}
    return WholeGame(
        saved,
        [log_entry(step, entry["signature"]) for step, entry in zip(steps, record["entries"], strict=True)],
        [_sealed(refusal) for refusal in record.get("refusals", [])],
        [_dispute(saved, dispute) for dispute in disputes],
        _counts(record, steps, kept),
        {key_id(key): key for key in keys if key_id(key) in signers},
    )


def _statements_in(record: Json) -> Iterator[Any]:
    """All that is signed, whether or not it has been checked."""
    yield from record["entries"]
    yield from record.get("refusals", [])
    for dispute in record.get("disputes", []):
        parts = dispute if isinstance(dispute, dict) else {"finding": dispute}
        yield from filter(None, (parts.get("finding"), parts.get("ruling")))


def _whole_turn_from_now(game: Game) -> TurnGivenBack | None:
    """The journey is an outage, and those cost no turn."""
    if game.deadline is None or game.turn_seconds is None or game.bot_is_on_turn:
        return None
    return TurnGivenBack(game.deadline, max(game.deadline, times.now() + game.turn_seconds * 1000))


def _sealed(statement: Json) -> Any:
    return {name: statement[name] for name in ("body", "hash", "signature")}


def _dispute(saved: SavedGame, dispute: Json) -> Dispute:
    named, opened_at = read_dispute_id(str(dispute["id"])), times.from_text(dispute["opened_at"])
    opener = ARBITERS if "arbiter" in dispute["finding"]["body"] else dispute["seat"]
    if named is None or named[0] != opener or opened_at is None:
        raise BadValue(message("a dispute's id or time is not one that a server gives"))
    return Dispute(
        saved.game.id,
        *named,
        dispute["status"],
        opened_at,
        as_text(_sealed(dispute["finding"])),
        read_field("note", TEXT, dispute.get("note")),
        as_text(_sealed(dispute["ruling"])) if dispute.get("ruling") else None,
        read_field("ruling_note", TEXT, dispute.get("ruling_note")),
        saved.app_id,
    )


def _counts(record: Json, steps: list[Step], kept: Kept) -> dict[str, int]:
    """So that whatever is numbered next takes no number that the game has used."""
    stored = Counter(refusal["body"]["seat"] for refusal in record.get("refusals", []))
    counts = Counter(
        {refusals_tally(seat): max(count, stored[seat]) for seat, count in enumerate(kept["refusal_counts"])}
    )
    for dispute in record.get("disputes", []):
        seat, n = read_dispute_id(dispute["id"]) or (0, 0)
        counts[disputes_tally(seat)] = max(n, counts[disputes_tally(seat)])
        if since := steps[dispute["finding"]["body"]["seq"]].game.held_since(seat):
            counts[disputes_tally(seat, since)] += 1
    counts[REMEDIES_TALLY] = len(remedied_rulings(record.get("disputes", [])))
    return dict(+counts)
