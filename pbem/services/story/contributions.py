"""The pictures and descriptions that one person has given: their download, and their erasure."""

from base64 import b64encode

from sqlalchemy import delete, select, update

from pbem.db.tables import Campaign
from pbem.db.world_tables import Attachment, Character, Purpose
from pbem.engine.values import Json
from pbem.services.core.site import Transaction
from pbem.services.story.pictures import MEDIA_TYPE


def contributions(transaction: Transaction, person_id: int) -> Json:
    """Returns a person's descriptions of characters, and their pictures as data URLs."""
    written = select(Campaign.slug, Character.description).join(Campaign)
    sent = select(Campaign.slug, Attachment.purpose, Attachment.description, Attachment.content)
    descriptions = transaction.session.execute(written.where(Character.author_id == person_id))
    rows = transaction.session.execute(sent.join(Campaign).where(Attachment.author_id == person_id))
    return {
        "character_descriptions": [row._asdict() for row in descriptions],
        "pictures": [
            row._asdict() | {"content": f"data:{MEDIA_TYPE};base64,{b64encode(row[-1]).decode()}"}
            for row in rows
        ],
    }


def erase_contributions(transaction: Transaction, person_id: int, words_too: bool) -> None:
    """Deletes the portraits that a person sent, which may be of them, and the rest if they ask."""
    theirs = delete(Attachment).filter_by(author_id=person_id)
    session = transaction.session
    session.execute(theirs if words_too else theirs.filter_by(purpose=Purpose.PORTRAIT))
    if words_too:
        session.execute(update(Character).filter_by(author_id=person_id).values(description=""))
