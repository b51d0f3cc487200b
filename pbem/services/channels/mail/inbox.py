"""Incoming mail is stored first, whole, and read afterwards, by any number of readers."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import bindparam, exists, select, update
from sqlalchemy.exc import IntegrityError, OperationalError
from sqlalchemy.orm import aliased

from pbem.db.database import Lock, is_contention
from pbem.db.lasting_locks import LastingLocks
from pbem.db.mail_tables import AWAITS_ITS_RULESET, TOKENLESS, IncomingMail
from pbem.i18n import _, speaking
from pbem.services.channels.mail import lanes
from pbem.services.channels.mail.arrivals import Arriving
from pbem.services.channels.mail.in_hand import TakenMail
from pbem.services.channels.mail.rota import MAX_ATTEMPTS, Rota, put_back
from pbem.services.channels.mail.screening import Screened, route, screen
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.channels.mail.sorting import act_on
from pbem.services.channels.mail.which_campaign import campaign_meant
from pbem.services.core.errors import CampaignStoppedError
from pbem.services.core.game import Game
from pbem.services.core.site import Job, Site, Transaction
from pbem.services.story.redrawing_first import with_pictures_ready

log = logging.getLogger(__name__)

# A sender waits on the line for a store, and not for a reading, so in a burst storing goes first.
_LULL_SECONDS = 0.004
_LONGEST_DEFERRAL_SECONDS = 0.2
# How long readers leave a mail alone after it has had to give way to another writer.
_REST_AFTER_GIVING_WAY = timedelta(seconds=1)
_NO_REST = timedelta()

_other = aliased(IncomingMail)
_LOCK_UNREAD = (
    select(
        exists().where(_other.fingerprint == bindparam("fingerprint")).label("is_copy"),
        exists()
        .where(_other.status == AWAITS_ITS_RULESET, _other.lane == IncomingMail.lane)
        .where(IncomingMail.lane > TOKENLESS)
        .label("follows_waiting_mail"),
    )
    .select_from(IncomingMail)
    .where(IncomingMail.id == bindparam("id"), IncomingMail.status == "new")
    .with_for_update(of=IncomingMail)
)


def store_mail(
    site: Site,
    sender: str | None,
    recipients: Sequence[str],
    raw: bytes,
    received_at: datetime | None = None,
    only_an_answer: bool = False,
) -> bool:
    """Commits a mail to the inbox as it came, wakes a worker to read it, and says if it did."""
    mail_setup(site).last_arrival = time.monotonic()
    arriving = Arriving(sender, recipients, raw, received_at)
    with site.database.writing_rows() as connection:
        # Stamped under the lock that closing waits for, so no turn closes between stamp and commit.
        site.database.lock(connection, Lock.ARRIVAL, shared=True)
        if not arriving.store(connection, datetime.now(UTC), only_an_answer):
            return False
    mail_setup(site).last_arrival = time.monotonic()
    site.start(Job("read_mail"))
    return True


def read_new_mail(site: Site) -> None:
    """Reads mail until none is left that can be read now. Any number of these may run at once.

    A mail that breaks the reader is quarantined. One that must wait is found by the sweep.
    """
    with site.database.lasting_locks(Lock.READING_MAIL) as locks:
        _Reader(site, locks).run()


class _Reader:
    def __init__(self, site: Site, locks: LastingLocks) -> None:
        self._site, self._locks, self._rota = site, locks, Rota(locks)

    def run(self) -> None:
        mail = self._take_afresh()
        while mail:
            self._locks.release_all(but=mail.lane)
            _let_arrivals_pass(self._site)
            mail = self._read_or_set_aside(mail)

    def _take_afresh(self) -> TakenMail | None:
        """Takes a mail with no lane in hand, and wakes another reader if there is more."""
        self._locks.release_all()
        database = self._site.database
        with database.writing_rows(lightly=True) as connection:
            mail = self._rota.take(connection)
            has_more = (
                mail and database.has_many_writers and self._rota.has_work_for_another(connection)
            )
        if has_more:
            self._site.start(Job("read_mail"))
        return mail

    def _read_or_set_aside(self, mail: TakenMail) -> TakenMail | None:
        """Deals with a mail, whatever goes wrong with it, and returns the next."""
        site, mail_id, lane, attempts = self._site, mail.id, mail.lane, mail.attempts
        try:
            try:
                return self._read(mail)
            except OperationalError:
                raise
            except CampaignStoppedError:
                _await_ruleset(site, mail_id, lane)
            except Exception as error:
                if isinstance(error, IntegrityError) and attempts == 1:
                    # Another reader may just have written the same row, as for a copy of this.
                    _put_back(site, mail_id, attempts, _NO_REST)
                else:
                    log.exception("mail %s could not be read and is set aside", mail_id)
                    _quarantine(site, mail_id, tell=attempts <= MAX_ATTEMPTS + 1)
        except OperationalError as error:
            # Not the mail's fault, so the attempt does not count. The sweep will bring us back.
            if not is_contention(error):
                _put_back(site, mail_id, attempts - 1, _NO_REST)
                raise
            _put_back(site, mail_id, attempts - 1, _REST_AFTER_GIVING_WAY)
        return self._take_afresh()

    def _read(self, mail: TakenMail) -> TakenMail | None:
        if mail.attempts > MAX_ATTEMPTS:
            raise RuntimeError("its readers keep dying")
        with self._site.reading() as transaction:
            screened = screen(transaction, mail)
            is_unplaced = lanes.is_of_a_person(mail.lane)
            moves_to = campaign_meant(transaction, screened) if is_unplaced else None
        # Redrawing its pictures needs the room.
        mail.raw = b""

        def settle() -> TakenMail | None:
            # The mail is safe on the disk, and no answer to it leaves until this is too.
            with self._site.writing(lightly=True) as transaction:
                _settle(transaction, mail, screened, moves_to)
                transaction.session.flush()
                # In the same commit, since each one is costly.
                return self._rota.take(transaction.connection)

        following = with_pictures_ready(settle)
        if following is None and self._site.database.has_many_writers:
            # A reader that was woken for newer mail may have found our lane locked, and left.
            return self._take_afresh()
        return following


def _let_arrivals_pass(site: Site) -> None:
    give_up = time.monotonic() + _LONGEST_DEFERRAL_SECONDS
    while (now := time.monotonic()) < give_up and now - mail_setup(
        site
    ).last_arrival < _LULL_SECONDS:
        time.sleep(_LULL_SECONDS)


def _settle(
    transaction: Transaction, mail: TakenMail, screened: Screened, moves_to: int | None = None
) -> None:
    """Acts on a mail that is still unread, or moves it to the lane of its campaign."""
    connection = transaction.connection
    transaction.site.database.limit_waits(connection)
    asked = {"id": mail.id, "fingerprint": screened.fingerprint}
    found = connection.execute(_LOCK_UNREAD, asked).first()
    if found is None:
        return
    if moves_to:
        mail.store(connection, lane=moves_to, attempts=0, rests_until=None)
    elif found.follows_waiting_mail:
        game = Game.load(transaction, mail.lane)
        mail.store(connection, status=AWAITS_ITS_RULESET, rests_until=None)
        lanes.resume_waiting_mail(game)
    elif found.is_copy:
        mail.store(connection, status="copy", person_id=screened.person_id)
    else:
        with speaking(screened.language):
            status = act_on(transaction, mail, screened)
        whose, fingerprint = screened.person_id, screened.fingerprint
        mail.store(connection, status=status, person_id=whose, fingerprint=fingerprint)


def _quarantine(site: Site, mail_id: int, tell: bool) -> None:
    """Sets a mail aside, and with `tell` tries to tell its sender.

    One mail that breaks the reader must not hold up the rest, nor go unanswered.
    """
    try:
        if tell:
            with site.reading() as transaction:
                mail = TakenMail.load(transaction.connection, mail_id)
                routed = route(transaction, mail)
            with speaking(routed.language):
                reason = _("The server failed while reading it. The host has a copy.")
            with site.writing() as transaction:
                _settle(transaction, mail, replace(routed, unreadable=reason))
    except OperationalError:
        raise
    except Exception:
        log.exception("the sender of mail %s could not be told", mail_id)
    with site.database.writing_rows() as connection:
        connection.execute(update(IncomingMail).filter_by(id=mail_id).values(status="quarantined"))


def _await_ruleset(site: Site, mail_id: int, lane: int) -> None:
    with site.writing() as transaction:
        waiting = update(IncomingMail).filter_by(id=mail_id, status="new")
        lane = lanes.lane_to_await_ruleset(transaction, lane)
        transaction.connection.execute(
            waiting.values(status=AWAITS_ITS_RULESET, lane=lane, rests_until=None)
        )


def _put_back(site: Site, mail_id: int, attempts: int, rest: timedelta) -> None:
    with site.database.writing_rows() as connection:
        put_back(connection, mail_id, attempts, rest)
