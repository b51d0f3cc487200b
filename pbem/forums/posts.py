"""What every connector takes and gives."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

Kind = Literal["discourse", "discord", "phpbb", "smf", "webhook"]
Cause = Literal[
    "address",  # not a thread of this kind of forum
    "private",  # leads somewhere that the operator has not allowed
    "unreachable",  # nothing was sent
    "no_answer",  # it was sent, and may have been acted on
    "busy",
    "denied",
    "gone",
    "rejected",
    "too_large",
    "unreadable",
]


@dataclass(frozen=True)
class ForumTarget:
    """Names a thread or webhook, with the credentials for it."""

    kind: Kind
    # For Discord and webhooks, itself a secret.
    url: str = field(repr=False)
    # Discourse's API key, or what signs a webhook.
    key: str = field(default="", repr=False)
    username: str = ""


@dataclass(frozen=True)
class Post:
    """Holds one forum post, in the same form for every kind of forum."""

    # Grows from each post of a thread to the next.
    number: int
    author: str
    # The forum's id for the author; None where it gives only a name.
    account: str | None
    written_at: datetime
    edited_at: datetime | None
    # Ready for the parser: no markup, and a mark in place of each quotation.
    words: str
    # False if the forum cut it and the rest could not be had.
    whole: bool = True


@dataclass(frozen=True)
class ThreadReading:
    """Holds the posts that one reading of a thread found."""

    # Oldest first.
    posts: list[Post]
    # Posts may lie between the last one known and the first of these.
    missed: bool = False


class ForumError(Exception):
    """Reports why a forum could not be read or posted to.

    It holds no address, key or text, so it can be logged and shown.
    """

    def __init__(self, cause: Cause, retry_after: timedelta | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.retry_after = retry_after
