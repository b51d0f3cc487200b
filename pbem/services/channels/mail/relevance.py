"""Telling the game's mail from the private mail of whoever lends their mailbox."""

from sqlalchemy import exists, select

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Campaign, Seat
from pbem.engine.values import ARBITER
from pbem.mail.bounce import read_bounce
from pbem.orders.parser import parse
from pbem.services.channels.mail.in_hand import RawMail
from pbem.services.channels.mail.screening import route, screen
from pbem.services.core.game import is_playable
from pbem.services.core.site import Transaction


def worth_fetching(transaction: Transaction, headers: bytes, answers_only: bool) -> bool:
    """Says from its headers whether a mail in a polled mailbox may be the game's."""
    routed = route(transaction, RawMail(headers))
    if not routed.may_be_personal:
        # This leaves out absence notices, and our own mail to a host who also plays.
        return routed.envelope.kind == "bounce"
    return bool(routed.addressee_id or (routed.sender_id and not answers_only))


def is_for_the_game(transaction: Transaction, raw: bytes) -> bool:
    """Says whether a mail answers one of ours, is the bounce of one, or holds orders."""
    mail = RawMail(raw)
    routed = route(transaction, mail)
    if routed.addressee_id:
        return True
    if routed.envelope.kind == "bounce":
        bounce = read_bounce(raw)
        ours = exists().where(
            OutgoingMail.token.in_(bounce.tokens) | OutgoingMail.recipient.in_(bounce.addresses)
        )
        return bool(transaction.session.scalar(select(ours)))
    # A player may only be writing to a friend.
    arbitrates = exists().where(Seat.person_id == routed.sender_id, Seat.key == ARBITER)
    words = screen(transaction, mail).words
    role = None if transaction.session.scalar(select(arbitrates)) else False
    played = select(Campaign.ruleset).join(Seat).where(Seat.person_id == routed.sender_id)
    readings = (
        parse(words, role, name)
        for name in transaction.session.scalars(played.distinct())
        if is_playable(name)
    )
    return any(r.orders or any(problem.text for problem in r.problems) for r in readings)
