"""The host's page for mail that is stuck. It opens only with the key from `pbem operator`."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from pbem import i18n
from pbem.services.channels.mail import trouble
from pbem.services.operations import vitals
from pbem.web.pages import flash_messages, page, site

routes = Blueprint("operator", __name__, url_prefix="/operator/<key>")

# The most that PostgreSQL's integer holds.
_ID = "<int(max=2147483647):mail_id>"


@routes.before_request
def admit() -> None:
    """Turns away a request with no valid operator's key, and sets the language to English."""
    vitals.admit_operator(site(), (request.view_args or {})["key"])
    i18n.language.set("en")


@routes.get("")
def overview(key: str) -> ResponseReturnValue:
    """Shows the server's vital figures, and its stuck and quarantined mail."""
    return page(
        "operator",
        key=key,
        vitals=vitals.vitals(site()),
        stuck=trouble.stuck_mail(site()),
        quarantined=trouble.quarantined_mail(site()),
    )


@routes.post("/outbox")
@routes.post(f"/outbox/{_ID}")
def send_again(key: str, mail_id: int | None = None) -> ResponseReturnValue:
    """Retries one stuck mail, or all that are not yet given up."""
    return _retried(key, trouble.retry_sending(site(), mail_id))


@routes.post(f"/inbox/{_ID}")
def read_again(key: str, mail_id: int) -> ResponseReturnValue:
    """Has a quarantined mail read again."""
    return _retried(key, trouble.retry_reading(site(), mail_id))


def _retried(key: str, count: int) -> ResponseReturnValue:
    nothing = "Nothing to bring forward: it is done, or due within a minute."
    flash_messages("good", [f"Queued again: {count}." if count else nothing])
    return redirect(url_for("operator.overview", key=key), 303)
