"""A report as numbered posts, each within its forum's limit."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from pbem.i18n import _
from pbem.reports.forum_blocks import HEADINGS, Block, Line, Run, passages, tidy_lines
from pbem.reports.forum_markup import DIALECTS, Dialect, Flavour
from pbem.reports.rendering import brief, render

# In the last line of each of our posts. One word with one hyphen: Discourse turns two into a
# dash, and a copy from a page may break a line at any space.
OWN_MARK = "pbem-bulletin"

_GAP = "\n\n"
_ROOM_FOR_LAST_LINE = 80
_ROOM_FOR_HEADINGS = 200
_LONGEST_BYLINE = 60
# A longer word than this may be cut in two.
_WORD = re.compile(r"\S{1,100}\s?|\s")


class _Piece(NamedTuple):
    """Holds what goes whole into one post."""

    written: str
    is_heading: bool
    continues: bool = False


def render_posts(template: str, flavour: Flavour, context: Mapping[str, Any]) -> list[str]:
    """Renders a template as numbered posts in one forum's markup."""
    return as_posts(render(template, "forum", context), flavour)


def as_posts(markup: str, flavour: Flavour) -> list[str]:
    """Divides rendered markup into numbered posts that fit the forum's limit."""
    dialect = DIALECTS[flavour]
    room = dialect.limit - _ROOM_FOR_LAST_LINE
    posts: list[list[_Piece]] = [[]]

    def fits(pieces: Sequence[_Piece]) -> bool:
        return dialect.length(_joined(pieces)) <= room

    for passage in passages(markup):
        for piece in _pieces(passage, dialect, room - _ROOM_FOR_HEADINGS):
            if piece.continues or not fits([*posts[-1], piece]):
                full, headings = posts[-1], list[_Piece]()
                while len(full) > 1 and full[-1].is_heading and fits([full[-1], *headings, piece]):
                    headings.insert(0, full.pop())
                posts.append(headings)
            posts[-1].append(piece)
    return [
        f"{_joined(post)}{_GAP}{OWN_MARK} · "
        + _("post %(number)s of %(count)s", number=number, count=len(posts))
        for number, post in enumerate(posts, 1)
    ]


def _joined(pieces: Sequence[_Piece]) -> str:
    return _GAP.join(piece.written for piece in pieces)


def _pieces(passage: Sequence[Block], dialect: Dialect, room: int) -> list[_Piece]:
    pieces = [
        _Piece(written, block.kind in HEADINGS, continues=part > 0)
        for block in passage
        for part, written in enumerate(_written_in_parts(block, dialect, room))
    ]
    whole = _joined(pieces)
    return [_Piece(whole, pieces[-1].is_heading)] if dialect.length(whole) <= room else pieces


def _written_in_parts(block: Block, dialect: Dialect, room: int) -> Iterator[str]:
    """Yields a block in parts that each fit the room.

    The text is cut before it is marked up, so each part opens and closes its own tags.
    """

    def write(lines: Sequence[Line]) -> str:
        return dialect.write(replace(block, lines=[_without_mark(line) for line in lines]))

    if dialect.length(whole := write(block.lines)) <= room:
        yield whole
        return
    words = [
        (number, run._replace(text=word))
        for number, line in enumerate(block.lines)
        for run in line or [Run(" ")]
        for word in _WORD.findall(run.text)
    ]
    opening: list[Line] = []

    def first(count: int) -> str:
        lines = groupby(words[:count], lambda word: word[0])
        return write(
            tidy_lines([*opening, *([run for _n, run in line] for _number, line in lines)])
        )

    while any(run.text.strip() for _number, run in words):
        count = min(len(words), room)
        # Length goes nearly with the number of words, so a few tries find what fits.
        while count > 1 and (length := dialect.length(first(count))) > room:
            count = max(1, count * room // length)
        if count < len(words):
            line_ends = (n for n in range(count, count // 2, -1) if words[n][0] != words[n - 1][0])
            count = next(line_ends, count)
        yield first(count)
        del words[:count]
        if block.byline:
            again = _("%(name)s, continued", name=brief(block.byline, _LONGEST_BYLINE))
            opening = [[Run(again, bold=True)]]


def _without_mark(line: Line) -> Line:
    """Returns a line that cannot be taken for the mark on our own posts.

    It looks at the line as it will be read, since emphasis may start in the middle of the mark.
    """
    text = "".join(run.text for run in line)
    text = re.sub(OWN_MARK, lambda found: found[0].replace("-", " "), text, flags=re.IGNORECASE)
    runs, start = [], 0
    for run in line:
        runs.append(run._replace(text=text[start : start + len(run.text)]))
        start += len(run.text)
    return runs
