"""What a load balancer and Prometheus ask."""

from collections.abc import Callable
from hmac import compare_digest

from flask import Blueprint, Response, abort, request

from pbem.services.core.site import Site
from pbem.services.operations.health import DatabaseHealth
from pbem.services.operations.vitals import vitals

_MEANINGS = {
    "oldest_unsent_mail_age_seconds": "Since the oldest mail that waits to leave was written.",
    "deadline_lag_seconds": "How overdue the most overdue closing or roll is.",
    "oldest_unread_mail_age_seconds": "Since the oldest unread mail arrived.",
    "heartbeat_age_seconds": "Since a sweep last noted that it ran, which it does every 10 s.",
    "stuck_mails": "Unsent mails whose last try failed, those given up included.",
    "quarantined_mails": "Incoming mails that broke the reader.",
    "stopped_campaigns": "Campaigns that wait for their ruleset to be installed or mended.",
}


def monitoring(site: Site, healthy: Callable[[], bool], metrics_token: str | None) -> Blueprint:
    """Returns the routes of `/healthz`, and of `/metrics` for whoever has its token."""
    routes = Blueprint("monitoring", __name__)
    database = DatabaseHealth(site)

    @routes.get("/healthz")
    def healthz() -> Response:
        well = healthy() and database.is_well()
        return Response("ok\n" if well else "unwell\n", 200 if well else 503, mimetype="text/plain")

    @routes.get("/metrics")
    def metrics() -> Response:
        offered = request.headers.get("Authorization", "").encode()
        if not (metrics_token and compare_digest(offered, f"Bearer {metrics_token}".encode())):
            abort(404)
        return _exposition(vitals(site))

    return routes


def _exposition(measured: dict[str, float]) -> Response:
    # Imported here, because most servers are never scraped and would pay its memory.
    from prometheus_client import CollectorRegistry, Gauge
    from prometheus_client.exposition import choose_encoder

    registry = CollectorRegistry()
    for name, value in measured.items():
        Gauge(name, _MEANINGS.get(name, name), namespace="pbem", registry=registry).set(value)
    encode, content_type = choose_encoder(request.headers.get("Accept", ""))
    return Response(encode(registry), content_type=content_type)
