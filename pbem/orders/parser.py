"""Divides what somebody wrote into orders, problems and the text that is left over."""

import re
import textwrap
from dataclasses import dataclass, field, replace
from functools import lru_cache

from pbem.engine.orders import Order
from pbem.engine.texts import MAX_TEXT_LENGTH, canonical, piles_accents
from pbem.i18n import _
from pbem.orders.addressing import MESSAGE, group_named, within_message
from pbem.orders.blanks import without_blanks
from pbem.orders.lines import Doubt, Heading, Setting, wrapped_lines
from pbem.orders.names import NO_NAMES, Names
from pbem.orders.privacy import is_postscript
from pbem.orders.reader import LineReader, line_reader
from pbem.orders.talk import is_farewell
from pbem.orders.vocabulary import END
from pbem.rulesets import default_ruleset, installed_rulesets

MAX_LENGTH = 1_000_000
MAX_LINES = 25_000
MAX_HEADINGS = 200

# Stands where quoted history was taken out, so that the order above it still ends there.
QUOTATION = "> […]"
# Starts each line of a quotation that is the sender's own: text, and never a heading.
OWN_QUOTE = "\ufdd3"

_QUOTED = re.compile(r"\s*>(?![0-9=])")
_SIGNATURE = re.compile(r"--\s+$")
_IN_CAPITALS = re.compile(r"[A-ZÁÉÍÓÚÑ]{3}")
# A sign-off still ends a message with this many lines of farewell below it.
_FAREWELL_LINES = 3
_LIST_ITEM = re.compile(r"\s*(?:[-*+•]|[0-9]{1,9}[.)]) ")
# After so many, an item in a list is searched for a heading only if it has a sign of one.
_ITEMS_READ_CLOSELY = 500


@dataclass(frozen=True)
class Problem:
    """Describes a heading that could not be taken, and the text under it."""

    line: int
    message: str
    # The words under the bad heading, which joined no order.
    text: str = ""
    # The order that was most likely meant, with no text.
    meant: Order | None = None
    # The words may not be meant for the arbiter or the opponents.
    private: bool = False


@dataclass(frozen=True)
class Reading:
    """Holds a text as the parser divides it: orders, problems and what is left."""

    orders: tuple[Order, ...]
    problems: tuple[Problem, ...]
    # What stands under no heading.
    loose: str
    # What the sender marked as not to be read: quoted, in a signature, or below END.
    unread: str = ""


@dataclass
class _Section:
    line: int
    heading: Heading | Doubt
    below: list[str] = field(default_factory=list)

    @property
    def takes_text(self) -> bool:
        return isinstance(self.heading, Doubt) or self.heading.keyword.text != "none"

    @property
    def is_remark(self) -> bool:
        return isinstance(self.heading, Heading) and self.heading.keyword.remark

    @property
    def addressee(self) -> str | None:
        """Returns whom this is written to, if it is a MESSAGE."""
        if isinstance(self.heading, Heading) and self.heading.keyword is MESSAGE:
            return str(self.heading.order.details["to"])
        return None

    @property
    def is_private(self) -> bool:
        heading = self.heading
        if group_named(self.addressee or "") in ("all", "report"):
            return False
        return heading.private if isinstance(heading, Doubt) else heading.keyword.secret

    @property
    def is_empty_story(self) -> bool:
        """Says whether this is a NARRATE with no text, as the ready-made block leaves it."""
        narrates = isinstance(self.heading, Heading) and self.heading.order.kind == "narrate"
        return narrates and not self.text

    @property
    def text(self) -> str:
        below = "\n".join(self.below)
        if self.heading.text:
            return canonical(f"{self.heading.text}\n{below}")
        # Text copied from a receipt comes with the receipt's indentation.
        return canonical(textwrap.dedent(below))


def parse(
    text: str, arbiter: bool | None = None, ruleset: str = "", names: Names = NO_NAMES
) -> Reading:
    """Reads a player's text (`arbiter=False`), the arbiter's (True) or anybody's (None)."""
    if reason := _past_limits(text):
        return Reading((), (Problem(1, reason),), "")
    # The bars keep blank lines at either end, and so the line numbers.
    lines = without_blanks(canonical(f"|{text}|"))[1:-1].split("\n")
    if len(lines) > MAX_LINES:
        reason = _("The message has more than %(limit)s lines. Send less.", limit=MAX_LINES)
        return Reading((), (Problem(1, reason),), "")
    divided = _Division(lines, line_reader(arbiter, ruleset or default_ruleset().name), names)
    sections = divided.sections
    if len(sections) > MAX_HEADINGS:
        reason = _("The message has more than %(limit)s orders. Send fewer.", limit=MAX_HEADINGS)
        return Reading((), (Problem(sections[MAX_HEADINGS].line, reason),), "")
    results = [_conclude(section) for section in sections if not section.is_empty_story]
    return Reading(
        tuple(result for result in results if isinstance(result, Order)),
        tuple(result for result in results if isinstance(result, Problem)),
        _joined(divided.loose),
        _joined(divided.unread),
    )


def is_bare_heading(line: str) -> bool:
    """Says whether any installed game reads the line as a faulty heading, or one with no text."""
    return any(_is_bare_heading_in(ruleset.name, line) for ruleset in installed_rulesets())


# Every mail asks about its keywords.
@lru_cache(maxsize=256)
def _is_bare_heading_in(ruleset: str, line: str) -> bool:
    reading = parse(line, ruleset=ruleset)
    return bool(reading.problems) or any(not order.text for order in reading.orders)


def _past_limits(text: str) -> str | None:
    if len(text) > MAX_LENGTH:
        return _(
            "The message has more than %(limit)s characters of new text. Send less.",
            limit=MAX_LENGTH,
        )
    if piles_accents(text):
        return _("The message piles too many accents on one letter. Take them out.")
    return None


def _joined(lines: list[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", canonical("\n".join(lines)))


class _Division:
    """Deals a message's lines out to its sections, its loose text and what is not to be read."""

    def __init__(self, lines: list[str], reader: LineReader, names: Names) -> None:
        self.sections: list[_Section] = []
        self.loose: list[str] = []
        self.unread: list[str] = []
        self._lines, self._reader, self._names = lines, reader, names
        self._last, self._wrapped = _last_lines(lines, names), set(wrapped_lines(lines))
        self._current: _Section | None = None
        self._has_text = self._in_signature = self._in_prose = False
        self._in_small_letters = False
        self._previous = ""
        self._items = 0
        for index, line in enumerate(lines):
            if not self._deal(index, line):
                self.unread += lines[index + 1 :]
                break

    @property
    def _open_text(self) -> list[str]:
        if self._current:
            return self._current.below
        return self.unread if self._in_signature else self.loose

    @property
    def _is_in_a_phrase(self) -> bool:
        heading = self._current.heading if self._current else None
        return isinstance(heading, Heading) and heading.order.kind in self._reader.phrases

    def _deal(self, index: int, line: str) -> bool:
        """Returns whether to read on."""
        if _SIGNATURE.match(line):
            self._current, self._in_signature, self._previous = None, True, ""
        elif _QUOTED.match(line):
            # A heading may stand above the passage it answers, with its text below. What goes on
            # below a private note is no less private.
            if self._has_text and not (self._current and self._current.is_private):
                self._current = None
            self.unread += [line] if line != QUOTATION else []
            self._in_signature, self._previous = False, ""
        elif self._reader.spelt.is_unfilled(line) or (
            not line.strip() and self._has_text and self._is_in_a_phrase
        ):
            self._current, self._previous = None, ""
        elif heading := self._heading(index, line):
            return self._begin(_Section(index + 1, heading), line)
        else:
            self._open_text.append(line.replace(OWN_QUOTE, ""))
            self._previous = line.strip()
            self._has_text = self._has_text or bool(self._previous)
            if self._previous and not (self._current or self._in_prose):
                self._in_prose = len(self._previous.split(maxsplit=4)) > 4
        return True

    def _heading(self, index: int, line: str) -> Heading | Doubt | None:
        if not line.strip() or line.startswith(OWN_QUOTE) or self._only_lengthens_list(line):
            return None
        current = self._current
        in_remark = bool(current and current.is_remark)
        setting = Setting(
            previous=self._previous,
            following=next(filter(None, map(str.strip, self._lines[index + 1 : index + 3])), ""),
            in_story=self._in_signature or (current is not None and not in_remark),
            in_remark=in_remark,
            in_prose=self._in_prose and current is None,
            last=index in self._last
            and not self._in_signature
            and (self._has_text or current is None),
            wrapped_here=index in self._wrapped and bool(self._previous),
            names=self._names,
            in_small_letters=self._in_small_letters,
        )
        above = [current.heading.text, *current.below[-40:]] if current else self.loose[-40:]
        found = self._reader.read(line, setting, above)
        if current and current.addressee is not None:
            return within_message(line, found)
        if found is None:
            return None
        is_private = self._in_signature or (current and current.is_private)
        if is_private and isinstance(found, Doubt) and found.private:
            return None
        # In a signature only a keyword in capitals counts, at the start of its line.
        if self._in_signature and not line.strip("*_ ")[:2].isupper():
            return None
        return found

    def _only_lengthens_list(self, line: str) -> bool:
        if not (_LIST_ITEM.match(line) and _LIST_ITEM.match(self._previous)):
            return False
        self._items += 1
        return self._items > _ITEMS_READ_CLOSELY and not self._reader.has_sign_of_heading(line)

    def _begin(self, section: _Section, line: str) -> bool:
        heading = section.heading
        if isinstance(heading, Heading):
            self.loose += [heading.before] if heading.before else []
            if heading.keyword is END:
                self.unread.append(heading.text)
                return False
        if section.takes_text:
            self._current = section
        else:
            # A READY in the middle of a doubtful postscript does not make the rest of it public.
            above = self._current.heading if self._current else None
            self._current = self._current if isinstance(above, Doubt) and above.private else None
            (self._current.below if self._current else self.loose).append(heading.text)
        self.sections.append(section)
        self._in_small_letters = not _IN_CAPITALS.search(line.partition(":")[0])
        self._has_text, self._in_signature, self._in_prose = bool(heading.text), False, False
        self._previous = line.strip() if self._has_text else ""
        return len(self.sections) <= MAX_HEADINGS


def _last_lines(lines: list[str], names: Names) -> set[int]:
    """Returns the indexes of the lines that a sender may end their own text with."""
    indexes = set()
    allowance = _FAREWELL_LINES
    for index in range(len(lines) - 1, -1, -1):
        line = lines[index].strip()
        if not line:
            continue
        if _SIGNATURE.match(lines[index]) or _QUOTED.match(line) or line in END.spellings:
            allowance = _FAREWELL_LINES
            continue
        if allowance >= 0:
            indexes.add(index)
        is_name = allowance == _FAREWELL_LINES and re.fullmatch(r"[A-ZÁÉÍÓÚÑ]\w+", line)
        if line[0] in "Pp(" and is_postscript(line):
            allowance = _FAREWELL_LINES
        elif allowance >= 0 and (is_name or is_farewell(line, names)):
            allowance -= 1
        else:
            allowance = -1
    return indexes


def _conclude(section: _Section) -> Order | Problem:
    heading = section.heading
    text = section.text if section.takes_text else ""
    if isinstance(heading, Doubt):
        return Problem(section.line, heading.message, text, heading.meant, heading.private)
    if heading.keyword.text == "required" and not text:
        message = _(
            "%(keyword)s has no text. Write the text below it and send it again.",
            keyword=heading.keyword.name,
        )
        return Problem(section.line, message, meant=heading.order)
    if len(text) > MAX_TEXT_LENGTH:
        message = _(
            "The text of %(keyword)s has %(length)s characters, and the limit is %(limit)s. "
            "Shorten it and send it again.",
            keyword=heading.keyword.name,
            length=len(text),
            limit=MAX_TEXT_LENGTH,
        )
        return Problem(section.line, message, text, private=heading.keyword.secret)
    return replace(heading.order, text=text, line=section.line)
