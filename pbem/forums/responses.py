"""What a server answered, and what its status means to us."""

import codecs
import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

from pbem.forums.posts import Cause, ForumError

SHORTEST_WAIT = timedelta(seconds=1)
USUAL_WAIT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(hours=1)

_CAUSES: dict[int, Cause] = {401: "denied", 403: "denied", 404: "gone", 410: "gone"}
_CHARSET = re.compile(r"charset=\"?([\w-]+)", re.I)


@dataclass(frozen=True)
class Response:
    """Holds the status, headers and unpacked body of an HTTP response."""

    status: int
    # Names in lower case.
    headers: dict[str, str] = field(repr=False)
    body: bytes = field(repr=False)
    # Each Set-Cookie header.
    cookies: tuple[str, ...] = field(default=(), repr=False)

    @property
    def charset(self) -> str:
        """Returns the charset that it names, or else UTF-8."""
        named = _CHARSET.search(self.headers.get("content-type", ""))
        charset = named[1].lower() if named else "utf-8"
        # As in browsers, which is what the forum's members typed into.
        return "cp1252" if charset == "iso-8859-1" else charset

    def text(self) -> str:
        """Returns the body decoded by its charset."""
        try:
            # These are no charsets, and take quadratic time.
            if codecs.lookup(self.charset).name in ("punycode", "idna"):
                raise LookupError
            return self.body.decode(self.charset, "replace")
        except (LookupError, ValueError):
            raise ForumError("unreadable") from None

    def json(self) -> Any:
        """Returns the body parsed as JSON, or raises ForumError."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            raise ForumError("unreadable") from None

    def require_success(self) -> "Response":
        """Returns this response if it is a success, or raises the ForumError for its status."""
        if 200 <= self.status < 300:
            return self
        if self.status == 429:
            raise ForumError("busy", self._wait())
        if self.status >= 500:
            raise ForumError("no_answer")
        raise ForumError(_CAUSES.get(self.status, "rejected"), said=self._reason())

    def _reason(self) -> str:
        """Returns why Discourse or Discord says that it refused."""
        with suppress(ForumError, AttributeError, TypeError):
            said = self.json()
            return " ".join(said.get("errors") or [said.get("message", "")])
        return ""

    def _wait(self) -> timedelta:
        header = self.headers.get("retry-after", "")
        asked = []
        with suppress(ValueError):
            asked.append(float(header))
        with suppress(ValueError, TypeError, OverflowError):
            asked.append((parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
        with suppress(ForumError, LookupError, TypeError, ValueError, OverflowError):
            if isinstance(said := self.json(), dict):
                asked.append(float(said.get("retry_after") or said["extras"]["wait_seconds"]))
        seconds = max(filter(math.isfinite, asked), default=USUAL_WAIT.total_seconds())
        seconds = max(SHORTEST_WAIT.total_seconds(), min(seconds, LONGEST_WAIT.total_seconds()))
        return timedelta(seconds=seconds)


def past_time(written: object) -> datetime | None:
    """Returns an ISO time in UTC, or None unless it names its zone and is not in the future."""
    with suppress(ValueError, OverflowError):
        parsed = datetime.fromisoformat(str(written).strip())
        if parsed.tzinfo and parsed <= datetime.now(UTC):
            return parsed.astimezone(UTC)
    return None
