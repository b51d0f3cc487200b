"""Turns the HTML that a forum made of a post into the plain text that the parser reads.

Forums escape what members type, so the tags are regular. Nothing here builds a tree, which a
post could nest until its end was lost.
"""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from pbem.forums.posts import ForumError
from pbem.orders.parser import QUOTATION

_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]*+|!--)([^<>]*+)>")
_CLASS = re.compile(r'\sclass="([^"]*)"')
_ALT = re.compile(r'\salt="([^"]*)"')
_SPACES = re.compile(r"[ \t\r\n]+")
_BLOCKS = {"div", "p", "pre", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "hr"}
_FURNITURE = {"quoteheader", "quotefooter", "codeheader", "signature"}


class Piece(NamedTuple):
    """Holds a tag, and the text between it and the next."""

    tag: str
    closes: bool
    attributes: str
    text: str

    @property
    def classes(self) -> set[str]:
        """Returns the names in the tag's class attribute."""
        found = _CLASS.search(self.attributes)
        return set(found[1].split()) if found else set()


def split_at_tags(html: str) -> Iterator[Piece]:
    """Yields the HTML cut at each tag. The first piece has no tag, only the text before one."""
    tag, closes, attributes, position = "", False, "", 0
    for found in _TAG.finditer(html):
        yield Piece(tag, closes, attributes, html[position : found.start()])
        tag, closes, attributes, position = found[2].lower(), bool(found[1]), found[3], found.end()
    yield Piece(tag, closes, attributes, html[position:])


def take_element(opening: Piece, rest: Iterator[Piece]) -> list[Piece]:
    """Takes the element that `opening` starts out of `rest`, and returns its pieces.

    The last piece is its closing tag, with the text after it.
    """
    taken = [opening]
    depth = 1
    for piece in rest:
        taken.append(piece)
        if piece.tag == opening.tag:
            depth += -1 if piece.closes else 1
        if depth == 0:
            return taken
    return [*taken, Piece(opening.tag, True, "", "")]


def unescaped(text: str) -> str:
    """Returns the text with its HTML entities replaced, or raises ForumError."""
    try:
        return unescape(text)
    except ValueError:
        raise ForumError("unreadable") from None


def words_of_html(html: str) -> str:
    """Returns a post's HTML as plain text, with a mark in place of each quotation."""
    return words_of_pieces(split_at_tags(html))


def words_of_pieces(rest: Iterator[Piece]) -> str:
    """Returns the plain text of these pieces, without signatures or the forum's own captions."""
    lines: list[list[str]] = [[]]
    preformatted = in_code_box = False
    for piece in rest:
        is_code_title = in_code_box and piece.tag == "p"
        in_code_box = "codebox" in piece.classes
        if piece.tag == "br" or (piece.tag in {*_BLOCKS, "blockquote"} and lines[-1]):
            lines.append([])
        if not piece.closes and piece.tag == "blockquote":
            lines[-1:] = [[QUOTATION], []]
            piece = take_element(piece, rest)[-1]
        elif not piece.closes and (is_code_title or _is_furniture(piece)):
            piece = take_element(piece, rest)[-1]
        elif piece.tag == "pre":
            preformatted = not piece.closes
        first, *others = _text(piece, preformatted).split("\n")
        if first.strip() or lines[-1]:
            lines[-1].append(first)
        lines.extend([line] if line else [] for line in others)
    return "\n".join("".join(line).replace("\xa0", " ").strip() for line in lines).strip()


def _is_furniture(piece: Piece) -> bool:
    return piece.tag in {"script", "style"} or bool(piece.classes & _FURNITURE)


def _text(piece: Piece, preformatted: bool) -> str:
    text = piece.text if preformatted else _SPACES.sub(" ", piece.text)
    if piece.tag == "td":
        text = f" {text}"
    # "8)" in an argument is drawn as a face.
    if piece.classes & {"smiley", "smilies", "emoji"} and (alt := _ALT.search(piece.attributes)):
        text = alt[1] + text
    return unescaped(text)
