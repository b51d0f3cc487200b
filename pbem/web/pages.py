"""What every route needs: the site, the visitor and a way to draw a page."""

from collections.abc import Sequence
from typing import Any

from flask import (
    Response,
    abort,
    current_app,
    flash,
    g,
    get_flashed_messages,
    redirect,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf

from pbem import i18n
from pbem.engine.schedule import WEEKDAYS
from pbem.engine.texts import canonical
from pbem.engine.values import TEXT_FIELD
from pbem.i18n import _
from pbem.record.campaign_file import time_zones
from pbem.reports.rendering import render
from pbem.services.accounts.people import Account
from pbem.services.core.site import Site
from pbem.services.views.seat_view import campaign_view

# Notices travel in a cookie, which browsers drop past 4 kB.
_MAX_NOTICES = 8


def site() -> Site:
    """Returns the site that this application serves."""
    found: Site = current_app.extensions["pbem"]
    return found


def visitor() -> Account | None:
    """Returns the account that is signed in, or None."""
    account: Account | None = g.get("account")
    return account


def signed_in() -> Account:
    """Returns the account that is signed in, or ends the request with 401."""
    return visitor() or abort(401)


def visitor_id() -> int | None:
    """Returns the id of the person who is signed in, or None."""
    account = visitor()
    return account.id if account else None


def view_context(slug: str, reports: int = 0, until: int | None = None) -> dict[str, Any]:
    """Returns the visitor's view of a campaign and their zone, as a page's context."""
    view, zone = campaign_view(site(), visitor_id(), slug, reports, until)
    return {"view": view, "zone": zone}


def arbiter_context(slug: str, reports: int = 0) -> dict[str, Any]:
    """Returns an arbiter's view and zone as a page's context, and turns anyone else away."""
    signed_in()
    seen = view_context(slug, reports)
    return seen if seen["view"].me.is_arbiter else abort(404)


def form_text(name: str) -> str:
    """Returns the prose that was posted in the text field of that name, or nothing."""
    return request.form.get(TEXT_FIELD + name, "")


def uploaded(name: str) -> bytes:
    """Returns the content of the file that was uploaded under that name, or nothing."""
    return request.files[name].read() if name in request.files else b""


def back_to(endpoint: str, slug: str) -> ResponseReturnValue:
    """Redirects to one of a campaign's pages after a form."""
    return redirect(url_for(endpoint, slug=slug), 303)


def link_sent() -> ResponseReturnValue:
    """Redirects home with word of a sign-in link, which does not say if the address is known."""
    flash_messages("good", [_("If that address is welcome here, a link is on its way to it.")])
    return redirect(url_for("campaigns.home"), 303)


def flash_messages(tone: str, messages: Sequence[str]) -> None:
    """Has the next page show the first few of these messages, in a "good" or "bad" tone."""
    for message in messages[:_MAX_NOTICES]:
        flash(message, tone)


def page(
    template: str, status: int = 200, refusals: Sequence[str] = (), **context: Any
) -> Response:
    """Renders a page with what every page needs.

    One that answers a failed POST shows what was typed.
    """
    posted = request.form.to_dict() if status >= 400 and status != 413 else {}
    texts = [canonical(text) for name, text in posted.items() if name.startswith(TEXT_FIELD)]
    notices = [*get_flashed_messages(with_categories=True), *(("bad", text) for text in refusals)]
    html = render(
        f"web/{template}.html",
        "html",
        {
            "account": visitor(),
            "request": request,
            "url_for": url_for,
            "csrf_token": generate_csrf,
            "languages": list(i18n.LANGUAGES.items()),
            "zones": lambda: [(zone, zone.replace("_", " ")) for zone in time_zones().values()],
            "weekday_keys": list(WEEKDAYS),
            "open_creation": site().open_creation,
            "notices": notices,
            "posted": posted,
            "typed": [text for text in texts if text],
            **context,
        },
    )
    return Response(html, status)
