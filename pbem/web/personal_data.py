"""A person's calendar feed, a copy of their data, and its erasure."""

import json

from flask import Blueprint, Response, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from pbem.i18n import _, ngettext
from pbem.services.accounts.calendar import calendar_feed
from pbem.services.accounts.personal_data import erase_person, personal_data
from pbem.services.operations.backup_folder import days_in_backups
from pbem.web.downloads import download
from pbem.web.pages import flash_messages, site
from pbem.web.proof import proven

routes = Blueprint("personal_data", __name__)


@routes.get("/calendar/<key>.ics")
def calendar(key: str) -> ResponseReturnValue:
    """Serves the calendar of deadlines that belongs to this key."""
    return Response(calendar_feed(site(), key), mimetype="text/calendar")


@routes.get("/settings/data.json")
def export() -> ResponseReturnValue:
    """Serves what the site holds about the person, as a JSON download."""
    account = proven(url_for("accounts.settings"))
    encoder = json.JSONEncoder(
        ensure_ascii=False,
        indent=1,
        default=lambda value: value() if callable(value) else str(value),
    )
    pieces = encoder.iterencode(personal_data(site(), account.id))
    return download(pieces, "my-pbem-data.json", "application/json")


@routes.post("/settings/erase")
def erase() -> ResponseReturnValue:
    """Deletes the person's account, with their published words if they ask, and signs them out."""
    account = proven(url_for("accounts.settings"))
    erase_person(site(), account.id, request.form.get("words") == "erase")
    session.clear()
    flash_messages("good", [_("Your account is deleted."), what_backups_keep()])
    return redirect(url_for("campaigns.home"), 303)


def what_backups_keep() -> str:
    """Returns what to tell someone about how long a deleted account stays in backups."""
    days = days_in_backups(site())
    if not days:
        return _("Deleted data stays in any backup that the host has kept.")
    return ngettext(
        "Deleted data stays in this server's backups for up to %(num)d day, not counting days when "
        "it is off, and in any copy that the host has kept.",
        "Deleted data stays in this server's backups for up to %(num)d days, not counting days "
        "when it is off, and in any copy that the host has kept.",
        days,
    ) % {"num": days}
