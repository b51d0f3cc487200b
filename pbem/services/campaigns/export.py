"""Exporting a campaign's public record, with which anyone can check its dice."""

from sqlalchemy import select

from pbem.db.chain_tables import RecordEntry
from pbem.db.chains import load_texts
from pbem.engine.texts import text_ids_in
from pbem.record.entries import Export, HashedEntry
from pbem.record.verification import blanked_texts
from pbem.services.core.access import load_as_reader
from pbem.services.core.errors import NotFoundError
from pbem.services.core.game import Game
from pbem.services.core.site import Site


def export_campaign(site: Site, slug: str) -> Export:
    """Returns any campaign's record for the operator, with no check of access."""
    with site.reading() as transaction:
        return export_of(Game.load(transaction, slug))


def export_for(site: Site, person_id: int | None, slug: str) -> Export:
    """Returns a campaign's record, if this person or spectator may have it."""
    with site.reading() as transaction:
        game, seat = load_as_reader(transaction, person_id, slug)
        if seat is None and game.ruleset.manner.private_record:
            raise NotFoundError
        return export_of(game)


def export_of(game: Game) -> Export:
    """Returns the record of a campaign that is loaded."""
    query = select(RecordEntry).filter_by(campaign_id=game.campaign.id)
    rows = game.session.scalars(query.order_by(RecordEntry.number)).all()
    blanked = set(blanked_texts(row.entry for row in rows))
    mentioned = [text for text in text_ids_in([row.entry for row in rows]) if text not in blanked]
    texts = load_texts(game.session, game.campaign, mentioned)
    return Export(
        format=1,
        entries=[HashedEntry(entry=row.entry, hash=row.hash) for row in rows],
        head=rows[-1].hash,
        texts={identifier: texts[identifier] for identifier in mentioned if identifier in texts},
    )
