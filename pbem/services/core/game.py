"""A campaign as a service holds it: locked, with its rules and position at hand."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, select

from pbem.db.bylines import name_id, sign
from pbem.db.chains import add_to_journal, add_to_record, authored_texts, store_texts
from pbem.db.tables import Campaign, Person, Phase, Seat
from pbem.engine.orders import Order
from pbem.engine.protocol import Command, Decision, Give, Passage, Publish, Status
from pbem.engine.schedule import Schedule
from pbem.engine.texts import TextId, Texts, text_ids_in
from pbem.engine.values import ARBITER, Frozen, Json, Refusal
from pbem.orders.vocabulary import heading_of
from pbem.record.entries import Entry, Intervention
from pbem.rulesets import RulesetUnavailableError, ruleset_named
from pbem.services.core.errors import CampaignStoppedError, NotFoundError, RefusedError
from pbem.services.core.keeping import keep
from pbem.services.core.site import Transaction


def _campaign_where(column: Any) -> dict[bool, Any]:
    """Returns the queries for a campaign by that column, keyed by whether they lock it."""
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


def is_playable(ruleset: str) -> bool:
    """Says whether the ruleset of that name is installed and loads."""
    try:
        ruleset_named(ruleset)
    except RulesetUnavailableError:
        return False
    return True


class Game:
    """Holds a campaign that a transaction has loaded, with its ruleset and position at hand."""

    def __init__(
        self, transaction: Transaction, campaign: Campaign, seats: Sequence[Seat] | None = None
    ) -> None:
        self.transaction = transaction
        self.site, self.session, self.now = transaction.site, transaction.session, transaction.now
        self.campaign = campaign
        try:
            self.ruleset = ruleset_named(campaign.ruleset)
        except RulesetUnavailableError as error:
            raise CampaignStoppedError from error
        self.position: Frozen = self.ruleset.load_position(campaign.position)
        self.seats = {seat.key: seat for seat in seats or campaign.seats}
        # Whoever this transaction acts for, if anyone.
        self.actor: Seat | None = None
        # The arbiter whose mail is being answered, and who needs no notice of what it did.
        self.gets_receipt: Seat | None = None
        self._status: tuple[Frozen, Status] | None = None
        self._schedule: tuple[Json, Schedule] | None = None

    @classmethod
    def load(cls, transaction: Transaction, key: int | str) -> "Game":
        """Loads a campaign by id or slug.

        In a writing transaction this waits to be the campaign's one writer.
        """
        query = _BY_ID if isinstance(key, int) else _BY_SLUG
        campaign = transaction.session.scalar(query[transaction.writes], {"key": key})
        if campaign is None:
            raise NotFoundError
        # Read after the lock, and afresh: whatever was read before it may be out of date.
        seats = transaction.session.scalars(_SEATS, {"campaign": campaign.id}).all()
        return cls(transaction, campaign, seats)

    @property
    def status(self) -> Status:
        """Returns what the rules say of the position, such as its turn and who is awaited."""
        if self._status is None or self._status[0] is not self.position:
            self._status = self.position, self.ruleset.status(self.position)
        return self._status[1]

    @property
    def standing(self) -> Sequence[Passage]:
        """Returns the texts that stand in the present turn."""
        return self.ruleset.standing(self.position)

    @property
    def schedule(self) -> Schedule:
        """Returns the campaign's rules for deadlines."""
        stored = self.campaign.schedule
        if self._schedule is None or self._schedule[0] is not stored:
            self._schedule = stored, Schedule.model_validate(stored)
        return self._schedule[1]

    @property
    def arbiter(self) -> Seat:
        """Returns the arbiter's seat, and never the assistant's."""
        return self.seats[ARBITER]

    @property
    def acting_arbiter(self) -> Seat:
        """Returns the arbiter or the assistant, whichever is at work."""
        return self.actor if self.actor and self.actor.arbitrates else self.arbiter

    @property
    def arbiters(self) -> list[Seat]:
        """Returns the seats of the arbiter and any assistant."""
        return [seat for seat in self.everyone if seat.arbitrates]

    @property
    def players(self) -> list[Seat]:
        """Returns the players' seats, empty ones included and retired ones not."""
        return [seat for seat in self.seats.values() if not (seat.arbitrates or seat.retired)]

    @property
    def players_by_name(self) -> dict[str, str]:
        """Returns the players' seats by the names of their holders and characters."""
        return {name: s.key for s in self.players for name in (s.character, s.name) if name}

    @property
    def everyone(self) -> list[Seat]:
        """Returns the seats that someone holds."""
        return [seat for seat in self.seats.values() if seat.occupant]

    @property
    def team_names(self) -> dict[str, str]:
        """Returns the name of each team, and nothing in a game with no teams."""
        return self.campaign.team_names if self.ruleset.manner.has_teams else {}

    @property
    def awaited(self) -> list[Seat]:
        """Returns the players who still owe orders or, once those close, have a second chance."""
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
        """Says whether a die of this turn has been thrown, or is about to be."""
        has_rolled = self.campaign.phase in (Phase.ROLLING, Phase.NARRATION)
        return has_rolled and (self.status.needs_rating or self.campaign.dice_thrown)

    @property
    def may_change_orders(self) -> bool:
        """Says whether this turn's orders can still change.

        Texts are frozen once a die has depended on them.
        """
        playing = self.campaign.phase in (Phase.ORDERS, Phase.REVIEW, Phase.NARRATION)
        return playing and not self.has_thrown_dice and not self.campaign.correcting

    @property
    def may_correct(self) -> bool:
        """Says whether the arbiter can go back to the last roll, as they can until the next."""
        return self.campaign.last_rolled is not None and not self.has_thrown_dice

    def player(self, key: str) -> Seat:
        """Returns the player's seat with that key, or raises NotFoundError."""
        if key not in self.seats or self.seats[key] not in self.players:
            raise NotFoundError
        return self.seats[key]

    def team_of(self, seat: Seat) -> str | None:
        """Returns a seat's team, or None for an arbiter or in a game with no teams."""
        return seat.team if self.ruleset.manner.has_teams else None

    def teammates(self, seat: Seat) -> list[Seat]:
        """Returns the others who hold a seat in this one's team."""
        team = self.team_of(seat)
        return [s for s in self.everyone if team and s.team == team and s is not seat]

    def attempt(self, command: Command) -> Decision:
        """Asks the rules, and carries out what they accept."""
        decision = self.ruleset.decide(self.position, command)
        if decision.events:
            before = self.position
            for event in decision.events:
                self.position = self.ruleset.apply(self.position, event)
                self.add_to_journal("game", event=event.as_json())
            stored, self.campaign.position = self.campaign.position, self.position.as_json()
            if decision.texts:
                self._store_signed(command, decision.texts, before)
            if not isinstance(command, Publish):
                dropped = set(text_ids_in(stored)) - set(text_ids_in(self.campaign.position))
                if isinstance(command, Give) and command.seat != ARBITER:
                    stood = self.ruleset.standing(before)
                    dropped -= {p.text for p in stood if p.author == command.seat}
                self._keep_dropped_rulings(dropped, list(decision.texts.values()))
        return decision

    def _keep_dropped_rulings(self, dropped: set[TextId], written: list[str]) -> None:
        """Keeps an arbiter's prose that has left the position, unless it was only added to.

        A player's is kept by whoever displaces it, who must also tell them.
        """
        if not dropped:
            return
        players = [seat.person_id for seat in self.players if seat.occupant]
        for author_id, text in authored_texts(self.session, self.campaign, dropped):
            if author_id not in players and not any(text in longer for longer in written):
                author = self.session.get_one(Person, author_id)
                seat = next((seat for seat in self.arbiters if seat.occupant is author), None)
                keep(self.transaction, author, seat, "displaced", text)

    def carry_out(self, command: Command) -> Decision:
        """Carries out a command, or raises RefusedError with the rules' reasons."""
        decision = self.attempt(command)
        if decision.refusals:
            fields = [refusal.at_fault for refusal in decision.refusals]
            raise RefusedError(*map(self.explain, decision.refusals), fields=fields)
        return decision

    def one_turn_later(self) -> datetime:
        """Returns the deadline that a turn would have if it opened now."""
        return self.schedule.deadline(self.now, self.campaign.timezone)

    def explain(self, refusal: Refusal) -> str:
        """Returns a refusal of the rules as a sentence, with the names of this table."""
        return self.ruleset.explain(refusal, {key: seat.name for key, seat in self.seats.items()})

    def heading(self, order: Order) -> str:
        """Returns an order's first line as it is best written, in the reader's language."""
        return heading_of(self.ruleset, order)

    def add_to_journal(self, kind: str, **facts: Any) -> None:
        """Appends an entry of that kind to the private journal, at the transaction's instant."""
        add_to_journal(self.session, self.campaign, self.now, {"kind": kind, **facts})

    def add_to_record(self, entry: Entry) -> None:
        """Appends an entry to the public record, and notes which arbiter made it, if one did."""
        arbiter = name_id(self.acting_arbiter) if isinstance(entry, Intervention) else None
        add_to_record(self.session, self.campaign, entry, arbiter)

    def store(self, text: str) -> TextId | None:
        """Stores an arbiter's prose, and returns the hash by which the record refers to it."""
        return self._store(text, self.acting_arbiter.person_id, is_name=False)

    def store_name(self, seat: Seat) -> TextId | None:
        """Stores the name of a seat's holder as theirs to erase, and returns its hash."""
        return self._store(seat.name, seat.person_id, is_name=True)

    def store_setting(self, text: str) -> TextId | None:
        """Stores a text that has no author, and returns its hash.

        A title, briefing or character is the campaign's, and outlives its author's account.
        """
        return self._store(text, None, is_name=False)

    def _store(self, text: str, author_id: int | None, is_name: bool) -> TextId | None:
        texts = Texts()
        identifier = texts.add_optional(text)
        store_texts(self.session, self.campaign, texts, author_id, is_name)
        return identifier

    def _store_signed(self, command: Command, texts: Texts, before: Frozen) -> None:
        """Stores a command's texts, and signs those that it brought with their writer's name."""
        inherited: set[TextId] = set()
        if isinstance(command, Give) and command.seat != ARBITER:
            author, scribe = self.seats[command.seat], self.seats.get(command.scribe or "")
            stood = {(p.number, p.text): p for p in self.ruleset.standing(before)}
            own = [p for p in self.standing if p.author == author.key and p.text in texts]
            written = [p for p in own if stood.get((p.number, p.text)) != p]
        else:
            # The review form sends all its texts each time, whichever arbiter wrote them.
            author, scribe = self.acting_arbiter, None
            inherited = set(text_ids_in(before.as_json()))
            written = [Passage(0, "", ARBITER, text, {}) for text in texts.keys() - inherited]
        store_texts(self.session, self.campaign, texts, author.person_id, inherited=inherited)
        sign(self.session, self.status.turn, written, author, scribe)

    def _is_excused(self, seat: Seat) -> bool:
        deadline = self.campaign.deadline or self.now
        return seat.is_away(self.now) and seat.is_away(deadline) and not seat.stand_in
