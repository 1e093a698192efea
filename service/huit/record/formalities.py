"""The entries that are no move of the card game: who may make each, when, and what follows from it.

The verifier and the server's permissions both take the rights from here. What the clock may do is in `clock.py`, and
`advance` has checked that before any of these is carried out.
"""

from collections.abc import Callable
from typing import NamedTuple

from huit.record.bodies import FormalityType, SeatKind
from huit.record.game import Game, Handover
from huit.record.moves import Authority, Consequences, Formality, Move, changed_at, done_by, require, seat_of
from huit.record.seat_keys import KEYS_BY_SEAT
from huit.record.terms import ENTROPY, LABEL, TURN_SECONDS
from huit.record.waiting import may_be_given_a_deadline
from huit.rules.actions import RESIGN
from huit.rules.deal import deal, set_position
from huit.rules.events import Event, Substituted
from huit.rules.play import apply
from huit.rules.readers import OrNull, read_field
from huit.text import message

OFFICIALS: tuple[Authority, ...] = ("arbiter", "app")

MAY_ABORT = OFFICIALS
MAY_START = OFFICIALS
MAY_SET_CLOCK = OFFICIALS

# A seat may do each of these for itself. A host may be a rival, so it has no say over a hand.
MAY_OPEN_ANY_SEAT = OFFICIALS
MAY_REPLACE_ANY_TOKEN = OFFICIALS
MAY_SUBSTITUTE_ANYONE = OFFICIALS
MAY_FORFEIT_ANYONE = OFFICIALS

# Beside the officials, it may start, open a seat, and abort before play. A match has one lobby, before its first deal.
RUNS_THE_LOBBY: tuple[Authority, ...] = ("host",)

REMATCH_WAIT_SECONDS = 60  # where there is no clock

_KEY_FOR_NOBODY = message("a public key is only for a person whom the entry seats")


class FormalityDefinition(NamedTuple):
    carry_out: Callable[[Game, Move, Formality, int], Consequences]  # the last is the instant
    fields: tuple[str, ...]  # beside its type
    format: int  # the first that has it


def can_start(game: Game, with_bots: bool) -> bool:
    """Whether there would be two players, one of them a person."""
    players = [seat for seat in game.dealt_in if with_bots or seat not in game.open_seats]
    return len(players) >= 2 and any(map(game.has_person_at, players))


def players_may_start_at(game: Game) -> int | None:
    """From when any seat that is back may start a game which follows another. None if that is left to the clock."""
    if game.terms.is_a_later_deal:
        return None if game.turn_seconds else game.created_at
    return game.created_at + 1000 * (game.turn_seconds or REMATCH_WAIT_SECONDS) if game.terms.previous else None


def can_forfeit(game: Game, seat: int) -> bool:
    """A seat that has resigned one deal of a match still has the match to give up."""
    if game.terms.match is None or game.position is None:
        return _is_in_play(game, seat)
    return seat not in game.vacant and seat not in game.forfeited


def can_be_opened(game: Game, seat: int) -> bool:
    """Whether somebody holds this seat, or has it kept for them."""
    return seat not in game.vacant and (seat not in game.open_seats or seat in game.reserved_seats)


def _create(game: Game, move: Move, action: Formality, at: int) -> Consequences:
    require(
        game.head is None and move.actor == "host" and move.seat is None,
        message("only the host creates a game, and only once"),
    )
    return _settle_the_wait(game._replace(created_at=at), [])


def _join(game: Game, move: Move, action: Formality, at: int) -> Consequences:
    seat = seat_of(game, move)
    require(
        move.actor == "player" and seat in game.open_seats, message("only a player joins, and only at an open seat")
    )
    entropy = read_field("entropy", OrNull(ENTROPY), action.entropy)
    require(
        not game.terms.is_a_later_deal or _allows_a_lobby(game) or seat in game.reserved_seats,
        message("after a match's first deal, only its own players join"),
    )
    if action.returning is not None:
        is_a_rematch = game.terms.previous is not None and not game.terms.is_a_later_deal
        require(
            action.returning is True and is_a_rematch and game.terms.seats[seat] != "bot" and bool(game.handover(seat)),
            message("only a player who has left a rematch comes back to it"),
        )
        game = game._replace(handovers=tuple(one for one in game.handovers if one.seat != seat))
    game = _closed(game, seat)._replace(entropy=changed_at(game.entropy, seat, entropy))
    return _settle_the_wait(game, [{"type": "joined", "seat": seat}])


def _seat_all(game: Game, move: Move, action: Formality, at: int) -> Consequences:
    reserved = game.reserved_seats
    require(
        move.seat is None and _is_by(("app",), game, move, action) and bool(reserved),
        message("only the game's app seats everyone, and only those who are awaited from the previous game"),
    )
    if action.public_keys is not None:
        keys = read_field("public_keys", KEYS_BY_SEAT, action.public_keys)
        signing = {seat for seat, key in enumerate(keys) if key}
        require(len(keys) == len(game.terms.seats) and bool(signing) and signing <= set(reserved), _KEY_FOR_NOBODY)
    still_open = tuple(seat for seat in game.open_seats if seat not in reserved)
    return _settle_the_wait(
        game._replace(open_seats=still_open), [{"type": "joined", "seat": seat} for seat in reserved]
    )


def _leave(game: Game, move: Move, action: Formality, at: int) -> Consequences:
    seat = seat_of(game, move)
    require(
        game.position is None
        and _allows_a_lobby(game)
        and can_be_opened(game, seat)
        and not (move.actor == "player" and seat in game.open_seats)
        and _is_by(_or_its_player(MAY_OPEN_ANY_SEAT + RUNS_THE_LOBBY, game, seat), game, move, action),
        message("only its player, the host, an arbiter or the game's app may open a taken seat, before the deal"),
    )
    game = _hand_over(game, seat, "open")._replace(
        open_seats=tuple(sorted({*game.open_seats, seat})), entropy=changed_at(game.entropy, seat, None)
    )
    return game, [{"type": "left", "seat": seat}], {}


def _start(game: Game, move: Move, action: Formality, at: int) -> Consequences:
    require(
        game.position is None and _may_start(game, move, action, at),
        message("whoever started it had no right to, or the cards had been dealt"),
    )
    bot = read_field("fill", OrNull(LABEL), action.fill)
    if action.everyone is not None:
        require(
            action.everyone is True and game.terms.is_a_later_deal and not bot,
            message("only a match's later deal is dealt to those who are absent"),
        )
        return _deal_everyone_in(game)
    require(bool(bot) or _allows_a_lobby(game), message("after a match's first deal, nobody is left out"))
    require(can_start(game, with_bots=bool(bot)), message("a game needs two players, one of them a person"))
    events: list[Event] = []
    for seat in game.open_seats:
        if bot:
            game = _hand_over(game, seat, "bot", bot)
            events.append({"type": "bot_seated", "seat": seat, "bot": bot})
        else:
            game = game._replace(vacant=tuple(sorted((*game.vacant, seat))))
            events.append({"type": "vacated", "seat": seat})
    return _settle_the_wait(game._replace(open_seats=()), events)


def _may_start(game: Game, move: Move, action: Formality, at: int) -> bool:
    if move.actor == "player":
        since = players_may_start_at(game)
        is_back = game.has_person_at(seat_of(game, move)) and _is_by(("seat",), game, move, action)
        leaves_a_rival_out = game.terms.is_a_later_deal and not action.everyone
        return is_back and since is not None and at >= since and not leaves_a_rival_out
    allowed = MAY_START + RUNS_THE_LOBBY if _allows_a_lobby(game) and not action.everyone else MAY_START
    return move.actor == "clock" or (move.seat is None and _is_by(allowed, game, move, action))


def _deal_everyone_in(game: Game) -> Consequences:
    # Only in format 2 can a seat have been given up between deals. It is nobody's, so it is not waited for.
    given_up = [seat for seat in game.open_seats if seat not in game.reserved_seats]
    if given_up == game.dealt_in:
        given_up = []
    events: list[Event] = [
        {"type": "vacated" if seat in given_up else "absent", "seat": seat} for seat in game.open_seats
    ]
    return _settle_the_wait(game._replace(open_seats=(), vacant=tuple(sorted((*game.vacant, *given_up)))), events)


def _summon(game: Game, move: Move, action: Formality, at: int) -> Consequences:
    """The `next` of somebody who has no seat to take. All that it does is to begin the wait's deadline."""
    require(may_be_given_a_deadline(game, at), message("the match is not one that can be given a deadline now"))
    is_a_players = move.actor == "player" and seat_of(game, move) in game.sitting_out
    require(
        is_a_players or (move.actor == "host" and move.seat is None),
        message("only the host, or a player who is out of the match, summons the others"),
    )
    return game, [{"type": "summoned"}], {}


def _forfeit(game: Game, move: Move, action: Formality, at: int) -> Consequences:
    seat, position = seat_of(game, move), game.position
    require(
        can_forfeit(game, seat)
        and (move.actor == "clock" or _is_by(_or_its_player(MAY_FORFEIT_ANYONE, game, seat), game, move, action)),
        message("only its player, an arbiter or the game's app may forfeit a seat, and only one that is still in"),
    )
    game = game._replace(forfeited=tuple(sorted((*game.forfeited, seat))))
    events: list[Event] = [{"type": "forfeited", "seat": seat}]
    if position is None:
        return _settle_the_wait(_closed(game, seat)._replace(vacant=tuple(sorted((*game.vacant, seat)))), events)
    if position.resigned[seat]:
        return game, events, {}
    outcome = apply(game.terms.rules, position, seat, RESIGN, game.shuffle)
    return game._replace(position=outcome.position), events + outcome.events, outcome.received


def _substitute(game: Game, move: Move, action: Formality, at: int) -> Consequences:
    seat, position = seat_of(game, move), game.position
    require(
        _is_in_play(game, seat) and _is_by(_or_its_player(MAY_SUBSTITUTE_ANYONE, game, seat), game, move, action),
        message("only its player, an arbiter or the game's app may hand over a seat, and only one that is in play"),
    )
    bot = read_field("bot", OrNull(LABEL), action.bot)
    require(not bot or action.public_key is None, _KEY_FOR_NOBODY)
    # A bot is never timed, so its deadline may be long past. Any other stands, or a player could buy time.
    if position and position.turn == seat and game.kind_of(seat) == "bot":
        game = game._replace(deadline=None)
    game = _hand_over(game, seat, "bot" if bot else "named", bot)
    event: Substituted = {"type": "substituted", "seat": seat}
    events: list[Event] = [{**event, "bot": bot} if bot else event]
    if position is None:
        return _settle_the_wait(_closed(game, seat), events)
    return game._replace(timeouts=changed_at(game.timeouts, seat, 0)), events, {}


def _set_clock(game: Game, move: Move, action: Formality, at: int) -> Consequences:
    require(
        game.position is not None and move.seat is None and _is_by(MAY_SET_CLOCK, game, move, action),
        message("only an arbiter or the game's app may set the clock, after the deal"),
    )
    seconds = read_field("turn_seconds", OrNull(TURN_SECONDS), action.turn_seconds)
    game = game._replace(clock=seconds or 0, deadline=None, timeouts=(0,) * len(game.timeouts), untimed=())
    return game, [{"type": "clock_set", "turn_seconds": seconds}], {}


def _abort(game: Game, move: Move, action: Formality, at: int) -> Consequences:
    has_begun = game.play_has_begun if game.format == 3 else game.ply > 0
    allowed = MAY_ABORT + RUNS_THE_LOBBY if _allows_a_lobby(game) and not has_begun else MAY_ABORT
    require(
        move.actor == "clock" or (move.seat is None and _is_by(allowed, game, move, action)),
        message("only an arbiter, the game's app, or the host before the first ply may abort"),
    )
    game = game._replace(aborted=True, lapsed=move.actor == "clock")
    return game, [{"type": "ended", "reason": "aborted", "winners": []}], {}


def _replace_token(game: Game, move: Move, action: Formality, at: int) -> Consequences:
    seat = seat_of(game, move)
    require(
        game.has_a_token(seat) and _is_by(("seat", *MAY_REPLACE_ANY_TOKEN), game, move, action),
        message("only its player, an arbiter or the game's app may replace a seated person's token"),
    )
    game = _without_token(game, seat)
    return game, [{"type": "token_replaced", "seat": seat, "generation": game.generations[seat]}], {}


DEFINITIONS: dict[FormalityType, FormalityDefinition] = {
    "create": FormalityDefinition(_create, (), 1),
    "join": FormalityDefinition(_join, ("entropy", "public_key", "returning"), 1),
    "abort": FormalityDefinition(_abort, ("by",), 1),
    "replace_token": FormalityDefinition(_replace_token, ("by",), 1),
    "leave": FormalityDefinition(_leave, ("by",), 2),
    "start": FormalityDefinition(_start, ("by", "fill", "everyone"), 2),
    "seat_all": FormalityDefinition(_seat_all, ("by", "public_keys"), 2),
    "substitute": FormalityDefinition(_substitute, ("by", "bot", "public_key"), 2),
    "set_clock": FormalityDefinition(_set_clock, ("by", "turn_seconds"), 2),
    "forfeit": FormalityDefinition(_forfeit, ("by",), 3),
    "summon": FormalityDefinition(_summon, (), 3),
}
FORMALITIES = tuple(DEFINITIONS)


def format_of(game: Game, move: Move, action: Formality) -> int:
    """The lowest that allows it. `game` is as it was before."""
    if action.type == "create":
        return game.terms.format
    is_new = (
        move.actor == "clock"
        or action.everyone
        or action.returning
        or (action.type == "start" and move.actor == "player")
        or (action.type == "substitute" and game.position is None)
        or (action.type == "replace_token" and not game.has_person_at(seat_of(game, move)))
    )
    return 3 if is_new else 2 if action.public_key else DEFINITIONS[action.type].format


def _allows_a_lobby(game: Game) -> bool:
    """In format 2 every deal had one. The server no longer acts on that, but such records are valid."""
    return not game.terms.is_a_later_deal or game.terms.format < 3


def _is_in_play(game: Game, seat: int) -> bool:
    if game.position is None:
        return game.is_between_deals and seat not in game.vacant
    return not game.position.resigned[seat]


def _closed(game: Game, seat: int) -> Game:
    return game._replace(open_seats=tuple(other for other in game.open_seats if other != seat))


def _settle_the_wait(game: Game, events: list[Event]) -> Consequences:
    """If one seat is left, it wins. Otherwise the cards are dealt, once no seat is open."""
    if len(game.dealt_in) == 1:
        ended: Event = {"type": "ended", "reason": "last_player", "winners": game.dealt_in}
        return game._replace(walkover=True, open_seats=()), [*events, ended], {}
    if game.open_seats:
        return game, events, {}
    terms = game.terms
    if "position" in game.secret:
        outcome = set_position(terms.rules, game.secret["position"], game.shuffle, game.vacant)
    else:
        outcome = deal(terms.rules, len(terms.seats), terms.dealer, game.shuffle, game.secret.get("deck"), game.vacant)
    return game._replace(position=outcome.position), events + outcome.events, outcome.received


def _hand_over(game: Game, seat: int, kind: SeatKind, bot: str | None = None) -> Game:
    others = [handover for handover in game.handovers if handover.seat != seat]
    return _without_token(game, seat)._replace(handovers=(*others, Handover(seat, game.seq + 1, kind, bot)))


def _without_token(game: Game, seat: int) -> Game:
    return game._replace(generations=changed_at(game.generations, seat, game.generations[seat] + 1))


def _or_its_player(others: tuple[Authority, ...], game: Game, seat: int) -> tuple[Authority, ...]:
    return ("seat", *others) if game.has_person_at(seat) or seat in game.awaited else others


def _is_by(allowed: tuple[Authority, ...], game: Game, move: Move, action: Formality) -> bool:
    if action.by == "app" and game.terms.by != "app":
        return False
    return any(move == done_by(who, move.seat, action) for who in allowed)
