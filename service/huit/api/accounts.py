"""Whose allowances a request counts in, and how large they are."""

from typing import NamedTuple

from huit.referee.access.callers import Caller


class Allowance(NamedTuple):
    requests: int  # in a window
    streams: int  # open at once, long polls included


TOKEN = Allowance(500, 16)
ANONYMOUS = Allowance(1000, 100)
API_KEY = Allowance(20_000, 2000)
FEED = Allowance(API_KEY.requests, 32)
ADDRESS = Allowance(5000, 2000)  # all that comes from it, but for what has an allowance below or an API key
RELAY = Allowance(API_KEY.requests, 8000)  # the tokens of one app's games, from one address
FILES = Allowance(10_000, 0)  # the pages and their files, for an address


class Account(NamedTuple):
    name: str
    allowance: Allowance


def accounts_of(caller: Caller, network: str, app_of_game: str | None) -> list[Account]:
    """The caller's own comes first, so that what it is refused costs its neighbours nothing."""
    if caller.key_id:
        return [Account(f"key {caller.key_id}", API_KEY)]
    if not caller.game_id:
        return [Account(f"? {network}", ANONYMOUS), Account(network, ADDRESS)]
    shared = Account(f"relay {app_of_game} {network}", RELAY) if app_of_game else Account(network, ADDRESS)
    return [Account(f"{caller.game_id} {caller.seat} {caller.generation}", TOKEN), shared]
