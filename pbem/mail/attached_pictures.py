"""Tells the pictures that someone meant to send from logos, and from ours that come back quoted."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from typing import Literal
from urllib.parse import unquote

from lxml import etree

from pbem.mail.compose import PICTURE_NAME
from pbem.mail.html_roles import role_of
from pbem.mail.html_text import MAX_TAGS, MAX_TEXT_LENGTH
from pbem.mail.mime import Part, Unreadable, header_text, parse_whole
from pbem.mail.reading import decoded_texts
from pbem.marks import BOTTOM_MARK, TOP_MARK

# Where a picture is: in a file of its own, in the writer's text, in a quotation, or as a trimming.
Place = Literal["attached", "pasted", "quoted", "decoration"]

_EXTENSION = re.compile(r"\.(?:jpe?g|png|webp|gif|heic|heif)$", re.I)
# It starts with the slash, since a search for letters of either case is slow.
_MAY_HAVE_PICTURES = re.compile(rb"/(?:(?<=image/)|octet-stream)", re.I)
# A picture in the text that is narrower or lower than this is a logo, an icon or a banner.
_SMALLEST_SIDE = 160
# A logo tells its size this early. What else a file holds can cost much to pass over.
_BYTES_FOR_SIZE = 32_000
_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


@dataclass(frozen=True)
class MailedPicture:
    """Holds a picture of an incoming mail, as it came."""

    name: str
    content: bytes
    place: Place


def pictures_in(raw: bytes) -> list[MailedPicture]:
    """Returns every picture of a mail, in order, or none if the mail cannot be read."""
    if not _MAY_HAVE_PICTURES.search(raw):
        return []
    try:
        parts = list(_own_parts(parse_whole(raw)))
        pages = decoded_texts([part for part in parts if part.get_content_type() == "text/html"])
        places = _places("\n".join(pages))
        return [_picture(part, places) for part in parts if _is_picture(part)]
    except (Unreadable, TypeError, ValueError, etree.LxmlError):
        return []


def meant(pictures: Sequence[MailedPicture]) -> list[MailedPicture]:
    """Returns those that the writer attached or, if there are none, pasted into their own text."""
    attached = [picture for picture in pictures if picture.place == "attached"]
    return attached or [picture for picture in pictures if picture.place == "pasted"]


def _own_parts(part: Part) -> Iterator[Part]:
    """Walks a mail, but not into another that it forwards."""
    if part.get_content_maintype() != "multipart":
        yield part
    else:
        for child in part.children:
            yield from _own_parts(child)


def _is_picture(part: Part) -> bool:
    named_so = _EXTENSION.search(header_text(part.get_filename("")))
    return part.get_content_maintype() == "image" or bool(named_so)


def _picture(part: Part, places: dict[str, Place]) -> MailedPicture:
    name = header_text(part.get_filename("")) or header_text(part.get_content_type())
    content, is_file = part.content or b"", part.get_content_disposition() == "attachment"
    place = places.get(part.get("Content-ID", "").strip(" <>"), "attached" if is_file else "pasted")
    if PICTURE_NAME.fullmatch(name) and place != "attached":
        place = "quoted"
    elif place == "pasted" and _is_small(content):
        place = "decoration"
    return MailedPicture(name, content, place)


def _is_small(content: bytes) -> bool:
    if content.startswith(_PNG_START):
        # Pillow would unpack its texts first, to a thousand times their size.
        return min(int.from_bytes(content[at : at + 4]) for at in (16, 20)) < _SMALLEST_SIDE
    # Imported on use, to keep an idle server small.
    from PIL import Image

    with (
        suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError),
        warnings.catch_warnings(action="ignore"),
        Image.open(BytesIO(content[:_BYTES_FOR_SIZE]), formats=["JPEG", "WEBP", "GIF"]) as opened,
    ):
        return min(opened.size) < _SMALLEST_SIDE
    return False


def _places(html: str) -> dict[str, Place]:
    """Returns where the HTML shows each part, by Content-ID."""
    if "cid:" not in html or html.count("<") > 2 * MAX_TAGS or html.count("&") > 5 * MAX_TAGS:
        return {}
    finder = _PlaceFinder()
    etree.fromstring(
        html.encode(errors="replace"), etree.HTMLParser(target=finder, encoding="utf-8")
    )
    return finder.places


class _PlaceFinder:
    """A parser target that notes what surrounds each picture."""

    def __init__(self) -> None:
        self.places: dict[str, Place] = {}
        self._around: list[Place] = ["pasted"]
        # What holds for all that follows: Outlook marks neither its quotation nor its signature.
        self._below: Place = "pasted"
        self._words: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._read_words()
        role, place = role_of(tag, attributes), self._around[-1]
        if role in ("citation", "quotation"):
            place = "quoted"
        elif place == "pasted" and (role == "signature" or (tag == "a" and "href" in attributes)):
            place = "decoration"
        self._around.append(place)
        source = attributes.get("src", "")
        if tag == "img" and source.startswith("cid:"):
            place = self._below if place == "pasted" or self._below == "quoted" else place
            sides = [attributes.get(side, "").removesuffix("px") for side in ("width", "height")]
            if place == "pasted" and any(s.isdecimal() and int(s) < _SMALLEST_SIDE for s in sides):
                place = "decoration"
            self.places.setdefault(unquote(source.removeprefix("cid:")), place)

    def end(self, tag: str) -> None:
        self._read_words()
        self._around.pop()

    def data(self, text: str) -> None:
        self._words.append(text)

    def close(self) -> None:
        pass

    def _read_words(self) -> None:
        words, self._words = " ".join("".join(self._words)[:MAX_TEXT_LENGTH].split()), []
        if TOP_MARK in words:
            self._below = "quoted"
        elif BOTTOM_MARK in words:
            self._below = "pasted"
        elif words == "--" and self._below == self._around[-1] == "pasted":
            self._below = "decoration"
