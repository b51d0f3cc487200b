"""Error pages. Each says what to do, and shows again whatever was typed. The API gets JSON."""

import logging

from flask import Blueprint, request
from flask_wtf.csrf import CSRFError
from sqlalchemy import exc
from werkzeug import Response
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from pbem.i18n import _
from pbem.services.core.errors import CampaignStoppedError, NotFoundError, RefusedError
from pbem.web.api.failures import failure, failure_for, is_api_request
from pbem.web.forms.state import posted_form
from pbem.web.pages import page, visitor
from pbem.web.refusing import page_again

log = logging.getLogger(__name__)

routes = Blueprint("errors", __name__)


class PiledAccents(RequestEntityTooLarge):
    """Says that a form has a letter with so many accents that reading it would take too long."""


@routes.app_errorhandler(401)
def not_signed_in(_error: HTTPException) -> Response:
    """Shows the sign-in form, which leads back to the page that was asked for."""
    if request.method == "GET":
        return page("sign_in", 401, next_path=request.path)
    posted = posted_form()
    return page("sign_in", 401, next_path=posted.state.page if posted else "/")


@routes.app_errorhandler(NotFoundError)
def not_found(_error: NotFoundError) -> Response:
    """Answers 404, or asks a visitor to sign in if the path is a campaign's."""
    if visitor() is None and request.path.startswith("/c/"):
        return not_signed_in(NotFound())
    return failed(NotFound())


@routes.app_errorhandler(RefusedError)
def refused(error: RefusedError) -> Response:
    """Answers 409 with the reasons for a refusal, as a page or as JSON."""
    if is_api_request():
        return failure(409, " ".join(error.args), "refused")
    title, advice = _("That could not be done"), " ".join(error.args)
    return page_again(error) or page("error", 409, title=title, advice=advice)


@routes.app_errorhandler(CampaignStoppedError)
def stopped(_error: CampaignStoppedError) -> Response:
    """Says that the campaign waits for its ruleset."""
    advice = _(
        "Its game cannot be loaded until the host mends it. "
        "No deadline runs, and mail that you send waits to be read."
    )
    if is_api_request():
        return failure(503, advice)
    return page("error", 503, title=_("This campaign has stopped"), advice=advice)


@routes.app_errorhandler(exc.OperationalError)
@routes.app_errorhandler(exc.InterfaceError)
@routes.app_errorhandler(exc.TimeoutError)
def unavailable(error: exc.SQLAlchemyError) -> Response:
    """Answers 503 when the database is down, full or out of connections."""
    cause = type(getattr(error, "orig", error)).__name__
    log.warning("%s %s must wait for the database: %s", request.method, request.url_rule, cause)
    # A connection lost during a commit leaves us not knowing whether it held.
    advice = _("What you sent may not have been saved. Keep a copy, and try again in a minute.")
    title = _("The server is unavailable just now")
    response = failure(503) if is_api_request() else page("error", 503, title=title, advice=advice)
    response.headers["Retry-After"] = "60"
    return response


@routes.app_errorhandler(HTTPException)
def failed(error: HTTPException) -> Response:
    """Explains any other HTTP error, as a page or as JSON."""
    if is_api_request():
        return failure_for(error)
    status = error.code or 500
    title, advice = _("That could not be done"), _("Go back, reload the page and try again.")
    if isinstance(error, CSRFError):
        posted, account = posted_form(), visitor()
        if posted and account is None and request.cookies:
            return not_signed_in(error)
        expired = RefusedError(_("That form had expired, so nothing was changed. Send it again."))
        if posted and account and posted.state.person not in (None, account.id):
            title = _("Someone else has signed in on this browser")
            advice = _("Nothing was sent. Sign in again as yourself, and your text will be there.")
            return page("error", 409, title=title, advice=advice)
        if again := posted and account and page_again(expired):
            return again
        title = _("That form has expired")
        advice = _("Nothing was changed. Allow cookies, open the page afresh and send it again.")
    elif status == 404:
        title = _("There is no such page")
        advice = _("The link may be cut short, or meant for someone else.")
    elif isinstance(error, PiledAccents):
        advice = _("A text in the form piles too many accents on one letter. Go back to mend it.")
    elif status == 413 and visitor() is None:
        advice = _(
            "Nothing was sent, because the form is too large. If you were signed in, sign in again "
            "in another tab, and then reload this page."
        )
    elif status == 413:
        advice = _(
            "Nothing was sent, because the form is too large. Go back, and shorten its texts or "
            "choose a smaller file."
        )
    elif status >= 500:
        title = _("The server failed")
    return page("error", status, title=title, advice=advice)
