"""Bots: the game's rules and a seat's view in, one of its legal actions out."""

from collections.abc import Callable
from random import Random
from typing import Any

from huit.bots import at_random, strong
from huit.rules.actions import ActionFields
from huit.rules.ruleset import Ruleset
from huit.rules.view import TableView

Bot = Callable[[Ruleset, TableView[Any], Random], ActionFields]  # any view will do, however much it says of a seat

BOTS: dict[str, Bot] = {"random": at_random.choose, "strong": strong.choose}
