"""Prose is stored beside the game, which knows each text only by its hash."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

MAX_TEXT_LENGTH = 20_000
MAX_STACKED_MARKS = 100

TextId = str

_PREFIX = "sha256:"
_LINE_END = re.compile("[\r\v\f\x85\u2028\u2029](?:(?<=\r)\n)?")
# Control codes and lone surrogates: no database, terminal or mail takes them all.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
# Each of these letters stands for words, and spelling them out would make a text 18 times longer.
_WHOLE_PHRASES = re.compile("([\u3300-\u3357\ufdf0-\ufdfc]+)")
_SYMBOL = r"[^\x00-\u02ff\w]"
_SYMBOL_RUN = re.compile(rf"{_SYMBOL}(?<!{_SYMBOL}{_SYMBOL}){_SYMBOL}{{{MAX_STACKED_MARKS - 1},}}")


def piles_accents(text: str) -> bool:
    """Says whether a text stacks so many marks on one letter that it must be refused.

    Normalising them would take quadratic time.
    """
    # Control codes go first, since `canonical` would join the runs that they divide.
    return any(
        sum(unicodedata.category(symbol)[0] == "M" for symbol in run) > MAX_STACKED_MARKS
        for run in _SYMBOL_RUN.findall(_UNPRINTABLE.sub("", text))
    )


def canonical(text: str) -> str:
    """Returns the form that is stored, hashed and exported: NFC, LF, no space at either end."""
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", _LINE_END.sub("\n", text))).strip()


def fold(text: str) -> str:
    """Returns a text blind to case, accents and spacing, for comparing what people type."""
    if not text.isascii():
        pieces = _WHOLE_PHRASES.split(text)
        pieces[::2] = [unicodedata.normalize("NFKD", piece) for piece in pieces[::2]]
        text = "".join(pieces)
        for accent in filter(unicodedata.combining, set(text)):
            text = text.replace(accent, "")
    return " ".join(text.casefold().split())


def text_id(text: str) -> TextId:
    """Returns the hash by which a game knows a text."""
    return _PREFIX + hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def hex_digest(identifier: TextId) -> str:
    """Returns a text's hash without its prefix."""
    return identifier.removeprefix(_PREFIX)


def text_ids_in(document: Any) -> Iterator[TextId]:
    """Yields every text that a JSON value refers to."""
    unread = [document]
    while unread:
        value = unread.pop()
        if isinstance(value, str):
            if value.startswith(_PREFIX):
                yield value
        elif isinstance(value, dict):
            unread += reversed(value.values())
        elif isinstance(value, list):
            unread += reversed(value)


class Texts(dict[TextId, str]):
    """Holds texts by their hashes."""

    def add(self, text: str) -> TextId:
        """Adds a text in its canonical form, and returns its hash."""
        text = canonical(text)
        identifier = text_id(text)
        self[identifier] = text
        return identifier

    def add_optional(self, text: str) -> TextId | None:
        """Adds a text and returns its hash, or returns None if it is blank."""
        return self.add(text) if canonical(text) else None
