"""Disputes, and the record that holds a whole game."""

from typing import Any, get_args

from marshmallow import validates_schema

from huit.api.schemas.actions import proof, public_key
from huit.api.schemas.entries import logged_action
from huit.api.schemas.fields import (
    Schema,
    Sent,
    Several,
    Value,
    card,
    choice,
    instant,
    nested,
    number,
    require_one_of,
    schema_of,
    string,
    table_of,
    whole,
    words,
)
from huit.api.schemas.games import Page, UnnamedGame
from huit.api.schemas.log import SEQ, Body, Entry, Judgement, Refusal, Sealed, actor, public_keys
from huit.record.bodies import Credential, RulingDecision
from huit.record.remedies import REMEDY
from huit.rules.readers import Whole
from huit.storage.disputes import DisputeStatus

MAX_NOTE = 1000


def dispute_status(**options: Any) -> Value:
    return choice("DisputeStatus", get_args(DisputeStatus), **options)


def _decision() -> Value:
    return choice("Decision", get_args(RulingDecision), "`upheld` sides with whoever opened the dispute.")


def _note() -> Value:
    return words(MAX_NOTE, "Kept outside any hash, so that it can be erased.", lines=True, required=False)


class About(Schema):
    """What is disputed."""

    seq = whole(SEQ, "An entry.", required=False)
    refusal = whole(Whole(1, SEQ.high), "The `n` of one of the seat's own refusals.", required=False)


class NewDispute(About, Sent):
    """About `seq` or `refusal`."""

    note = _note()

    @validates_schema
    def _has_one_subject(self, dispute: dict[str, object], **_: Any) -> None:
        require_one_of(dispute, "seq", "refusal")


Remedy = schema_of("Remedy", "What an arbiter makes of a finished game. Exactly one of these is given.", REMEDY)


class NewRuling(Sent):
    decision = _decision()
    note = _note()
    remedy = nested(Remedy, "Only with `upheld`, once the game has finished.", required=False)


class Deed(Schema):
    """Who acted, when, and with which credential."""

    actor = actor()
    seat = number(allow_none=True)
    at = instant()
    credential = choice("Credential", get_args(Credential))
    generation = number("For a seat's token: how often it had been replaced.", allow_none=True)
    signed_by = public_key("The player's own key, if it signed the action.", required=False)
    proof = proof("With `signed_by`.")


class FindingBody(Body, Judgement):
    dispute = string()
    seat = number("The seat that opened the dispute. If an arbiter did, the entry's seat, or else 0.")
    arbiter = string("The id of the key of the arbiter who opened it, if one did.", required=False)
    seq = number("The last entry that was replayed.")
    about = nested(About)
    subject = string("The hash of the entry or refusal.")
    acted = nested(Deed)
    action = logged_action()
    before = nested(UnnamedGame, "That seat's view just before the action. Null for entry 0.", allow_none=True)
    hands = Several(Several(card()), "Every hand just before the action, once the game has ended.", allow_none=True)


class Finding(Sealed):
    """What a replay shows about the disputed entry or refusal."""

    body = nested(FindingBody)


class RulingBody(Body):
    dispute = string()
    finding = string("The finding's hash.")
    arbiter = string("The id of the arbiter's key.")
    decision = _decision()
    remedy = nested(Remedy, required=False)
    remedy_number = number("Counts the game's remedies, from 1.", required=False)


class Ruling(Sealed):
    """An arbiter's signed decision."""

    body = nested(RulingBody)


class Dispute(Schema):
    id = string("Its opener's seat, or `a` for an arbiter, and then its number.")
    game = string()
    seat = number("As in its finding.")
    status = dispute_status()
    opened_at = instant()
    note = string(allow_none=True)
    finding = nested(Finding, "Null for an app while the game goes on, and with `signature`.", allow_none=True)
    ruling = nested(Ruling, allow_none=True)
    ruling_note = string(allow_none=True)
    opener = string("In an arbiter's lists, until the ruling: the name of the player who opened it.", required=False)


class Disputes(Schema):
    disputes = Several(nested(Dispute), "Oldest first.")


class DisputePage(Disputes, Page):
    pass


class SealBody(Schema):
    format = number()
    key = string("The signing key's id.")
    at = instant()
    parts = table_of("PartHashes", {"type": "string"}, "Each other member of the file, to the hash of its value.")


class Seal(Sealed):
    """Vouches for all else that a file holds, as of the instant at which it was made."""

    body = nested(SealBody)


class Record(Schema):
    """The file that `huit verify` checks."""

    format = number()
    game = string()
    names = Several(string(allow_none=True), "By seat. Only the seal vouches for them.")
    entries = Several(nested(Entry))
    refusals = Several(nested(Refusal), "Those that the caller may read.")
    disputes = Several(nested(Dispute), "Those that the caller may read, which include all that have a remedy.")
    keys = public_keys()
    seal = nested(Seal)
