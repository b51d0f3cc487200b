"""Takes our secrets out of a text that other people will read."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from pbem.marks import MESSAGE_ID_PREFIX, SIGN_IN_PATH, TOKEN_PATTERN
from pbem.orders.parser import MAX_LENGTH, is_bare_heading
from pbem.orders.privacy import CALL_ME

OMISSION = "[…]"
# Past this many secrets of one sort, the rest of the text is withheld too.
MAX_SECRETS = 1_000
# So is the rest of a text this long, which the parser refuses anyway.
MAX_SCRUBBED_LENGTH = 2 * MAX_LENGTH
# A player could write a shorter passage unprompted.
SHORT_PASSAGE = 40

Span = tuple[int, int]

_BREAK = r"(?:=?[ \t]?\r?\n[> \t]{0,12})"


def _wrapped(literal: str) -> str:
    """Returns a pattern for the literal, even when percent-encoded or broken between lines."""
    spelt = (c if c.isalnum() else f"(?:{re.escape(c)}|(?:%|%25|-){ord(c):02x})" for c in literal)
    return f"{_BREAK}?".join(spelt)


_TOKEN_CHARACTER, _, _TOKEN_LENGTH = TOKEN_PATTERN.partition("]")
_WRAPPED_TOKEN = f"(?:{_BREAK}?{_TOKEN_CHARACTER}]){_TOKEN_LENGTH}"
_ADDRESSED_TOKEN = re.compile(
    rf"(?:{_wrapped('+')}|{_wrapped(MESSAGE_ID_PREFIX)}){_WRAPPED_TOKEN}"
    rf"(?:{_BREAK}?{_wrapped('@')}{_BREAK}?[\w-]*(?:\.[\w-]+)*|\b)",
    re.I | re.A,
)
# With nothing around it, only a digit tells a token from a long word.
_BARE_TOKEN = re.compile(rf"\b(?=[a-z]{{0,23}}[2-7])(?![0-9]{{24}}){TOKEN_PATTERN}\b", re.I | re.A)
_SIGN_IN = re.compile(_wrapped(SIGN_IN_PATH), re.I | re.A)
_LOCAL_PART_BACKWARDS = re.compile(r"[\w.%+-]*(?::otliam)?", re.A)
_LINK_RUN = re.compile(r"[!#-'*-;=?-Z^-z|~]*")
_LINK_GOES_ON = re.compile(rf"{_BREAK}({_LINK_RUN.pattern})")
_ORDINARY_WORD = re.compile(
    r"(?:[A-Z]?[a-z]{0,15}(?:['-][a-z]+)?|[A-Z]{0,15}#[0-9]{1,3}|[A-Z]{1,15}|[0-9]{1,3}|-+)[.,:;!?*]*"
)
_OWN_PHONE = re.compile(
    rf"{CALL_ME}[^.!?0-9+]{{0,30}}(\+?[0-9](?:[ .()-]{{0,2}}[0-9]){{8,14}})(?![0-9])", re.I
)
_DIGIT = re.compile("[0-9]")
_LAYOUT = re.compile(r"[\s>]*")


def scrub(text: str, private: Sequence[str] = (), own_addresses: Sequence[str] = ()) -> str:
    """Replaces reply addresses, sign-in links, our Message-IDs and what is the sender's alone.

    With `own_addresses`, those go too, and so does a phone number that is given as their own.
    """
    if len(text) > MAX_SCRUBBED_LENGTH:
        text = text[:MAX_SCRUBBED_LENGTH] + OMISSION
    passages = {
        unicodedata.normalize(form, " ".join(passage.split()))
        for passage in private
        for form in ("NFC", "NFD")
    }
    # Half of a private text is as private as all of it.
    pieces = {" ".join(line.split()) for passage in private for line in passage.split("\n")}
    long = {passage for passage in passages | pieces if len(passage) >= SHORT_PASSAGE}
    text = _omit(text, _long_passages(text, long))
    text = _without_lines(text, passages - long - {""})
    text = _omit(text, _sign_in_links(text))
    text = _omit(text, _addresses(text))
    if own_addresses and "@" in text:
        own = re.compile(rf"(?<![\w.+-])(?:{'|'.join(map(re.escape, own_addresses))})\b", re.I)
        text = _omit(text, (found.span() for found in own.finditer(text)))
    if not _DIGIT.search(text):
        return text
    if own_addresses:
        text = _omit(text, (found.span(1) for found in _OWN_PHONE.finditer(text)))
    return _omit(text, (found.span() for found in _BARE_TOKEN.finditer(text)))


def _omit(text: str, spans: Iterable[Span]) -> str:
    """Replaces each span with the mark of an omission.

    The spans come in the order of their starts, and may overlap.
    """
    kept = []
    position = 0
    for count, (start, end) in enumerate(islice(spans, MAX_SECRETS + 1)):
        if start >= position:
            kept += [text[position:start], OMISSION]
        position = len(text) if count == MAX_SECRETS else max(position, end)
    return "".join(kept) + text[position:]


def _addresses(text: str) -> Iterator[Span]:
    for found in _ADDRESSED_TOKEN.finditer(text):
        yield _run_back(text, found.start(), _LOCAL_PART_BACKWARDS), found.end()


def _sign_in_links(text: str) -> Iterator[Span]:
    position = 0
    while found := _SIGN_IN.search(text, position):
        position = _run_end(text, found.end(), _LINK_RUN)
        while (more := _LINK_GOES_ON.match(text, position)) and (
            not _ORDINARY_WORD.fullmatch(more[1]) or (more[1] and text.startswith(">", more.end()))
        ):
            position = more.end()
        # A full stop or comma after the link is the sentence's.
        end = found.end() + len(text[found.end() : position].rstrip(".,;:!?"))
        start = _run_back(text, found.start(), _LINK_RUN)
        is_prose = "." not in text[start:end] and _ORDINARY_WORD.fullmatch(text, found.end(), end)
        if not is_prose:
            yield start, end


def _run_end(text: str, start: int, run: re.Pattern[str]) -> int:
    found = run.match(text, start)
    return found.end() if found else start


def _run_back(text: str, end: int, run: re.Pattern[str]) -> int:
    return end - _run_end(text[max(0, end - 500) : end][::-1], 0, run)


def _squeezed(text: str) -> str:
    return "".join(text.replace(">", "").split())


def _long_passages(text: str, passages: set[str]) -> Iterator[Span]:
    """Searches the text without its spaces and quotation marks, which wrapping changes."""
    squeezed = _squeezed(text) if passages else ""
    spans = []
    for passage in filter(None, map(_squeezed, passages)):
        start = squeezed.find(passage)
        for _count in range(MAX_SECRETS + 1):
            if start < 0:
                break
            spans.append((start, start + len(passage)))
            start = squeezed.find(passage, start + len(passage))
    position = passed = 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end > passed:
            first = _run_end(text, _advance(text, position, max(0, start - passed)), _LAYOUT)
            position, passed = _advance(text, first, end - max(start, passed)), end
            yield first, position


def _advance(text: str, position: int, characters: int) -> int:
    """Returns the place in the text after so many more characters that `_squeezed` keeps."""
    while characters:
        position = _run_end(text, position, _LAYOUT)
        step = characters
        characters -= len(_squeezed(text[position : position + step]))
        position += step
    return position


def _without_lines(text: str, passages: set[str]) -> str:
    # A teammate's "Listo" must not cost a player the same order.
    secret = {passage for passage in passages if not is_bare_heading(passage)}
    if not secret:
        return text
    return "\n".join(
        OMISSION if " ".join(line.lstrip("> \t").split()) in secret else line
        for line in text.split("\n")
    )
