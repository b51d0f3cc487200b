"""The lanes of the inbox. Each is read in order of arrival, and apart from the others.

A mail's token gives it a lane as it is stored:

- A campaign's lane has the campaign's id, and the answers to mail about its seats.
- A person's lane has minus their id, and their answers to mail about no one campaign, such as a
  digest. Any of their campaigns may turn out to be meant, so later mail of those waits. Such a
  mail waits for no campaign itself, or one campaign could hold up another through it. If
  screening shows its campaign, it moves to that lane, where it has its place by its arrival.
- `TOKENLESS` has the rest, which cannot count in any campaign, and for which nothing waits.
"""

from datetime import datetime

from sqlalchemy import bindparam, case, exists, func, select, update

from pbem.db.mail_tables import AWAITS_ITS_RULESET, TOKENLESS, IncomingMail, OutgoingMail
from pbem.db.tables import Campaign, Seat
from pbem.services.core.game import Game, is_playable
from pbem.services.core.site import Transaction

# The columns of the inbox that each of our mails gives to its answers.
LANE_OF_ANSWERS = select(
    func.coalesce(Seat.campaign_id, -OutgoingMail.person_id).label("lane"),
    case((OutgoingMail.seat_id.is_(None), OutgoingMail.person_id)).label("addressee_id"),
).outerjoin_from(OutgoingMail, Seat, Seat.id == OutgoingMail.seat_id)

_IS_UNREAD_BY_THEN = (
    IncomingMail.status == "new",
    IncomingMail.received_at <= bindparam("instant"),
)
_PEOPLES_LANES = select(-Seat.person_id).where(Seat.campaign_id == bindparam("campaign"))
_UNREAD = select(
    exists().where(*_IS_UNREAD_BY_THEN, IncomingMail.lane == bindparam("campaign"))
    | exists().where(
        *_IS_UNREAD_BY_THEN, IncomingMail.lane < TOKENLESS, IncomingMail.lane.in_(_PEOPLES_LANES)
    )
)
_RESUME = (
    update(IncomingMail)
    .where(IncomingMail.status == AWAITS_ITS_RULESET, IncomingMail.lane == bindparam("campaign"))
    .values(status="new", attempts=0, rests_until=None)
)


def is_of_a_campaign(lane: int) -> bool:
    """Says whether a lane is a campaign's."""
    return lane > TOKENLESS


def is_of_a_person(lane: int) -> bool:
    """Says whether a lane is a person's."""
    return lane < TOKENLESS


def has_unread_mail(game: Game, instant: datetime) -> bool:
    """Says whether mail that is or may be this campaign's came by then, and is still unread."""
    resume_waiting_mail(game)
    asked = {"campaign": game.campaign.id, "instant": instant}
    return bool(game.transaction.connection.scalar(_UNREAD, asked))


def resume_waiting_mail(game: Game) -> None:
    """Makes a campaign's mail that awaited the ruleset unread again, unless it is stopped.

    A reader can miss a ruleset that the heartbeat never did, and then nothing else resumes it.
    """
    if game.campaign.stopped_at is None:
        game.transaction.connection.execute(_RESUME, {"campaign": game.campaign.id})


def lane_to_await_ruleset(transaction: Transaction, lane: int) -> int:
    """Returns the lane in which a mail awaits a ruleset: its own only if that is the lane's."""
    ruleset = transaction.connection.scalar(select(Campaign.ruleset).filter_by(id=lane))
    return lane if ruleset and not is_playable(ruleset) else TOKENLESS
