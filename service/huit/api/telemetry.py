"""A log line, metrics and an id for every request. None of them holds a token, a query string or a name."""

import os
import random
import re
import time
from functools import cache
from typing import Any
from wsgiref.types import WSGIEnvironment

import structlog
from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram, generate_latest, multiprocess

REQUESTS = Counter("huit_requests", "Requests answered.", ["operation", "status"])
SECONDS = Histogram(
    "huit_request_seconds",
    "Time to the start of the answer.",
    ["operation"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
OPEN_STREAMS = Gauge("huit_open_streams", "Streams and long polls now open.", multiprocess_mode="livesum")

_REQUEST_ID = re.compile("[A-Za-z0-9-]{1,64}")  # no token or key fits this

log = structlog.get_logger()


def begin(environ: WSGIEnvironment) -> None:
    given = environ.get("HTTP_X_REQUEST_ID", "")
    # A client may send one UUID as both, and an Idempotency-Key can recover tokens.
    usable = _REQUEST_ID.fullmatch(given) and given not in environ.get("HTTP_IDEMPOTENCY_KEY", "")
    environ["huit.request_id"] = given if usable else f"{random.getrandbits(64):016x}"
    environ["huit.began"] = time.perf_counter()


def finish(environ: WSGIEnvironment, status: int) -> None:
    operation = environ.get("huit.operation") or "unknown"
    seconds = time.perf_counter() - environ["huit.began"]
    requests, timings = _series(operation, status)
    requests.inc()
    timings.observe(seconds)
    log.info(
        "request",
        request_id=environ["huit.request_id"],
        operation=operation,
        game=environ.get("huit.game"),
        status=status,
        code=environ.get("huit.code"),
        ms=round(seconds * 1000, 1),
    )


def count_turned_away() -> None:
    """There is no time for a log line, nor to find which operation it was."""
    _series("unknown", 503)[0].inc()


def metrics_text() -> bytes:
    """Summed over this instance's workers."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)
    return generate_latest(registry)


@cache
def _series(operation: str, status: int) -> tuple[Any, Any]:
    return REQUESTS.labels(operation, status), SECONDS.labels(operation)
