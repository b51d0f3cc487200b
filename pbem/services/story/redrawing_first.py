"""Keeping the redrawing of pictures out of a transaction that only finds out that it needs one."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from pbem.services.core.errors import RefusedError
from pbem.services.story.redrawing import redrawn

_Result = TypeVar("_Result")
# By upload and longest side. One that was refused has None.
_ready: ContextVar[dict[tuple[bytes, int], bytes | None] | None] = ContextVar("ready", default=None)


class _NotReadyError(Exception):
    def __init__(self, wanted: tuple[bytes, int]) -> None:
        self.wanted = wanted


def with_pictures_ready(transact: Callable[[], _Result]) -> _Result:
    """Runs a transaction, which is rolled back and run again for each picture that it asks for."""
    ready: dict[tuple[bytes, int], bytes | None] = {}
    token = _ready.set(ready)
    try:
        while True:
            try:
                return transact()
            except _NotReadyError as error:
                try:
                    ready[error.wanted] = redrawn(*error.wanted)
                except RefusedError:
                    ready[error.wanted] = None
    finally:
        _ready.reset(token)


def redrawn_first(upload: bytes, longest_side: int) -> bytes:
    """Returns an upload redrawn: outside the transaction, if `with_pictures_ready` runs that."""
    ready, wanted = _ready.get(), (upload, longest_side)
    if ready is not None and wanted not in ready:
        raise _NotReadyError(wanted)
    # A refusal is made again here, where the reader's language is set.
    return (ready or {}).get(wanted) or redrawn(*wanted)
