"""Recognises the mail that a program sends when its user taps an emoji."""

import re

from pbem.mail.mime import Part

_GMAIL_TYPE = "text/vnd.google.email-reaction+json"
_REACTED = r"rea[cg]|réag"
# Outlook writes "[like] Ana reacted to your message:" in its user's language, then a rule.
_OUTLOOK_NOTICE = re.compile(
    r"(?:\[(?:like|heart|celebrate|laugh|surprised|sad)\]\s[^\n]{1,150}"
    rf"|[^\n]{{1,150}} (?:{_REACTED})[^\n]{{0,30}} (?:mess|mens|miss|bericht)\w*"
    r"|[^\n]{1,150} Nachricht reagiert)"
    r" ?:\s+_{20}",
    re.I,
)
_WORD = re.compile(r"[^\W\d_]{2}")


def is_reaction(message: Part, body: str) -> bool:
    """Returns whether a mail is only an emoji reaction, with no words of its sender's."""
    parts = _own_parts(message)
    if any(part.get_content_type() == _GMAIL_TYPE for part in parts):
        return True
    opening = body.lstrip()[:500]
    if any(part.get_content_disposition() == "reaction" for part in parts):
        # RFC 9078 lets a reaction come with a reply, whose words must not be lost.
        line = opening.partition("\n")[0]
        return not _WORD.search(line) or bool(re.search(_REACTED, line, re.I))
    return bool(_OUTLOOK_NOTICE.match(opening))


def _own_parts(part: Part) -> list[Part]:
    """Leaves out what is attached, which may be another mail."""
    if part.get_content_maintype() != "multipart":
        return [] if part.get_content_disposition() == "attachment" else [part]
    return [own for child in part.children for own in _own_parts(child)]
