"""The OpenAPI document, made from the models that check requests and shape answers."""

from importlib.metadata import version
from typing import Literal

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from pbem.engine.values import Json
from pbem.services.channels.api.idempotency import HOURS_KEPT
from pbem.services.channels.api.messages import Failure, Receipt, Report, Step, View, Writing
from pbem.web.api.failures import FAILURES, PREFIX
from pbem.web.api.operations import ACTIONS, KEY_PATTERN

_SCHEMAS = "#/components/schemas/"
_MODE: Literal["validation"] = "validation"
_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": f"For {HOURS_KEPT} hours, the same request with this key gets the same answer.",
    "schema": {"type": "string", "pattern": KEY_PATTERN},
}
_TURN = {"name": "turn", "in": "path", "required": True, "schema": {"type": "integer"}}


def document(base_url: str) -> Json:
    """Returns the OpenAPI document of the site at that address."""
    models = [(model, _MODE) for model in (Step, Writing, View, Report, Receipt, Failure)]
    schemas = models_json_schema(models, ref_template=_SCHEMAS + "{model}")[1]["$defs"]
    report = _operation("report", "Read a published report", Report, 404) | {"parameters": [_TURN]}
    paths = {
        "/view": {"get": _operation("view", "Read all that the token's seat may see", View)},
        "/reports/{turn}": {"get": report},
    }
    for name, action in ACTIONS.items():
        operation = _operation(name, action.summary, Receipt, 403, 409, 413, 415, 422)
        body = {"required": True, "content": _content(action.body)}
        paths[f"/{name}"] = {"post": operation | {"parameters": [_KEY], "requestBody": body}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "pbem", "version": version("pbem")},
        "servers": [{"url": base_url + PREFIX}],
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(name: str, summary: str, answer: type[BaseModel], *statuses: int) -> Json:
    failures = {
        str(status): {"description": FAILURES[status][1], "content": _content(Failure)}
        for status in (401, 429, 503, *statuses)
    }
    success = {"description": f"The {answer.__name__.lower()}.", "content": _content(answer)}
    return {"operationId": name, "summary": summary, "responses": {"200": success, **failures}}


def _content(model: type[BaseModel]) -> Json:
    return {"application/json": {"schema": {"$ref": _SCHEMAS + model.__name__}}}
