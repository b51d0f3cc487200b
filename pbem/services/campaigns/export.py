"""Exporting a campaign's public record, with which anyone can check its dice."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import islice
from tempfile import SpooledTemporaryFile

from pydantic_core import to_json
from sqlalchemy import select

from pbem.db.chain_tables import RecordEntry
from pbem.db.chains import load_texts
from pbem.engine.texts import TextId, text_ids_in
from pbem.record.entries import Export
from pbem.record.verification import blanked_texts
from pbem.services.core.access import load_as_reader
from pbem.services.core.errors import NotFoundError
from pbem.services.core.game import Game
from pbem.services.core.site import Site

_AT_A_TIME = 100
_PIECE_BYTES = 1_000_000


def export_campaign(site: Site, slug: str) -> Export:
    """Returns any campaign's record for the operator, with no check of access."""
    with site.reading() as transaction:
        return export_of(Game.load(transaction, slug))


def export_for(site: Site, person_id: int | None, slug: str) -> Iterator[bytes]:
    """Returns a campaign's record as pieces of JSON, if this person or spectator may have it."""
    with site.reading() as transaction:
        game, seat = load_as_reader(transaction, person_id, slug)
        if seat is None and game.ruleset.manner.private_record:
            raise NotFoundError
    return _through_a_file(site, slug)


def _through_a_file(site: Site, slug: str) -> Iterator[bytes]:
    """The record must be of one moment, and no transaction should wait for a slow reader."""
    with SpooledTemporaryFile(_PIECE_BYTES) as file:
        with site.reading() as transaction:
            for piece in written_export(Game.load(transaction, slug)):
                file.write(piece)
        file.seek(0)
        yield from iter(partial(file.read, _PIECE_BYTES), b"")


def written_export(game: Game) -> Iterator[bytes]:
    """Yields the JSON of a campaign's `Export`, with only a few entries or texts in hand."""
    query = select(RecordEntry.entry, RecordEntry.hash).filter_by(campaign_id=game.campaign.id)
    query = query.order_by(RecordEntry.number).execution_options(yield_per=_AT_A_TIME)
    mentioned: dict[TextId, None] = {}
    blanked: set[TextId] = set()
    yield b'{\n "format": 1,\n "entries": ['
    comma, head = b"", ""
    for entry, head in game.session.execute(query):
        mentioned |= dict.fromkeys(text_ids_in(entry))
        blanked.update(blanked_texts([entry]))
        yield comma + _indented({"entry": entry, "hash": head})
        comma = b","
    yield b'\n ],\n "head": %s,\n "texts": {' % to_json(head)
    comma, remaining = b"", (text for text in mentioned if text not in blanked)
    while batch := list(islice(remaining, _AT_A_TIME)):
        texts = load_texts(game.session, game.campaign, batch)
        for identifier in filter(texts.__contains__, batch):
            yield comma + _indented(identifier) + b": " + to_json(texts[identifier])
            comma = b","
    yield b"\n }\n}"


def _indented(value: object) -> bytes:
    return (b"\n" + to_json(value, indent=1)).replace(b"\n", b"\n  ")


def export_of(game: Game) -> Export:
    """Returns the record of a campaign that is loaded."""
    return Export.model_validate(json.loads(b"".join(written_export(game))))
