"""The pictures and descriptions that one person has given: their download, and their erasure."""

from functools import partial

from sqlalchemy import delete, select, update

from pbem.db.tables import Campaign
from pbem.db.world_tables import Attachment, Character, Purpose
from pbem.engine.values import Json
from pbem.services.core.site import Site, Transaction
from pbem.services.story.pictures import data_url


def contributions(transaction: Transaction, person_id: int) -> Json:
    """Returns a person's descriptions of characters, and their pictures.

    A picture's `content` is a function that fetches it, so that they are never all in memory.
    """
    written = select(Campaign.slug, Character.description).join(Campaign)
    sent = select(Campaign.slug, Attachment.purpose, Attachment.description, Attachment.id)
    descriptions = transaction.session.execute(written.where(Character.author_id == person_id))
    rows = transaction.session.execute(sent.join(Campaign).where(Attachment.author_id == person_id))
    return {
        "character_descriptions": [row._asdict() for row in descriptions],
        "pictures": [
            {"slug": slug, "purpose": purpose, "description": description}
            | {"content": partial(_content, transaction.site, picture_id)}
            for slug, purpose, description, picture_id in rows
        ],
    }


def _content(site: Site, picture_id: int) -> str | None:
    with site.reading() as transaction:
        content = transaction.session.scalar(select(Attachment.content).filter_by(id=picture_id))
    return data_url(content) if content else None


def erase_contributions(transaction: Transaction, person_id: int, words_too: bool) -> None:
    """Deletes the portraits that a person sent, which may be of them, and the rest if they ask."""
    theirs = delete(Attachment).filter_by(author_id=person_id)
    session = transaction.session
    session.execute(theirs if words_too else theirs.filter_by(purpose=Purpose.PORTRAIT))
    if words_too:
        session.execute(update(Character).filter_by(author_id=person_id).values(description=""))
