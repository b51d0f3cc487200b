"""What can be done with a place, whatever its kind. Every failure is a ForumError."""

from collections.abc import Callable
from datetime import timedelta

from pbem.forums import discourse, phpbb, smf, webhooks
from pbem.forums.http import GuardedClient
from pbem.forums.places import checked_target
from pbem.forums.posts import ForumError, ForumTarget, Kind, ThreadReading
from pbem.forums.webhooks import is_signed

__all__ = ["PAUSE", "checked_target", "is_signed", "publish", "read_thread", "was_published"]

# The least time between two posts.
PAUSE: dict[Kind, timedelta] = {
    "discourse": timedelta(seconds=6),
    "discord": timedelta(seconds=2),
    "phpbb": timedelta(0),
    "smf": timedelta(0),
    "webhook": timedelta(0),
}

_READERS: dict[Kind, Callable[[GuardedClient, ForumTarget, int], ThreadReading]] = {
    "discourse": discourse.read_thread,
    "phpbb": phpbb.read_thread,
    "smf": smf.read_thread,
}
_PUBLISHERS: dict[Kind, Callable[[GuardedClient, ForumTarget, str], None]] = {
    "discourse": discourse.publish,
    "discord": webhooks.publish_to_discord,
    "webhook": webhooks.publish_signed,
}


def read_thread(web: GuardedClient, place: ForumTarget, since: int) -> ThreadReading:
    """Returns the visible posts numbered `since` or more; for 0, only the newest."""
    if place.kind not in _READERS:
        raise ForumError("address")
    return _READERS[place.kind](web, place, since)


def publish(web: GuardedClient, place: ForumTarget, text: str) -> None:
    """Posts a text to a thread or webhook, if its kind can be posted to."""
    if place.kind not in _PUBLISHERS:
        raise ForumError("address")
    _PUBLISHERS[place.kind](web, place, text)


def was_published(web: GuardedClient, place: ForumTarget, text: str) -> bool | None:
    """Returns whether a post that got no answer arrived, or None if there is no telling."""
    if place.kind == "discourse":
        return discourse.was_published(web, place, text)
    # A webhook's receiver drops repeats, so it is safe to send again.
    return False if place.kind == "webhook" else None
