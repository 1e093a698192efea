"""Bots: the game's rules and a seat's view in, one of its legal actions out."""

from collections.abc import Callable
from random import Random
from typing import Any

from huit.bots import at_random, strong
from huit.rules.ruleset import Ruleset
from huit.rules.view import View

Bot = Callable[[Ruleset, View, Random], dict[str, Any]]

BOTS: dict[str, Bot] = {"random": at_random.choose, "strong": strong.choose}
