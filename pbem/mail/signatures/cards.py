"""Leaves out the blocks that give an address or a phone number, as a visiting card does."""

from pbem.mail.signatures import looks
from pbem.mail.signatures.section import Section

# How many lines of farewell, name and job title may stand above a contact.
CARD_LINES = 14
# No mail program wraps narrower, so a shorter line was ended by its writer.
_WRAP_WIDTH = 40
_LONGEST_SLOGAN = 80
_OPEN_ENDS = {
    "a",
    "al",
    "con",
    "de",
    "del",
    "el",
    "en",
    "la",
    "para",
    "por",
    "y",
    "of",
    "the",
    "to",
}


def leave_out_cards(section: Section) -> None:
    """Leaves out the cards that close a section, and any above prose that are the sender's."""
    is_closing = True
    end = len(section.lines)
    for index in reversed(section.remaining()):
        if index in section.evidence:
            continue
        top = _top_of_card(section, index, is_closing)
        if top is not None:
            section.leave_out(top, _end_of_card(section, top, index, end), "contact")
            end = top
        elif section.is_prose(index):
            is_closing, end = False, index


def card_top(section: Section, below: int) -> int:
    """Returns the first line of the farewell, name and job title above line `below`."""
    top = below
    parted = signed = strayed = False
    for index in range(below - 1, max(below - CARD_LINES, section.floor - 1), -1):
        line = section.lines[index]
        if not line or looks.is_rule(line) or index in section.evidence:
            if strayed:
                break
            parted = True
        elif _is_tail_of_story(section, index):
            break
        elif looks.is_farewell(line):
            return index
        elif section.sender.is_named_by(line) and (not signed or top == index + 1):
            top, signed, strayed = index, True, False
        elif signed:
            break
        elif section.is_prose(index):
            # A job title in small letters, if the sender's name turns out to be above it.
            if parted or looks.is_finished(line) or len(line) > _LONGEST_SLOGAN:
                break
            strayed = True
        elif not strayed and _may_open_card(section, index, parted):
            top = index
    return top


def _is_tail_of_story(section: Section, index: int) -> bool:
    """Whether a line that looks like a name or a farewell is the end of a wrapped sentence."""
    if section.follows_sentence(index) or not section.is_prose(index - 1) or section.contact(index):
        return False
    last_word = section.above(index).split()[-1]
    is_left_open = last_word.casefold() in _OPEN_ENDS
    return is_left_open or section.lines[index].endswith(".")


def _may_open_card(section: Section, index: int, parted: bool) -> bool:
    line, above = section.lines[index], section.above(index)
    if looks.is_label(line):
        return True
    if not (section.contact(index) or looks.is_name_or_trade(line)):
        return False
    if parted:
        # Parted from the contact, it must be parted from the story too, and be more than a title.
        return not above and bool(section.contact(index) or section.lines[index + 1])
    is_wrapped = not section.follows_sentence(index) and section.is_prose(index - 1)
    return not is_wrapped or len(line.split()) > 1


def _top_of_card(section: Section, index: int, is_closing: bool) -> int | None:
    """Where the card starts in which this line gives a contact; None if it is no such line."""
    line, contact = section.lines[index], section.contact(index)
    if not contact and (looks.is_finished(line) or not looks.mentions_contact(line)):
        return None
    top = card_top(section, index)
    signed = any(section.is_signed(above) for above in range(top, index + 1))
    if not contact:
        return top if signed and section.above(index) and is_closing else None
    if is_closing and (signed or contact == "senders_address"):
        return top
    if section.is_introduced(top):
        return None
    if not is_closing:
        return top if signed or contact == "senders_address" else None
    if top < index:
        # "Tropas" above three figures names nobody.
        is_labelled = contact == "labelled" or looks.is_label(section.above(index))
        return top if is_labelled or " " in section.lines[top] else None
    return None if contact == "bare_address" or _ends_sentence(section, index) else top


def _ends_sentence(section: Section, index: int) -> bool:
    """Whether a contact stands alone on its line only because a sentence was wrapped there."""
    above = section.above(index)
    if section.follows_sentence(index) or looks.is_rule(above) or section.contact(index - 1):
        return False
    if section.lines[index][0] not in "+(0123456789":
        return section.continues_sentence(index)
    was_wrapped = len(above) >= _WRAP_WIDTH or above.split()[-1] in _OPEN_ENDS
    return was_wrapped or section.contact(index) == "bare_number"


def _end_of_card(section: Section, top: int, contact: int, prose: int) -> int:
    """Below a blank line, a card goes on only with what no story would have."""
    parted = False
    for index in range(contact + 1, prose):
        line = section.lines[index]
        parted = parted or not line
        if parted and index not in section.evidence and not looks.is_plainly_card_line(line):
            return index
    has_slogan = (
        not parted
        and section.remaining()[-1:] == [prose]
        and len(section.lines[prose]) <= _LONGEST_SLOGAN
        and contact - top > 1
    )
    return prose + has_slogan
