"""Columns that read the same whether or not their value is stored compressed."""

import lzma
import zlib
from base64 import b64decode, b64encode
from itertools import accumulate, pairwise

from sqlalchemy import Dialect, LargeBinary, TypeDecorator

from pbem.db.tables import SafeText

_MARK = b"\0packed\0"
# A reply has the same words in its text and its HTML, further apart than zlib can see.
_WINDOW = 2**18
# Quoted-printable breaks those words in different places, so the breaks are stored apart.
_SOFT_BREAK = b"=\r\n"
_THOROUGH, _QUICK = 6, 0
_TEXT_MARK = "\x1bpacked\x1b"
# A shorter text gains less than base64 costs.
_SHORTEST_PACKED = 1000


class Packed(bytes):
    """Holds bytes as they are stored once compressed."""


def packed(content: bytes) -> Packed:
    """Returns bytes compressed for a `PackableBytes` column. It is too slow for a transaction."""
    # What is larger than the window is mostly attachments, which no effort shrinks further.
    is_small = len(content) <= _WINDOW
    pieces = content.split(_SOFT_BREAK) if is_small else [content]
    lengths = b" ".join(b"%d" % len(piece) for piece in pieces)
    preset = _THOROUGH if is_small else _QUICK
    # Text is aligned to nothing, which `pb` says.
    filters = [{"id": lzma.FILTER_LZMA2, "preset": preset, "dict_size": _WINDOW, "pb": 0}]
    return Packed(_MARK + lzma.compress(b"".join([lengths, b"\n", *pieces]), filters=filters))


def _unpacked(stored: bytes) -> bytes:
    lengths, _newline, joined = lzma.decompress(stored[len(_MARK) :]).partition(b"\n")
    ends = accumulate(map(int, lengths.split()), initial=0)
    return _SOFT_BREAK.join(joined[start:stop] for start, stop in pairwise(ends))


class PackableBytes(TypeDecorator[bytes]):
    """Stores bytes as they come or as `packed` made them, and always returns the original."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        """Returns the bytes unchanged, unless they could be mistaken for packed ones."""
        if value and value.startswith(_MARK) and not isinstance(value, Packed):
            return packed(value)
        return value

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        """Returns the bytes as they first came."""
        if value and value.startswith(_MARK):
            return _unpacked(value)
        return value


class PackedProse(SafeText):
    """Stores a long text compressed, and still as text, so that it needs no other column."""

    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        """Returns a long text compressed, and a short one as it is."""
        text = super().process_bind_param(value, dialect)
        if text and (len(text) >= _SHORTEST_PACKED or text.startswith(_TEXT_MARK)):
            return _TEXT_MARK + b64encode(zlib.compress(text.encode())).decode()
        return text

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        """Returns the text as it was written."""
        if value and value.startswith(_TEXT_MARK):
            return zlib.decompress(b64decode(value[len(_TEXT_MARK) :])).decode()
        return value
