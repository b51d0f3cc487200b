"""The HTTP client that MSAL uses, which takes only short answers."""

import os
from functools import partial
from io import BytesIO

from requests import Response, Session
from requests.adapters import HTTPAdapter

_ANSWER_SECONDS = 10
# Once unpacked. Microsoft's longest are a few thousand.
MAX_ANSWER_BYTES = 1_000_000


class AnswerTooLargeError(Exception):
    """Says that the sign-in service has sent more than any answer of OAuth's."""


def bounded_session() -> Session:
    """Returns a session as MSAL would make it, with a limit on the size of an answer."""
    session = Session()
    session.verify = os.environ.get("SSL_CERT_FILE") or True
    session.request = partial(session.request, timeout=_ANSWER_SECONDS)  # type: ignore[method-assign]
    session.mount("https://", HTTPAdapter(max_retries=1))
    session.hooks["response"].append(_read_within_limit)
    return session


def _read_within_limit(response: Response, **_options: object) -> None:
    with response.raw as answer:
        body = answer.read(MAX_ANSWER_BYTES + 1, decode_content=True)
    if len(body) > MAX_ANSWER_BYTES:
        raise AnswerTooLargeError
    response.raw = BytesIO(body)
