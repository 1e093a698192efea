"""Which app made each game that this worker has lately loaded. It only chooses whose allowance a request counts in."""

import threading
from collections import OrderedDict

from huit.storage.rows import SavedGame

REMEMBERED = 50_000


class Owners:
    def __init__(self) -> None:
        self._apps: OrderedDict[str, str] = OrderedDict()  # by game, the least lately loaded first
        self._lock = threading.Lock()

    def note(self, saved: SavedGame) -> None:
        if saved.app_id is None:
            return
        with self._lock:
            self._apps[saved.game.id] = saved.app_id
            self._apps.move_to_end(saved.game.id)
            if len(self._apps) > REMEMBERED:
                self._apps.popitem(last=False)

    def app_of(self, game_id: str) -> str | None:
        return self._apps.get(game_id)
