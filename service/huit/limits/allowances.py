"""How much each kind of caller may ask, and whose accounts a piece of work is charged to."""

import ipaddress
import math
import re
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple

from huit.access.credentials import SPECTATOR, Caller, Credentials, api_key_id
from huit.limits.costs import UNMETERED, WINDOW_SECONDS, Account, Meter, SlowDown, Windows
from huit.limits.open_streams import OpenStreams, Stream
from huit.limits.overload import Overload
from huit.limits.slow_jobs import SlowJobs
from huit.locks import BriefLock
from huit.storage.saved_game import SavedGame
from huit.text import message


class Allowance(NamedTuple):
    requests: int  # in a window
    streams: int = 0  # open at once, long polls included


TOKEN = Allowance(500, 16)
ANONYMOUS = Allowance(1000, 100)
API_KEY = Allowance(20_000, 2000)
FEED = Allowance(API_KEY.requests, 32)  # a long poll of a feed costs far more while it waits
ADDRESS = Allowance(5000, 2000)  # all that comes from it, but for what has an allowance below or an API key
RELAY = Allowance(API_KEY.requests, 8000)  # the tokens of one app's games, from one address
FILES = Allowance(10_000)  # a page is dozens of files, which must not use up what its visitor needs to play
# The moves that bots make in one creator's games when no request asks for them, as after a clock has run out.
BOTS_OF_AN_ADDRESS = Allowance(2000)
BOTS_OF_AN_APP = Allowance(20_000)

CONNECTIONS_OF_AN_ADDRESS = 2500
GAMES_REMEMBERED = 50_000

_Named = list[tuple[str, Allowance]]


class Limits:
    def __init__(self, scale: float, connections: int, on_overload: Callable[[bool], None]) -> None:
        """`scale` multiplies every allowance, and 0 lifts them. `connections` is the most that this worker takes."""
        self.overload = Overload(on_overload)
        self.slow_jobs = SlowJobs(self.overload)
        self._scale = scale
        self._connections = connections
        # A fifth of the connections is kept from streams, so that moves are answered whatever the audience.
        self._streams = OpenStreams(connections * 4 // 5)
        self._requests, self._bots_moves = Windows(), Windows()
        self._app_of_game: OrderedDict[str, str] = OrderedDict()  # the least lately loaded first
        self._lock = BriefLock()

    def meter_of(self, caller: Caller, address: str) -> Meter:
        return Meter(self._requests, caller.holder_id or address, self._accounts(self._allowances(caller, address)))

    def meter_of_files(self, address: str) -> Meter:
        return Meter(self._requests, address, self._accounts([(f"files {address}", FILES)]))

    def meter_of_bots(self, saved: SavedGame) -> Meter:
        if saved.payer is None:
            return UNMETERED
        accounts = self._accounts([(saved.payer, BOTS_OF_AN_APP if saved.app_id else BOTS_OF_AN_ADDRESS)])
        return Meter(self._bots_moves, saved.payer, accounts, is_a_request=False)

    def payers_held_back(self) -> list[str]:
        """Those whose games' clocks and bots must wait for their next window."""
        return self._bots_moves.overdrawn()

    def check_may_create(self, payer: str | None) -> None:
        """Not until a whole window has been enough for their games' bots, or those that wait would pile up."""
        window = self._bots_moves.last_overdrawn(payer) if payer else None
        if window and (until := window.ends + WINDOW_SECONDS) > time.monotonic():
            why = message("Bots are making too many moves in your games: wait for some of those games to end.")
            raise SlowDown(until, why)

    def check_may_look_up(self, bearer: str, address: str, credentials: Credentials) -> None:
        """Checking an API key reads the database, which a caller who is past the limit must not be able to cause."""
        if not (key_id := api_key_id(bearer)):
            return
        if slow_down := self.meter_of(Caller("app", key_id=key_id), address).next_slow_down():
            raise slow_down
        # A wrong key is charged to its address. A good one from the same address still gets through.
        slow_down = self.meter_of(SPECTATOR, address).next_slow_down()
        if slow_down and not credentials.was_live_lately(bearer):
            raise slow_down

    def holding(self, stream: Stream, caller: Caller, address: str, of_feed: bool) -> AbstractContextManager[None]:
        """Count a stream or a long poll for as long as it is open."""
        named = ([(f"feed {caller.app_id}", FEED)] if of_feed else []) + self._allowances(caller, address)
        is_relayed = any(allowance is RELAY for _, allowance in named)
        return self._streams.holding(stream, self._accounts(named), address if is_relayed else None)

    def connections_allowed(self, address: str) -> float:
        """Each stream that it relays for an app brings room for itself, and for a connection to move with."""
        return min(CONNECTIONS_OF_AN_ADDRESS * self._scale + 2 * self._streams.relayed[address], self._connections // 2)

    def note_app_of(self, saved: SavedGame) -> None:
        """A token does not say whose game it is for, so its allowance follows what was last loaded."""
        if saved.app_id is None:
            return
        with self._lock:
            self._app_of_game[saved.game.id] = saved.app_id
            self._app_of_game.move_to_end(saved.game.id)
            if len(self._app_of_game) > GAMES_REMEMBERED:
                self._app_of_game.popitem(last=False)

    def _allowances(self, caller: Caller, address: str) -> _Named:
        """The caller's own comes first, so that what it is refused costs its neighbours nothing."""
        if caller.key_id:
            return [(f"key {caller.key_id}", API_KEY)]
        if not caller.game_id:
            return [(f"? {address}", ANONYMOUS), (address, ADDRESS)]
        app_id = self._app_of_game.get(caller.game_id)
        shared = (f"relay {app_id} {address}", RELAY) if app_id else (address, ADDRESS)
        return [(f"{caller.game_id} {caller.seat} {caller.generation}", TOKEN), shared]

    def _accounts(self, named: _Named) -> list[Account]:
        scale = self._scale
        return [
            Account(name, math.ceil(requests * scale), math.ceil(streams * scale))
            for name, (requests, streams) in named
            if scale
        ]


def one_address(remote: str) -> str:
    """As it is counted. An IPv6 customer has a whole /64."""
    parsed = ip_address(remote) if ":" in remote else None  # parsing is slow, and IPv4 has one spelling
    if isinstance(parsed, ipaddress.IPv6Address):
        return parsed.packed[:8].hex()
    return str(parsed or remote[:64])


def ip_address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """Some balancers add the caller's port."""
    with_port = re.fullmatch(r"\[(.*)\](?::[0-9]+)?|([0-9.]+):[0-9]+", text)
    try:
        address = ipaddress.ip_address((with_port[1] or with_port[2]) if with_port else text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, ipaddress.IPv6Address) else address
