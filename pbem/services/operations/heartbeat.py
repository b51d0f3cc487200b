"""Making up for what is not the players' fault: an outage, a wrong clock or a missing ruleset."""

import logging
from collections.abc import Iterator
from datetime import datetime, timedelta

from sqlalchemy import select, update

from pbem.db.server_tables import Heartbeat
from pbem.db.tables import REVIEWING, Base, Campaign, Phase, UtcDateTime
from pbem.services.core.channel import notify
from pbem.services.core.game import Game, is_playable
from pbem.services.core.rate_limits import forget_old_counts
from pbem.services.core.site import Site, Transaction
from pbem.services.notices.campaign import RulesetReturned
from pbem.services.turn import lateness, lost_time

log = logging.getLogger(__name__)

_BEAT = timedelta(seconds=10)
# A longer silence from a running server is an outage too, such as a laptop asleep.
_OUTAGE = timedelta(minutes=2)
# A smaller step back only gives players that much more time.
_WRONG_CLOCK = timedelta(days=1)
# People chose these from a calendar, whatever our clock said.
_CHOSEN_DATES = ("away_from", "away_until")


def note_alive(site: Site, starting: bool = False) -> None:
    """Notes that the server runs, and makes up for any time since it last did.

    Call it before closing anything.
    """
    with site.reading() as transaction:
        beat = transaction.session.get(Heartbeat, 1)
        if beat and not starting and abs(transaction.now - beat.at) < _BEAT:
            return
    with site.writing() as transaction:
        session, now = transaction.session, transaction.now
        beat = session.get(Heartbeat, 1, with_for_update=True) or Heartbeat(id=1, at=now)
        _stop_unplayable(transaction, min(beat.at, now))
        if beat.at - now >= _WRONG_CLOCK:
            _turn_instants_back(transaction, beat.at - now)
        elif starting or now - beat.at > _OUTAGE:
            _give_back_since(transaction, beat.at)
        _restart_playable(transaction)
        forget_old_counts(transaction)
        beat.at = now
        session.add(beat)


def _stop_unplayable(transaction: Transaction, since: datetime) -> None:
    """Takes the campaigns whose ruleset does not load out of the sweep."""
    session, running = transaction.session, Campaign.stopped_at.is_(None)
    for name in _rulesets_running(transaction):
        if not is_playable(name):
            log.error("the campaigns of %s stop until it loads again; try pbem doctor", name)
            theirs = update(Campaign).filter_by(ruleset=name).where(running)
            session.execute(theirs.values(stopped_at=since))


def _rulesets_running(transaction: Transaction) -> Iterator[str]:
    """Yields the rulesets of the campaigns that are not stopped. DISTINCT would read them all."""
    names = select(Campaign.ruleset).filter_by(stopped_at=None).order_by(Campaign.ruleset).limit(1)
    name: str | None = ""
    while name := transaction.session.scalar(names.where(Campaign.ruleset > name)):
        yield name


def _restart_playable(transaction: Transaction) -> None:
    stopped = select(Campaign.id, Campaign.ruleset).where(Campaign.stopped_at.is_not(None))
    for campaign_id, name in sorted(transaction.session.execute(stopped)):
        if is_playable(name):
            game = Game.load(transaction, campaign_id)
            since, game.campaign.stopped_at = game.campaign.stopped_at or game.now, None
            lost_time.give_back_for_outage(game, since, game.now - since <= _OUTAGE)
            lateness.give_back(game.campaign, game.now - since)
            notify(RulesetReturned(game))


def _give_back_since(transaction: Transaction, since: datetime) -> None:
    is_brief = transaction.now - since <= _OUTAGE
    running = select(Campaign.id).where(
        Campaign.phase.in_((Phase.ORDERS, *REVIEWING)),
        Campaign.stopped_at.is_(None),
        Campaign.due_at <= transaction.now if is_brief else Campaign.due_at.is_not(None),
    )
    for campaign_id in transaction.session.scalars(running.order_by(Campaign.id)).all():
        lost_time.give_back_for_outage(Game.load(transaction, campaign_id), since, is_brief)
    if not is_brief:
        lateness.give_back_to_all(transaction, transaction.now - since)


def _turn_instants_back(transaction: Transaction, error: timedelta) -> None:
    """Moves back every stored instant that was set while the clock ran ahead by `error`."""
    session, now = transaction.session, transaction.now
    # A campaign that was paused before the clock went wrong got no new timers from it.
    paused = select(Campaign.id).where(Campaign.paused_at <= now)
    for table in Base.metadata.sorted_tables:
        for column in table.c:
            if not isinstance(column.type, UtcDateTime) or column.name in _CHOSEN_DATES:
                continue
            wrong = column > now + error / 2
            if table is Campaign.__table__:
                wrong &= table.c.id.not_in(paused)
            for instant in session.scalars(
                select(column).where(wrong).distinct().order_by(column)
            ).all():
                moved = update(table).where(wrong, column == instant)
                session.execute(moved.values({column: instant - error}))
