"""Players who create, join and play games in the background, at a bounded rate."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.harness.waiting import until

MOVES_A_GAME = 30
OUT_OF_TURN = 0.05

_NAMED, _OPEN, _BOT = {"name": "Ana"}, {"open": True}, {"bot": "random"}
_SEATINGS = ([_NAMED, _OPEN], [_NAMED, _OPEN, _OPEN], [_NAMED, _OPEN, _BOT])


class Load:
    def __init__(self, players, pause):
        self._players = players
        self._pause = pause
        self._figures = players[0].ledger.figures
        self._stopped = threading.Event()
        self._pool = ThreadPoolExecutor(len(players))

    def __enter__(self):
        self._playing = [self._pool.submit(self._play, player) for player in self._players]
        return self

    def __exit__(self, failure, *_):
        """Every request under way is seen through to its answer, unless the test has failed already."""
        self._stopped.set()
        if failure:
            for player in self._players:
                player.ports = []  # its next attempt raises
        self._pool.shutdown()
        if not failure:
            self.check()

    def check(self):
        """Raise what a player has raised."""
        for playing in self._playing:
            if playing.done():
                playing.result()

    def goes_on(self, moves=20):
        """Wait for that many more acknowledged moves."""
        wanted = self._figures["moves"] + moves
        until(lambda: self.check() or self._figures["moves"] >= wanted, 90, f"{moves} more moves")

    def is_writing_to(self, port):
        return any(player.writing_to == port for player in self._players)

    def _play(self, player):
        with closing(player):
            while not self._stopped.is_set():
                self._play_a_game(player)

    def _play_a_game(self, player):
        game = player.create(random.choice(_SEATINGS))
        turn = player.view(game)["turn"]
        for _ in range(MOVES_A_GAME):
            if turn is None or self._stopped.wait(random.uniform(0, 2 * self._pause)):
                return
            if random.random() < OUT_OF_TURN:
                assert player.act(game, 0 if turn else 1, {"type": "draw"}).status == 409
            turn = player.move(game, turn)
        player.finish(game)
