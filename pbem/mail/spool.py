"""A mail on its way in by SMTP or LMTP, taken in blocks so that its lines cost nothing."""

from asyncio import StreamReader
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from tempfile import SpooledTemporaryFile

from pbem.mail.mime import MAX_MESSAGE_BYTES

# A larger mail waits in a temporary file until its end has come.
IN_MEMORY_BYTES = 256 * 1024

_END = b"\r\n.\r\n"
_STUFFED = b"\r\n."


async def data_blocks(reader: StreamReader) -> AsyncIterator[bytes]:
    """Yields what follows DATA up to the lone dot, without the dots that were added to lines."""
    # The line end before the mail, which is no part of it, lets its first line be like any other.
    unsure, skipped = b"\r\n", 2
    # Asking for more than the reader ever holds leaves it empty, so it can take the rest back.
    while arrived := await reader.read(MAX_MESSAGE_BYTES):
        block, end, rest = (unsure + arrived).partition(_END)
        if end:
            reader.feed_data(rest)
            yield block.replace(_STUFFED, b"\r\n")[skipped:] + b"\r\n" * (len(block) >= skipped)
            return
        # What may be the start of the end waits for the next block.
        sure = len(block) - next(n for n in (4, 3, 2, 1, 0) if block.endswith(_END[:n]))
        block, unsure = block[:sure], block[sure:]
        if block:
            yield block.replace(_STUFFED, b"\r\n")[skipped:]
            skipped = 0
    raise ConnectionResetError


class Spool:
    """Collects a mail. Once it cannot be taken, the rest is only counted."""

    def __init__(self, may_be_large: Callable[[], bool]) -> None:
        self.size = 0
        self.lacks_room = False
        self._may_be_large = may_be_large
        self._file = SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115 (`close` closes it)

    @property
    def is_large(self) -> bool:
        """Says whether it has outgrown memory."""
        return self.size > IN_MEMORY_BYTES

    @property
    def is_too_large(self) -> bool:
        """Says whether it is larger than a mail may be."""
        return self.size > MAX_MESSAGE_BYTES

    def add(self, block: bytes) -> None:
        """Takes the mail's next bytes."""
        was_large = self.is_large
        self.size += len(block)
        if self.is_large and not was_large:
            self.lacks_room = not self._may_be_large()
        if not (self.lacks_room or self.is_too_large):
            try:
                self._file.write(block)
            except OSError:
                self.lacks_room = True

    def whole(self) -> bytes:
        """Returns the mail."""
        self._file.seek(0)
        return self._file.read()

    def close(self) -> None:
        """Frees the memory or the file."""
        with suppress(OSError):
            self._file.close()
