"""Appending to a campaign's private journal and public record, and the texts beside them."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from itertools import islice

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session

from pbem.db.chain_tables import JournalEntry, RecordEntry, StoredText
from pbem.db.inserting import insert_if_new
from pbem.db.tables import Campaign
from pbem.engine.texts import TextId
from pbem.engine.values import Json
from pbem.record.chain import next_hash
from pbem.record.entries import Entry, Recast, Reported

_IDS_PER_QUERY = 500
# Every order runs these, and the ORM would double their cost.
_JOURNAL = insert(JournalEntry)
_DISOWN = (
    update(StoredText)
    .filter_by(campaign_id=bindparam("campaign"), id=bindparam("key"))
    .where(StoredText.author_id.is_distinct_from(bindparam("author")))
    .values(author_id=None)
)
_TEXTS = select(StoredText.id, StoredText.text).where(
    StoredText.campaign_id == bindparam("campaign"), StoredText.id.in_(bindparam("ids"))
)
_AUTHORED = _TEXTS.with_only_columns(StoredText.author_id, StoredText.text).where(
    StoredText.author_id.is_not(None)
)


def add_to_journal(session: Session, campaign: Campaign, at: datetime, entry: Json) -> None:
    """Appends an entry to the campaign's private journal, and moves the chain's head."""
    entry = {"at": at.isoformat(), **entry}
    campaign.journal_length += 1
    campaign.journal_head = next_hash(campaign.journal_head, entry)
    place = {"campaign_id": campaign.id, "number": campaign.journal_length}
    session.connection().execute(_JOURNAL, {**place, "entry": entry, "hash": campaign.journal_head})


def add_to_record(
    session: Session, campaign: Campaign, entry: Entry, arbiter: TextId | None = None
) -> None:
    """Appends an entry to the public record, and updates the campaign's summary of it."""
    written = entry.as_json()
    campaign.record_length += 1
    if isinstance(entry, Reported):
        campaign.turns_published = entry.turn
    campaign.was_recast = campaign.was_recast or isinstance(entry, Recast)
    campaign.record_head = next_hash(campaign.record_head, written)
    session.add(
        RecordEntry(
            campaign_id=campaign.id,
            number=campaign.record_length,
            kind=entry.kind,
            turn=written.get("turn"),
            entry=written,
            hash=campaign.record_head,
            arbiter=arbiter,
        )
    )


def store_texts(
    session: Session,
    campaign: Campaign,
    texts: Mapping[TextId, str],
    author_id: int | None,
    is_name: bool = False,
    inherited: Container[TextId] = (),
) -> None:
    """Stores the texts that the campaign does not have yet.

    One that it has from another author loses its author, so that neither can have it erased,
    unless it is `inherited`: sent again only because it was in a shared form.
    """
    connection = session.connection()
    for identifier, text in texts.items():
        row: dict[str, object] = {"campaign_id": campaign.id, "id": identifier, "text": text}
        row |= {"author_id": author_id, "is_name": is_name}
        if not insert_if_new(connection, StoredText, row) and identifier not in inherited:
            which = {"campaign": campaign.id, "key": identifier, "author": author_id}
            connection.execute(_DISOWN, which)


def authored_texts(
    session: Session, campaign: Campaign, ids: Iterable[TextId]
) -> Sequence[tuple[int, str]]:
    """Returns the author's id and the text, for each of these texts that has an author."""
    asked = {"campaign": campaign.id, "ids": list(ids)}
    return [(row.author_id, row.text) for row in session.connection().execute(_AUTHORED, asked)]


def load_texts(session: Session, campaign: Campaign, ids: Iterable[TextId]) -> dict[TextId, str]:
    """Returns the campaign's texts with these ids, leaving out any that it does not have."""
    texts: dict[TextId, str] = {}
    remaining = iter(set(ids))
    while batch := list(islice(remaining, _IDS_PER_QUERY)):
        asked = {"campaign": campaign.id, "ids": batch}
        texts.update(session.connection().execute(_TEXTS, asked).all())
    return texts


class TextsOnUse(Mapping[TextId, str]):
    """Stands for what `load_texts` returns, and loads it at first use, in the same session."""

    def __init__(self, session: Session, campaign: Campaign, ids: Iterable[TextId]) -> None:
        self._session, self._campaign, self._ids = session, campaign, ids

    @cached_property
    def _loaded(self) -> dict[TextId, str]:
        return load_texts(self._session, self._campaign, self._ids)

    def __getitem__(self, identifier: TextId) -> str:
        return self._loaded[identifier]

    def __iter__(self) -> Iterator[TextId]:
        return iter(self._loaded)

    def __len__(self) -> int:
        return len(self._loaded)
