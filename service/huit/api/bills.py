"""The caller of a request, as the payer of its long jobs."""

from wsgiref.types import WSGIEnvironment

from huit.api.gate import Gate
from huit.api.limits import Limits
from huit.api.requests import network_of_caller
from huit.referee.access.callers import Caller
from huit.referee.long_jobs import SLICE
from huit.referee.payers import Payer

ENTRIES_A_REQUEST = 25  # replaying them takes about as long


class Bill(Payer):
    def __init__(self, limits: Limits, gate: Gate, environ: WSGIEnvironment, caller: Caller) -> None:
        self.name = caller.holder_id or network_of_caller(environ)
        self._limits, self._gate, self._environ, self._caller = limits, gate, environ, caller
        self._unpaid = -SLICE  # the request's own cost covers a short job

    def pay_for(self, entries: int) -> None:
        self._unpaid += entries
        if self._unpaid > 0:
            cost, self._unpaid = divmod(self._unpaid, ENTRIES_A_REQUEST)
            self._limits.charge_afterwards(self._environ, self._caller, cost)

    def step_aside(self) -> None:
        self._gate.leave(self)

    def check_credit(self) -> None:
        """The jobs that were ahead of this one may have used up the allowance."""
        if refusal := self._limits.next_refusal(self._environ, self._caller):
            raise refusal
