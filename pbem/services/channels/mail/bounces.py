"""Noticing that someone's mail does not reach them, and saying so where it will be seen."""

from datetime import timedelta

from sqlalchemy import select

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Person
from pbem.mail.bounce import Bounce
from pbem.services.channels.mail.outbox import write_to_seat
from pbem.services.core.access import active_seats
from pbem.services.core.game import Game
from pbem.services.core.site import Transaction

# Mail servers give up within this time, so an older mail is not what bounced.
_BOUNCE_WINDOW = timedelta(days=7)


def note_bounce(transaction: Transaction, bounce: Bounce) -> None:
    """Marks as undeliverable the recent mails whose token or address a bounce names."""
    since = transaction.now - _BOUNCE_WINDOW
    failed = select(OutgoingMail).where(
        # A mail that its server never confirmed may have left all the same.
        (OutgoingMail.sent_at > since)
        | ((OutgoingMail.unconfirmed > 0) & (OutgoingMail.written_at > since)),
        OutgoingMail.token.in_(bounce.tokens) | OutgoingMail.recipient.in_(bounce.addresses),
    )
    for mail in transaction.session.scalars(failed).all():
        note_undeliverable(transaction, mail)


def note_undeliverable(transaction: Transaction, mail: OutgoingMail) -> None:
    """Notes that a person's address bounces, and tells their arbiters the first time.

    Mail goes on being tried: a full mailbox is emptied sooner or later.
    """
    person = transaction.session.get_one(Person, mail.person_id)
    if person.email != mail.recipient:
        return
    already_known, person.bounced_at = person.bounced_at, transaction.now
    if already_known:
        return
    for seat in active_seats(transaction, person.id):
        if not seat.arbitrates:
            game = Game(transaction, seat.campaign)
            write_to_seat(game, game.arbiter, "bouncing", player=seat.key)
