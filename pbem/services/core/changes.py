"""What went on the record outside the reports, with each change told once."""

from collections.abc import Sequence

from sqlalchemy import select

from pbem.db.bylines import name_id
from pbem.db.chain_tables import RecordEntry
from pbem.record.entries import ENTRY, Amended, Entry, Intervention, Recast, Resized, Rewound
from pbem.services.core.game import Game

_KINDS = ("amended", "resized", "hurried", "rewound", "redrawn", "noted", "recast", "blanked")


def stored_entry(row: RecordEntry) -> Entry:
    """Returns a row's entry, with the arbiter who made it."""
    entry = ENTRY.validate_python(row.entry)
    return entry.but(arbiter=row.arbiter) if isinstance(entry, Intervention) else entry


def signed(game: Game, entry: Entry) -> Entry:
    """Returns an entry that has just been made, with the arbiter who is at work."""
    is_theirs = isinstance(entry, Intervention)
    return entry.but(arbiter=name_id(game.acting_arbiter)) if is_theirs else entry


def notices_by_turn(game: Game) -> dict[int, list[Entry]]:
    """Returns each turn's amendments, corrections, notes, recasts and blankings, oldest first."""
    # A campaign can be loaded as it stood earlier.
    rows = [row for row in _rows(game, _KINDS) if row.number <= game.campaign.record_length]
    entries = {row.number: stored_entry(row) for row in rows}
    standing = _without_repeated_recasts(_without_undone_amendments(game, entries))
    found: dict[int, list[Entry]] = {}
    for row in rows:
        if row.number in standing:
            found.setdefault(row.turn or 0, []).append(standing[row.number])
    return found


def recasts(game: Game) -> dict[int, Recast]:
    """Returns every change of a seat's holder or character, by its place in the record."""
    rows = _rows(game, ["recast"]) if game.campaign.was_recast else []
    entries = _without_repeated_recasts({row.number: stored_entry(row) for row in rows})
    return {number: entry for number, entry in entries.items() if isinstance(entry, Recast)}


def _rows(game: Game, kinds: Sequence[str]) -> Sequence[RecordEntry]:
    query = select(RecordEntry).filter_by(campaign_id=game.campaign.id)
    query = query.where(RecordEntry.kind.in_(kinds)).order_by(RecordEntry.number)
    return game.session.scalars(query).all()


def _without_undone_amendments(game: Game, entries: dict[int, Entry]) -> dict[int, Entry]:
    """Leaves out the amendments that a correction undid: those since the report before it.

    One that the server then made again stands in the name of whoever made it first.
    """
    if not any(isinstance(entry, Rewound) for entry in entries.values()):
        return entries
    query = select(RecordEntry.number).filter_by(campaign_id=game.campaign.id, kind="reported")
    reports = game.session.scalars(query).all()
    standing: dict[int, Entry] = {}
    undone: list[Entry] = []
    for number, entry in entries.items():
        if isinstance(entry, Rewound):
            report = max(earlier for earlier in reports if earlier < number)
            since = [
                n for n in standing if n > report and isinstance(standing[n], Amended | Resized)
            ]
            undone = [standing.pop(n) for n in since]
        first = next((each for each in undone if each.as_json() == entry.as_json()), None)
        if first:
            undone.remove(first)
        standing[number] = first or entry
    return standing


def _without_repeated_recasts(entries: dict[int, Entry]) -> dict[int, Entry]:
    """Keeps only the second copy of a recast that 0.1.0 recorded again to backdate it."""
    standing = dict(entries)
    latest: dict[str, tuple[int, Recast]] = {}
    for number, entry in entries.items():
        if isinstance(entry, Recast):
            seat = entry.after.seat
            if seat in latest and latest[seat][1].but(turn=entry.turn) == entry:
                del standing[latest[seat][0]]
            latest[seat] = number, entry
    return standing
