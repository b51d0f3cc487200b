"""Refuses a forum's answer that is small enough to fetch, but would cost too much to read."""

from collections.abc import Mapping

from lxml import etree

from pbem.forums.posts import ForumError

# Each of these may become an object: a tag, an attribute, an entity, a value or a line.
MAX_MARKS = 500_000
_MARKS = (b"<", b"=", b"&", b"{", b"[", b",", b"\n", b"\\n")
MAX_POSTS_IN_AN_ANSWER = 1_000
# libxml2 compares each attribute with the rest, and each stray tag with all that are open.
_MAX_ATTRIBUTES_OF_A_TAG = 200
_MAX_COMPARISONS = 200_000_000
# HTML with fewer tags cannot come near that.
FEW_TAGS = 15_000
_PIECE = 16_000


def check_marks(body: bytes) -> None:
    """Raises ForumError if an answer has too many marks, be it HTML, XML or JSON."""
    if sum(map(body.count, _MARKS)) > MAX_MARKS:
        raise ForumError("too_large")


def check_html(html: str) -> None:
    """Raises ForumError if HTML has too many attributes, or too many tags left open."""
    gauge, comparisons = _Gauge(), 0
    parser = etree.HTMLParser(target=gauge, huge_tree=True)
    parser.feed("<body>")
    for start in range(0, len(html), _PIECE):
        piece = html[start : start + _PIECE]
        comparisons += gauge.depth * piece.count("<")
        if comparisons > _MAX_COMPARISONS:
            raise ForumError("too_large")
        parser.feed(piece)
    parser.close()


class _Gauge:
    def __init__(self) -> None:
        self.depth = self._attributes = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.depth += 1
        self._attributes += len(attributes)
        if len(attributes) > _MAX_ATTRIBUTES_OF_A_TAG or self._attributes > MAX_MARKS:
            raise ForumError("too_large")

    def end(self, tag: str) -> None:
        self.depth -= 1

    def close(self) -> None:
        pass
