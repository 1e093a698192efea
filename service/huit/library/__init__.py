"""What `import huit` gives: games to play in this process, and the check of a record."""

from huit.library.game import Game
from huit.library.verdict import Verdict, verify
from huit.record.game import ShownGame as View
from huit.rules.actions import ActionFields as Action
from huit.rules.refusals import Refused
from huit.rules.ruleset import Ruleset

__all__ = ["Action", "Game", "Refused", "Ruleset", "Verdict", "View", "verify"]
