"""Reading a posted form piece by piece, and keeping only as much of each field as it can have.

Werkzeug's own parser gives up a whole form over one field, and with it the player's other words.
"""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from itertools import chain, groupby
from typing import IO, Any, NamedTuple
from urllib.parse import unquote_to_bytes

from flask import Request
from werkzeug.datastructures import FileStorage, ImmutableMultiDict
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge
from werkzeug.formparser import FormDataParser
from werkzeug.sansio import multipart

from pbem.i18n import _
from pbem.services.channels.web_form.drafts import MAX_DRAFT_LENGTH
from pbem.services.core.errors import RefusedError

MAX_FIELDS = 20_000
MAX_FORM_LENGTH = 2_000_000
MAX_FILE_BYTES = 10_000_000
_MAX_NAME_BYTES = 1000
_PIECE_BYTES = 65_536
_HALF_AN_ESCAPE = re.compile(rb"%.?\Z")


class _Start(NamedTuple):
    """Begins a field, whose content follows in pieces."""

    name: str
    filename: str | None = None


class BoundedRequest(Request):
    """Reads its form within the limits, and notes each field that went past its own."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._parser = _Parser()

    def make_form_data_parser(self) -> FormDataParser:
        """Returns our own parser."""
        return self._parser

    def refuse_what_was_cut(self) -> None:
        """Raises RefusedError if a field was too large to be taken whole."""
        for field in self._parser.cut:
            if field.filename is None:
                reason = _(
                    "Nothing was sent, because this text is far too long. Only its first "
                    "%(limit)s characters are kept. Shorten it and send the form again.",
                    limit=MAX_DRAFT_LENGTH,
                )
            else:
                reason = _(
                    "Nothing was sent, because the file is larger than %(size)s MB. Choose a "
                    "smaller one and send the form again.",
                    size=MAX_FILE_BYTES // 10**6,
                )
            raise RefusedError(reason, field=field.name)


class _Parser(FormDataParser):
    def __init__(self) -> None:
        super().__init__()
        self.cut: list[_Start] = []
        self._has_failed = False

    def parse(
        self,
        stream: IO[bytes],
        mimetype: str,
        content_length: int | None,
        options: dict[str, str] | None = None,
    ) -> Any:
        # The error's page asks for the form again, and must not get what is left of it.
        if self._has_failed or content_length == 0:
            return stream, ImmutableMultiDict(), ImmutableMultiDict()
        pieces = iter(partial(stream.read, _PIECE_BYTES), b"")
        events: Iterator[_Start | bytes] = iter(())
        if mimetype == "multipart/form-data":
            events = _multipart(pieces, (options or {}).get("boundary", ""))
        elif mimetype == "application/x-www-form-urlencoded":
            events = _urlencoded(pieces)
        try:
            return stream, *self._collected(events)
        except (RequestEntityTooLarge, ValueError) as error:
            self._has_failed = True
            refusal = BadRequest if isinstance(error, ValueError) else RequestEntityTooLarge
            raise refusal from error

    def _collected(self, events: Iterator[_Start | bytes]) -> tuple[Any, Any]:
        texts: list[tuple[str, str]] = []
        files: list[tuple[str, FileStorage]] = []
        characters, file_room = 0, MAX_FILE_BYTES
        for field, pieces in _fields(events):
            if field.filename is None:
                texts.append((field.name, self._text(field, pieces)))
                characters += len(texts[-1][1])
            else:
                content = self._file(field, pieces, file_room)
                file_room -= len(content)
                files.append((field.name, FileStorage(BytesIO(content), field.filename)))
            characters += len(field.name) + len(field.filename or "")
            if characters > MAX_FORM_LENGTH or len(texts) + len(files) > MAX_FIELDS:
                raise RequestEntityTooLarge
        return ImmutableMultiDict(pair for pair in texts if pair[0]), ImmutableMultiDict(files)

    def _text(self, field: _Start, pieces: Iterator[bytes]) -> str:
        text = ""
        for piece in codecs.iterdecode(pieces, "utf-8", "replace"):
            text += piece
            if len(text) > MAX_DRAFT_LENGTH:
                self.cut.append(field)
                break
        return text[:MAX_DRAFT_LENGTH]

    def _file(self, field: _Start, pieces: Iterator[bytes], room: int) -> bytes:
        content = BytesIO()
        for piece in pieces:
            if content.tell() + len(piece) > room:
                self.cut.append(field)
                return b""
            content.write(piece)
        return content.getvalue()


def _fields(events: Iterator[_Start | bytes]) -> Iterator[tuple[_Start, Iterator[bytes]]]:
    """Yields each field with its pieces. Those that are not asked for are passed over."""
    field, count = _Start(""), 0

    def field_of(event: _Start | bytes) -> int:
        nonlocal field, count
        if isinstance(event, _Start):
            field, count = event, count + 1
        return count

    for _count, own in groupby(events, field_of):
        yield field, (event for event in own if isinstance(event, bytes))


def _multipart(pieces: Iterator[bytes], boundary: str) -> Iterator[_Start | bytes]:
    decoder = multipart.MultipartDecoder(boundary.encode("ascii"), 2 * _PIECE_BYTES)
    while not isinstance(event := decoder.next_event(), multipart.Epilogue):
        if isinstance(event, multipart.NeedData):
            decoder.receive_data(next(pieces, None))
        elif isinstance(event, multipart.Field | multipart.File):
            yield _Start(event.name or "", getattr(event, "filename", None))
        elif isinstance(event, multipart.Data):
            yield event.data


def _urlencoded(pieces: Iterator[bytes]) -> Iterator[_Start | bytes]:
    left, is_in_value = b"", False
    for piece in chain(pieces, [b"&"]):
        *ended, left = (left + piece).split(b"&")
        for pair in ended:
            if not is_in_value:
                name, _equals, pair = pair.partition(b"=")
                yield _Start(_unquoted(name).decode(errors="replace"))
            yield _unquoted(pair)
            is_in_value = False
        if not is_in_value and b"=" in left:
            name, _equals, left = left.partition(b"=")
            yield _Start(_unquoted(name).decode(errors="replace"))
            is_in_value = True
        if is_in_value:
            half = _HALF_AN_ESCAPE.search(left[-2:])
            end = len(left) - (len(half[0]) if half else 0)
            yield _unquoted(left[:end])
            left = left[end:]
        elif len(left) > _MAX_NAME_BYTES:
            raise RequestEntityTooLarge


def _unquoted(piece: bytes) -> bytes:
    return unquote_to_bytes(piece.replace(b"+", b" "))
