"""The line above our first mark, which an inbox shows as the mail's preview.

All else takes the mark for the start of our mail, so a quoted preview is taken out beforehand.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from pbem.marks import PREVIEW_MARK, TOP_MARK

# How far above the mark a preview may begin, with an answer typed in between.
_REACH = 30_000
_LONGEST = 1_500
# A player could write a shorter one by chance.
_TELLING_LENGTH = 20
# Mail programs add links to whatever looks like an address.
_LINK = re.compile(r"(?:https?://|mailto:)[^\s>]*")
_BLANK_LINE = re.compile(r"\n[> \t]*\n")
_EMPTY_LINES = re.compile(r"(?:[^\w\n]*\n)*")


def split_preview(sent: str) -> tuple[str, str]:
    """Returns the preview of one of our mails, which may be empty, and the rest from its mark."""
    preview, _gap, rest = sent.partition("\n\n")
    has_one = rest.startswith(TOP_MARK) and not preview.startswith(TOP_MARK)
    return (preview, rest) if has_one else ("", sent)


def without_preview(reply: str, previews: Sequence[str]) -> str:
    """Returns a reply without the preview that stands above our mark.

    It is known by its words if it is one of these, and else by its own mark, which a mail
    program may have dropped.
    """
    mark = reply.find(TOP_MARK)
    if mark < 0:
        return reply
    marked = _found_by_mark(reply, mark)
    # Most programs leave it as it was, and then there is nothing to search for.
    is_intact = marked is not None and reply[marked[0] : marked[1] + 1] in previews
    found = marked if is_intact else _found_by_words(reply, previews, mark) or marked
    return _cut_out(reply, *found, mark) if found else reply


def _found_by_mark(reply: str, mark: int) -> tuple[int, int] | None:
    """Returns where the first and last characters stand of a preview that has its own mark."""
    start = reply.rfind(PREVIEW_MARK, max(0, mark - _LONGEST), mark)
    if start < 0:
        return None
    gap = _BLANK_LINE.search(reply, start, mark)
    words = reply[start : gap.start() if gap else mark].rstrip("> \t\n")
    return start, start + len(words) - 1


def _found_by_words(reply: str, previews: Sequence[str], mark: int) -> tuple[int, int] | None:
    """Returns where the first and last letters stand of one of these previews."""
    reach = max(0, mark - _REACH) if any(previews) else mark
    lines = reply[reach:mark].splitlines(keepends=True)
    by_line = [_letters(line) for line in lines]
    above = "".join(by_line)
    for wanted in map(_letters, previews):
        if len(wanted) >= _TELLING_LENGTH and (found := above.rfind(wanted)) >= 0:
            first, last = (_place(lines, by_line, n) for n in (found, found + len(wanted) - 1))
            return reach + first, reach + last
    return None


def _letters(text: str) -> str:
    """Returns a text's bare letters, which survive any wrapping."""
    unlinked = _LINK.sub("", text)
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", unlinked.casefold())))


def _place(lines: list[str], by_line: list[str], count: int) -> int:
    """Returns where in these lines the letter stands that has so many before it."""
    before = [0, *accumulate(map(len, by_line))]
    index = bisect_right(before, count) - 1
    line = _LINK.sub(lambda link: " " * len(link[0]), lines[index])
    column = bisect_right(
        range(len(line)), count - before[index], key=lambda end: len(_letters(line[: end + 1]))
    )
    return sum(map(len, lines[:index])) + column


def _cut_out(reply: str, first: int, last: int, mark: int) -> str:
    """Takes out the lines from one letter to another, and the empty ones below them.

    Some programs run their attribution, the preview and the mark together on one line.
    """
    line_start = reply.rfind("\n", 0, first) + 1
    is_glued = any(character.isalpha() for character in reply[line_start:first])
    line_end = reply.find("\n", last, mark)
    if line_end < 0:
        margin = reply[line_start:first] if is_glued or reply.startswith(">", line_start) else ""
        return reply[:line_start] + margin + reply[mark:]
    empty = _EMPTY_LINES.match(reply, line_end + 1, mark)
    above = f"{reply[:first].removesuffix(PREVIEW_MARK)}\n" if is_glued else reply[:line_start]
    return above + reply[empty.end() if empty else line_end :]
