"""Mail, as the rest of the services see it."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from sqlalchemy import bindparam, delete, exists, select, update

from pbem.db.mail_tables import HeldMail, IncomingMail, OutgoingMail
from pbem.db.mailing_tables import Mailing
from pbem.db.tables import Person, Seat
from pbem.db.talk_tables import UnreadNote
from pbem.engine.values import Json
from pbem.reports.views import Held
from pbem.services.channels.mail import (
    admission,
    calls,
    delivery,
    digests,
    inbox,
    lanes,
    mailings,
    packing,
    polling,
    talk_mail,
    warnings,
)
from pbem.services.channels.mail.erasure import erase_mail
from pbem.services.channels.mail.letters import write_letters
from pbem.services.channels.mail.other_addresses import other_addresses
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.channels.mail.trouble import mail_vitals
from pbem.services.core.channel import Backlog, Call, Channel, Notice
from pbem.services.core.game import Game
from pbem.services.core.site import Job, Site, Transaction

_HELD_LISTED = 20
_IS_WAITING = select(
    exists().where(IncomingMail.status == "new"),
    exists().where(Mailing.draw_at <= bindparam("now")),
    exists().where(UnreadNote.mail_at <= bindparam("now")),
)


class MailChannel(Channel):
    """Takes orders from the inbox, and tells every notice to its readers by mail."""

    def tasks(self) -> Mapping[str, Callable[..., object]]:
        return {
            "poll_mail": polling.poll_mail,
            "read_mail": inbox.read_new_mail,
            "draw_mail": mailings.draw_owed_mail,
            "send_digests": digests.send_due_digests,
            "send_talk": talk_mail.send_folded_talk,
            "send_mail": delivery.send_due_mail,
            "pack_mail": packing.pack_mail,
            "forget_mail": admission.forget_nobodys_mail,
        }

    def due_jobs(self, transaction: Transaction) -> list[Job]:
        unread, owed, talk = transaction.connection.execute(
            _IS_WAITING, {"now": transaction.now}
        ).one()
        is_due = {
            "poll_mail": polling.poll_is_due(transaction),
            "read_mail": unread,
            "draw_mail": owed,
            "send_digests": digests.digest_is_due(transaction),
            "send_talk": talk,
            "send_mail": delivery.sending_is_due(transaction),
            "pack_mail": packing.packing_is_due(transaction),
            "forget_mail": admission.has_mail_to_forget(transaction),
        }
        return [Job(task) for task in is_due if is_due[task]]

    def deliver(self, notice: Notice) -> None:
        write_letters(notice)

    def writes_outside(self, site: Site) -> bool:
        return mail_setup(site).mailbox is None

    def backlog(self, game: Game, instant: datetime) -> Backlog:
        in_mailbox = polling.mailbox_backlog(game.transaction, instant)
        if not lanes.has_unread_mail(game, instant):
            return in_mailbox
        game.transaction.jobs.add(Job("read_mail"))
        return "stored"

    def calls(self, game: Game) -> Sequence[Call]:
        return calls.calls_of(game)

    def warned_at(self, game: Game) -> datetime | None:
        return warnings.warned_at(game)

    def release_calls(self, game: Game) -> Sequence[Seat]:
        return calls.release_calls(game)

    def held(self, game: Game) -> Sequence[Held]:
        query = select(HeldMail).filter_by(campaign_id=game.campaign.id, settled=False)
        rows = game.session.scalars(query.order_by(HeldMail.number.desc()).limit(_HELD_LISTED))
        return [
            Held(row.number, row.seat.key, row.sender, row.cause, row.shown, bool(row.words))
            for row in rows
        ][::-1]

    def forget_seat(self, game: Game, seat: Seat) -> None:
        game.session.execute(update(HeldMail).filter_by(seat_id=seat.id).values(settled=True))
        theirs = delete(OutgoingMail).filter_by(seat_id=seat.id)
        game.session.execute(theirs.where(OutgoingMail.digest_at.is_not(None)))

    def personal_data(self, transaction: Transaction, person: Person) -> Json:
        mails = select(IncomingMail.raw).filter_by(person_id=person.id).order_by(IncomingMail.id)
        return {
            "other_addresses": other_addresses(transaction, person.id),
            "mails_from_you": [
                raw.decode(errors="replace") for raw in transaction.session.scalars(mails)
            ],
        }

    def forget_person(self, transaction: Transaction, person: Person, seats: list[int]) -> None:
        erase_mail(transaction, person, seats)

    def vitals(self, transaction: Transaction) -> Mapping[str, float]:
        return mail_vitals(transaction)
