"""The one place that decides what a seat may see, for pages and mails alike."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import contains_eager

from pbem.db.chains import TextsOnUse, load_texts
from pbem.db.tables import Campaign, Phase, Seat
from pbem.dice import commitment
from pbem.engine.schedule import StoryCalendar
from pbem.engine.texts import TextId, Texts, text_ids_in
from pbem.engine.values import Frozen, SeatId
from pbem.i18n import _
from pbem.record.entries import Amended, Entry, Intervention, Verdict
from pbem.reports.story import Member
from pbem.reports.views import SPECTATOR, DeskView, Ending, Established, SeatView, World
from pbem.services.core import changes, history
from pbem.services.core.access import load_as_reader
from pbem.services.core.channel import channels_of, seats_not_yet_called
from pbem.services.core.errors import NotFoundError
from pbem.services.core.game import Game, is_playable
from pbem.services.core.preferences import zone_for, zone_of
from pbem.services.core.site import Site
from pbem.services.core.voters import has_voted
from pbem.services.texts.proposals import proposals_shown_to
from pbem.services.views.obstacles import obstacles, report_ends_campaign
from pbem.services.views.timing import timing_for
from pbem.services.views.world_view import team_objectives_for, world_for

# As many reports as there are.
ALL = 1_000_000
# How many past turns "the story so far" recalls.
RECAP_TURNS = 3
# A call that has waited less than this is simply on its way.
_USUAL_DELIVERY = timedelta(minutes=2)


def view_for(
    game: Game,
    seat: Seat | None,
    reports: int = 0,
    until: int | None = None,
    scribe: Seat | None = None,
    entry: Entry | None = None,
    drawn_at_once: bool = False,
) -> SeatView:
    """Returns all that a seat may see, with the last `reports` published turns up to `until`.

    No seat is a spectator. A `scribe` writes for the seat: they get its options, not its secrets.
    An `entry` of the record brings its texts along. A view that is `drawn_at_once`, within this
    transaction, loads no texts unless it shows one.
    """
    campaign, status, viewer = game.campaign, game.status, scribe or seat
    seen = game.ruleset.view(game.position, seat.role if seat else SPECTATOR)
    latest = game.campaign.turns_published
    last = min(until or latest, latest)
    first = max(1, last - reports + 1)
    # Like the facts, notices go with the story, which a receipt does without.
    storied = reports or campaign.phase == Phase.ENDED
    by_turn = changes.notices_by_turn(game) if storied else {}
    published = history.published(game, viewer, first, last, by_turn)
    arbitrates = viewer is not None and viewer.arbitrates
    facts = history.facts(game, reports == ALL, arbitrates and reports == ALL) if reports else []
    recasts = changes.recasts(game)
    notices = [entry for turn in sorted(by_turn) if turn >= status.turn for entry in by_turn[turn]]
    verdicts = history.entries(game, Verdict) if campaign.phase == Phase.ENDED else []

    visible: list[Frozen] = [
        seen,
        *recasts.values(),
        *notices,
        *verdicts,
        *([entry] if entry else []),
    ]
    for turn in published:
        visible += [turn.report, *turn.notices, *(version.report for version in turn.earlier)]
    shown = partial(_texts_shown, game, visible, [fact.source for fact in facts])
    texts = (TextsOnUse if drawn_at_once else load_texts)(game.session, campaign, shown())
    # A turn answers the arguments of the one before.
    turns = {*range(first - 1, last + 1), status.turn - 1, status.turn}
    signatures = history.signatures(game, turns) if recasts else []
    signed = set(shown()) if signatures else set()
    members = _members(game, viewer)
    ordering = campaign.phase == Phase.ORDERS and not campaign.paused_at
    is_due = ordering and campaign.due_at is not None and campaign.due_at <= game.now
    is_overdue = ordering and campaign.closes_at is not None and campaign.closes_at <= game.now
    uncalled = seats_not_yet_called(game, _USUAL_DELIVERY) if arbitrates or is_overdue else []
    second_chance = seat.reopened_until if seat and not campaign.paused_at else None
    return SeatView(
        ruleset=game.ruleset,
        slug=campaign.slug,
        title=campaign.title,
        team_names=campaign.team_names,
        members=members,
        texts=texts,
        calendar=StoryCalendar.model_validate(campaign.calendar),
        recasts=list(recasts.values()),
        recast_places=list(recasts),
        signatures=[signature for signature in signatures if signature.text in signed],
        me=members[seat.key] if seat else Member(SPECTATOR, ""),
        briefing=campaign.briefing,
        pictures=history.pictures(game, 0, 0).get(0, []) if storied else [],
        # An invitation shows the world too, to someone who has yet to play.
        world=world_for(game, seat) if storied or (seat and not seat.present_turn) else World(),
        team_objectives=team_objectives_for(game, viewer),
        public=campaign.public,
        phase=campaign.phase,
        turn=status.turn,
        turns_published=latest,
        deadline=campaign.deadline if ordering else second_chance,
        closes_at=campaign.closes_at
        if ordering and campaign.closes_at != campaign.deadline
        else None,
        paused=campaign.paused_at is not None,
        closing=is_due and not uncalled,
        uncalled=[members[seat.key] for seat in uncalled],
        stalled=campaign.stalled,
        commitment=commitment(campaign.secret) if campaign.secret else None,
        game=seen,
        notices=notices,
        reports=published,
        facts=[
            Established(f.id, f.turn, f.number, text, f.pinned, f.retired)
            for f in facts
            if (text := f.wording or texts.get(f.source or ""))
        ],
        ending=_ending(game, [*notices, *verdicts], texts),
        version=version_for(game, seat) if seat else "",
        record_length=campaign.record_length,
        texts_at_stake=[p.text for p in game.standing if seat and p.author == seat.key],
        ballot=status.ballot.get(seat.key, {}) if seat and campaign.phase == Phase.ORDERS else {},
        is_secret_vote=bool(status.ballot),
        has_voted=bool(seat and not scribe and status.ballot and has_voted(game, seat)),
        timing=timing_for(game, seat, scribe),
        desk=_desk(game, viewer, latest) if viewer and arbitrates else DeskView(),
    )


def version_for(game: Game, seat: Seat) -> str:
    """Returns a digest that changes when this seat's form would no longer mean what it showed."""
    campaign, turn = game.campaign, game.status.turn
    if not seat.arbitrates:
        stake = game.ruleset.stake(game.position, seat.key)
    elif campaign.phase == Phase.ORDERS:
        stake = str(campaign.deadline)
    else:
        stake = [campaign.phase, campaign.position]
    digest = hashlib.sha256(json.dumps([stake, str(campaign.rewound_at)], sort_keys=True).encode())
    return f"{turn}.{digest.hexdigest()[:16]}"


def campaign_view(
    site: Site, person_id: int | None, slug: str, reports: int = 0, until: int | None = None
) -> tuple[SeatView, str]:
    """Returns a person's or a spectator's view of a campaign, and the time zone to show it in."""
    with site.reading() as transaction:
        game, seat = load_as_reader(transaction, person_id, slug)
        view = view_for(game, seat, reports, until)
        if until is not None and not 1 <= until <= view.turns_published:
            raise NotFoundError
        return view, zone_for(transaction, person_id, game.campaign)


def all_views(site: Site, person_id: int) -> list[tuple[SeatView, str]]:
    """Returns the view and time zone of each of a person's campaigns.

    Those that await them come first, the most urgent on top.
    """
    with site.reading() as transaction:
        query = select(Seat).join(Campaign).where(Seat.person_id == person_id)
        query = query.options(contains_eager(Seat.campaign).selectinload(Campaign.seats))
        seats = transaction.session.scalars(query.order_by(Campaign.deadline))
        views = [
            (view_for(Game(transaction, seat.campaign), seat), zone_of(seat))
            for seat in seats
            if is_playable(seat.campaign.ruleset)
        ]
    return sorted(views, key=lambda pair: (not pair[0].awaits_me, pair[0].phase == Phase.ENDED))


def stopped_titles(site: Site, person_id: int) -> list[str]:
    """Returns the titles of the person's campaigns whose ruleset does not load."""
    theirs = select(Campaign.title, Campaign.ruleset).join(Seat).filter_by(person_id=person_id)
    with site.reading() as transaction:
        found = transaction.session.execute(theirs)
        return [title for title, ruleset in found if not is_playable(ruleset)]


def _texts_shown(
    game: Game, visible: Sequence[Frozen], sources: Sequence[TextId | None]
) -> Iterator[TextId]:
    """Yields the hashes of the texts that a view may show."""
    yield from filter(None, sources)
    for part in visible:
        yield from text_ids_in(part.as_json())
        if isinstance(part, Intervention) and part.arbiter:
            yield part.arbiter
    # Every name is in a recast, or else is that of someone who has never left their seat.
    names = Texts()
    for seat in game.seats.values():
        names.add_optional(seat.name)
        names.add_optional(seat.character or "")
    yield from names


def _members(game: Game, viewer: Seat | None) -> dict[SeatId, Member]:
    status, awaited = game.status, game.awaited
    arbitrates = viewer is not None and viewer.arbitrates
    players = [game.seats[key] for team in status.teams.values() for key in team]
    others = [seat for seat in game.seats.values() if not seat.arbitrates and seat not in players]
    is_voting = bool(awaited) and game.campaign.phase == Phase.ORDERS
    members, is_over = {}, game.campaign.phase == Phase.ENDED
    for seat in (*(seat for seat in game.seats.values() if seat.arbitrates), *players, *others):
        trusted = arbitrates or seat is viewer
        # Whoever knew who has voted could tell their votes from the result.
        is_secret = seat.key in status.ballot and seat is not viewer
        away = viewer is not None and seat.is_away(game.now)
        link = f"{game.site.base_url}/join/{seat.invitation}"
        members[seat.key] = Member(
            seat=seat.key,
            name=seat.name or _("Empty seat"),
            team=seat.team,
            character=seat.character,
            is_arbiter=seat.arbitrates,
            vacant=seat.occupant is None,
            accepted=seat.accepted,
            acting=seat.key in status.acting,
            awaited=bool(is_voting and seat.occupant) if is_secret else seat in awaited,
            ready=seat.ready_turn == status.turn and not is_secret,
            away_until=seat.away_until if away else None,
            stand_in=seat.stand_in if away else None,
            retired=seat.retired,
            in_play=seat not in others,
            objectives=seat.objectives if (trusted or is_over) and not seat.retired else "",
            bouncing=trusted and bool(seat.occupant and seat.occupant.bounced_at),
            missed_turns=seat.missed_turns if trusted else (),
            silent_turns=[t for t in seat.missed_turns if trusted and t > seat.present_turn],
            reopened_until=seat.reopened_until if trusted else None,
            invitation_link=link if arbitrates and seat.invitation and not is_over else None,
        )
    return members


def _ending(game: Game, last_entries: Sequence[Entry], texts: Mapping[str, str]) -> Ending | None:
    if game.campaign.phase != Phase.ENDED:
        return None
    concession = game.ruleset.amendment_to("concede")
    closing = [
        entry
        for entry in last_entries
        if isinstance(entry, Verdict) or (isinstance(entry, Amended) and entry.change == concession)
    ]
    reason = texts.get(closing[-1].reason or "", "") if closing else ""
    arbiter = closing[-1].arbiter if closing else None
    return Ending(game.status.winner or "", reason, game.campaign.record_head, arbiter)


def _desk(game: Game, arbiter: Seat, latest: int) -> DeskView:
    turn = game.status.turn
    return DeskView(
        obstacles=obstacles(game),
        held=[held for channel in channels_of(game.site) for held in channel.held(game)],
        proposals=proposals_shown_to(game, arbiter),
        trimmable=[p for p in game.standing if p.number] if game.may_change_orders else [],
        authors=sorted({p.author for p in game.standing if p.number}),
        questions=[q for q in history.questions(game, arbiter, 1, latest) if not q.answer],
        pictures=history.pictures(game, turn, turn, drafts_too=True).get(turn, []),
        may_correct=game.may_correct,
        correcting=game.campaign.correcting,
        may_change_orders=game.may_change_orders,
        ends_campaign=report_ends_campaign(game),
        winners=game.ruleset.winners(game.position) if game.status.needs_verdict else (),
        rounds=game.ruleset.rounds(game.position),
    )
