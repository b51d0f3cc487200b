"""One line of a message: its plain form, and whether it goes on with the sentence above it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

from pbem.engine.keywords import Keyword, any_of
from pbem.engine.orders import Order
from pbem.orders.names import Names

# A keyword and what it takes fit in this much of a line; the rest can only be text.
_HEAD_LENGTH = 200
# Mail programs wrap between these widths, so any other line was ended by its writer.
_NARROWEST_WRAP, _WIDEST_WRAP = 40, 100

_SPACES = "\t\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u2060\u3000"
# One character for one, so that a place in the plain line is the same place in the written one.
# Latin-1 is listed whole, since `translate` is slow at each character that its table lacks.
_PLAIN = {code: code for code in range(256)} | str.maketrans(
    "áéíóúàèìòùÁÉÍÓÚÀÈÌÒÙ：＃ıİſ’*" + _SPACES,
    "aeiouaeiouAEIOUAEIOU:#iIs' " + " " * len(_SPACES),
)
_BOLD_TAG = re.compile(r"\[/?b\]", re.I)
_OPENING_BOLD = re.compile(r"\s*(\*{1,3}(?=\w)|_{1,2}(?=[^\W_])|\[b\])", re.I)
_CLOSING_BOLD = re.compile(r"^(?:\*+|\[/b\])(?=\s|$)", re.I)
_SENTENCE_END = re.compile(r"[.!?…][\"'”’»)\]*_]*$")
# No sentence ends in one of these.
_DANGLING = re.compile(
    r"(?:^|[ (])(?:[Ee]l|[Ll]as?|[Ll]os|[Uu]na?|unos|unas|del?|al?|en|con|sin|por|para|contra"
    r"|hacia|hasta|desde|sobre|entre|y|e|o|ni|que|pero|porque|sus?|mis?|tus?|[nv]uestr[oa]s?"
    r"|cada|[Tt]he|an|and|or|but|of|our|their|my|your|its|whose|because)$"
)
_NEW_SENTENCE = re.compile(r""" +(?:[¿¡«“"—0-9]|[A-ZÑ][a-zñ]|I\b)""")


@dataclass(frozen=True)
class Heading:
    """Holds a line that starts an order: its keyword, the order so far, and any text on it."""

    keyword: Keyword
    order: Order
    # The text that starts on the heading's own line, and what stands before the heading there.
    text: str
    before: str = ""


@dataclass(frozen=True)
class Doubt:
    """Holds a line that starts something which we cannot take as it is."""

    message: str
    text: str
    # What it most likely is.
    meant: Order | None = None
    # What stands under it may not be meant for the arbiter or the opponents.
    private: bool = False


@dataclass(frozen=True)
class Setting:
    """Describes where a line stands, which decides whether it can be a heading."""

    # The lines around it. The one above is empty if it was a heading and nothing else.
    previous: str
    following: str
    # It is under a heading whose text is a story, or one whose text is a line or two.
    in_story: bool
    in_remark: bool
    # Text with no heading stands above it.
    in_prose: bool
    # Only a farewell, a postscript, a signature or a quotation comes after it.
    last: bool
    # Its paragraph shows that a program wrapped it, and did so just above this line.
    wrapped_here: bool
    names: Names
    # The heading above was not in capitals, so its writer will hardly use them for the next.
    in_small_letters: bool = False

    @property
    def after_sentence(self) -> bool:
        """Says whether the line above is empty or ends a sentence."""
        return not self.previous or is_finished(self.previous)

    @property
    def mid_sentence(self) -> bool:
        """Says whether the line above breaks off, and is no greeting or lead-in with a colon."""
        greeting = not self.in_story and len(self.previous) < 20 and self.previous.endswith(",")
        return not (self.after_sentence or greeting or self.previous.endswith(":"))

    @property
    def is_dangling(self) -> bool:
        """Says whether the line above ends in a word that no sentence ends in."""
        return bool(_DANGLING.search(self.previous[-12:]))

    @property
    def after_short_line(self) -> bool:
        """Says whether the line above is shorter than any that a mail program wraps."""
        return len(self.previous) < _NARROWEST_WRAP

    @property
    def may_be_wrapped(self) -> bool:
        """Says whether a mail program could have made the break above this line."""
        return self.wrapped_here or _NARROWEST_WRAP <= len(self.previous) <= _WIDEST_WRAP

    @property
    def ended_by_hand(self) -> bool:
        """Says whether the writer seems to have ended the line above on purpose."""
        return not (self.may_be_wrapped or self.is_dangling)

    def runs_on(self, rest: str) -> bool:
        """Says whether a keyword with `rest` after it, and no colon, is a word in a sentence."""
        if _NEW_SENTENCE.match(rest):
            return False
        if not rest.strip():
            return self.mid_sentence and self.wrapped_here and self.following[:1].islower()
        if self.after_sentence:
            return self.wrapped_here and bool(rest.strip(" .!"))
        promised = self.in_story and self.previous.endswith((",", ":", ";"))
        return promised or (self.mid_sentence and self.may_be_wrapped)


def is_finished(line: str) -> bool:
    """Says whether a line ends as a sentence does."""
    return bool(_SENTENCE_END.search(line[-10:]))


def wrapped_lines(lines: Sequence[str]) -> Iterator[int]:
    """Yields the index of each line that a program, and not its writer, seems to have begun."""
    for filled, run in groupby(enumerate(lines), key=lambda pair: bool(pair[1].strip())):
        paragraph = [(index, line.strip()) for index, line in run] if filled else []
        if len(paragraph) < 2:
            continue
        width = max(len(line) for _index, line in paragraph)
        full = [
            (index, not is_finished(above) and line[0].islower())
            for (_above, above), (index, line) in pairwise(paragraph)
            if _WIDEST_WRAP >= width < len(above) + 1 + len(line.partition(" ")[0])
        ]
        # The evidence must come from another line than the one in question.
        evidence = sum(in_mid_sentence for _index, in_mid_sentence in full)
        yield from (index for index, in_mid_sentence in full if evidence > in_mid_sentence)


def without_bold(line: str) -> str:
    """Takes off the bold marks that open a line, and those that close them."""
    opening = _OPENING_BOLD.match(line)
    if not opening:
        return line.strip()
    closing = re.escape(opening[1]) if opening[1][0] != "[" else r"\[/b\]"
    return re.sub(closing, "", line[opening.end() :], count=1, flags=re.I).strip()


def plain(line: str) -> str:
    """Returns the start of a line with no accents or marks, each character still in its place."""
    # The cut must not pass for the end of the line.
    return _plain_head(line[:_HEAD_LENGTH]) + ("…" if len(line) > _HEAD_LENGTH else "")


# Each reader asks in turn about the same line.
@lru_cache(maxsize=8)
def _plain_head(head: str) -> str:
    return _BOLD_TAG.sub(lambda tag: " " * len(tag[0]), head).translate(_PLAIN)


def any_phrase(phrases: Iterable[str]) -> str:
    """Returns a pattern for any of these folded phrases in a plain line, which still has its ñ."""
    return any_of(phrases).replace("n", "[nñ]")


def text_after(line: str, separator: re.Match[str]) -> str:
    """Returns what follows a heading's separator on its line."""
    # Not from the separator's own end: the spaces it took may be marks that belong to the text.
    start = separator.start() + len(separator[0].rstrip())
    return _CLOSING_BOLD.sub("", line[start:]).strip()
