"""Who pays for costly work. It is found deep in a use case, so the payer is kept beside the call and not passed."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Payer:
    """This one is the server itself, or its operator, who may have any amount of work done."""

    name = ""

    def pay_for(self, entries: int) -> None:
        """They have just been made or replayed."""

    def step_aside(self) -> None:
        """The work is about to wait for its turn, and must keep nobody else waiting meanwhile."""

    def check_credit(self) -> None:
        """Its turn has come. Raises a Problem if it is not to be done after all."""


_SERVER = Payer()
_CURRENT = ContextVar("payer", default=_SERVER)

current_payer = _CURRENT.get


@contextmanager
def paid_by(payer: Payer) -> Iterator[None]:
    before = _CURRENT.set(payer)
    try:
        yield
    finally:
        _CURRENT.reset(before)
