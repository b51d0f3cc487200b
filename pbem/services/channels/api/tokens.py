"""A seat's tokens: making, listing and revoking them, and knowing one when it comes."""

import hashlib
import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, select

from pbem.db.api_tables import ApiToken
from pbem.db.tables import Person, Seat
from pbem.engine.written import checked_name
from pbem.i18n import _
from pbem.marks import MESSAGE_ID_PREFIX, new_token
from pbem.services.core.access import load_as_member
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.core.rate_limits import RateLimit
from pbem.services.core.site import Site, Transaction

TOKENS_PER_SEAT = 5
REQUESTS = RateLimit("api requests", 60, timedelta(minutes=1))


class UnknownTokenError(Exception):
    """Says that a token never existed, or no longer counts."""


class TooManyRequestsError(Exception):
    """Says that a token has passed its rate limit, and for how many seconds it must wait."""

    def __init__(self, wait: timedelta) -> None:
        self.seconds = math.ceil(wait.total_seconds())


@dataclass(frozen=True)
class Caller:
    """Identifies an admitted token, its campaign, and whether its seat arbitrates."""

    token_id: int
    campaign_id: int
    arbitrates: bool


@dataclass(frozen=True)
class ListedToken:
    """Describes a token for its owner's list, without the secret."""

    id: int
    name: str
    created_at: datetime
    used_at: datetime | None


def make_token(site: Site, person_id: int, slug: str, typed_name: str) -> str:
    """Makes an API token for the person's seat, and returns it. Only its hash is stored."""
    with site.writing() as transaction:
        seat = load_as_member(transaction, person_id, slug)[1]
        if (name := checked_name(typed_name)) is None:
            raise RefusedError(_("Give a name of up to 120 characters."))
        if len(_live_tokens(transaction, seat)) >= TOKENS_PER_SEAT:
            raise RefusedError(
                _("A seat can have %(limit)s tokens. Revoke one first.", limit=TOKENS_PER_SEAT)
            )
        dead = ApiToken.seat_id == seat.id, ApiToken.nonce != seat.person.nonce
        transaction.session.execute(delete(ApiToken).where(*dead))
        # In this shape, one that is pasted into an argument is scrubbed like our other secrets.
        token = MESSAGE_ID_PREFIX + new_token()
        transaction.session.add(
            ApiToken(
                seat_id=seat.id,
                person_id=person_id,
                nonce=seat.person.nonce,
                digest=_digest(token),
                name=name,
                created_at=transaction.now,
            )
        )
        return token


def tokens_of(site: Site, person_id: int, slug: str) -> list[ListedToken]:
    """Returns the tokens that still count for the person's seat in a campaign."""
    with site.reading() as transaction:
        tokens = _live_tokens(transaction, load_as_member(transaction, person_id, slug)[1])
        return [ListedToken(t.id, t.name, t.created_at, t.used_at) for t in tokens]


def revoke_token(site: Site, person_id: int, slug: str, token_id: int) -> None:
    """Deletes a token, if it belongs to the person's seat."""
    with site.writing() as transaction:
        seat = load_as_member(transaction, person_id, slug)[1]
        transaction.session.execute(delete(ApiToken).filter_by(id=token_id, seat_id=seat.id))


def admit(site: Site, token: str) -> Caller:
    """Returns the caller that a token stands for, and counts the request.

    Unknown and throttled callers are turned away without a write.
    """
    with site.reading() as transaction:
        known, seat = _live(transaction, ApiToken.digest == _digest(token))
        _check_rate(transaction, known)
        caller = Caller(known.id, seat.campaign_id, seat.arbitrates)
    with site.writing() as transaction:
        # The lock makes the count hold across processes.
        counted = transaction.session.get(
            ApiToken, caller.token_id, with_for_update={"key_share": True}
        )
        if counted is None:
            raise UnknownTokenError
        _check_rate(transaction, counted)
        REQUESTS.count(transaction, counted.id)
        counted.used_at = transaction.now
    return caller


def seat_of(transaction: Transaction, caller: Caller) -> tuple[Game, Seat]:
    """Returns the caller's campaign and seat, and makes that seat the actor.

    The token is checked again under the campaign's lock, so that a revocation is final.
    """
    game = Game.load(transaction, caller.campaign_id)
    game.actor = seat = _live(transaction, ApiToken.id == caller.token_id)[1]
    return game, seat


def _live(transaction: Transaction, which: ColumnElement[bool]) -> tuple[ApiToken, Seat]:
    query = (
        select(ApiToken, Seat)
        .join(Seat, (Seat.id == ApiToken.seat_id) & (Seat.person_id == ApiToken.person_id))
        .join(Person, (Person.id == ApiToken.person_id) & (Person.nonce == ApiToken.nonce))
    )
    found = transaction.session.execute(query.where(which)).first()
    if found is None:
        raise UnknownTokenError
    return found[0], found[1]


def _live_tokens(transaction: Transaction, seat: Seat) -> list[ApiToken]:
    query = select(ApiToken).filter_by(seat_id=seat.id, nonce=seat.person.nonce)
    return list(transaction.session.scalars(query.order_by(ApiToken.id)))


def _check_rate(transaction: Transaction, token: ApiToken) -> None:
    if wait := REQUESTS.wait(transaction, token.id):
        raise TooManyRequestsError(wait)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
