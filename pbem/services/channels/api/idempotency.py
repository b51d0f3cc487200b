"""A request that comes again under the same key gets the first answer, and does nothing."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete

from pbem.db.api_tables import ApiAnswer
from pbem.engine.values import Json
from pbem.services.core.site import Transaction

HOURS_KEPT = 24


class KeyReusedError(Exception):
    """Says that the key has already come with another request."""


@dataclass(frozen=True)
class StoredResponse:
    """Holds the status and body that a request got, and whether they are being repeated."""

    status: int
    body: Json
    replayed: bool = False


def run_once(
    transaction: Transaction,
    token_id: int,
    key: str | None,
    request: str,
    act: Callable[[], StoredResponse],
) -> StoredResponse:
    """Runs `act` and stores its response, or repeats the response that this key already got.

    Call it under the campaign's lock: of two that race, the second then finds the answer.
    """
    expired = ApiAnswer.given_at < transaction.now - timedelta(hours=HOURS_KEPT)
    transaction.session.execute(delete(ApiAnswer).filter_by(token_id=token_id).where(expired))
    if key is None:
        return act()
    digest = hashlib.sha256(request.encode()).hexdigest()
    if earlier := transaction.session.get(ApiAnswer, (token_id, key)):
        if earlier.request_digest != digest:
            raise KeyReusedError
        return StoredResponse(earlier.status, earlier.body, replayed=True)
    reply = act()
    transaction.session.add(
        ApiAnswer(
            token_id=token_id,
            key=key,
            request_digest=digest,
            status=reply.status,
            body=reply.body,
            given_at=transaction.now,
        )
    )
    return reply
