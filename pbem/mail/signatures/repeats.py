"""Leaves out a block that closed an earlier mail of the same sender."""

from itertools import takewhile

from pbem.engine.texts import fold
from pbem.mail.signatures import looks
from pbem.mail.signatures.cards import CARD_LINES
from pbem.mail.signatures.section import Section


def leave_out_repeated(section: Section) -> None:
    """Leaves out a block that also closed an earlier mail of the sender's.

    It is cut only from where it starts as a signature does, since an argument may be sent twice.
    """
    upwards = section.remaining()[-CARD_LINES:][::-1]
    block = list(takewhile(lambda index: looks.fits_signature(section.lines[index]), upwards))[::-1]
    for place, index in enumerate(block):
        if _opens_signature(section, index, block[place + 1 :]) and all(
            fold(section.lines[each]) in section.sender.earlier_lines for each in block[place:]
        ):
            section.leave_out(index, block[-1] + 1, "repeated")
            return


def _opens_signature(section: Section, index: int, below: list[int]) -> bool:
    line = section.lines[index]
    if section.is_needed_by_heading(index) or section.is_introduced(index):
        return False
    if section.is_signed(index):
        return looks.is_farewell(line) or not section.continues_sentence(index)
    if not section.follows_sentence(index):
        return False
    if line.endswith(",") and below:  # a farewell of their own
        return len(line) < 60 and section.is_signed(below[0])
    has_story = any(section.is_prose(i) and section.lines[i][0] not in '«“"' for i in below)
    return not has_story and looks.is_plainly_card_line(line) and any(map(str.isalpha, line))
