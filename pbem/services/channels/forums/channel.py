"""Forums, chat channels and webhooks, as the rest of the services see them."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from sqlalchemy import delete, select, update

from pbem.db.forum_login_tables import OutgoingMessage, WaitingMessage
from pbem.db.forum_nickname_tables import ForumNickname
from pbem.db.forum_tables import ForumAccount, Thread, ThreadPost
from pbem.db.tables import Campaign, Person, Seat
from pbem.engine.values import Json
from pbem.i18n import _
from pbem.reports.rendering import moment
from pbem.services.channels.forums.credentials import release
from pbem.services.channels.forums.dispatches import broadcast, post_everywhere
from pbem.services.channels.forums.following import read_threads
from pbem.services.channels.forums.freshness import quicken_reading, threads_behind
from pbem.services.channels.forums.linking import tell_of_threads
from pbem.services.channels.forums.message_sending import due_messages, send_messages
from pbem.services.channels.forums.message_writing import owe_calls
from pbem.services.channels.forums.places import threads_of
from pbem.services.channels.forums.sending import send_dispatches
from pbem.services.core.access import active_seats
from pbem.services.core.changes import signed
from pbem.services.core.channel import Backlog, Channel, Notice
from pbem.services.core.game import Game
from pbem.services.core.site import Job, Transaction
from pbem.services.notices import campaign as notices
from pbem.services.notices.accounts import SignedOutEverywhere
from pbem.services.notices.announcements import CalledOff, Paused, Resumed


class ForumChannel(Channel):
    """Takes orders from threads, and posts there what a spectator may know."""

    def tasks(self) -> Mapping[str, Callable[..., object]]:
        return {task.__name__: task for task in (read_threads, send_dispatches, send_messages)}

    def due_jobs(self, transaction: Transaction) -> list[Job]:
        to_read, to_send = Thread.read_at <= transaction.now, Thread.send_at <= transaction.now
        due = select(Thread.campaign_id, to_read, to_send).where(to_read | to_send)
        due = due.join(Campaign).where(Campaign.stopped_at.is_(None))
        jobs = []
        for campaign_id, is_to_read, is_to_send in transaction.session.execute(due):
            jobs += [Job("read_threads", campaign_id)] if is_to_read else []
            jobs += [Job("send_dispatches", campaign_id)] if is_to_send else []
        if transaction.session.scalar(due_messages(transaction).limit(1)):
            jobs.append(Job("send_messages"))
        return jobs

    def deliver(self, notice: Notice) -> None:
        match notice:
            case notices.Invited(game, seat) if seat.occupant:
                tell_of_threads(game, seat)
            case SignedOutEverywhere(transaction, person):
                # Any session could read the code that ties a forum account to the seat.
                for seat in active_seats(transaction, person.id):
                    tell_of_threads(Game(transaction, seat.campaign), seat)
            case notices.TurnOpened(game):
                quicken_reading(game)
                broadcast(game, "call")
                owe_calls(game, notice.readers)
            case notices.SeatCalled(game, seat) if seat.occupant:
                owe_calls(game, [seat])
            case notices.SentBack(game):
                quicken_reading(game)
            case Paused(game) | Resumed(game):
                post_everywhere(game, lambda: f"{notice.headline()}.")
            case notices.PutOnRecord(game, put):
                post_everywhere(game, signed(game, put))
            case CalledOff(game):
                for thread in threads_of(game):
                    release(game, thread)
            case notices.DeadlineMoved(game):
                broadcast(game, "deadline", lambda: _new_deadline(game))
            case notices.OrdersClosed(game):
                broadcast(game, "closed")
            case notices.ReportPublished(game):
                broadcast(game, "report")
            case notices.TurnRewound(game, entry):
                broadcast(game, "rewound", lambda: _going_back_to(entry.turn))
            case notices.SecretRedrawn(game, redrawn):
                broadcast(game, "redrawn", lambda: _new_dice(redrawn.turn, redrawn.commitment))
            case notices.CampaignEnded(game):
                broadcast(game, "ended")

    def backlog(self, game: Game, instant: datetime) -> Backlog:
        behind = threads_behind(game, instant)
        if any(thread.failing_since for thread in behind):
            return "failing"
        return "unasked" if behind else "none"

    def obstacles(self, game: Game) -> Sequence[str]:
        unsettled = (
            select(ThreadPost.id)
            .filter_by(campaign_id=game.campaign.id, in_time_for=game.status.turn)
            .where(ThreadPost.concern != "late_edit", ThreadPost.seat_id.is_not(None))
        )
        if game.session.scalar(unsettled.limit(1)):
            return [_("A player's post awaits you on the Forums page.")]
        return []

    def forget_seat(self, game: Game, seat: Seat) -> None:
        for table in (ForumAccount, ForumNickname, OutgoingMessage):
            game.session.execute(delete(table).filter_by(seat_id=seat.id))
        posted = update(ThreadPost).filter_by(seat_id=seat.id)
        game.session.execute(
            posted.values(concern=None, seat_id=None, author="", words="", late_words="")
        )

    def personal_data(self, transaction: Transaction, person: Person) -> Json:
        names = select(ForumAccount.name).join(Seat).where(Seat.person_id == person.id)
        pasted = select(ForumNickname.name).join(Seat).where(Seat.person_id == person.id)
        waiting = select(WaitingMessage.words).filter_by(person_id=person.id)
        return {
            "forum_names": list(filter(None, transaction.session.scalars(names.union(pasted)))),
            "waiting_private_messages": list(transaction.session.scalars(waiting)),
        }

    def forget_person(self, transaction: Transaction, person: Person, seats: list[int]) -> None:
        # Another player's unsent call may quote them.
        unsent = OutgoingMessage.seat_id.in_(seats), OutgoingMessage.send_at.is_not(None)
        transaction.session.execute(delete(OutgoingMessage).where(*unsent))


def _new_deadline(game: Game) -> str:
    deadline = moment(game.campaign.deadline or game.now, game.campaign.timezone)
    return _("Orders close: %(deadline)s.", deadline=deadline)


def _going_back_to(turn: int) -> str:
    return _(
        "The arbiter has gone back to turn %(turn)s. A new report will replace its last.", turn=turn
    )


def _new_dice(turn: int, commitment: str) -> str:
    news = _("The server was restored from a backup, so turn %(turn)s has new dice.", turn=turn)
    return f"{news} {_('Dice commitment')}: {commitment}"
