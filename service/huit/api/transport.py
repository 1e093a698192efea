"""What the API would like of the connection that a request came on. WSGI offers none of it."""

from contextlib import AbstractContextManager, nullcontext
from wsgiref.types import WSGIEnvironment


class Transport:
    """This one does nothing. A server that can do better gives its own, as `server/sockets.py` does."""

    def reading_within(self, environ: WSGIEnvironment, seconds: float) -> AbstractContextManager[None]:
        """Raises TimeoutError if the body takes longer."""
        return nullcontext()

    def stop_reading(self, environ: WSGIEnvironment) -> None:
        """After half a body, whatever comes next must not be taken for a request."""

    def close_if_hung_up(self, environs: list[WSGIEnvironment]) -> list[bool]:
        """For each request, whether its caller has left. A stream would learn it only when it next writes."""
        return [False] * len(environs)
