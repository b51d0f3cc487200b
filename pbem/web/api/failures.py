"""Every error under /api is JSON, with a code for programs and a sentence for their authors."""

from typing import NoReturn

from flask import Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from pbem.services.channels.api.idempotency import HOURS_KEPT
from pbem.services.channels.api.messages import Failure
from pbem.services.channels.api.tokens import REQUESTS

PREFIX = "/api"
MAX_BODY_BYTES = 200_000

# By status: the usual code, and what it means.
FAILURES = {
    401: ("unauthorized", "Send a live token as `Authorization: Bearer TOKEN`."),
    403: ("forbidden", "This token's seat may not do that."),
    404: ("not_found", "There is no such path, or no such report yet."),
    405: ("method_not_allowed", "This path takes another method."),
    409: ("stale", "The turn or its version has changed. Read the view again."),
    413: ("too_large", f"A body can have {MAX_BODY_BYTES} bytes."),
    415: ("not_json", "Send `Content-Type: application/json`."),
    422: (
        "invalid",
        "The body or key is invalid; or (`key_reused`) the key has come with another request "
        f"in the last {HOURS_KEPT} hours.",
    ),
    429: ("too_many_requests", f"A token can make {REQUESTS.most} requests a minute."),
    500: ("server_error", "The server failed."),
    503: ("unavailable", "It may not have been saved. Send it again with the same key."),
}


def is_api_request() -> bool:
    """Says whether the request's path is under the API, whose errors are JSON."""
    return f"{request.path}/".startswith(f"{PREFIX}/")


def failure(status: int, message: str | None = None, code: str | None = None) -> Response:
    """Returns an error as JSON, with the status's usual code and message unless given others."""
    usual_code, meaning = FAILURES.get(status, ("bad_request", "The request cannot be read."))
    response = jsonify(Failure(error=code or usual_code, message=message or meaning).as_json())
    response.status_code = status
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def failure_for(error: HTTPException) -> Response:
    """Returns one of Flask's own errors as JSON, and keeps its Allow header."""
    response = failure(error.code or 500)
    response.headers.extend(header for header in error.get_headers() if header[0] == "Allow")
    return response


def fail(status: int, message: str | None = None) -> NoReturn:
    """Ends the request with an error as JSON."""
    abort(failure(status, message))
