"""Cutting a long task into pieces, between which other work may go."""

import time
from collections.abc import Callable

PIECE_SECONDS = 0.3


class Pieces:
    """Times the pieces of one task. With nothing to do `meanwhile`, it is all one piece."""

    def __init__(self, meanwhile: Callable[[], None] | None) -> None:
        self._meanwhile, self._began = meanwhile, time.monotonic()

    @property
    def is_time_to_pause(self) -> bool:
        """Says whether this piece has had its time."""
        return bool(self._meanwhile) and time.monotonic() - self._began >= PIECE_SECONDS

    def pause_if_time(self) -> None:
        """Lets other work go, if this piece has had its time. No transaction may be open."""
        if self._meanwhile and self.is_time_to_pause:
            self._meanwhile()
            self._began = time.monotonic()
