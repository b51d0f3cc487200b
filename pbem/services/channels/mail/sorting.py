"""What becomes of a screened mail: it is taken, held, given back or dropped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import func, select

from pbem.db.mail_tables import HeldMail
from pbem.db.order_tables import ProposalState
from pbem.db.tables import Person, Seat
from pbem.i18n import _
from pbem.mail.signatures.looks import without_prose
from pbem.orders.names import NO_NAMES
from pbem.orders.parser import Reading, parse
from pbem.orders.replies import Reply, read_reply
from pbem.orders.scrubbing import OMISSION
from pbem.orders.talk import is_courtesy
from pbem.orders.vocabulary import players_keywords
from pbem.services.channels.mail.bounces import note_bounce
from pbem.services.channels.mail.copies import send_texts_without_seat
from pbem.services.channels.mail.giving_back import as_written, give_back
from pbem.services.channels.mail.handovers import take_confirmation
from pbem.services.channels.mail.in_hand import TakenMail
from pbem.services.channels.mail.mailed_orders import answer_about_address, mail_times, take_mail
from pbem.services.channels.mail.outbox import write_to_person, write_to_seat
from pbem.services.channels.mail.repeats import (
    UNANSWERED,
    Repetition,
    earlier_mail,
    letters_of,
    repetition,
)
from pbem.services.channels.mail.screening import Screened
from pbem.services.channels.mail.team_copies import is_among_team, kept_in_team, writing_teammate
from pbem.services.channels.mail.which_campaign import ask_which_campaign, take_choice_of_campaign
from pbem.services.core.access import active_seats
from pbem.services.core.channel import notify
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.core.keeping import keep
from pbem.services.core.names import names_at
from pbem.services.core.rate_limits import RateLimit
from pbem.services.core.site import Transaction
from pbem.services.intake.player_orders import why_closed
from pbem.services.intake.settling import note_absence
from pbem.services.intake.submit import read_scrubbed
from pbem.services.notices.announcements import Announcement
from pbem.services.texts.proposals import proposals_of
from pbem.services.texts.readings import is_secret_step

HELD_NOTICES = RateLimit("held mail notices", 10)


@dataclass(frozen=True)
class ResponderNoticed(Announcement):
    """Tells the arbiters that someone's mail is no longer answered."""

    sender: Seat

    @property
    def readers(self) -> Sequence[Seat]:
        """Returns the arbiters, less the one whose mail it is."""
        return [seat for seat in self.game.arbiters if seat.id != self.sender.id]

    def headline(self) -> str:
        """Returns the warning, with the sender's name."""
        return _(
            "Mail with no order keeps coming from %(name)s, perhaps from an automatic responder. "
            "It is no longer answered, but orders still count",
            name=self.sender.name,
        )


def act_on(transaction: Transaction, mail: TakenMail, screened: Screened) -> str:
    """Does with a mail what its screening calls for, and returns its new status."""
    if screened.bounce:
        note_bounce(transaction, screened.bounce)
    if not screened.may_be_personal:
        return screened.envelope.kind
    if screened.is_reaction:
        return "reaction"
    if screened.person_id is None:
        return "stranger"
    game = Game.load(transaction, screened.campaign_id) if screened.campaign_id else None
    # A token dies when its seat changes hands.
    seats = game.everyone if game else []
    whose = (screened.seat_id, screened.addressee_id)
    seat = next((seat for seat in seats if (seat.id, seat.person_id) == whose), None)
    reply = _reply_to_question(game, screened)
    if _answers_about_address(transaction, screened, reply):
        return "read"
    if game and seat and take_confirmation(game, seat, screened, reply):
        return "read"
    if screened.counts and take_choice_of_campaign(transaction, screened):
        return "read"
    words = screened.words
    reading = read_scrubbed(game, words, seat.arbitrates) if game and seat else parse(words)
    has_heading = bool(reading.orders or any(problem.meant for problem in reading.problems))
    if screened.envelope.marked and not (has_heading or reply):
        return screened.envelope.kind
    if _is_only_emoji(screened) and not reply:
        return "reaction"

    mail.ending = without_prose(screened.ending) if screened.genuine and screened.ending else None
    repeated = None
    is_bare_keyword = any(problem.meant and not problem.text for problem in reading.problems)
    if not (reading.orders or reply or is_bare_keyword):
        earlier = earlier_mail(transaction, screened.person_id)
        repeated = repetition(screened.words, screened.answered, earlier)
        mail.gist, mail.idle_run = repeated.gist, repeated.run
    if repeated and repeated.answers_left < 0:
        if game and seat and screened.counts and not repeated.says_nothing_new:
            take_mail(game, seat, mail.received_at, screened, reading, repeated)
        _leave_unanswered(transaction, game, seat, screened, repeated)
        return UNANSWERED
    if game is None or seat is None:
        return _sort_without_seat(transaction, mail, screened, reading)
    if screened.counts:
        _note_that_mail_arrives(seat.person, screened)
        take_mail(game, seat, mail.received_at, screened, reading, repeated)
        return "read"
    return _sort_doubtful(game, seat, mail, screened, reading)


def _sort_without_seat(
    transaction: Transaction, mail: TakenMail, screened: Screened, reading: Reading
) -> str:
    """Answers, asks about or gives back a mail that is for no seat. Returns its status."""
    asked = reading.orders[0] if len(reading.orders) == 1 and not reading.problems else None
    if asked and asked.kind == "reply_texts" and screened.counts:
        send_texts_without_seat(transaction, screened, int(asked.details.get("page", 1)))
        person = transaction.session.get_one(Person, screened.addressee_id)
        if not is_courtesy(reading.loose, NO_NAMES):
            keep(transaction, person, None, "uncounted", reading.loose)
        return "read"
    # It answers a mail of ours about several campaigns, or none.
    addressee_id = screened.addressee_id if screened.seat_id is None else None
    has_words = bool(as_written(screened.words))
    if addressee_id and screened.counts and has_words and active_seats(transaction, addressee_id):
        return ask_which_campaign(transaction, mail, screened)
    if screened.sender_id:
        has_lost_seat = screened.genuine and screened.seat_id is not None
        _give_back_to_sender(transaction, screened, has_lost_seat)
    elif addressee_id:
        give_back(transaction, addressee_id, None, screened, "other_address")
    else:
        return "stranger"
    return "uncounted"


def _sort_doubtful(
    game: Game, seat: Seat, mail: TakenMail, screened: Screened, reading: Reading
) -> str:
    """Holds a mail that does not count as it is, unless it is team talk. Returns its status."""
    transaction = game.transaction
    if mate := writing_teammate(game, seat, screened):
        theirs = replace(screened, sender_id=mate.person_id)
        give_back(transaction, mate.person.id, mate, theirs, "teammate")
        return "uncounted"
    held = not screened.revoked and (screened.genuine or not is_among_team(game, seat, screened))
    if held:
        _hold(game, seat, mail, kept_in_team(game, seat, screened), reading)
    give_back(transaction, seat.person.id, seat, screened, _cause(screened), held=held)
    if not screened.genuine:
        _give_back_to_sender(transaction, screened)
    return "held" if held else "uncounted"


def _give_back_to_sender(
    transaction: Transaction, screened: Screened, has_lost_seat: bool = False
) -> None:
    if screened.sender_id:
        cause = "signed_out" if screened.genuine and screened.revoked else "no_token"
        cause = "lost_seat" if has_lost_seat else cause
        cause = "unreadable" if screened.unreadable else cause
        give_back(transaction, screened.sender_id, None, screened, cause)


def _reply_to_question(game: Game | None, screened: Screened) -> Reply | None:
    if not (screened.answered and screened.answered.question):
        return None
    if game is None:
        return read_reply(screened.words, (), NO_NAMES)
    return read_reply(screened.words, players_keywords(game.ruleset), names_at(game))


def _answers_about_address(
    transaction: Transaction, screened: Screened, reply: Reply | None
) -> bool:
    """Takes a yes or no about another address. Only the registered one can give it."""
    question = (screened.answered.question if screened.answered else None) or ""
    topic, _space, address = question.partition(" ")
    if topic != "address" or not (reply and reply.verdict) or reply.kinds:
        return False
    if not (screened.from_registered_address and screened.counts):
        return False
    person, agreed = (
        transaction.session.get_one(Person, screened.addressee_id),
        reply.verdict == "yes",
    )
    try:
        answer_about_address(transaction, person, address, agreed)
    except RefusedError:
        agreed = False
    told = {"address": address, "agreed": agreed}
    write_to_person(transaction, person, "other_address", answering=screened.envelope, **told)
    return True


def _is_only_emoji(screened: Screened) -> bool:
    """Says whether a mail is a mere reaction in emoji.

    Some programs send a reaction as an ordinary reply. To a note or invitation it is talk.
    """
    answered, words = screened.answered, screened.words.strip()
    is_talk = answered and (answered.audience or answered.kind == "invitation")
    has_emoji = any(character > "\u2100" for character in words[:20])
    return has_emoji and len(words) <= 20 and not any(map(str.isalnum, words)) and not is_talk


def _leave_unanswered(
    transaction: Transaction,
    game: Game | None,
    seat: Seat | None,
    screened: Screened,
    repeated: Repetition,
) -> None:
    """Keeps the words of a mail that gets no answer, and tells the arbiter the first time."""
    person = transaction.session.get_one(Person, screened.person_id)
    own_seat = seat if seat and seat.person_id == person.id else None
    keep(transaction, person, own_seat, "uncounted", as_written(screened.words))
    if game and own_seat and repeated.says_nothing_new:
        # What a responder says is nobody's argument, and must not hold up the review.
        for row in proposals_of(game, own_seat):
            if row.state == ProposalState.PROSE and letters_of(row.text) in letters_of(
                screened.words
            ):
                row.state = ProposalState.SET_ASIDE
                note_absence(game, own_seat)
    seats = [own_seat] if own_seat else active_seats(transaction, person.id)
    for theirs in seats if not repeated.is_known else ():
        its_game = game if game and own_seat else Game(transaction, theirs.campaign)
        notify(ResponderNoticed(its_game, theirs))


def _note_that_mail_arrives(person: Person, screened: Screened) -> None:
    answered = screened.answered
    if person.bounced_at and answered and answered.written_at > person.bounced_at:
        person.bounced_at = None


def _cause(screened: Screened) -> str:
    if screened.revoked:
        return "signed_out"
    if not screened.genuine:
        return "other_address"
    return "unreadable" if screened.unreadable else "forwarded"


def _hold(game: Game, seat: Seat, mail: TakenMail, screened: Screened, reading: Reading) -> None:
    transaction = game.transaction
    highest = select(func.max(HeldMail.number)).filter_by(campaign_id=game.campaign.id)
    arrived, _written = mail_times(mail.received_at, screened, game.now)
    held = HeldMail(
        campaign_id=game.campaign.id,
        number=(transaction.session.scalar(highest) or 0) + 1,
        seat=seat,
        inbox_id=mail.id,
        sender=screened.envelope.sender,
        cause=_cause(screened),
        words=screened.words,
        shown=screened.unreadable or _for_arbiter(game, seat, screened, reading),
        in_time_for=None if why_closed(game, seat, arrived) else game.status.turn,
    )
    transaction.session.add(held)
    for arbiter in game.arbiters:
        if HELD_NOTICES.take(transaction, arbiter.id):
            notice = write_to_seat(game, arbiter, "held", number=held.number)
            notice.question = f"held {held.number}"


def _for_arbiter(game: Game, seat: Seat, screened: Screened, reading: Reading) -> str:
    """Returns as much of a held mail as the arbiter may see.

    Team talk stays in the team, and what is secret or unsigned stays so, even in held mail.
    """
    keywords = {keyword.kind: keyword for keyword in players_keywords(game.ruleset)}
    public = [o for o in reading.orders if o.kind not in keywords or not keywords[o.kind].secret]
    public = [order for order in public if "to" not in order.details]
    if any(order.kind == "ahead" for order in reading.orders):
        public = []
    is_private = (
        len(public) < len(reading.orders)
        or any(problem.private for problem in reading.problems)
        or (screened.answered and screened.answered.is_between_players)
        or (not seat.arbitrates and is_secret_step(game, seat))
    )
    if not is_private:
        return as_written(screened.words)
    shown = [f"{game.heading(order)}\n{order.text}".strip() for order in public]
    return "\n\n".join([*shown, OMISSION])
