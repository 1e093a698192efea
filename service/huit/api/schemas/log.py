"""What the server signs (entries and refusals), and the answers that carry them."""

from typing import Any

from huit.api.responses import STATUS_OF
from huit.api.schemas.actions import action, proof
from huit.api.schemas.entries import event, logged_action
from huit.api.schemas.fields import (
    Schema,
    Sent,
    Several,
    Value,
    card,
    choice,
    flag,
    instant,
    nested,
    number,
    string,
    table_of,
    whole,
)
from huit.api.schemas.games import Game, Position, SeatGame
from huit.record.moves import ACTORS
from huit.rules.position import SEAT
from huit.rules.readers import Whole
from huit.rules.refusals import Refusal as Cause

SEQ = Whole(0, 1_000_000)


def refusal_code(**options: Any) -> Value:
    return choice("RefusalCode", tuple(dict.fromkeys(cause.code for cause in Cause)), **options)


def actor() -> Value:
    return choice("Actor", ACTORS)


def public_keys() -> Value:
    return table_of("KeyTable", {"type": "string"}, "Key id to Ed25519 public key, in hex.")


class Secret(Schema):
    """What the commitment hid. It gives every card."""

    seed = string()
    deck = Several(card(), required=False)
    position = nested(Position, required=False)


class Body(Schema):
    format = number()
    key = string("The signing key's id.")
    game = string()
    at = instant()


class Sealed(Schema):
    hash = string("SHA-256 of the body in RFC 8785 form.")
    signature = string("Ed25519 over `huit/KIND/HASH`, where KIND is entry, refusal, finding, ruling or file.")


class EntryBody(Body):
    seq = number()
    prev = string("The hash of the entry before.", allow_none=True)
    actor = actor()
    seat = number(allow_none=True)
    action = logged_action()
    events = Several(event())
    commitment = string("In entry 0: the hash of the secret.", required=False)
    secret = nested(Secret, "In the entry that ends the game.", required=False)
    proof = proof("If the seat signs its moves.")


class Private(Schema):
    cards = Several(card(), "The cards that this reader received in this entry.")


class Entry(Sealed):
    """One accepted action. Keep those that you are given: they are your receipts."""

    body = nested(EntryBody)
    private = nested(Private, "Outside the hash.", required=False)


class RefusalBody(Body):
    seat = number()
    n = number("Counts this seat's refusals, from 1.")
    seq = number("The entry after which it was judged.")
    entry = string("That entry's hash.")
    action = action()
    code = refusal_code()
    proof = proof("If the seat signs its moves.")


class Refusal(Sealed):
    """The signed receipt for a refused action."""

    body = nested(RefusalBody)


class _Entries(Schema):
    entries = Several(nested(Entry), "The entries that this request added, bots' moves included.")


class CreatedGame(_Entries):
    """The spectator's view, and the credentials to hand out."""

    game = nested(Game)
    tokens = Several(string(allow_none=True), "By seat. Null for an open seat, a bot, or a token beyond recovery.")
    host_token = string(
        "Shows no hand. It may open a seat, start the game, and abort it before the first ply. In a match's "
        "later deal it may do none of those.",
        allow_none=True,
    )
    invite = string("Null if no seat is open.", allow_none=True)


class NewToken(_Entries):
    seat = number()
    token = string("Null only in a repeat that comes after 24 hours, or after a replacement.", allow_none=True)


class TakenSeat(NewToken):
    """The joiner's seat, token and view."""

    game = nested(Game)


class Acted(_Entries):
    """The seat's view after its action and any bots' moves."""

    game = nested(SeatGame)


class Aborted(_Entries):
    game = nested(Game)


class Changed(_Entries):
    """The spectator's view after the change, and after any bots' moves."""

    game = nested(Game)


class HandedOver(Changed):
    seat = number()
    token = string("For the person who takes over. Null for a bot, or if it is beyond recovery.", allow_none=True)


class NextGame(Schema):
    """A seat gets what a join gets: `seat`, `token` and its view. The host and the app get what a creation gets."""

    game = nested(Game)
    entries = Several(nested(Entry), "For a seat, those that this request added. Otherwise, all so far.")
    seat = number(required=False)
    token = string("Null only for a rematch, if it has been replaced there.", allow_none=True, required=False)
    tokens = Several(string(allow_none=True), "By seat. The host gets none of them.", required=False)
    host_token = string(required=False)
    invite = string("For a rematch's seat that is opened again. Null after the deal.", allow_none=True, required=False)


class Log(Schema):
    """A page of entries, in order."""

    entries = Several(nested(Entry))
    has_more = flag()


class StreamTicket(Schema):
    ticket = string()
    url = string("The path to give to `EventSource`.")
    expires_at = instant()


class RefusalCount(Schema):
    seat = number()
    count = number("Including those past 200, which are not stored.")


class Refusals(Schema):
    refusals = Several(nested(Refusal))
    counts = Several(nested(RefusalCount))


class Question(Sent):
    """An action to judge."""

    action = action()
    at = whole(SEQ, "Judge the position after this entry. By default, the present one.", required=False)
    seat = whole(SEAT, "By default, the token's own.", required=False)


class Judgement(Schema):
    legal = flag()
    code = refusal_code(allow_none=True)
    rule = string("The section of the rules.")


class Verdict(Judgement):
    """What the rules would say to an action."""

    detail = string()
    at = number("The entry after which it was judged.")
    seat = number()
    action = action()


class UnplayableCard(Schema):
    card = card()
    code = refusal_code()
    rule = string("The section of the rules.")
    detail = string()


class Advice(Schema):
    """What a user interface may tell its player."""

    unplayable = Several(nested(UnplayableCard), "Each card of the hand that cannot be played now, once.")
    hint = action(allow_none=True, metadata={"description": "What the `strong` bot would do. Null out of turn."})


class PublicKeys(Schema):
    keys = public_keys()


class FieldError(Schema):
    field = string("A dotted path.")
    detail = string()


class Problem(Schema):
    """RFC 9457."""

    type = string()
    title = string()
    status = number()
    code = choice("ProblemCode", tuple(STATUS_OF), "Stable: branch on this.")
    detail = string("The cause, in the `Language` that `Accept-Language` asks for, else in English.")
    rule = string("For a refusal, the section of the rules.", required=False)
    receipt = nested(Refusal, "For a refused action.", required=False)
    errors = Several(nested(FieldError), "For `invalid_request`.", required=False)


class Health(Schema):
    status = string()
