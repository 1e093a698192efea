"""Who may abort a game or replace a seat's token. The verifier and the server's permissions both read this."""

from typing import Literal

Authority = Literal["seat", "host", "app", "arbiter"]

MAY_ABORT: tuple[Authority, ...] = ("arbiter", "app")
MAY_ABORT_BEFORE_PLAY: tuple[Authority, ...] = ("host",)
# Beside the seat itself. A host may be a rival.
MAY_REPLACE_ANY_TOKEN: tuple[Authority, ...] = ("arbiter", "app")
