"""Tells our own mail, quoted with no marks, from what was typed into it.

Lines are compared by their letters and digits alone, against the sent mail as one string. That
survives new line breaks, lost indentation, other bullets and rewritten links.
"""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate

from pbem.marks import BOTTOM_MARK, TOP_MARK

# Past this many places that differ, the text is taken for some other mail.
MAX_DIFFERENCES = 400
# How many lines may be typed in one place.
_LOOKAHEAD = 500
# A shorter line may equal one of ours by chance, as a typed heading does.
_TELLING_LENGTH = 25

_LINK = re.compile(r"(?:https?://|mailto:)[^\s>]*|\[(?:cid|image):[^\]]{0,200}\]")
_LINK_AT_END = re.compile(r"(?:https?://|mailto:)[^\s>]*$")
_LINK_TAIL = re.compile(r"(?=\S*(?:[0-9/=%&_>]|[a-z][A-Z]|\.\w))[!-=?-~]+>?")
# Mail programs renumber lists, so what may be an item's number is not compared either.
_NOT_COMPARED = re.compile(
    r"(?<![0-9])[0-9]{1,9}[.)](?!\S)|[^\w\u0300-\u036f]+|_+|[\u0300-\u036f]{4,}"
)


def letters(line: str) -> str:
    """Returns a line's letters and digits in folded case, without its links."""
    return unicodedata.normalize("NFC", _NOT_COMPARED.sub("", _LINK.sub("", line))).casefold()


def letters_by_line(lines: list[str], sent_links: str) -> list[str]:
    """Returns the `letters` of each line, leaving out the rest of a link that was wrapped."""
    found = []
    in_link = False
    for line in lines:
        words = line.split()
        tail = in_link and bool(words) and _ends_link(words, sent_links)
        found.append(letters(" ".join(words[1:]) if tail else line))
        if tail and len(words) == 1:
            in_link = not words[0].endswith(">")
        else:
            in_link = bool(words) and bool(_LINK_AT_END.search(words[-1].rpartition(">")[2]))
    return found


def _ends_link(words: list[str], sent_links: str) -> bool:
    if len(words) > 1 and not words[0].endswith(">"):
        return False
    return bool(_LINK_TAIL.fullmatch(words[0])) or f"{words[0]}\n" in sent_links


@dataclass
class Comparison:
    """Says how much of a reply is one of our mails, and which lines were typed into it."""

    # The indexes of the lines that are not ours.
    typed: set[int] = field(default_factory=set)
    # Letters that were found; those of them in our own wording; those that typing stands in for.
    matched: int = 0
    wording: int = 0
    replaced: int = 0


class SentMail:
    """Indexes a mail that we sent, to find it again in a reply."""

    def __init__(self, body: str) -> None:
        lines = body.split("\n")
        by_line = [letters(line) for line in lines]
        self.links = "".join(f"{link}\n" for link in _LINK.findall(body))
        self._letters = "".join(by_line)
        self._starts = [0, *accumulate(map(len, by_line))]
        # Players' text is indented, and they may copy it as their own. The marks may be gone.
        self._is_wording = [not line.startswith(("    ", TOP_MARK, BOTTOM_MARK)) for line in lines]
        self._wording = "\n".join(
            line for line, ours in zip(by_line, self._is_wording, strict=True) if ours
        )
        self._lines = "\n".join(by_line)

    @property
    def wording_length(self) -> int:
        """Returns how many of its letters are our own wording, and not players' text."""
        return len(self._wording) - self._wording.count("\n")

    def has_wording(self, line: str) -> bool:
        """Returns whether these letters are plainly a piece of our own wording."""
        return len(line) >= _TELLING_LENGTH and line in self._wording

    def has_in_one_line(self, line: str) -> bool:
        """Returns whether these letters, too many for chance, stand within one of its lines."""
        return len(line) >= _TELLING_LENGTH and line in self._lines

    def compare(self, by_line: list[str]) -> Comparison | None:
        """Follows this mail through a reply's lines, or returns None if they differ too often."""
        indexes = [index for index, line in enumerate(by_line) if line]
        lines = [by_line[index] for index in indexes]
        result = Comparison()
        at = cursor = differences = 0
        while at < len(lines):
            if cursor == len(self._letters):
                result.typed.update(indexes[at:])
                break
            if not self._letters.startswith(lines[at], cursor):
                differences += 1
                if differences > MAX_DIFFERENCES:
                    return None
                if resumed := self._resumes(lines, at, cursor):
                    # Typed just above its twin in our mail, a line was first taken for that twin.
                    shift = int(at > 0 and lines[at - 1] == lines[resumed - 1])
                    result.typed.update(indexes[at - shift : resumed - shift])
                    at = resumed
                elif (found := self._skips_to(lines, at, cursor)) >= 0:
                    if at and indexes[at - 1] in result.typed:
                        result.replaced += found - cursor
                    cursor = found
                else:
                    result.typed.add(indexes[at])
                    at += 1
                    continue
            length = len(lines[at])
            result.matched += length
            result.wording += length * self._is_wording[bisect_right(self._starts, cursor) - 1]
            cursor += length
            at += 1
        return result

    def _resumes(self, lines: list[str], at: int, cursor: int) -> int | None:
        """The line below `at` where our mail goes on from the cursor."""
        for later in range(at + 1, min(len(lines), at + _LOOKAHEAD)):
            if self._letters.startswith(lines[later], cursor):
                return later
        return None

    def _skips_to(self, lines: list[str], at: int, cursor: int) -> int:
        """Where the line stands further on in our mail, if some of that was deleted; or -1."""
        passage = ""
        for line in lines[at : at + _TELLING_LENGTH]:
            passage += line
            if len(passage) >= _TELLING_LENGTH:
                return self._letters.find(passage, cursor)
        found = len(self._letters) - len(passage)
        return found if found >= cursor and self._letters.endswith(passage) else -1
