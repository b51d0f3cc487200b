"""Noticing that someone's mail does not reach them, and saying so where it will be seen."""

from datetime import timedelta

from sqlalchemy import select

from pbem.db.mail_tables import IncomingMail, OutgoingMail
from pbem.db.tables import Person
from pbem.mail.bounce import read_bounce
from pbem.services.channels.mail.outbox import write_to_seat
from pbem.services.core.game import Game
from pbem.services.core.site import Work
from pbem.services.texts.kept import active_seats

# Mail servers give up within this time, so an older mail is not what bounced.
_BOUNCE_WINDOW = timedelta(days=7)


def note_bounce(work: Work, incoming: IncomingMail) -> None:
    bounce = read_bounce(incoming.raw)
    failed = select(OutgoingMail).where(
        OutgoingMail.sent_at > work.now - _BOUNCE_WINDOW,
        OutgoingMail.token.in_(bounce.tokens) | OutgoingMail.recipient.in_(bounce.addresses),
    )
    for mail in work.session.scalars(failed).all():
        note_undeliverable(work, mail)


def note_undeliverable(work: Work, mail: OutgoingMail) -> None:
    """Mail goes on being tried: a full mailbox is emptied sooner or later."""
    person = work.session.get_one(Person, mail.person_id)
    if person.email != mail.recipient:
        return
    already_known, person.bounced_at = person.bounced_at, work.now
    if already_known:
        return
    for seat in active_seats(work, person.id):
        if not seat.arbitrates:
            game = Game(work, seat.campaign)
            write_to_seat(game, game.arbiter, "bouncing", player=seat.key)
