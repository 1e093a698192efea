"""How each kind of database is connected to, and made to commit durably."""

from typing import Literal

# What a driver's error may mean. A server is "demoted" once it has become a standby.
Failure = Literal["silence", "deadlock", "damage", "demoted", "timed_out", "unsupported"]
