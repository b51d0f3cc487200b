"""How far the calls to act have got, which the clock must know."""

from sqlalchemy import select

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Phase, Seat
from pbem.services.channels.mail.outbox import owe
from pbem.services.core.channel import Call
from pbem.services.core.game import Game
from pbem.services.views.seat_view import RECAP_TURNS


def calls_of(game: Game) -> list[Call]:
    """Returns each player's first call of this turn, or latest question, if it has left or may yet.

    One that waits for a digest does so by its reader's choice, and one that only its reader's
    server refuses must not hold up the table. The arbiter has been told of that.
    """
    seats = {seat.person_id: seat for seat in game.players if seat.occupant}
    is_ours = OutgoingMail.seat_id.in_([seat.id for seat in seats.values()])
    if game.campaign.phase == Phase.ORDERS:
        is_call = (is_ours & (OutgoingMail.kind == "call")) | (OutgoingMail.kind == "digest")
        is_call &= OutgoingMail.written_at >= game.campaign.phase_since
        order = OutgoingMail.id.asc()
    else:
        is_call = is_ours & (OutgoingMail.kind == "sent_back")
        is_call &= OutgoingMail.turn == game.status.turn
        order = OutgoingMail.id.desc()
    query = select(OutgoingMail.person_id, OutgoingMail.written_at, OutgoingMail.sent_at).where(
        OutgoingMail.person_id.in_(seats),
        is_call,
        OutgoingMail.sent_at.is_not(None) | OutgoingMail.due_at.is_not(None),
    )
    first: dict[Seat, Call] = {}
    for person_id, written_at, sent_at in game.session.execute(query.order_by(order)):
        seat = seats[person_id]
        if not (seat.person.bounced_at and seat.person.bounced_at >= written_at):
            first.setdefault(seat, Call(seat, written_at, sent_at))
    return list(first.values())


def release_calls(game: Game) -> list[Seat]:
    """Sends at once the calls that wait for a digest, and returns whose they are.

    Each takes along the last turn's report, if that was waiting with it.
    """
    awaited = {seat.id: seat for seat in game.awaited}
    held = select(OutgoingMail).where(
        OutgoingMail.seat_id.in_(awaited), OutgoingMail.digest_at.is_not(None)
    )
    uncalled = {}
    for mail in game.session.scalars(held.filter_by(kind="call")).all():
        game.session.delete(mail)
        uncalled[mail.seat_id] = awaited[mail.seat_id or 0]
    for seat in uncalled.values():
        with_report = _take_held_report(game, seat)
        owe(game, seat, "call", reports=RECAP_TURNS, with_report=with_report)
    return list(uncalled.values())


def _take_held_report(game: Game, seat: Seat) -> bool:
    """Takes the report that opened this turn out of the seat's digest, if it is the latest."""
    turn = game.status.turn
    if game.campaign.turns_published != turn - 1:
        return False
    theirs = select(OutgoingMail).filter_by(seat_id=seat.id, kind="report", turn=turn)
    held = game.session.scalars(theirs.where(OutgoingMail.digest_at.is_not(None))).all()
    for mail in held:
        game.session.delete(mail)
    return bool(held)
