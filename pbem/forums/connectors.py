"""What can be done with a place, whatever its kind. Every failure is a ForumError."""

import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from pbem.forums import discourse, phpbb, phpbb_member, smf, smf_member, webhooks
from pbem.forums.browser import Browser, MemberPages
from pbem.forums.guard import split_url
from pbem.forums.http import GuardedClient
from pbem.forums.places import checked_target
from pbem.forums.posts import ForumError, ForumTarget, Kind, Member, Outcome, ThreadReading
from pbem.forums.webhooks import is_signed

__all__ = [
    "PAUSE",
    "checked_target",
    "is_signed",
    "locate",
    "member_of",
    "publish",
    "read_thread",
    "sign_in",
    "stamped",
    "was_published",
]

_NAMES_A_POST = re.compile(r"[?&;/](?:msg|p)[=,][0-9]")

# The least time between two posts.
PAUSE: dict[Kind, timedelta] = {
    "discourse": timedelta(seconds=6),
    "discord": timedelta(seconds=2),
    "phpbb": timedelta(seconds=16),
    "smf": timedelta(seconds=7),
    "webhook": timedelta(0),
}

_READERS: dict[Kind, Callable[[GuardedClient, ForumTarget, int], ThreadReading]] = {
    "discourse": discourse.read_thread,
    "phpbb": phpbb.read_thread,
    "smf": smf.read_thread,
}
# The forums to which we post as a member would, through their pages.
_AS_MEMBER: dict[Kind, MemberPages] = {"smf": smf_member, "phpbb": phpbb_member}


def locate(web: GuardedClient, kind: Kind, url: str) -> ForumTarget:
    """Returns the SMF or phpBB thread that an address means, even if it names only a post."""
    try:
        return checked_target(kind, url)
    except ForumError:
        url = url.strip().partition("#")[0]
        if not _NAMES_A_POST.search(url):
            raise
    browser = Browser(web, url)
    page = browser.open(url)
    page.require_answer()
    for address in (page.url, *page.values("//link[@rel='canonical']/@href")):
        with suppress(ForumError):
            place = checked_target(kind, address)
            # A password may follow, which must go where the arbiter said.
            if split_url(place.url)[0] != split_url(url)[0]:
                break
            return place
    else:
        raise ForumError("members" if _AS_MEMBER[kind].asks_to_sign_in(page) else "gone")
    raise ForumError("moved")


def read_thread(web: GuardedClient, place: ForumTarget, since: int) -> ThreadReading:
    """Returns the visible posts numbered `since` or more; for 0, only the newest."""
    if place.kind not in _READERS:
        raise ForumError("address")
    try:
        return _READERS[place.kind](web, place, since)
    except ForumError as error:
        if place.kind in _AS_MEMBER and error.cause in ("unreadable", "denied", "gone"):
            raise _true_cause(web, place, error) from None
        raise


def member_of(browser: Browser, kind: Kind) -> Member | None:
    """Returns who the browser is signed in as, or None for a guest."""
    return _AS_MEMBER[kind].member_of(browser)


def sign_in(browser: Browser, kind: Kind, name: str, password: str) -> Member:
    """Signs the browser in with one try, and returns as whom."""
    browser.cookies.clear()
    try:
        _AS_MEMBER[kind].sign_in(browser, name, password)
    except ForumError as error:
        error.said = error.said.replace(password, "…")
        raise
    if member := member_of(browser, kind):
        return member
    raise ForumError("signed_out")


def publish(web: GuardedClient, place: ForumTarget, text: str, home: str = "") -> Outcome:
    """Posts a text to a thread or webhook. Discord wants to know our site's address, `home`.

    SMF and phpBB take a browser that is signed in.
    """
    if place.kind == "discourse":
        return discourse.publish(web, place, text)
    if place.kind == "discord":
        webhooks.publish_to_discord(web, place, text, home)
    elif place.kind == "webhook":
        webhooks.publish_signed(web, place, text)
    elif isinstance(web, Browser):
        return _AS_MEMBER[place.kind].reply(web, place, text)
    else:
        raise ForumError("signed_out")
    return "posted"


def stamped(text: str) -> str:
    """Returns a post for SMF or phpBB with a last word of its own, by which it can be found.

    Its text would not do: forums rewrite it, and two notices can be alike.
    """
    return f"{text} · {secrets.token_hex(4)}"


def was_published(
    web: GuardedClient, place: ForumTarget, text: str, since: datetime | None = None
) -> bool | None:
    """Returns whether a post, first tried at `since`, arrived; or None if there is no telling."""
    if place.kind == "discourse":
        return discourse.was_published(web, place, text, since)
    if isinstance(web, Browser):
        return _AS_MEMBER[place.kind].holds(web, place, text.split()[-1], since)
    # A webhook's receiver drops repeats, so it is safe to send again.
    return False if place.kind == "webhook" else None


def _true_cause(web: GuardedClient, place: ForumTarget, error: ForumError) -> ForumError:
    """Tells from the thread's own page why its feed failed."""
    is_member = isinstance(web, Browser)
    browser = web if isinstance(web, Browser) else Browser(web, place.url)
    page = browser.open(place.url)
    if _AS_MEMBER[place.kind].asks_to_sign_in(page):
        return ForumError("signed_out" if is_member else "members")
    if page.response.status == 200:
        return ForumError("unreadable")
    return ForumError("hidden") if is_member and error.cause == "denied" else error
