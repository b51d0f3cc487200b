"""Reading the published past, for `views`."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any, TypeVar

from sqlalchemy import select

from pbem.db.chain_tables import Byline, JournalEntry, RecordEntry
from pbem.db.tables import Seat
from pbem.db.talk_tables import Query
from pbem.db.world_tables import Attachment, Fact, Purpose
from pbem.dice import commitment
from pbem.engine.protocol import Index
from pbem.record.entries import Entry, Reported
from pbem.reports.story import Picture, PublishedTurn, Question, Signature
from pbem.services.core.changes import stored_entry
from pbem.services.core.game import Game

_Entry = TypeVar("_Entry", bound=Entry)

# How many facts "the story so far" recalls, besides the pinned ones.
RECENT_FACTS = 6


def entries(game: Game, kind: type[_Entry]) -> list[_Entry]:
    """Returns the record's entries of one type, oldest first."""
    name = kind.model_fields["kind"].default
    query = select(RecordEntry).filter_by(campaign_id=game.campaign.id, kind=name)
    stored = game.session.scalars(query.order_by(RecordEntry.number))
    return [entry for entry in map(stored_entry, stored) if isinstance(entry, kind)]


def signatures(game: Game, turns: set[int]) -> list[Signature]:
    """Returns who wrote the texts of those turns, oldest turn first."""
    query = select(Byline).filter_by(campaign_id=game.campaign.id).where(Byline.turn.in_(turns))
    return [
        Signature(row.turn, row.seat, row.number, row.text, row.name, row.character, row.scribe)
        for row in game.session.scalars(query.order_by(Byline.turn))
    ]


def published(
    game: Game,
    viewer: Seat | None,
    first: int,
    last: int,
    notices: Mapping[int, Sequence[Entry]] | None = None,
) -> list[PublishedTurn]:
    """Returns the turns from `first` to `last`, each with its earlier versions and questions."""
    if last < first:
        return []
    shown = pictures(game, first, last)
    asked = questions(game, viewer, first, last)
    turns = []
    for turn, group in groupby(_reports(game, first, last), lambda row: row.turn or 0):
        *earlier, latest = group
        turns.append(
            _version(
                game,
                latest,
                earlier=[_version(game, row) for row in earlier],
                notices=(notices or {}).get(turn, []),
                pictures=shown.get(turn, []),
                questions=[question for question in asked if question.turn == turn],
            )
        )
    return turns


def report_index(game: Game, turn: int) -> Index:
    """Returns what the standing version of a published turn's report holds."""
    return _version(game, _reports(game, turn, turn)[-1]).index


def publication_times(game: Game, first: int) -> dict[int, list[datetime]]:
    """Returns when each version of a report came out, oldest first, from turn `first` on."""
    reported = select(RecordEntry.turn).filter_by(campaign_id=game.campaign.id, kind="reported")
    reported = reported.where(RecordEntry.turn >= first).order_by(RecordEntry.number.desc())
    turns = game.session.scalars(reported).all()
    # The record keeps no times, but each of its reports has one such event in the journal.
    events = (
        select(JournalEntry.entry["at"].as_string())
        .where(JournalEntry.campaign_id == game.campaign.id)
        .where(JournalEntry.entry["event"]["kind"].as_string() == "published")
        .order_by(JournalEntry.number.desc())
        .limit(len(turns))
    )
    times: dict[int, list[datetime]] = {}
    for turn, at in zip(turns, game.session.scalars(events), strict=True):
        times.setdefault(turn or 0, []).insert(0, datetime.fromisoformat(at))
    return times


def creation_time(game: Game) -> datetime:
    """Returns when the campaign was created, which is the time of its journal's first entry."""
    query = select(JournalEntry.entry).filter_by(campaign_id=game.campaign.id, number=1)
    return datetime.fromisoformat(game.session.scalars(query).one()["at"])


def pictures(
    game: Game, first: int, last: int, drafts_too: bool = False
) -> dict[int, list[Picture]]:
    """Returns the pictures of those turns, by turn. The briefing's are those of turn 0."""
    query = select(Attachment).filter_by(campaign_id=game.campaign.id, purpose=Purpose.STORY)
    query = query if drafts_too else query.filter_by(published=True)
    found: dict[int, list[Picture]] = {}
    for row in game.session.scalars(query.where(Attachment.turn.between(first, last))):
        found.setdefault(row.turn, []).append(Picture(row.id, row.description, row.digest))
    return found


def questions(game: Game, viewer: Seat | None, first: int, last: int) -> list[Question]:
    """Returns the questions about those turns' ratings that the viewer may see.

    The table sees a question once it has its answer. Spectators see none.
    """
    if viewer is None:
        return []
    query = select(Query).filter_by(campaign_id=game.campaign.id).order_by(Query.id)
    return [
        Question(
            row.id,
            row.turn,
            row.number,
            row.about,
            row.seat,
            row.text,
            row.answer,
            row.asker_name,
            row.answerer_name,
            is_mine=row.person_id == viewer.person_id,
        )
        for row in game.session.scalars(query.where(Query.turn.between(first, last)))
        if row.answer or viewer.arbitrates or row.person_id == viewer.person_id
    ]


def facts(game: Game, everything: bool, retired: bool) -> Sequence[Fact]:
    """Returns the recent and pinned facts or `everything`, oldest first.

    Retired facts come only with `retired`.
    """
    query = select(Fact).filter_by(campaign_id=game.campaign.id)
    if not retired:
        query = query.filter_by(retired=False)
    newest_first = query.order_by(Fact.turn.desc(), Fact.id.desc())
    found = set(game.session.scalars(newest_first.limit(None if everything else RECENT_FACTS)))
    found |= set(game.session.scalars(query.filter_by(pinned=True)))
    return sorted(found, key=lambda fact: (fact.turn, fact.id))


def _reports(game: Game, first: int, last: int) -> Sequence[RecordEntry]:
    query = select(RecordEntry).where(
        RecordEntry.campaign_id == game.campaign.id,
        RecordEntry.kind == "reported",
        RecordEntry.turn.between(first, last),
        # A campaign can be loaded as it stood earlier.
        RecordEntry.number <= game.campaign.record_length,
    )
    return game.session.scalars(query.order_by(RecordEntry.turn, RecordEntry.number)).all()


def _version(game: Game, row: RecordEntry, **extras: Any) -> PublishedTurn:
    entry = Reported.model_validate(row.entry)
    report = game.ruleset.load_report(entry.report)
    index = game.ruleset.index(report)
    return PublishedTurn(
        entry.turn,
        report,
        index,
        entry.secret,
        commitment(entry.secret),
        row.hash,
        place=row.number,
        **extras,
    )
