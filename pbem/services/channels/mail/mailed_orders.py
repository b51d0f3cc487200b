"""A seat's own mail, and a held one once it is let through, as a submission to the intake."""

from datetime import datetime

from sqlalchemy import select

from pbem.db.mail_tables import HeldMail, IncomingMail
from pbem.db.tables import Person, Seat
from pbem.i18n import _, speaking
from pbem.mail.attached_pictures import meant
from pbem.mailbox_names import mailbox_of
from pbem.orders.parser import Reading
from pbem.orders.scrubbing import OMISSION
from pbem.reports.receipts import Receipt
from pbem.services.accounts.registry import person_registered_at
from pbem.services.channels.mail.other_addresses import add_other_address, may_be_added
from pbem.services.channels.mail.repeats import Repetition
from pbem.services.channels.mail.screening import Screened, screen_again
from pbem.services.channels.mail.team_copies import kept_in_team
from pbem.services.core.access import load_as_arbiter
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.game import Game
from pbem.services.core.links import Key, is_mail_only, read_key
from pbem.services.core.preferences import language_of, usual_language
from pbem.services.core.site import Site, Transaction
from pbem.services.intake.submission import Policy, Submission
from pbem.services.intake.submit import read, submit


def take_mail(
    game: Game,
    seat: Seat,
    arrived_at: datetime,
    screened: Screened,
    reading: Reading,
    repeated: Repetition | None = None,
    held: HeldMail | None = None,
) -> None:
    """Submits what a seat has mailed. The reader's language must be set."""
    screened = kept_in_team(game, seat, screened)
    quoted = {picture.name for picture in screened.pictures if picture.place == "quoted"}
    receipt = Receipt(attachments=[name for name in screened.attachments if name not in quoted])
    if screened.scrubbed and any(OMISSION in order.text for order in reading.orders):
        receipt.doubts.append(
            _(
                "Where you see […], your address, a link, objectives or team talk was taken out. "
                "To say such things on purpose, put them in other words."
            )
            if is_mail_only(game.site)
            else _(
                "Where you see […], your address, a link, objectives or team talk was taken out. "
                "To use such words on purpose, paste them into the web form."
            )
        )
    if repeated and repeated.answers_left == 0:
        receipt.remarks.append(
            _("Several mails in a row have held no order. More like them get no receipt.")
        )
    if held and could_be_theirs(game.transaction, seat.person, held.sender):
        receipt.new_address = held.sender
    received_at, written_at = mail_times(arrived_at, screened, game.now)
    submission = Submission(
        text=screened.words,
        reading=reading,
        received_at=received_at,
        written_at=written_at,
        in_time_for=held.in_time_for if held else None,
        answered=screened.answered,
        reply_to=screened.envelope,
        cuts=screened.cuts,
        pictures=[(picture.name, picture.content) for picture in meant(screened.pictures)],
    )
    policy = Policy(
        prose="understand",
        proposes=True,
        answers_requests=True,
        mails="never" if repeated and repeated.answers_left < 0 else "always",
        settle_held_mail=_settle_held,
    )
    submit(game, seat, submission, policy, receipt)


def mail_times(
    arrived_at: datetime, screened: Screened, now: datetime
) -> tuple[datetime, datetime]:
    """Returns when it arrived and when it was written, neither before what it answers."""
    earliest = screened.answered.written_at if screened.answered else arrived_at
    # Our own mail was stamped by a clock that has since gone back.
    earliest = earliest if earliest <= now else arrived_at
    received_at = max(arrived_at, earliest)
    return received_at, min(max(screened.envelope.date or received_at, earliest), received_at)


def could_be_theirs(transaction: Transaction, person: Person, address: str) -> bool:
    """Says whether to ask the person about an address that answered a mail of theirs."""
    return (
        may_be_added(transaction, person, address)
        and person_registered_at(transaction, address) is None
    )


def settle_held_mail(site: Site, person_id: int, slug: str, number: int, accept: bool) -> None:
    """Accepts or discards a held mail on an arbiter's word."""
    with site.writing() as transaction:
        if not _settle_held(load_as_arbiter(transaction, person_id, slug), number, accept):
            raise RefusedError(_("No held mail has the number %(number)s.", number=number))


def address_in_agreement(site: Site, key: str) -> tuple[Key, str]:
    """Returns what a link about another address says, and its reader's language."""
    with site.reading() as transaction:
        person, agreement = _agreement(transaction, key)
        return agreement, usual_language(transaction, person)


def agree_by_link(site: Site, key: str) -> None:
    """Adds the other address that a link asks about, and takes what is held from it."""
    with site.writing() as transaction:
        person, agreement = _agreement(transaction, key)
        answer_about_address(transaction, person, agreement.address, agreed=True)


def answer_about_address(
    transaction: Transaction, person: Person, address: str, agreed: bool
) -> None:
    """Adds the address and takes what is held from it or, if it is not theirs, drops that."""
    if agreed:
        add_other_address(transaction, person, address)
    theirs = select(HeldMail).join(Seat).where(Seat.person_id == person.id, ~HeldMail.settled)
    waiting = transaction.session.scalars(
        theirs.order_by(HeldMail.campaign_id, HeldMail.number)
    ).all()
    for held in waiting:
        if held.cause == "other_address" and mailbox_of(held.sender) == mailbox_of(address):
            _settle_held(Game.load(transaction, held.campaign_id), held.number, agreed)


def _agreement(transaction: Transaction, key: str) -> tuple[Person, Key]:
    agreement = read_key(transaction.site, "other-address", key)
    person = transaction.session.get(Person, agreement.person_id)
    if agreement.expired or person is None or person.nonce != agreement.nonce:
        raise NotFoundError
    return person, agreement


def _settle_held(game: Game, which: int | Seat, accept: bool) -> bool:
    """Settles the held mail with that number, or a seat's oldest. Returns whether there is one."""
    session = game.session
    waiting = select(HeldMail).filter_by(campaign_id=game.campaign.id, settled=False)
    if isinstance(which, Seat):
        waiting = waiting.filter_by(seat_id=which.id).order_by(HeldMail.number)
    else:
        waiting = waiting.filter_by(number=which)
    held = session.scalar(waiting)
    if held is None:
        return False
    held.settled = True
    game.add_to_journal("held_mail", number=held.number, accepted=accept)
    if accept:
        mail = session.get_one(IncomingMail, held.inbox_id)
        screened = screen_again(game.transaction, mail, held.words)
        with speaking(language_of(held.seat)):
            reading = read(game, held.words, held.seat.arbitrates)
            take_mail(game, held.seat, mail.received_at, screened, reading, held=held)
    return True
