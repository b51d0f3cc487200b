"""Finds the signatures and footers in what a sender wrote, each with the evidence for it."""

from collections.abc import Iterator
from itertools import groupby, pairwise, product

from pbem.mail.signatures import looks
from pbem.mail.signatures.announced import leave_out_delimited, leave_out_html_signature
from pbem.mail.signatures.cards import leave_out_cards
from pbem.mail.signatures.legal_notices import leave_out_notices
from pbem.mail.signatures.looks import Sender
from pbem.mail.signatures.repeats import leave_out_repeated
from pbem.mail.signatures.section import Evidence, Section
from pbem.mail.signatures.stock_lines import leave_out_stock_lines

# Only the last so many of the sender's lines are searched, which bounds the time.
MAX_SEARCHED_LINES = 2_000
# Above the last so many, an order below a signature needs capitals or a colon to be noticed.
_LINES_TRIED_AS_HEADINGS = 200

# Each finds a section's end where those before it left off, and a stock line may stand anywhere.
_SEARCHES = (
    leave_out_delimited,
    leave_out_stock_lines,
    leave_out_notices,
    leave_out_cards,
    leave_out_stock_lines,
    leave_out_repeated,
)


def find_signatures(
    lines: list[str], written: list[int], in_html_signature: set[int], sender: Sender
) -> dict[int, Evidence]:
    """Returns the evidence against each line to leave out, among the indexes in `written`."""
    evidence: dict[int, Evidence] = {}
    searched = written[-MAX_SEARCHED_LINES:]
    for indexes, has_heading in _sections(lines, searched, in_html_signature, sender):
        section = Section([lines[index] for index in indexes], has_heading, sender)
        leave_out_html_signature(section, [index in in_html_signature for index in indexes])
        for search in _SEARCHES:
            search(section)
        evidence |= {indexes[offset]: reason for offset, reason in section.evidence.items()}
    if all(index in evidence for index in written if lines[index].strip()):
        return _if_nothing_else(lines, evidence, sender)
    return evidence


def _sections(
    lines: list[str], written: list[int], in_html_signature: set[int], sender: Sender
) -> Iterator[tuple[list[int], bool]]:
    """Cuts at quoted history, and above each order: people type them under a signature too."""
    tried = set(written[-_LINES_TRIED_AS_HEADINGS:])
    for _offset, run in groupby(enumerate(written), key=lambda pair: pair[1] - pair[0]):
        passage = [index for _place, index in run]
        contacts = {index for index in passage if looks.contact_in(lines[index], sender)}
        contacts |= {index - 1 for index in contacts if index and looks.is_label(lines[index - 1])}
        delimiters = {index for index in passage if lines[index].strip() == "--"}
        in_card = _near(lines, contacts, (-1, 1)) | _near(lines, delimiters, (1,))
        starts = {
            offset
            for offset, index in enumerate(passage)
            if index not in contacts
            and (index in tried or looks.plainly_may_start_order(lines[index]))
            and looks.starts_order(lines[index], index in in_card or index in in_html_signature)
        }
        for start, end in pairwise(sorted({0, *starts, len(passage)})):
            yield passage[start:end], start in starts


def _near(lines: list[str], indexes: set[int], directions: tuple[int, ...]) -> set[int]:
    """The few lines that follow each of these in its paragraph, up (-1) or down (1)."""
    near = set()
    for start, step in product(indexes, directions):
        for index in range(start + step, start + 5 * step, step):
            if not (0 <= index < len(lines) and lines[index].strip()):
                break
            near.add(index)
    return near


def _if_nothing_else(
    lines: list[str], evidence: dict[int, Evidence], sender: Sender
) -> dict[int, Evidence]:
    """A name or a number with nothing else is the message. A whole card is still a signature."""
    doubtful = {index for index, reason in evidence.items() if reason in ("contact", "repeated")}
    texts = [lines[index] for index in doubtful if lines[index].strip()]
    has_contact = any(
        looks.contact_in(text, sender) or looks.mentions_contact(text) for text in texts
    )
    # "E: ana@…" would be read as an order.
    if has_contact and (len(texts) > 1 or "@" in texts[0] or looks.is_signed(texts[0], sender)):
        return evidence
    return {index: reason for index, reason in evidence.items() if index not in doubtful}
