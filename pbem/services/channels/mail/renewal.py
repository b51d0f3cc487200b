"""What becomes of a person's mail when their address changes or they sign out everywhere."""

import re

from sqlalchemy import select, update

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import REVIEWING, Person, Phase, Seat
from pbem.db.talk_tables import Note
from pbem.i18n import _
from pbem.services.channels.mail.outbox import in_words_for, owe, write_to_seat
from pbem.services.core.access import active_seats
from pbem.services.core.game import Game
from pbem.services.core.site import Transaction
from pbem.services.talk.audiences import seat_audience
from pbem.services.views.seat_view import RECAP_TURNS

# These are meant for one address, whoever has the account by the time that they leave.
_ABOUT_AN_ADDRESS = ("new_address", "address_changed", "account_moved")
# The note that is stored when an argument is sent back.
_QUESTION = re.compile(r"#([0-9]{1,9}): (.*)", re.DOTALL)


def redirect_unsent_mail(transaction: Transaction, person: Person, address: str) -> None:
    """Has what still waits for the registered address go to the one that takes its place."""
    unsent = update(OutgoingMail).filter_by(
        person_id=person.id, recipient=person.email, sent_at=None
    )
    movable = unsent.where(OutgoingMail.kind.not_in(_ABOUT_AN_ADDRESS))
    transaction.session.execute(movable.values(recipient=address))


def renew_reply_tokens(transaction: Transaction, person: Person) -> None:
    """Revokes every token that may have left, and gives each seat a new mail to answer."""
    waits = OutgoingMail.due_at.is_not(None) | OutgoingMail.digest_at.is_not(None)
    left = update(OutgoingMail).where(
        OutgoingMail.person_id == person.id, ~waits | (OutgoingMail.attempts > 0)
    )
    transaction.session.execute(left.values(revoked=True))
    for seat in active_seats(transaction, person.id):
        game = Game(transaction, seat.campaign)
        if not call_again(game, seat):
            with in_words_for(game, seat):
                owe(game, seat, "announcement", news=_headline(), text="", path="")


def call_again(game: Game, seat: Seat) -> bool:
    """Writes afresh the mail that a seat should be answering. Returns False if there is none."""
    phase = game.campaign.phase
    if phase == Phase.ORDERS and not seat.arbitrates and seat.key in game.status.awaited:
        owe(game, seat, "call", reports=RECAP_TURNS)
    elif seat.reopened_until and (asked := _last_question(game, seat)):
        told = {"number": int(asked[1]), "question": asked[2], "audience": seat_audience(seat)}
        write_to_seat(game, seat, "sent_back", answering=None, **told)
    elif seat.arbitrates and phase in REVIEWING:
        owe(game, seat, "review")
    elif seat.arbitrates and phase == Phase.VERDICT:
        owe(game, seat, "verdict_due")
    elif not seat.accepted:
        owe(game, seat, "invitation", starting=phase != Phase.LOBBY)
    else:
        return False
    return True


def _last_question(game: Game, seat: Seat) -> re.Match[str] | None:
    notes = select(Note.text).filter_by(campaign_id=game.campaign.id, audience=seat_audience(seat))
    to_them = notes.where(Note.person_id != seat.person_id).order_by(Note.id.desc())
    return next(filter(None, map(_QUESTION.fullmatch, game.session.scalars(to_them).all())), None)


def _headline() -> str:
    return _("You are signed out everywhere. From now on, answer this mail or a later one")
