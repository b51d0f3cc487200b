"""Whose fault it is when an SMTP server turns a mail down. The codes are those of RFC 3463."""

import re
from typing import Literal

Fault = Literal["recipient", "message", "host"]

_ENHANCED = re.compile(r"[45]\.(\d{1,3}\.\d{1,3})\b")
# x.1.0 is left out, because Postfix also uses it for an unknown sender.
_BAD_MAILBOX = ("1.1", "1.2", "1.3", "1.4", "1.6", "1.10")
_MAILBOX_SHUT_OR_FULL = ("2.1", "2.2")
_BAD_MESSAGE = ("2.3", "3.4", "6.")
# The sender's address, the mail system, the network and quotas, the protocol, policy.
_HOSTS_TO_MEND = ("1.7", "1.8", "3.", "4.", "5.1", "5.3", "7.")
_HOSTS_WORDS = re.compile(
    r"relay|auth|sender|sending|send ?as|quota|limit|too many|\brate\b|block|blacklist|suspend"
    r"|rcpthosts|\bhelo\b|\btls\b",
    re.I,
)
# Amazon SES, of an address that the host has yet to register. To RCPT it means an unknown one.
_UNVERIFIED = re.compile(r"not verified|unverified")


class SmtpRefusedError(Exception):
    """Reports that this mail did not leave, though others still may."""

    def __init__(self, status: str, fault: Fault, permanent: bool = False, said: str = "") -> None:
        super().__init__(f"{status} {said}".strip())
        # Fit for a log, unlike what the server said, which may quote the mail.
        self.status = status
        self.fault = fault
        self.permanent = permanent


class UnconfirmedError(SmtpRefusedError):
    """Reports that the server got the whole mail and gave no answer, so it may have left."""

    def __init__(self) -> None:
        super().__init__("no answer after the message, which may have been delivered", "message")


def refusal(code: int, said: str, recipient: str, to_rcpt: bool) -> SmtpRefusedError:
    """Returns the error for an SMTP refusal, with whose fault it is and whether it is final.

    `to_rcpt` says that the answer was to RCPT, so the server had not yet seen the message.
    """
    enhanced = _ENHANCED.match(said)
    detail = enhanced[1] if enhanced else ""
    fault = _fault(code, detail, said.lower().replace(recipient.lower(), ""), to_rcpt)
    # What the host can mend, or only has to wait out, is never the end of a mail.
    permanent = code >= 500 and fault != "host"
    if enhanced:
        return SmtpRefusedError(
            f"{code} {enhanced[0]}", fault, permanent, said[enhanced.end() + 1 :]
        )
    return SmtpRefusedError(str(code), fault, permanent, said)


def _fault(code: int, detail: str, words: str, to_rcpt: bool) -> Fault:
    if detail in _BAD_MAILBOX or (to_rcpt and detail in _MAILBOX_SHUT_OR_FULL):
        return "host" if "sender" in words else "recipient"
    if detail.startswith(_BAD_MESSAGE) or (code == 552 and "size" in words):
        return "message"
    if code in (421, 503, 530, 535) or detail.startswith(_HOSTS_TO_MEND):
        return "host"
    if _HOSTS_WORDS.search(words) or (_UNVERIFIED.search(words) and not to_rcpt):
        return "host"
    return "recipient" if to_rcpt else "message"
