"""A campaign as a service holds it: locked, with its rules and position at hand."""

from collections.abc import Sequence
from datetime import datetime
from functools import reduce
from typing import Any

from sqlalchemy import bindparam, select
from sqlalchemy.orm.attributes import set_committed_value

from pbem.db.chains import add_to_journal, add_to_record, store_texts
from pbem.db.forum_tables import ThreadPost
from pbem.db.tables import AWAITING_A_YES, Campaign, Phase, Proposal, Seat
from pbem.engine.orders import Order
from pbem.engine.protocol import Command, Decision, Give, Passage, Publish, Roll, Status
from pbem.engine.schedule import Schedule
from pbem.engine.texts import MAX_TEXT_LENGTH, TextId, Texts, canonical
from pbem.engine.values import ARBITER, TEXT_FIELD, Fields, Frozen, Refusal
from pbem.i18n import _
from pbem.orders.scrubbing import scrub
from pbem.orders.vocabulary import heading_of
from pbem.record.entries import Entry
from pbem.rulesets import ruleset_named
from pbem.services.core.site import NotFoundError, RefusedError, Transaction


def _campaign_where(column: Any) -> dict[bool, Any]:
    """For reading, and for writing."""
    query = select(Campaign).where(column == bindparam("key"))
    # Not FOR UPDATE, which would also hold up whoever merely adds a row that refers to it.
    locked = query.with_for_update(key_share=True).execution_options(populate_existing=True)
    return {False: query, True: locked}


_BY_ID, _BY_SLUG = _campaign_where(Campaign.id), _campaign_where(Campaign.slug)
_SEATS = (
    select(Seat)
    .filter_by(campaign_id=bindparam("campaign"))
    .order_by(Seat.id)
    .execution_options(populate_existing=True)
)
_UNSETTLED_POST = (
    select(ThreadPost.id)
    .filter_by(campaign_id=bindparam("campaign"), in_time_for=bindparam("turn"))
    .where(ThreadPost.concern != "late_edit", ThreadPost.seat_id.is_not(None))
    .limit(1)
)
_PROPOSERS = (
    select(Proposal.seat_id)
    .filter_by(campaign_id=bindparam("campaign"), hidden=False)
    .where(Proposal.state.in_(AWAITING_A_YES))
)


class Game:
    def __init__(self, transaction: Transaction, campaign: Campaign) -> None:
        self.transaction = transaction
        self.site, self.session, self.now = transaction.site, transaction.session, transaction.now
        self.campaign = campaign
        self.ruleset = ruleset_named(campaign.ruleset)
        self.position: Frozen = self.ruleset.load_position(campaign.position)
        self.seats = {seat.key: seat for seat in campaign.seats}
        # Whoever this transaction acts for, if anyone.
        self.actor: Seat | None = None
        self._status: tuple[Frozen, Status] | None = None

    @classmethod
    def load(cls, transaction: Transaction, key: int | str) -> "Game":
        """By id or slug. In a writing transaction this waits to be the campaign's one writer."""
        query = _BY_ID if isinstance(key, int) else _BY_SLUG
        campaign = transaction.session.scalar(query[transaction.writes], {"key": key})
        if campaign is None:
            raise NotFoundError
        # Read after the lock, and afresh: whatever was read before it may be out of date.
        seats = transaction.session.scalars(_SEATS, {"campaign": campaign.id}).all()
        set_committed_value(campaign, "seats", seats)
        return cls(transaction, campaign)

    @property
    def status(self) -> Status:
        if self._status is None or self._status[0] is not self.position:
            self._status = self.position, self.ruleset.status(self.position)
        return self._status[1]

    @property
    def standing(self) -> Sequence[Passage]:
        return self.ruleset.standing(self.position)

    @property
    def schedule(self) -> Schedule:
        return Schedule.model_validate(self.campaign.schedule)

    @property
    def arbiter(self) -> Seat:
        return self.seats[ARBITER]

    @property
    def acting_arbiter(self) -> Seat:
        """The arbiter or the assistant, whichever is at work."""
        return self.actor if self.actor and self.actor.arbitrates else self.arbiter

    @property
    def arbiters(self) -> list[Seat]:
        """The arbiter and any assistant."""
        return [seat for seat in self.everyone if seat.arbitrates]

    @property
    def players(self) -> list[Seat]:
        return [seat for seat in self.seats.values() if not seat.arbitrates]

    @property
    def everyone(self) -> list[Seat]:
        """The seats that someone holds."""
        return [seat for seat in self.seats.values() if seat.occupant]

    @property
    def awaited(self) -> list[Seat]:
        if self.campaign.phase != Phase.ORDERS:
            return [seat for seat in self.players if seat.reopened_until]
        status = self.status
        seats = [self.seats[key] for key in status.awaited]
        return [
            seat
            for seat in seats
            if seat.occupant and seat.ready_turn != status.turn and not self._is_excused(seat)
        ]

    @property
    def has_thrown_dice(self) -> bool:
        return self.campaign.phase in (Phase.ROLLING, Phase.NARRATION) and self.status.needs_rating

    @property
    def may_change_orders(self) -> bool:
        """Texts are frozen once a die has depended on them."""
        playing = self.campaign.phase in (Phase.ORDERS, Phase.REVIEW, Phase.NARRATION)
        return playing and not self.has_thrown_dice and not self.campaign.correcting

    @property
    def may_correct(self) -> bool:
        return self.campaign.last_rolled is not None and not self.has_thrown_dice

    def player(self, key: str) -> Seat:
        if key not in self.seats or self.seats[key].arbitrates:
            raise NotFoundError
        return self.seats[key]

    def attempt(self, command: Command) -> Decision:
        """Asks the rules, and carries out what they accept."""
        decision = self.ruleset.decide(self.position, command)
        if decision.events:
            seat = command.seat if isinstance(command, Give) else ARBITER
            author = self.acting_arbiter if seat == ARBITER else self.seats[seat]
            store_texts(self.session, self.campaign, decision.texts, author.person_id)
            for event in decision.events:
                self.position = self.ruleset.apply(self.position, event)
                self.add_to_journal("game", event=event.as_json())
            self.campaign.position = self.position.as_json()
        return decision

    def carry_out(self, command: Command) -> Decision:
        decision = self.attempt(command)
        if decision.refusals:
            raise RefusedError(*map(self.explain, decision.refusals))
        return decision

    def obstacles(self) -> list[str]:
        """All that a review lacks before it can be rolled and published."""
        position = self.position
        refusals: Sequence[Refusal] = ()
        if self.campaign.phase in (Phase.REVIEW, Phase.ROLLING):
            # Any dice will do to look past the roll; the real ones stay unthrown.
            roll = self.ruleset.decide(position, Roll(lambda _number, _text, _nth: 1))
            position, refusals = reduce(self.ruleset.apply, roll.events, position), roll.refusals
        elif self.campaign.phase != Phase.NARRATION:
            return []
        refusals = refusals or self.ruleset.decide(position, Publish()).refusals
        return [*self.waiting_for_answers(), *map(self.explain, refusals)]

    def waiting_for_answers(self) -> list[str]:
        waiting = [_("%(name)s may still answer your question.", name=s.name) for s in self.awaited]
        asked = {"campaign": self.campaign.id, "turn": self.status.turn}
        if self.may_change_orders and self.session.scalar(_UNSETTLED_POST, asked):
            waiting.append(_("A player's post awaits you on the Forums page."))
        proposers = self.session.scalars(_PROPOSERS, asked).all()
        return waiting + [
            _("Accept or discard the text of %(name)s.", name=seat.name)
            for seat in self.players
            if seat.id in proposers and self.may_change_orders
        ]

    def one_turn_later(self) -> datetime:
        return self.schedule.deadline(self.now, self.campaign.timezone)

    def halfway_to_act(self) -> datetime:
        """A call may wait for a digest until then. An arbiter has as long as a turn to act."""
        deadline = self.campaign.deadline if self.campaign.phase == Phase.ORDERS else None
        return self.now + ((deadline or self.one_turn_later()) - self.now) / 2

    def explain(self, refusal: Refusal) -> str:
        return self.ruleset.explain(refusal, {key: seat.name for key, seat in self.seats.items()})

    def heading(self, order: Order) -> str:
        return heading_of(self.ruleset, order)

    def add_to_journal(self, kind: str, **facts: Any) -> None:
        add_to_journal(self.session, self.campaign, self.now, {"kind": kind, **facts})

    def add_to_record(self, entry: Entry) -> None:
        add_to_record(self.session, self.campaign, entry)

    def store(self, text: str) -> TextId | None:
        """An arbiter's prose, for the record to refer to."""
        return self._store(text, self.acting_arbiter.person_id, is_name=False)

    def store_name(self, seat: Seat) -> TextId | None:
        return self._store(seat.name, seat.person_id, is_name=True)

    def store_setting(self, text: str) -> TextId | None:
        """A title, briefing or character is the campaign's, and outlives its author's account."""
        return self._store(text, None, is_name=False)

    def _store(self, text: str, author_id: int | None, is_name: bool) -> TextId | None:
        texts = Texts()
        identifier = texts.add_optional(text)
        store_texts(self.session, self.campaign, texts, author_id, is_name)
        return identifier

    def enter(self, phase: Phase, **facts: Any) -> None:
        self.campaign.phase = phase
        self.campaign.phase_since = self.now
        self.campaign.due_at = None
        self.campaign.stalled = self.campaign.closing_anyway = False
        for seat in self.players:
            seat.reopened_until = None
        self.add_to_journal("phase", phase=phase, **facts)

    def _is_excused(self, seat: Seat) -> bool:
        deadline = self.campaign.deadline or self.now
        return seat.is_away(self.now) and seat.is_away(deadline) and not seat.stand_in


def load_as_reader(
    transaction: Transaction, person_id: int | None, slug: str
) -> tuple[Game, Seat | None]:
    """With no seat for a spectator, where the campaign has any."""
    game = Game.load(transaction, slug)
    seat = next((seat for seat in game.everyone if seat.person_id == person_id), None)
    if seat is None and not game.campaign.public:
        raise NotFoundError
    game.actor = seat
    return game, seat


def load_as_member(transaction: Transaction, person_id: int, slug: str) -> tuple[Game, Seat]:
    game, seat = load_as_reader(transaction, person_id, slug)
    if seat is None:
        raise NotFoundError
    return game, seat


def load_as_arbiter(
    transaction: Transaction, person_id: int, slug: str, in_chief: bool = False
) -> Game:
    game, seat = load_as_member(transaction, person_id, slug)
    if not seat.arbitrates or (in_chief and seat.key != ARBITER):
        raise NotFoundError
    return game


def checked_prose(typed: str, required: bool = True) -> str:
    text = canonical(scrub(typed))
    if len(text) > MAX_TEXT_LENGTH:
        raise RefusedError(_("Shorten the text to %(limit)s characters.", limit=MAX_TEXT_LENGTH))
    if required and not text:
        raise RefusedError(_("This needs some text."))
    return text


def scrub_fields(fields: Fields) -> Fields:
    """Takes our secrets out of a form's prose, since people paste from our mails into forms."""
    return {name: scrub(v) if name.startswith(TEXT_FIELD) else v for name, v in fields.items()}
