"""What a load balancer and a monitor ask."""

from flask import Response
from prometheus_client import CONTENT_TYPE_LATEST

from huit.access import permissions
from huit.api.operations import Call, Operation
from huit.api.schemas.log import Health
from huit.api.telemetry import metrics_text


@Operation("GET", "/healthz", permissions.PUBLIC, Health, cost=0)
def get_health(call: Call) -> dict[str, str]:
    """Say that the process is alive, whatever the database does."""
    return {"status": "ok"}


@Operation("GET", "/readyz", permissions.PUBLIC, Health, cost=0)
def get_readiness(call: Call) -> dict[str, str]:
    """Say that the instance can serve: 503 while its database is out of reach."""
    call.referee.store.games.ping()
    return {"status": "ready"}


@Operation("GET", "/metrics", permissions.READ_METRICS, "text/plain")
def get_metrics(call: Call) -> Response:
    """Give Prometheus metrics, summed over the instance's workers.

    From another machine it needs a monitor's key.
    """
    return Response(metrics_text(), content_type=CONTENT_TYPE_LATEST)
