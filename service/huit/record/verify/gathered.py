"""Checking the answers that a player kept, with no record: they are gathered into one, as far as they go."""

from collections.abc import Sequence

from huit.record.answers import Answers
from huit.record.seal import Json, key_id
from huit.record.verify.file import WORST_FIRST, Checked, Known, check
from huit.record.verify.game import SOUND, Report, highest_format
from huit.record.verify.server_keys import Trust
from huit.record.verify.statements import (
    check_entry_shape,
    first_contradiction,
    game_of,
    kind_of,
    name_of,
    number_in,
)
from huit.text import BadValue, about, message, printable


def check_answers(answers: Answers, known: Known) -> Checked:
    """Raises BadValue if one of `known.receipts` is itself not genuine."""
    if not known.keys:
        why = message("it holds a server's answers, which have no key: give the server's with --key")
        return Checked(Report("not_a_record", why))
    trust = Trust(known.keys, pinned=True)
    genuine: dict[str, Json] = {}
    for statement in answers.statements:
        is_entry = kind_of(statement) == "entry"
        try:
            body = trust.open(kind_of(statement), statement)
            if is_entry:
                check_entry_shape(body)
        except BadValue as error:
            why = error.text if is_entry else about(name_of(statement), error.text)
            return Checked(Report("invalid", why, number_in(statement, "seq")))
        genuine[statement["hash"]] = statement
    statements = sorted(genuine.values(), key=lambda statement: number_in(statement, "seq"))
    if found := first_contradiction(statements):
        return Checked(Report("invalid", found.why, found.seq))
    by_game: dict[str, list[Json]] = {}
    for statement in sorted(statements, key=lambda statement: str(statement["body"].get("at"))):
        by_game.setdefault(game_of(statement), []).append(statement)
    games = [_Gathered(game_id, its_own, known.keys) for game_id, its_own in by_game.items()]
    checked = _check_together(games, known)
    if checked.overall.verdict in SOUND:
        checked = _in_full(checked, {game.id: game for game in games})
    given = set(map(id, known.receipts))  # the others are the file's own
    receipts = [receipt for receipt in checked.receipts if id(receipt) in given]
    return checked._replace(receipts=receipts, broken_lines=answers.broken_lines)


class _Gathered:
    """One game's statements, as a record and as the receipts that a record cannot take."""

    def __init__(self, game_id: str, statements: list[Json], keys: Sequence[str]) -> None:
        self.id = game_id
        kinds: dict[str, list[Json]] = {"entry": [], "refusal": [], "finding": [], "ruling": []}
        for statement in statements:
            kinds[kind_of(statement)].append(statement)
        entries = sorted(kinds["entry"], key=lambda entry: number_in(entry, "seq"))
        disputes = _disputes(game_id, kinds["finding"], kinds["ruling"])
        self.in_full: Json = {"game": game_id, "entries": entries, "refusals": kinds["refusal"], "disputes": disputes}

        # A record has no gap in its entries, or in its remedies.
        unbroken = [entry for seq, entry in enumerate(entries) if number_in(entry, "seq") == seq]
        self.has_a_gap = any(number_in(statement, "seq") >= len(unbroken) for statement in statements)
        self.is_whole = bool(unbroken) and "secret" in unbroken[-1]["body"]
        numbered = {number_in(one["ruling"], "remedy_number"): one for one in disputes if one["finding"]}
        self.remedied: list[Json] = []
        while self.is_whole and (dispute := numbered.get(len(self.remedied) + 1)):
            self.remedied.append(dispute)
        self.record: Json = {
            "format": highest_format(unbroken, self.remedied),
            "game": game_id,
            "entries": unbroken,
            "disputes": self.remedied,
            "keys": {key_id(key): key for key in keys},
        }
        self.creation: Json = unbroken[0]["body"]["action"] if unbroken else {}
        self.receipts = [*entries[len(unbroken) :], *kinds["refusal"], *kinds["finding"], *kinds["ruling"]]


def _check_together(games: list[_Gathered], known: Known) -> Checked:
    known = known._replace(receipts=[*known.receipts, *(one for game in games for one in game.receipts)])
    deals = _as_a_match(games) if len(games) > 1 else None
    lacks_a_remedy = any(_lacks_a_remedy(deals, deal) for deal in deals[1:]) if deals else False
    if deals and not lacks_a_remedy:
        return check({"deals": [deal.record for deal in deals]}, known, is_gathered=True)
    each = [check(game.record, known, is_gathered=True) for game in games]
    if len(each) == 1:
        return each[0]
    worst = min(each, key=lambda checked: WORST_FIRST.index(checked.overall.verdict))
    verdict, why, entry = worst.overall.verdict, worst.overall.why, worst.overall.entry
    why = why and about(message("game {game}", game=printable(worst.games[0][:64])), why)
    if verdict == "valid" and lacks_a_remedy:
        verdict, why = "incomplete", message("each deal holds, but one was made after a remedy that is missing")
    together = Checked(Report(verdict, why, entry), [game.record for game in games], [one.overall for one in each])
    receipts = [receipt for one in each for receipt in one.receipts]
    return together._replace(receipts=receipts, unchecked_proofs=sum(one.unchecked_proofs for one in each))


def _in_full(checked: Checked, games: dict[str, _Gathered]) -> Checked:
    """With all that was kept, to be counted and told."""
    checked = checked._replace(records=[games[game_id].in_full for game_id in checked.games])
    for game in games.values():
        if game.has_a_gap:
            seq = len(game.record["entries"])
            why = message(
                "all that is there holds, but entry {seq} is missing, so the game cannot be replayed", seq=seq
            )
            why = about(message("game {game}", game=printable(game.id[:64])), why) if len(games) > 1 else why
            return checked._replace(overall=Report("incomplete", why), signers=())
    return checked


def _as_a_match(games: list[_Gathered]) -> list[_Gathered] | None:
    """Its deals in order, if these are all of them so far."""
    deals = [game for game in games if "match" in game.creation and "so_far" not in game.creation][:1]
    later = [game for game in games if "so_far" in game.creation]
    while deals and deals[-1].is_whole and len(deals) < len(games):
        end = {"game": deals[-1].id, "hash": deals[-1].record["entries"][-1]["hash"]}
        if (following := next((game for game in later if game.creation.get("previous") == end), None)) is None:
            return None
        deals.append(following)
    return deals if len(deals) == len(games) else None


def _lacks_a_remedy(deals: list[_Gathered], deal: _Gathered) -> bool:
    match deal.creation["so_far"]:
        case {"remedies": list(counts)}:
            return any(count not in range(len(one.remedied) + 1) for one, count in zip(deals, counts, strict=False))
    return False


def _disputes(game_id: str, findings: list[Json], rulings: list[Json]) -> list[Json]:
    """As a record has them. An app is given a ruling without its finding while the game goes on."""
    found, ruled = ({str(one["body"].get("dispute")): one for one in some} for some in (findings, rulings))
    return [
        {
            "id": name,
            "game": game_id,
            "seat": found[name]["body"].get("seat") if name in found else None,
            "opened_at": found[name]["body"].get("at") if name in found else None,
            "status": "closed" if name in ruled else "open",
            "finding": found.get(name),
            "ruling": ruled.get(name),
        }
        for name in found | ruled
    ]
