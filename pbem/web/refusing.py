"""The one way to refuse a form: its own page again, with the text still there."""

from io import BytesIO

from flask import current_app, redirect, request
from werkzeug import Response

from pbem.services.core.errors import RefusedError
from pbem.web.forms.filling import Refused
from pbem.web.forms.state import posted_form
from pbem.web.pages import REFUSED, flash_messages


def page_again(error: RefusedError) -> Response | None:
    """Returns the page that the form came from, with the refusal, or None if it is gone."""
    if request.method != "POST":
        return None
    posted = posted_form()
    state = posted.state if posted else None
    asking = request.environ | {
        "REQUEST_METHOD": "GET",
        "PATH_INFO": (state.page if state else request.path).encode().decode("latin-1"),
        "QUERY_STRING": state.query if state else "",
        "CONTENT_LENGTH": "0",
        "wsgi.input": BytesIO(),
        REFUSED: Refused(error, state, request.form.to_dict()),
    }
    with current_app.request_context(asking):
        response = current_app.full_dispatch_request()
    if response.location and state:
        # Its page has moved on. The text is among the drafts.
        flash_messages("bad", error.args)
        return redirect(response.location, 303)
    return response if response.status_code == 422 else None
