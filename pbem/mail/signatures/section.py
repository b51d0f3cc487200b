"""A stretch of the sender's lines in which a signature is sought, and what is found in it."""

from typing import Literal

from pbem.mail.signatures import looks

Evidence = Literal["signature", "stock_line", "contact", "legal", "repeated", "quotation"]

# How far from a section's end a closing block is sought.
_CLOSING_LINES = 100


class Section:
    """Holds a heading with the lines below it, or the lines above the first heading."""

    def __init__(self, lines: list[str], has_heading: bool, sender: looks.Sender) -> None:
        self.as_written = lines
        self.lines = [line.strip() for line in lines]
        # The first line that may be left out.
        self.floor = int(has_heading)
        self.sender = sender
        self.evidence: dict[int, Evidence] = {}

    def remaining(self) -> list[int]:
        """Returns the indexes of the last lines that have text and no evidence against them."""
        indexes = range(self.floor, len(self.lines))
        found = [index for index in indexes if self.lines[index] and index not in self.evidence]
        return found[-_CLOSING_LINES:]

    def leave_out(self, start: int, end: int, reason: Evidence) -> None:
        """Leaves these lines out, with any rule that stands above them."""
        above = [index for index in range(max(self.floor, start - 3), start) if self.lines[index]]
        if above and looks.is_rule(self.lines[above[-1]]):
            start = above[-1]
        for index in range(start, end):
            self.evidence.setdefault(index, reason)

    def above(self, index: int) -> str:
        """Returns the line right above, or nothing if that is the heading."""
        return self.lines[index - 1] if index > self.floor else ""

    def contact(self, index: int) -> looks.Contact | None:
        """Returns the kind of address or number that this line gives, if any."""
        return looks.contact_in(self.lines[index], self.sender)

    def is_signed(self, index: int) -> bool:
        """Returns whether this line starts with a farewell or with the sender's name."""
        return looks.is_signed(self.lines[index], self.sender)

    def is_prose(self, index: int) -> bool:
        """Returns whether this line is neither a card's line, a contact, a farewell nor a name."""
        line = self.lines[index]
        return not (looks.is_card_line(line) or self.contact(index) or self.is_signed(index))

    def follows_sentence(self, index: int) -> bool:
        """Returns whether no sentence is left open above this line."""
        return not self.above(index) or looks.is_finished(self.above(index))

    def continues_sentence(self, index: int) -> bool:
        """Returns whether this line carries on, in lower case, a sentence left open above it."""
        return self.lines[index][0].islower() and not self.follows_sentence(index)

    def is_introduced(self, index: int) -> bool:
        """Returns whether the story announces this line with a colon."""
        above = [line for line in self.lines[max(self.floor, index - 2) : index] if line]
        return bool(above) and above[-1].endswith(":") and not looks.is_label(above[-1])

    def is_needed_by_heading(self, index: int) -> bool:
        """Returns whether this is the first line under a heading that has no text without it."""
        if not self.floor or any(self.lines[1:index]):
            return False
        return looks.lacks_text(self.lines[0])
