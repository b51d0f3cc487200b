"""Noncharacters, which no text holds, that say at a line's start what the line is."""

# A quotation that is part of the sender's own text.
OWN_QUOTE = "\ufdd3"
# What the mail's HTML calls a signature.
SIGNATURE = "\ufdd4"


def without_marks(text: str) -> str:
    return text.replace(OWN_QUOTE, "").replace(SIGNATURE, "")
