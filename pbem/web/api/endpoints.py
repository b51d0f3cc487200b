"""The API's routes."""

import re

from flask import Blueprint, Response, jsonify, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from pbem.services.channels.api.idempotency import KeyReusedError
from pbem.services.channels.api.messages import Step
from pbem.services.channels.api.reading import read_report, read_view
from pbem.services.channels.api.sending import send
from pbem.services.channels.api.tokens import Caller, TooManyRequestsError, UnknownTokenError, admit
from pbem.web.api.failures import PREFIX, fail, failure
from pbem.web.api.openapi import document
from pbem.web.api.operations import ACTIONS, KEY_PATTERN
from pbem.web.pages import site

routes = Blueprint("api", __name__, url_prefix=PREFIX)

_FAULTS_LISTED = 5


@routes.get("/openapi.json")
def openapi() -> ResponseReturnValue:
    """Serves the OpenAPI document, which needs no token."""
    return document(site().base_url)


@routes.get("/view")
def view() -> ResponseReturnValue:
    """Serves all that the token's seat may see."""
    return read_view(site(), _caller()).as_json()


@routes.get("/reports/<int:turn>")
def report(turn: int) -> ResponseReturnValue:
    """Serves a published turn's report."""
    return read_report(site(), _caller(), turn).as_json()


def act(name: str) -> ResponseReturnValue:
    """Carries out the operation of that name, if the token's seat has the role for it."""
    caller, action = _caller(), ACTIONS[name]
    if caller.arbitrates != action.for_arbiters:
        fail(403, f"This takes the token of {'an arbiter' if action.for_arbiters else 'a player'}.")
    reply = send(site(), caller, name, _body(action.body), _key())
    headers = {"Idempotency-Replayed": "true"} if reply.replayed else {}
    return jsonify(reply.body), reply.status, headers


for _name in ACTIONS:
    routes.add_url_rule(f"/{_name}", _name, act, methods=["POST"], defaults={"name": _name})


@routes.errorhandler(UnknownTokenError)
def unknown_token(_error: UnknownTokenError) -> Response:
    """Answers 401 to a token that does not count."""
    return failure(401)


@routes.errorhandler(TooManyRequestsError)
def too_many_requests(error: TooManyRequestsError) -> Response:
    """Answers 429, and says how long to wait."""
    response = failure(429)
    response.headers["Retry-After"] = str(error.seconds)
    return response


@routes.errorhandler(KeyReusedError)
def key_reused(_error: KeyReusedError) -> Response:
    """Answers 422 to an Idempotency-Key that has come with another request."""
    return failure(422, "This Idempotency-Key has come with another request.", "key_reused")


def _caller() -> Caller:
    scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise UnknownTokenError
    return admit(site(), token.strip())


def _body(model: type[Step]) -> Step:
    if not request.is_json:
        fail(415)
    try:
        return model.model_validate_json(request.get_data())
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, fault['loc'])) or 'body'}: {fault['msg']}."
            for fault in error.errors()[:_FAULTS_LISTED]
        ]
        fail(422, " ".join(faults))


def _key() -> str | None:
    key = request.headers.get("Idempotency-Key")
    if key is not None and not re.fullmatch(KEY_PATTERN, key):
        fail(422, "Idempotency-Key: Give 1 to 200 ASCII characters, with no spaces.")
    return key
