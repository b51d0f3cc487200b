"""Turns the bytes of a mail's text into characters."""

from contextlib import suppress
from encodings import normalize_encoding
from encodings.aliases import aliases

import webencodings

from pbem.i18n import _
from pbem.mail.mime import Unreadable, header_text


def decode(payload: bytes, label: str | None) -> str:
    """Returns the bytes as text in their labelled charset, or raises Unreadable.

    UTF-8 is also recognised under a label that the bytes belie.
    """
    label = label or "us-ascii"
    if label.lower() in ("us-ascii", "utf-8"):
        with suppress(UnicodeDecodeError):
            return payload.decode("utf-8-sig")
    # Imported here, because most servers get nothing but UTF-8 and would pay its memory.
    from bs4 import UnicodeDammit

    meanings = _meanings(label)
    # Under the label of Latin-1 comes Windows' superset of it, which has the curly quotes.
    read = UnicodeDammit(payload, user_encodings=meanings, exclude_encodings=["latin_1"])
    # Anything else is a guess, and would depend on which detector happens to be installed.
    as_declared = read.original_encoding in (*meanings, read.detector.sniffed_encoding)
    if read.unicode_markup and (read.contains_replacement_characters or not as_declared):
        raise Unreadable(
            _(
                "The message's text cannot be read as %(charset)s. Send it again in UTF-8.",
                charset=header_text(label)[:40],
            )
        )
    return read.unicode_markup or ""


def _meanings(label: str) -> list[str]:
    """The codecs to offer the library: the label's strict sense, UTF-8, and a browser's sense."""
    name = normalize_encoding(label)
    name = aliases.get(name, name)
    # Codecs that are no charsets, such as the quadratic punycode, are in neither registry.
    strict = [name] if name in aliases.values() else []
    browsers = webencodings.lookup("latin1" if name == "latin_1" else label)
    return [*strict, "utf-8", *([browsers.codec_info.name] if browsers else [])]
