"""Noncharacters, which no text holds, that say at a line's start what the line is."""

from pbem.orders.parser import OWN_QUOTE

# What the mail's HTML calls a signature.
SIGNATURE = "\ufdd4"


def without_marks(text: str) -> str:
    """Returns the text without the marks for signatures and for the sender's own quotations."""
    return text.replace(OWN_QUOTE, "").replace(SIGNATURE, "")
