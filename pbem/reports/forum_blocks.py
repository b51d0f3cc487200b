"""A report in the `forum` style, read into blocks of plain text that belong to no forum yet."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html.parser import HTMLParser
from itertools import groupby
from typing import NamedTuple

from pbem.engine.texts import canonical

HEADINGS = ("title", "heading", "subheading")
_KINDS = {
    "h1": "title",
    "h2": "heading",
    "h3": "subheading",
    "p": "text",
    "div": "text",
    "blockquote": "quote",
    "menu": "list",
    "a": "link",
}


class Run(NamedTuple):
    """Holds a stretch of text in one style."""

    text: str
    bold: bool = False
    italic: bool = False


Line = Sequence[Run]


@dataclass(frozen=True)
class Block:
    """Holds one heading, paragraph, list, quote or link, in no forum's markup yet."""

    kind: str
    # In a list, each is an item. Elsewhere an empty one parts two paragraphs.
    lines: Sequence[Line]
    # Whose words a quote holds.
    byline: str = ""
    url: str = ""


def passages(markup: str) -> list[list[Block]]:
    """Returns the markup's blocks, in the groups that are best kept in one post.

    A thrust with its parry is one such group.
    """
    reader = _Reader()
    reader.feed(canonical(markup))
    reader.close()
    return [passage for passage in reader.passages if passage]


def tidy_lines(lines: Iterable[Line]) -> list[Line]:
    """Returns the lines trimmed, with no empty line but one between paragraphs."""
    kept: list[Line] = []
    for line in map(_trimmed, lines):
        if line or (kept and kept[-1]):
            kept.append(line)
    return kept if not kept or kept[-1] else kept[:-1]


def _trimmed(line: Line) -> Line:
    runs = [
        Run(re.sub(r"[^\S\xa0]+", " ", "".join(run.text for run in alike)), *style)
        for style, alike in groupby(line, lambda run: (run.bold, run.italic))
    ]
    worded = [place for place, run in enumerate(runs) if run.text.strip()]
    if not worded:
        return []
    runs = runs[worded[0] : worded[-1] + 1]
    runs[0] = runs[0]._replace(text=runs[0].text.lstrip())
    runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip())
    return runs


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.passages: list[list[Block]] = []
        self._in_section = False
        # The tags that are open, the block's own first.
        self._open: list[str] = []
        self._attributes: dict[str, str | None] = {}
        self._lines: list[list[Run]] = [[]]
        # What a list item in someone's prose begins with, until its first words come.
        self._marker = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "section":
            self.passages.append([])
            self._in_section = True
            return
        if not self._open:
            self._attributes, self._lines, self._marker = dict(attrs), [[]], ""
        if tag == "br" or (tag == "li" and any(run.text.strip() for run in self._lines[-1])):
            self._lines.append([])
        if tag == "li":
            number = dict(attrs).get("value")
            self._marker += f"{number}. " if number else "◦ " if "li" in self._open else "• "
        if tag != "br":
            self._open.append(tag)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)

    def handle_data(self, data: str) -> None:
        if data.strip():
            self._place_marker()
        self._lines[-1].append(Run(data, "strong" in self._open, "em" in self._open))

    def handle_endtag(self, tag: str) -> None:
        if tag == "section":
            self._in_section = False
            return
        self._open.pop()
        if not self._open:
            self._finish(_KINDS[tag])
        elif tag == "li":
            self._place_marker()
        elif tag in ("p", "ul", "ol"):
            self._lines += [[]] if "li" in self._open else [[], []]

    def _place_marker(self) -> None:
        if self._marker:
            self._lines[-1].append(Run(self._marker))
            self._marker = ""

    def _finish(self, kind: str) -> None:
        byline = " ".join((self._attributes.get("title") or "").split())
        lines = tidy_lines([[Run(byline, bold=True)], *self._lines] if byline else self._lines)
        if not lines:
            return
        if not self._in_section:
            self.passages.append([])
        self.passages[-1].append(Block(kind, lines, byline, self._attributes.get("href") or ""))
