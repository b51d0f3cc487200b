"""Leaves out the signatures that announce themselves: in the HTML, or by a line of two hyphens."""

from itertools import takewhile

from pbem.mail.signatures import looks
from pbem.mail.signatures.legal_notices import notice_start
from pbem.mail.signatures.section import Section
from pbem.mail.signatures.stock_lines import is_stock_line

# More prose than this in a signature is no motto.
_LONGEST_MOTTO = 300


def leave_out_html_signature(section: Section, marked: list[bool]) -> None:
    """Leaves out what the HTML calls a signature, unless the writer's cursor was inside it."""
    inside = [i for i in range(len(marked)) if marked[i] and section.lines[i]]
    if not inside or inside[0] < section.floor:
        return
    start = inside[0]
    if section.is_needed_by_heading(start) and _prose_length(section, [start]):
        return
    section.leave_out(start, start + 1, "signature")
    section.evidence |= {index: "signature" for index in range(start, len(marked)) if marked[index]}


def leave_out_delimited(section: Section) -> None:
    """Leaves out what stands under "--", unless the story goes on there."""
    below: list[int] = []
    for index in reversed(section.remaining()):
        if section.lines[index] != "--":
            below.insert(0, index)
        elif _is_signature(section, index, below):
            section.leave_out(index, max([index, *below]) + 1, "signature")
            below = []
        else:
            return


def _is_signature(section: Section, delimiter: int, below: list[int]) -> bool:
    notice = notice_start(section, below)
    body = [index for index in below if notice is None or index < notice]
    if not body or is_stock_line(" ".join(section.lines[index] for index in body)):
        return True
    prose = _prose_length(section, body)
    if prose > _LONGEST_MOTTO:
        return False
    has_its_space = section.as_written[delimiter] in ("-- ", "--\xa0")
    if has_its_space or section.is_signed(body[0]):
        return True
    first = section.lines[body[0]]
    if not (looks.is_plainly_card_line(first) or section.contact(body[0])):
        return False
    if first.isalpha() and any(section.sender.names) and body[0] + 1 not in body:
        return False  # one word, and not their name
    # A motto may close a card, but prose straight under a title is the story's next part.
    card = takewhile(lambda index: not section.is_prose(index), body)
    if any(section.contact(index) for index in card):
        return True
    return not prose


def _prose_length(section: Section, indexes: list[int]) -> int:
    prose = (section.lines[index] for index in indexes if section.is_prose(index))
    return sum(len(line) for line in prose if not is_stock_line(line))
