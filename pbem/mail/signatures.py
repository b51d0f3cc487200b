"""Finds the signatures and footers in what a sender wrote, each with the evidence for it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from pbem.engine.texts import fold
from pbem.mail import closing_lines as looks
from pbem.mail.closing_lines import Sender
from pbem.mail.legal_notices import has_legal_phrase, is_notice, is_notice_title, opens_notice
from pbem.mail.line_marks import OWN_QUOTE
from pbem.mail.stock_lines import is_stock_line

Evidence = Literal["signature", "stock_line", "contact", "legal", "repeated", "quotation"]

# How far from a section's end a closing block is looked for, and how long a card may be.
_CLOSING_LINES = 100
_CARD_LINES = 14
_MOST_WRAPPED_LINES = 5
# More prose than this under "-- " is no motto.
_LONGEST_MOTTO = 300
# Only the last so many sections of a mail are searched, which bounds the time.
_MOST_SECTIONS = 500


def find_signatures(
    lines: list[str], passages: list[list[int]], in_html_signature: set[int], sender: Sender
) -> dict[int, Evidence]:
    """The evidence against each line to leave out. A passage is the indexes of its lines."""
    sections = [found for passage in passages for found in _sections(lines, passage, sender)]
    evidence: dict[int, Evidence] = {}
    for indexes, has_heading in sections[-_MOST_SECTIONS:]:
        section = _Section([lines[index] for index in indexes], has_heading, sender)
        section.take_marked([index in in_html_signature for index in indexes])
        section.take_delimited()
        section.take_closing_blocks()
        evidence |= {indexes[offset]: reason for offset, reason in section.evidence.items()}
    written = [index for passage in passages for index in passage if lines[index].strip()]
    if all(index in evidence for index in written):
        return _if_nothing_else(lines, evidence, sender)
    return evidence


def _if_nothing_else(
    lines: list[str], evidence: dict[int, Evidence], sender: Sender
) -> dict[int, Evidence]:
    """A name or a number with nothing else is the message. A whole footer is still a footer."""
    doubtful = {index for index, reason in evidence.items() if reason in ("contact", "repeated")}
    texts = [lines[index] for index in doubtful if lines[index].strip()]
    contacts = {looks.contact_in(text, sender) for text in texts} - {None}
    # "E: ana@…" would be read as an order.
    if contacts and (len(texts) > 1 or "@" in texts[0]):
        return evidence
    return {index: reason for index, reason in evidence.items() if index not in doubtful}


def _sections(
    lines: list[str], passage: list[int], sender: Sender
) -> Iterator[tuple[list[int], bool]]:
    """The passage cut above each order, since people also type orders under their signature."""
    texts = [lines[index] for index in passage]
    contacts = [False, *(bool(looks.contact_in(text, sender)) for text in texts), False]
    starts = {
        offset
        for offset, text in enumerate(texts)
        if not contacts[offset + 1]
        and looks.starts_order(text, contacts[offset] or contacts[offset + 2])
    }
    for start, end in pairwise(sorted({0, *starts, len(passage)})):
        yield passage[start:end], start in starts


class _Section:
    """A heading with the lines below it, or the lines above the first heading."""

    def __init__(self, lines: list[str], has_heading: bool, sender: Sender) -> None:
        self.evidence: dict[int, Evidence] = {}
        self._lines = [line.strip() for line in lines]
        self._exact_delimiters = {i for i, line in enumerate(lines) if line in ("-- ", "--\xa0")}
        self._floor = int(has_heading)
        self._sender = sender

    def take_marked(self, marked: list[bool]) -> None:
        """What the HTML calls a signature, unless the writer's cursor was inside it."""
        if self._floor and marked[0]:
            return
        inside = [index for index in self._remaining() if marked[index]]
        if not inside:
            return
        start = inside[0]
        is_first = start == self._remaining()[0] and self._awaits_text(start)
        if is_first and self._is_prose(start) and not self._is_signed(start):
            return
        above = [index for index in self._remaining() if index < start][-1:]
        if above and self._lines[above[0]] == "--":
            self._take(above[0], start, "signature")
        self.evidence |= {i: "signature" for i in range(start, len(marked)) if marked[i]}

    def take_delimited(self) -> None:
        """What stands under a line of two hyphens, unless the story goes on there."""
        remaining = self._remaining()
        delimiters = [at for at, index in enumerate(remaining) if self._lines[index] == "--"]
        end = len(remaining)
        for at in reversed(delimiters):
            below = remaining[at + 1 : end]
            if not self._is_delimited_signature(remaining[at], below):
                return
            self._take(remaining[at], (below or [remaining[at]])[-1] + 1, "signature")
            end = at

    def take_closing_blocks(self) -> None:
        self._take_stock_lines()
        self._take_notice()
        self._take_stock_lines()
        self._take_cards()
        self._take_stock_lines()
        self._take_repeated()

    def _is_delimited_signature(self, delimiter: int, below: list[int]) -> bool:
        notice = self._notice_start(below[-_CLOSING_LINES:])
        body = [index for index in below if notice is None or index < notice]
        prose = sum(len(self._lines[index]) for index in body if self._is_prose(index))
        if not body or self._stock_lines_ending(body) == len(body):
            return True
        if prose > _LONGEST_MOTTO:
            return False
        if delimiter in self._exact_delimiters or self._is_signed(body[0]):
            return True
        if self._is_prose(body[0]):
            return False
        if any(self._contact(index) for index in body):
            return prose == 0 or (
                looks.is_name_or_trade(self._lines[body[0]])
                and not self._is_prose(body[1 % len(body)])
            )
        first = self._lines[body[0]]
        return prose == 0 and (looks.is_name_or_trade(first) or looks.has_link(first))

    def _take_stock_lines(self) -> None:
        remaining = self._remaining()[-_CLOSING_LINES:]
        while count := self._stock_lines_ending(remaining):
            self._take(self._with_rule_above(remaining[-count]), remaining[-1] + 1, "stock_line")
            remaining = [index for index in remaining if index not in self.evidence]
        # Phones put the cursor below their line as readily as above it.
        for index in remaining:
            stands_alone = not any(
                self._lines[max(self._floor, index - 1) : index]
            ) or looks.is_finished(self._lines[index - 1])
            if (
                stands_alone
                and self._lines[index][0].isupper()
                and self._is_stock([index])
                and not self._is_introduced(index)
                and not any(self._lines[index + 1 : index + 2])
            ):
                self._take(index, index + 1, "stock_line")

    def _stock_lines_ending(self, indexes: list[int]) -> int:
        """Over how many of the last lines a stock line is wrapped; 0 if there is none."""
        for count in range(1, min(len(indexes), _MOST_WRAPPED_LINES) + 1):
            if self._is_stock(indexes[-count:]) and not self._continues_story(indexes[-count]):
                return count
        return 0

    def _is_stock(self, indexes: list[int]) -> bool:
        lines = [self._lines[index] for index in indexes]
        return not any(line.startswith(OWN_QUOTE) for line in lines) and is_stock_line(
            " ".join(lines)
        )

    def _continues_story(self, index: int) -> bool:
        above = self._lines[index - 1] if index else ""
        return bool(above) and self._lines[index][0].islower() and not looks.is_finished(above)

    def _take_notice(self) -> None:
        remaining = self._remaining()[-_CLOSING_LINES:]
        start = self._notice_start(remaining)
        if start is None:
            return
        self._take(self._with_rule_above(start), remaining[-1] + 1, "legal")
        above = self._remaining()[-_CARD_LINES:]
        if above and not any(self._contact(index) for index in above):
            top = self._card_top(above[-1] + 1, needs_signing=True)
            self._take(top, start, "legal")

    def _notice_start(self, indexes: list[int]) -> int | None:
        """Where the notice starts that runs, in one or more paragraphs, to the last line."""
        start = None
        for paragraph in reversed(_paragraphs(indexes)):
            lines = [self._lines[index] for index in paragraph]
            if any(line.startswith(OWN_QUOTE) for line in lines):
                break
            if not has_legal_phrase(" ".join(lines)):
                if any(self._is_prose(index) for index in paragraph):
                    break
                continue
            opening = self._notice_opening(paragraph, indexes[-1])
            if opening is not None:
                start = opening
                if any(self._is_prose(index) for index in paragraph if index < opening):
                    break
        return start

    def _notice_opening(self, paragraph: list[int], last: int) -> int | None:
        openings = [
            i for i in paragraph if opens_notice(self._lines[i]) and not self._continues_story(i)
        ]
        start = (openings or paragraph)[0]
        line = self._lines[start]
        if line[0] in '«“"—' or self._is_introduced(start) or self._awaits_text(start):
            return None
        # A title has its notice below it; any other paragraph must convince by itself.
        end = last if is_notice_title(line) else paragraph[-1]
        if not openings and not has_legal_phrase(line.partition(". ")[0]):
            return None
        return start if is_notice(" ".join(self._lines[start : end + 1]), bool(openings)) else None

    def _take_cards(self) -> None:
        """Blocks with an address or a phone number: at the end, or under the sender's name."""
        remaining = self._remaining()[-_CLOSING_LINES:]
        closing = True
        end = len(self._lines)
        for index in reversed(remaining):
            if index in self.evidence:
                continue
            contact = self._contact(index)
            if not contact:
                if self._is_prose(index):
                    closing, end = False, index
                continue
            top = self._card_top(index)
            is_senders = contact == "senders_address"
            if not closing:
                signed = any(self._is_signed(above) for above in range(top, index + 1))
                if not (signed or is_senders) or self._is_introduced(top):
                    continue
                end = next((i for i in range(index, end) if not self._lines[i]), end)
            elif not is_senders and self._is_in_story(top, index, contact):
                continue
            self._take(self._with_rule_above(top), self._card_end(index, end), "contact")
            end = top

    def _is_in_story(self, top: int, index: int, contact: looks.Contact) -> bool:
        if self._is_signed(top):
            return False
        if self._is_introduced(top):
            return True
        if top < index or (
            contact == "labelled"
            and self._lines[index][0] not in "+(0123456789"
            and not self._continues_story(index)
        ):
            return False
        above = self._lines[index - 1] if index > self._floor else ""
        is_wrapped = (
            bool(above)
            and not looks.is_finished(above)
            and not self._contact(index - 1)
            and not looks.is_rule(above)
        )
        return is_wrapped or contact == "bare_address"

    def _card_end(self, contact: int, end: int) -> int:
        """Below a blank line, a card goes on only with what no story would have."""
        parted = False
        for index in range(contact + 1, end):
            line = self._lines[index]
            parted = parted or not line
            if parted and index not in self.evidence and not looks.is_plainly_card_line(line):
                return index
        return end

    def _card_top(self, below: int, needs_signing: bool = False) -> int:
        """The first line of the farewell, name and job title that stand above line `below`."""
        top = below
        named = parted = signed = False
        for index in range(below - 1, max(below - _CARD_LINES, self._floor - 1), -1):
            line = self._lines[index]
            if not line or looks.is_rule(line) or index in self.evidence:
                parted = parted or top < below or (not needs_signing and named)
                continue
            if looks.is_farewell(line):
                return index
            if signed:
                break
            if self._contact(index) and not self._is_wrapped_from_story(index):
                top = index
            elif self._sender.is_named_by(line):
                top, signed = index, True
            elif not looks.is_card_line(line):
                break
            elif (
                looks.is_name_or_trade(line)
                and not (parted and named)
                and not self._is_wrapped_from_story(index)
            ):
                top, named = index, True
        is_lone_name = needs_signing and not signed and sum(map(bool, self._lines[top:below])) < 2
        return below if is_lone_name else top

    def _is_wrapped_from_story(self, index: int) -> bool:
        above = self._lines[index - 1] if index > self._floor else ""
        if not above or looks.is_finished(above) or looks.is_farewell(above):
            return False
        return (
            self._is_prose(index - 1) and len(above) < 100 and len(self._lines[index].split()) < 2
        )

    def _take_repeated(self) -> None:
        """A block that closed an earlier mail too, if it starts as a signature does."""
        remaining = self._remaining()[-_CARD_LINES:]
        for ending in self._sender.endings:
            earlier = {fold(line) for line in ending.split("\n")}
            block: list[int] = []
            for index in reversed(remaining):
                if (
                    not looks.is_short(self._lines[index])
                    or fold(self._lines[index]) not in earlier
                ):
                    break
                block.insert(0, index)
            for at, index in enumerate(block):
                if self._opens_repeated(index, block[at + 1 :]):
                    self._take(self._with_rule_above(index), block[-1] + 1, "repeated")
                    return

    def _opens_repeated(self, index: int, below: list[int]) -> bool:
        line = self._lines[index]
        if self._awaits_text(index) or self._is_introduced(index):
            return False
        if self._is_signed(index):
            return not self._continues_story(index) or looks.is_farewell(line)
        starts_paragraph = (
            not index or not self._lines[index - 1] or looks.is_finished(self._lines[index - 1])
        )
        if line.endswith(",") and below:
            return (
                starts_paragraph
                and len(line) < 60
                and self._is_signed(below[0])
                and len(below) <= 4
            )
        is_card = not any(self._is_prose(i) and self._lines[i][0] not in '«“"' for i in below)
        return (
            starts_paragraph
            and is_card
            and looks.is_plainly_card_line(line)
            and not looks.is_rule(line)
        )

    def _is_prose(self, index: int) -> bool:
        line = self._lines[index]
        return not (
            looks.is_card_line(line)
            or looks.is_rule(line)
            or self._contact(index)
            or self._is_signed(index)
            or self._is_stock([index])
        )

    def _is_signed(self, index: int) -> bool:
        line = self._lines[index]
        return looks.is_short(line) and (looks.is_farewell(line) or self._sender.is_named_by(line))

    def _is_introduced(self, index: int) -> bool:
        """Whether the story announces this line with a colon."""
        above = [line for line in self._lines[max(self._floor, index - 2) : index] if line]
        return bool(above) and above[-1].endswith(":") and not is_notice_title(above[-1])

    def _awaits_text(self, index: int) -> bool:
        """Whether this line is the first under a heading that would have no text without it."""
        if not self._floor or any(self._lines[max(1, index - _CARD_LINES) : index]):
            return False
        return looks.lacks_text(self._lines[0])

    def _contact(self, index: int) -> looks.Contact | None:
        return looks.contact_in(self._lines[index], self._sender)

    def _with_rule_above(self, index: int) -> int:
        above = [i for i in range(max(self._floor, index - 3), index) if self._lines[i]]
        return above[-1] if above and looks.is_rule(self._lines[above[-1]]) else index

    def _remaining(self) -> list[int]:
        indexes = range(self._floor, len(self._lines))
        return [index for index in indexes if self._lines[index] and index not in self.evidence]

    def _take(self, start: int, end: int, reason: Evidence) -> None:
        for index in range(start, end):
            self.evidence.setdefault(index, reason)


def _paragraphs(indexes: list[int]) -> list[list[int]]:
    paragraphs: list[list[int]] = []
    for index in indexes:
        if not paragraphs or paragraphs[-1][-1] != index - 1:
            paragraphs.append([])
        paragraphs[-1].append(index)
    return paragraphs
