"""What people are told about their campaign's threads, through whichever channel reaches them."""

from dataclasses import dataclass, field

from pbem.db.forum_tables import Thread
from pbem.i18n import _, speaking
from pbem.reports.reach import mail_only
from pbem.services.channels.forums.places import explain_failure, label_of
from pbem.services.core.preferences import language_of
from pbem.services.core.rate_limits import RateLimit
from pbem.services.notices.announcements import Announcement
from pbem.services.notices.campaign import ArbitersNotice, SeatNotice


@dataclass(frozen=True)
class ThreadAlert(ArbitersNotice, Announcement):
    """Tells the arbiters that a thread needs them."""

    thread: Thread
    # Anyone can post in a thread, and must not be able to fill the arbiter's mailbox that way.
    limit = RateLimit("thread alerts", 10)

    def page(self) -> str:
        return "/threads"


class PostsAwait(ThreadAlert):
    """Tells of posts that count only if the arbiter accepts them."""

    def headline(self) -> str:
        return _("Forum posts await you")


@dataclass(frozen=True)
class FailureAlert(ThreadAlert):
    """Tells the arbiters of a failure, with its cause and the forum's own words."""

    cause: str = field(kw_only=True)
    said: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        with speaking(language_of(self.game.arbiter)):
            told = explain_failure(self.cause, self.said), self.advice()
        object.__setattr__(self, "text", "\n\n".join(filter(None, told)))

    def advice(self) -> str:
        """Returns what the arbiters can do about it."""
        return ""


class AccountRefused(FailureAlert):
    """Tells that the forum no longer lets the game's account in."""

    def headline(self) -> str:
        return _("The game's account cannot sign in to %(place)s", place=label_of(self.thread))

    def advice(self) -> str:
        return _(
            "It will not be tried again until you give its password on the Forums page. "
            "Meanwhile you can copy the reports by hand."
        )


class PostHeld(FailureAlert):
    """Tells that a post of ours awaits one of the forum's moderators."""

    def headline(self) -> str:
        return _("A post awaits a moderator in %(place)s", place=label_of(self.thread))

    def advice(self) -> str:
        return _("Ask a moderator to approve it, and to let the account post freely.")


class MessagesNotArriving(FailureAlert):
    """Tells that the forum has refused a private message of ours."""

    def headline(self) -> str:
        return _("A private message could not be sent in %(place)s", place=label_of(self.thread))

    def advice(self) -> str:
        return _("Orders sent by private message still count, and receipts and calls go by mail.")


class MessagesMissed(ThreadAlert):
    """Tells that more private messages came between two readings than the feed shows."""

    def headline(self) -> str:
        place = label_of(self.thread)
        return _("Private messages in %(place)s may have been missed", place=place)


@dataclass(frozen=True)
class MessagesOpened(Announcement):
    """Tells everyone to whom orders can be sent by private message."""

    account: str

    def headline(self) -> str:
        return _("You can now send orders by private message to %(name)s", name=self.account)

    def page(self) -> str:
        return "/threads"


@dataclass(frozen=True)
class WhichCampaign(SeatNotice, Announcement):
    """Asks a player which campaign their private message is for."""

    limit = RateLimit("which campaign", 3)

    def headline(self) -> str:
        return _("A private message of yours does not say which campaign it is for")

    def page(self) -> None:
        return None


class PostsNotArriving(FailureAlert):
    """Tells that the forum does not take what we post."""

    def headline(self) -> str:
        return _("Posts are not reaching %(place)s", place=label_of(self.thread))

    def advice(self) -> str:
        if self.thread.send_at is not None:
            return _("The game keeps trying. Meanwhile you can copy the reports by hand.")
        return _(
            "Later posts wait. Once it is mended, send it again from the Forums page, or skip it "
            "there. Meanwhile you can copy the reports by hand."
        )


class PostNotDrawn(ThreadAlert):
    """Tells that a fault of the server's has cost the thread a post."""

    def headline(self) -> str:
        return _(
            "The server failed to write a post for %(place)s. Tell whoever runs it",
            place=label_of(self.thread),
        )


class PostsMissed(ThreadAlert):
    """Tells that more was posted between two readings than a feed shows."""

    def headline(self) -> str:
        return _("Posts in %(place)s may have been missed", place=label_of(self.thread))


class ThreadUnreadable(ThreadAlert):
    """Tells that reading the thread has been failing for long."""

    def headline(self) -> str:
        return _("%(place)s cannot be read", place=label_of(self.thread))


@dataclass(frozen=True)
class ThreadLinked(SeatNotice, Announcement):
    """Tells someone where the reports will be published, and how to post there."""

    thread: Thread

    def headline(self) -> str:
        return _(
            "This campaign's reports will be published in %(place)s", place=label_of(self.thread)
        )

    def page(self) -> str:
        return "/threads"


@dataclass(frozen=True)
class ThreadUnlinked(Announcement):
    """Tells everyone that the game has left a thread."""

    thread: Thread

    def headline(self) -> str:
        return _("The campaign is no longer played in %(place)s", place=label_of(self.thread))


@dataclass(frozen=True)
class AccountTied(SeatNotice, Announcement):
    """Shows a player the forum account that now speaks for them."""

    def headline(self) -> str:
        return _("This forum account now posts for your seat")

    def page(self) -> str:
        return "/threads"


@dataclass(frozen=True)
class PostEditedLate(SeatNotice, Announcement):
    """Tells a player that their edit came too late."""

    def headline(self) -> str:
        return _("You edited a post after orders had closed, which changes nothing")

    def page(self) -> str:
        return "/orders"


@dataclass(frozen=True)
class PostUnreadable(SeatNotice, Announcement):
    """Tells a player that the forum gave us only part of their post."""

    def headline(self) -> str:
        return (
            _("A post of yours could not be read, so send any order in it by mail")
            if mail_only()
            else _("A post of yours could not be read, so send any order in it by mail or web")
        )

    def page(self) -> str:
        return "/orders"
