"""Writing afresh the invitations and calls that nobody can answer, once the mailbox is right."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, select

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import REVIEWING, Campaign, Person, Phase, Seat
from pbem.i18n import _
from pbem.mail.mailbox import CaptureFolder
from pbem.services.channels.mail.outbox import in_words_for, owe, write_to_person
from pbem.services.channels.mail.renewal import call_again
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.core.game import Game, is_playable
from pbem.services.core.site import Site, Transaction
from pbem.services.turn import lost_time


def resend_captured(site: Site, folder: CaptureFolder) -> int:
    """Sends what was only captured and still matters, if mail now leaves. Returns to how many.

    It can run again, since a mail that has been written afresh is no longer only captured.
    """
    if mail_setup(site).mailbox or not folder.names():
        return 0
    told = set()
    for campaign_id in _running(site):
        with site.writing() as transaction:
            told |= _resend_in(Game.load(transaction, campaign_id), folder)
    with site.writing() as transaction:
        for person in transaction.session.scalars(select(Person).filter_by(may_create=True)).all():
            invited = OutgoingMail.kind == "host_invitation"
            if _lost_since(transaction, person.id, invited, folder):
                write_to_person(transaction, person, "host_invitation")
                told.add(person.id)
    return len(told)


def announce_new_address(site: Site) -> int:
    """Gives everyone a mail to answer, as the old address is no longer read. Returns how many."""
    told = set()
    for campaign_id in _running(site):
        with site.writing() as transaction:
            game = Game.load(transaction, campaign_id)
            for seat in _taken_seats(game):
                with in_words_for(game, seat):
                    owe(game, seat, "announcement", news=_new_address(), text="", path="")
                call_again(game, seat)
                told.add(seat.person_id)
    return len(told)


def _new_address() -> str:
    return _("The game has a new mail address. From now on, answer this mail or a later one")


def _running(site: Site) -> list[int]:
    query = select(Campaign.id, Campaign.ruleset).where(Campaign.phase != Phase.ENDED)
    with site.reading() as transaction:
        return [row.id for row in transaction.session.execute(query) if is_playable(row.ruleset)]


def _taken_seats(game: Game) -> Sequence[Seat]:
    return [seat for seat in (*game.arbiters, *game.players) if seat.occupant]


def _resend_in(game: Game, folder: CaptureFolder) -> set[int | None]:
    seats, phase = _taken_seats(game), game.campaign.phase
    uninvited = [seat for seat in seats if _lacks_invitation(game, seat, folder)]
    uncalled = {seat: since for seat in seats if (since := _lacks_call(game, seat, folder))}
    # First, so that the new mails tell the new deadline.
    lost_time.give_back_for_lost_calls(game, uncalled)
    for seat in uninvited:
        owe(game, seat, "invitation", starting=phase != Phase.LOBBY)
    for seat in uncalled:
        call_again(game, seat)
    return {seat.person_id for seat in (*uninvited, *uncalled)}


def _lacks_invitation(game: Game, seat: Seat, folder: CaptureFolder) -> bool:
    # An arbiter steers by answering theirs, until the first review comes.
    steers = seat.arbitrates and not game.campaign.turns_published
    steers &= game.campaign.phase in (Phase.LOBBY, Phase.ORDERS)
    if seat.accepted and not steers:
        return False
    theirs = (OutgoingMail.seat_id == seat.id) & (OutgoingMail.kind == "invitation")
    return _lost_since(game.transaction, seat.person_id, theirs, folder) is not None


def _lacks_call(game: Game, seat: Seat, folder: CaptureFolder) -> datetime | None:
    """Returns since when a seat has been awaited without being told, or None."""
    phase = game.campaign.phase
    if seat.arbitrates and phase in (*REVIEWING, Phase.VERDICT):
        kind = "verdict_due" if phase == Phase.VERDICT else "review"
    elif seat in game.awaited and not (phase == Phase.ORDERS and game.campaign.closed_early):
        kind = "call" if phase == Phase.ORDERS else "sent_back"
    else:
        return None
    own = (OutgoingMail.seat_id == seat.id) & (OutgoingMail.kind == kind)
    own &= OutgoingMail.turn == game.status.turn
    digest = (OutgoingMail.kind == "digest") & (
        OutgoingMail.written_at >= game.campaign.phase_since
    )
    return _lost_since(game.transaction, seat.person_id, own | digest, folder)


def _lost_since(
    transaction: Transaction,
    person_id: int | None,
    which: ColumnElement[bool],
    folder: CaptureFolder,
) -> datetime | None:
    """Returns when the first of these mails was written, if every one was only captured."""
    query = select(OutgoingMail.id, OutgoingMail.token, OutgoingMail.written_at).filter_by(
        person_id=person_id
    )
    mails = transaction.session.execute(query.where(which).order_by(OutgoingMail.id)).all()
    return (
        mails[0].written_at
        if mails and all(_is_in(folder, mail.id, mail.token) for mail in mails)
        else None
    )


def _is_in(folder: CaptureFolder, mail_id: int, token: str) -> bool:
    try:
        # After a restore, the file of that number can be another database's mail.
        return token in str(folder.read(f"{mail_id:09}", headers_only=True)["Message-ID"])
    except FileNotFoundError:
        return False
