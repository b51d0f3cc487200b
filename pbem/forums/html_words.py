"""Turns the HTML that a forum made of a post into the plain text that the parser reads.

BBCode comes this way too, so a post has the same words by every route. Links and pictures are
spelt as SMF's print page spells them, since nothing can undo that.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from html import unescape
from typing import NamedTuple, Protocol

from lxml import etree

from pbem.forums.bounds import FEW_TAGS, check_html
from pbem.forums.posts import ForumError
from pbem.orders.parser import QUOTATION

_MARKUP = re.compile("[<&]")
_SPACES = re.compile(r"[ \t\r\n\xa0]+")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_BLOCKS = {"div", "p", "pre", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "hr", "blockquote"}
_UNREAD_TAGS = {"s", "del", "strike", "script", "style", "cite"}
_UNREAD_CLASSES = {"bbc_s", "quoteheader", "quotefooter", "codeheader", "signature"}
_FACES = {"smiley", "smilies", "emoji"}
_LIST_STYLE = re.compile(r"list-style-type: *([a-z-]+)")
_SCHEME = re.compile(r"^(?:[a-z]+:)?//")
_ROMAN = {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
# A numeral grows with its number, so a very long list goes on in digits.
_LONGEST_LETTERED_LIST = 26
# A link's text is read again for each link around it.
_DEEPEST_LINK = 30


class Words(NamedTuple):
    """Holds a post as plain text."""

    # With a mark in place of each quotation.
    own: str
    # The words of each outermost quotation.
    quoted: tuple[str, ...] = ()


class Listener(Protocol):
    """Hears of each tag and text of some HTML, with every element closed."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Takes an opening tag."""

    def end(self, tag: str) -> None:
        """Takes a closing tag."""

    def data(self, text: str) -> None:
        """Takes some text."""

    def close(self) -> object:
        """Takes the end of the HTML."""


def recite(html: str, listener: Listener) -> None:
    """Reads HTML out to a listener. No tree is built, which a post could nest past its limit."""
    html = _CONTROLS.sub("", html)
    if html.count("<") > FEW_TAGS:
        check_html(html)
    parser = etree.HTMLParser(target=listener, huge_tree=True)
    parser.feed(f"<body>{html}")
    parser.close()


def read_html(html: str) -> Words:
    """Returns a post's words, without what is struck out, signatures or the forum's captions."""
    writer = WordWriter()
    if _MARKUP.search(html):
        recite(html, writer)
    else:
        # Making a parser costs more than reading a line, and a paste is read line by line.
        writer.data(_CONTROLS.sub("", html))
    return writer.close()


def words_of_html(html: str) -> str:
    """Returns a post's HTML as plain text, with a mark in place of each quotation."""
    return read_html(html).own


def unescaped(text: str) -> str:
    """Returns the text with its HTML entities replaced, or raises ForumError."""
    try:
        return unescape(text)
    except ValueError:
        raise ForumError("unreadable") from None


def classes_of(attributes: Mapping[str, str]) -> set[str]:
    """Returns the names in a tag's class attribute."""
    return set(attributes.get("class", "").split())


@dataclass
class _Element:
    tag: str
    is_code_box: bool = False
    is_block: bool = False
    keeps_lines: bool = False
    # Of a list: how it numbers its items, and how many it has had.
    numbering: str = ""
    items: int = 0
    # Of a link: where it leads, and the line and piece at which its text starts.
    address: str = ""
    opened_at: tuple[int, int] = (0, 0)


class WordWriter:
    """Listens to a post's HTML, and writes down its words."""

    def __init__(self, keeps_quotations: bool = True) -> None:
        self._keeps_quotations = keeps_quotations
        self._lines: list[list[str]] = [[]]
        self._open = [_Element("")]
        self._quoted: list[str] = []
        # How deep we are in what is not the author's words, and who takes it down if it is quoted.
        self._aside = 0
        self._quotation: WordWriter | None = None
        self._numeral = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Takes an opening tag."""
        if self._aside:
            self._aside += 1
            if self._quotation:
                self._quotation.start(tag, attributes)
            return
        classes, style, parent = classes_of(attributes), attributes.get("style", ""), self._open[-1]
        is_block = tag in _BLOCKS or "bbc_code" in classes
        if tag == "br" or (is_block and self._lines[-1]):
            self._lines.append([])
        is_caption = (parent.is_code_box and tag == "p") or classes & _UNREAD_CLASSES
        if tag == "blockquote":
            self._lines[-1:] = [[QUOTATION], []]
            self._aside, self._quotation = 1, WordWriter(False) if self._keeps_quotations else None
        elif is_caption or tag in _UNREAD_TAGS or "line-through" in style:
            self._aside = 1
        else:
            keeps_lines = parent.keeps_lines or tag == "pre"
            self._open.append(_Element(tag, "codebox" in classes, is_block, keeps_lines))
            self._begin(self._open[-1], parent, attributes)

    def end(self, tag: str) -> None:
        """Takes a closing tag."""
        if self._aside:
            self._aside -= 1
            if self._quotation and self._aside:
                self._quotation.end(tag)
            elif self._quotation:
                self._quoted.append(self._quotation.close().own)
                self._quotation = None
        elif len(self._open) > 1:
            element = self._open.pop()
            if element.address:
                self._spell_out(element)
            if element.tag == "li":
                self._numeral = ""
            if element.is_block and self._lines[-1]:
                self._lines.append([])

    def data(self, text: str) -> None:
        """Takes some text."""
        if self._quotation:
            self._quotation.data(text)
        elif not self._aside:
            for index, line in enumerate(
                text.split("\n") if self._open[-1].keeps_lines else [text]
            ):
                self._lines += [[]] if index else []
                if line.strip() or self._lines[-1]:
                    self._lines[-1].append(self._numeral + line)
                    self._numeral = ""

    def close(self) -> Words:
        """Returns the words so far."""
        lines = (_SPACES.sub(" ", "".join(line)).strip() for line in self._lines)
        return Words("\n".join(lines).strip(), tuple(self._quoted))

    def _begin(self, element: _Element, parent: _Element, attributes: Mapping[str, str]) -> None:
        classes = classes_of(attributes)
        match element.tag:
            case "ul" | "ol":
                style = _LIST_STYLE.search(attributes.get("style", ""))
                element.numbering = style[1] if style else "decimal" if element.tag == "ol" else ""
            case "li":
                parent.items += 1
                self._numeral = _numeral(parent.numbering, parent.items)
            case "td" | "th":
                self.data(" ")
            # "8)" in an argument is drawn as a face.
            case "img" if classes & _FACES:
                self.data(attributes.get("alt", ""))
            case "img" if _SCHEME.match(attributes.get("src", "")):
                self.data(f"({attributes['src']})")
            case "a" if len(self._open) > _DEEPEST_LINK:
                pass
            case "a" if _SCHEME.match(attributes.get("href", "")) and "mention" not in classes:
                element.address = attributes["href"]
                element.opened_at = len(self._lines) - 1, len(self._lines[-1])

    def _spell_out(self, link: _Element) -> None:
        line, piece = link.opened_at
        shown = "".join(self._lines[line][piece:]).strip() if line == len(self._lines) - 1 else ""
        # phpBB shows a long address without its middle.
        start, gap, _end = shown.partition(" ... ")
        bare, address = _SCHEME.sub("", start), _SCHEME.sub("", link.address)
        if gap and address.startswith(bare):
            self._lines[line][piece:] = [link.address]
        elif bare.rstrip("/") != address.rstrip("/"):
            self.data(f" ({link.address})")


def _numeral(numbering: str, number: int) -> str:
    case, _dash, kind = numbering.partition("-")
    if case not in ("decimal", "lower", "upper"):
        return ""
    numeral = str(number)
    if kind in ("alpha", "latin") and number <= _LONGEST_LETTERED_LIST:
        numeral = chr(ord("a") + number - 1)
    elif kind == "roman" and number <= _LONGEST_LETTERED_LIST:
        numeral = ""
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            numeral += letters * times
    return f"{numeral.upper() if case == 'upper' else numeral}. "
