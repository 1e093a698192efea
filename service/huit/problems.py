"""What a use case raises when it cannot do what was asked. Each code is stable, and the API gives it a status."""

from huit.record.bodies import RefusalFacts, Sealed
from huit.rules.refusals import Refusal
from huit.text import BadValue, Text, joined, message


class Problem(Exception):
    def __init__(self, code: str, detail: Text, rule: str | None = None) -> None:
        super().__init__(code)
        self.code = code
        self.detail = detail
        self.rule = rule  # the section of the rules, where they are the cause


class RefusedAction(Problem):
    """The rules refused a seat's action, and the referee has signed for it."""

    def __init__(self, receipt: Sealed[RefusalFacts], detail: Text, rule: str, replayed: bool) -> None:
        super().__init__(receipt["body"]["code"], detail, rule)
        self.receipt = receipt
        self.replayed = replayed


class Invalid(Problem):
    """A request that does not fit its schema, with what is wrong in each field."""

    def __init__(self, faults: list[tuple[str, Text]]) -> None:
        self.faults = faults[:20]
        fields_of: dict[Text, list[str]] = {}
        for field, why in self.faults:
            fields_of.setdefault(why, []).append(field)
        sentences = [
            message("{fields}: {why}.", fields=", ".join(fields), why=why) for why, fields in fields_of.items()
        ]
        super().__init__("invalid_request", joined(sentences))


def invalid(field: str, why: Text) -> Invalid:
    return Invalid([(field, why)])


def game_not_found() -> Problem:
    return Problem("game_not_found", message("There is no game with this id."))


def game_moved() -> Problem:
    return Problem("game_moved", message("This game has moved to another server, and goes on there."))


def refused(refusal: Refusal) -> Problem:
    """For a request that is no move, and so gets no receipt."""
    return Problem(refusal.code, refusal.template, refusal.rule)


def game_over() -> Problem:
    return refused(Refusal.OVER)


def too_few_players() -> Problem:
    return Problem("too_few_players", message("A game needs two players, and one of them must be a person."), rule="I")


def invalid_fields(error: BadValue) -> Invalid:
    return Invalid([(field, error.text) for field in error.fields])


def bad_token() -> Problem:
    return Problem(
        "bad_token", message("This token or key is not valid: it was mistyped, replaced or revoked, or it has expired.")
    )
