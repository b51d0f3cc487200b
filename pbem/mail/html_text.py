"""Turns an HTML mail into plain text, with its quotations and signatures marked."""

import re
from collections.abc import Iterator
from itertools import islice

from inscriptis.css_profiles import CSS_PROFILES  # type: ignore[import-untyped]
from inscriptis.html_engine import Inscriptis  # type: ignore[import-untyped]
from inscriptis.model.config import ParserConfig  # type: ignore[import-untyped]
from lxml import etree

from pbem.i18n import _
from pbem.mail.html_roles import Role, role_of
from pbem.mail.line_marks import SIGNATURE
from pbem.mail.mime import Unreadable
from pbem.orders.parser import OWN_QUOTE

MAX_TAGS = 40_000
MAX_NESTING = 200
MAX_TEXT_LENGTH = 1_000_000

# Noncharacters, which no text holds, carry the edges of a marked element through the layout.
_OPENS, _CLOSES = "\ufdd0", "\ufdd1"
# The layout would drop the space of "-- ", and the no-break space that is Outlook's blank line.
_KEPT_SPACE = "\ufdd2"
_DELIMITER = re.compile(r"(?<=>)-- (?=<)")
_KEEPS_LINES = re.compile(r"white-space: *pre")
_NO_MARGIN = re.compile(r"margin(?:-bottom)?: *0(?![.0-9])")
_CONTROL_CODE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufdd0\ufdd1\ufdd3\ufdd4\ufffe\uffff]")
# Mail uses tables for layout, so cells are read one after another and not set side by side.
_BLOCKS = {"table", "tr", "td", "th", "blockquote", "hr"}
_EMPHASIS = ("b", "strong", "i", "em")
_STYLES = CSS_PROFILES["strict"]
# Any other element, such as a link, adds nothing to its text.
_LAID_OUT = {*_STYLES, *_EMPHASIS, "br"}
_STARRED = re.compile(r"(?<=\*)(?=([^*\s][^*]{0,300})\*)")
_LIST_ITEM = re.compile(r"( *)(?:[*+o-]|[0-9]+\.) ")
_LIST_INDENT = 4
# Word draws a list as paragraphs, with a run of no-break spaces after each number or dot.
_WORD_LIST_ITEM = re.compile(rf"(?:([0-9]{{1,3}}[.)])|[·•-]){_KEPT_SPACE}{{2,}}+ ?")
_RULE = "_" * 32


class _SimplifiedTree:
    """A parser target that keeps the structure of the text and none of the sender's styling."""

    def __init__(self) -> None:
        self._builder = etree.TreeBuilder()
        self._open: list[str | None] = []
        self._tags = self._length = 0
        self._keeps_lines = [False]
        self._roles: list[Role | None] = [None]
        self._start("html", {})

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._tags += 1
        if self._tags > MAX_TAGS or len(self._open) > MAX_NESTING:
            raise _too_complex()
        style = attributes.get("style", "")
        tight = "Mso" in attributes.get("class", "") or _NO_MARGIN.search(style)
        role = role_of(tag, attributes)
        is_block = role or tag in _BLOCKS or (tag == "p" and tight)
        name = "div" if is_block else tag if tag in _LAID_OUT else None
        keeps_lines = self._keeps_lines[-1] or tag == "pre" or bool(_KEEPS_LINES.search(style))
        self._keeps_lines.append(keeps_lines)
        if keeps_lines:
            self._start(name or "span", {"style": "white-space: pre"})
        else:
            self._start(name, {})
        self._roles.append(role)
        if role:
            self._line(_OPENS + role)
        elif tag == "hr":
            self._builder.data(_RULE)
        elif tag == "img" and _is_emoji(picture := attributes.get("alt", "")):
            self.data(picture)

    def end(self, tag: str) -> None:
        self._keeps_lines.pop()
        if role := self._roles.pop():
            self._line(_CLOSES + role)
        if name := self._open.pop():
            self._builder.end(name)

    def data(self, text: str) -> None:
        self._length += len(text)
        if self._length > MAX_TEXT_LENGTH:
            raise _too_complex()
        text = _CONTROL_CODE.sub("", text).replace("\xa0", _KEPT_SPACE)
        self._builder.data(text.replace(" ", _KEPT_SPACE) if self._keeps_lines[-1] else text)

    def close(self) -> object:
        while self._open:
            self.end("")
        return self._builder.close()

    def _start(self, name: str | None, attributes: dict[str, str]) -> None:
        self._open.append(name)
        if name:
            self._builder.start(name, attributes)

    def _line(self, text: str) -> None:
        self._builder.start("div", {})
        self._builder.data(text)
        self._builder.end("div")


def html_to_text(html: str, plain_twin: str = "") -> str:
    """Returns the HTML laid out as lines, with quotations and signatures marked.

    Emphasis gets stars where `plain_twin`, the mail's plain part, has them.
    """
    if html.count("<") > 2 * MAX_TAGS or html.count("&") > 5 * MAX_TAGS:
        raise _too_complex()
    parser = etree.HTMLParser(target=_SimplifiedTree(), encoding="utf-8", huge_tree=True)
    source = _DELIMITER.sub("--" + _KEPT_SPACE, html).encode(errors="replace")
    tree = etree.fromstring(source or b" ", parser)
    _star_emphasis(tree, plain_twin)
    laid_out = Inscriptis(tree, ParserConfig(css=_STYLES)).get_text()
    return "\n".join(_marked_lines(laid_out))


def _star_emphasis(tree: etree._Element, plain_twin: str) -> None:
    found = islice(_STARRED.finditer(plain_twin), MAX_TAGS)
    starred = {" ".join(match[1].split()) for match in found}
    for element in tree.iter(*_EMPHASIS):
        words = (element.text or "").strip(" \n" + _KEPT_SPACE)
        if not len(element) and " ".join(words.replace(_KEPT_SPACE, " ").split()) in starred:
            element.text = element.text.replace(words, f"*{words}*")


def _marked_lines(laid_out: str) -> Iterator[str]:
    depths = {"citation": 0, "quotation": 0, "signature": 0}
    last_blank = None
    for line in laid_out.split("\n"):
        _before, edge, role = line.partition(_OPENS if _OPENS in line else _CLOSES)
        if edge:
            depths[role.strip()] += 1 if edge == _OPENS else -1
            continue
        if depths["citation"]:
            mark = "> "
        else:
            mark = SIGNATURE if depths["signature"] else OWN_QUOTE if depths["quotation"] else ""
        text = _unindented(line).replace(_KEPT_SPACE, " ")
        text = text if text == "-- " else text.rstrip()
        if text or mark != last_blank:
            yield mark + text
        last_blank = None if text else mark


def _unindented(line: str) -> str:
    """Of the layout's indentation, only that of a list within a list is the writer's."""
    if drawn := _WORD_LIST_ITEM.match(line):
        return f"{drawn[1] or '*'} {line[drawn.end() :]}"
    item = _LIST_ITEM.match(line)
    nesting = len(item[1]) // _LIST_INDENT if item else 0
    return " " * (_LIST_INDENT * nesting) + line.lstrip(" ")


def _is_emoji(text: str) -> bool:
    """Some programs send an emoji as a picture, with the character as its description."""
    return 0 < len(text) <= 12 and not any(c.isalnum() or c.isascii() for c in text)


def _too_complex() -> Unreadable:
    return Unreadable(_("The message's HTML is too long or too complex. Send it as plain text."))
