"""What a load balancer and a monitor ask."""

from typing import Any

from flask import Response
from prometheus_client import CONTENT_TYPE_LATEST

from huit.api.observing import metrics_text
from huit.api.operations import Call, Operation
from huit.api.schemas.log import Health
from huit.referee.access import require


@Operation("GET", "/healthz", Health, auth="none", cost=0)
def get_health(call: Call) -> dict[str, Any]:
    """Say that the process is alive, whatever the database does."""
    return {"status": "ok"}


@Operation("GET", "/readyz", Health, auth="none", cost=0)
def get_readiness(call: Call) -> dict[str, Any]:
    """Say that the instance can serve: 503 while its database is out of reach."""
    call.referee.games.ping()
    return {"status": "ready"}


@Operation("GET", "/metrics", "text/plain")
def get_metrics(call: Call) -> Response:
    """Give Prometheus metrics, summed over the instance's workers.

    From another machine it needs a monitor's key.
    """
    if not call.is_local:
        require(call.caller, "monitor")
    return Response(metrics_text(), content_type=CONTENT_TYPE_LATEST)
