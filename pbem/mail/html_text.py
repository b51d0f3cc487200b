"""Turns an HTML mail into plain text, with its quotations and signatures marked."""

import re
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from lxml import etree

from pbem.i18n import _
from pbem.mail.html_lines import Lines
from pbem.mail.html_roles import Role, role_of
from pbem.mail.mime import Unreadable

MAX_TAGS = 40_000
MAX_NESTING = 200
MAX_TEXT_LENGTH = 1_000_000

_HIDDEN = {"head", "script", "style", "title"}
_PARAGRAPHS = {"p", "figure", "h1", "h2", "h3", "h4", "h5", "h6"}
_PREFORMATTED = {"pre", "xmp", "listing", "plaintext"}
# Mail uses tables for layout, so cells are read one after another and not set side by side.
_BLOCKS = {
    *("div", "blockquote", "hr", "ul", "ol", "li", "table", "tr", "td", "th", "figcaption"),
    *("address", "article", "aside", "footer", "header", "hgroup", "main", "nav", "section"),
    *("center", "dl", "dt", "dd", "details", "summary", "fieldset", "legend", "form"),
    *_PARAGRAPHS,
    *_PREFORMATTED,
}
_EMPHASIS = {"b", "strong", "i", "em"}
_KEEPS_LINES = re.compile(r"white-space: *pre")
_NO_MARGIN = re.compile(r"margin(?:-bottom)?: *0(?![.0-9])")
_STARRED = re.compile(r"\*(?=([^*\s][^*]{0,300})\*)")
_RULE = "_" * 32


class _Element(NamedTuple):
    """Holds what an open element does to its text."""

    tag: str
    role: Role | None
    # Blank lines set it apart.
    has_margins: bool
    # These two hold for all that is inside it.
    is_hidden: bool
    keeps_lines: bool


class _Layout:
    """A parser target that keeps the structure of the text and none of the sender's styling."""

    def __init__(self, plain_twin: str) -> None:
        self._plain_twin = plain_twin
        self._lines = Lines()
        self._open = [_Element("", None, has_margins=False, is_hidden=False, keeps_lines=False)]
        self._tags = self._length = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._tags += 1
        if self._tags > MAX_TAGS or len(self._open) > MAX_NESTING:
            raise _too_complex()
        element, lines = _element(tag, attributes, self._open[-1]), self._lines
        self._open.append(element)
        if element.is_hidden:
            return
        if element.role or tag in _BLOCKS:
            lines.end_block(element.has_margins)
        if element.role:
            lines.enter(element.role)
        if tag == "br":
            lines.break_line()
        elif tag in _EMPHASIS:
            lines.start_emphasis()
        elif tag in ("ul", "ol"):
            lines.start_list(_number_in(attributes.get("start", "")) if tag == "ol" else None)
        elif tag == "li":
            lines.start_item()
        elif tag == "q":
            lines.write('"')
        elif tag == "hr":
            lines.write(_RULE)
        elif tag == "img" and _is_emoji(picture := attributes.get("alt", "")):
            self.data(picture)

    def end(self, _tag: str) -> None:
        element, lines = self._open.pop(), self._lines
        if element.is_hidden:
            return
        if element.role or element.tag in _BLOCKS:
            lines.end_block(element.has_margins)
        if element.role:
            lines.leave(element.role)
        if element.tag in _EMPHASIS:
            lines.end_emphasis(self._starred)
        elif element.tag in ("ul", "ol"):
            lines.end_list()
        elif element.tag == "li":
            lines.end_item()
        elif element.tag == "q":
            lines.write('"')

    def data(self, text: str) -> None:
        self._length += len(text)
        if self._length > MAX_TEXT_LENGTH:
            raise _too_complex()
        element = self._open[-1]
        if not element.is_hidden:
            (self._lines.write_as_it_is if element.keeps_lines else self._lines.write)(text)

    def close(self) -> str:
        return self._lines.whole()

    @cached_property
    def _starred(self) -> set[str]:
        found = islice(_STARRED.finditer(self._plain_twin), MAX_TAGS)
        return {" ".join(match[1].split()) for match in found}


def html_to_text(html: str, plain_twin: str = "") -> str:
    """Returns the HTML laid out as lines, with quotations and signatures marked.

    Emphasis gets stars where `plain_twin`, the mail's plain part, has them.
    """
    if html.count("<") > 2 * MAX_TAGS or html.count("&") > 5 * MAX_TAGS:
        raise _too_complex()
    parser = etree.HTMLParser(target=_Layout(plain_twin), encoding="utf-8", huge_tree=True)
    text: str = etree.fromstring(html.encode(errors="replace") or b" ", parser)
    return text


def _element(tag: str, attributes: dict[str, str], parent: _Element) -> _Element:
    # lxml stands something slow in for the attributes of a tag that has none.
    attributes = attributes or {}
    style, role = attributes.get("style", ""), role_of(tag, attributes)
    is_tight = tag == "p" and ("Mso" in attributes.get("class", "") or _NO_MARGIN.search(style))
    return _Element(
        tag,
        role,
        tag in _PARAGRAPHS and not (is_tight or role),
        parent.is_hidden or tag in _HIDDEN,
        parent.keeps_lines or tag in _PREFORMATTED or bool(_KEEPS_LINES.search(style)),
    )


def _number_in(start: str) -> int:
    """Returns the number of a list's first item."""
    return int(start) if start.isdecimal() and len(start) < 10 else 1


def _is_emoji(text: str) -> bool:
    """Some programs send an emoji as a picture, with the character as its description."""
    return 0 < len(text) <= 12 and not any(c.isalnum() or c.isascii() for c in text)


def _too_complex() -> Unreadable:
    return Unreadable(_("The message's HTML is too long or too complex. Send it as plain text."))
