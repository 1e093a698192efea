"""What stays the same in a library's game from the moment that it is opened. Its copies share it."""

from typing import Any, cast

from huit.library.reading import presets
from huit.presets import are_house_rules
from huit.record import times
from huit.record.game import Game
from huit.record.results import result_of
from huit.record.shown import ShownGame
from huit.rules.position import Position
from huit.rules.view import show_table


class Opening:
    def __init__(self, game: Game, created_at: int) -> None:
        self.game = game._replace(deadline=None)  # there is no clock
        self.rules = game.terms.rules
        self.seats = range(len(game.terms.seats))
        self.vacant = game.vacant
        self.shuffle = game.shuffle
        self._created_at = created_at
        self._first_view = self._whole_view(self.game, None)

    def view(self, position: Position | None, seq: int, seat: int | None) -> ShownGame:
        """In the API's shape. `position` is None if no card can be played: before the deal, or after an abort."""
        if position is None:
            return self._whole_view(self.game, seat)
        if position.winners or self.vacant or self.game.terms.match:
            return self._whole_view(self.game._replace(position=position, seq=seq), seat)
        # As a rule only the table has changed, and to write that over the first view is three times as fast.
        seen = self._first_view.copy()
        seen["seats"] = [place.copy() for place in seen["seats"]]
        seen["seq"] = seq
        show_table(seen, self.rules, position, seat)
        return seen

    def _whole_view(self, game: Game, seat: int | None) -> ShownGame:
        seen = cast(Any, game.view(seat))  # it is made into the wider type, in place
        for place in seen["seats"]:
            place.update(name=None, bot=None)
        seen.update(
            match=seen["match"] and dict(seen["match"]),
            bot_seconds=0,
            result=result_of(game, None),
            next=None,
            created_at=times.to_text(self._created_at),
            updated_at=times.to_text(game.at),
            house_rules=are_house_rules(presets(), game.terms.preset, self.rules),
        )
        return cast(ShownGame, seen)
