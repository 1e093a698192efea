"""Who may make each entry that is no move. The verifier and the server's permissions both read this."""

from typing import Literal

Authority = Literal["seat", "host", "app", "arbiter"]

OFFICIALS: tuple[Authority, ...] = ("arbiter", "app")

MAY_ABORT = OFFICIALS
MAY_ABORT_BEFORE_PLAY: tuple[Authority, ...] = ("host",)
MAY_START: tuple[Authority, ...] = ("host", *OFFICIALS)
MAY_SET_CLOCK = OFFICIALS

# A seat may do each of these for itself. A host may be a rival, so it has no say over a hand.
MAY_OPEN_ANY_SEAT: tuple[Authority, ...] = ("host", *OFFICIALS)
MAY_REPLACE_ANY_TOKEN = OFFICIALS
MAY_SUBSTITUTE_ANYONE = OFFICIALS
