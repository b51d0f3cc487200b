"""Listing the texts that are kept for someone, and their drafts with them."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Select, select

from pbem.db.form_tables import FieldDraft
from pbem.db.order_tables import KeptText
from pbem.db.tables import Seat
from pbem.engine.values import TEXT_FIELD
from pbem.i18n import _
from pbem.services.core.access import load_as_member
from pbem.services.core.game import Game
from pbem.services.core.site import Site, Transaction
from pbem.services.texts.drafts import draft_of

_LISTED = 50


@dataclass(frozen=True)
class Kept:
    """Describes a kept text for a page, with why and when it was kept."""

    # None for a draft, which is still in its form on `page`.
    id: int | None
    why: str
    text: str
    kept_at: datetime
    author: str | None = None
    page: str | None = None


def kept_for(site: Site, person_id: int, slug: str) -> list[Kept]:
    """Returns the seat's latest kept texts; for an arbiter, also players' that were not taken."""
    with site.reading() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        query = select(KeptText).where(
            KeptText.person_id == person_id,
            (KeptText.seat_id == seat.id) | KeptText.seat_id.is_(None),
        )
        texts = [kept_view(kept) for kept in _latest(transaction, query)]
        return (_unfiled(game) if seat.arbitrates else []) + texts


def all_kept_for(site: Site, person_id: int, skipped: int) -> tuple[list[Kept], bool]:
    """Returns a page of all that is kept for a person, drafts first, and whether more follows."""
    with site.reading() as transaction:
        return kept_anywhere(transaction, person_id, skipped, _LISTED)


def kept_anywhere(
    transaction: Transaction, person_id: int, skipped: int, most: int
) -> tuple[list[Kept], bool]:
    """Does what `all_kept_for` does, in a transaction that is open and for a page of any size."""
    query = select(KeptText).filter_by(person_id=person_id).offset(skipped)
    texts = [kept_view(kept) for kept in _latest(transaction, query, most + 1)]
    unsent = select(FieldDraft).filter_by(person_id=person_id, sent=False)
    unsent = unsent.where(FieldDraft.field.startswith(TEXT_FIELD), FieldDraft.text != "")
    drafts = [
        Kept(None, "draft", draft.text, draft.saved_at, page=draft.page)
        for draft in transaction.session.scalars(unsent.order_by(FieldDraft.saved_at.desc()))
    ]
    return ([] if skipped else drafts) + texts[:most], len(texts) > most


def kept_at_table(game: Game, seat: Seat) -> list[Kept]:
    """Returns a seat's drafts, and then all that is kept for its holder there, the newest first."""
    whose = {"person_id": seat.person_id, "campaign_id": game.campaign.id}
    typed = game.session.scalars(select(FieldDraft).filter_by(**whose, sent=False))
    fields = [*((draft.field, draft.text) for draft in typed), *draft_of(game, seat).items()]
    drafts = dict.fromkeys(text for name, text in fields if text and name.startswith(TEXT_FIELD))
    # They may have had another seat at this table.
    seats = [each.id for each in game.seats.values()]
    query = select(KeptText).where(
        KeptText.person_id == seat.person_id,
        KeptText.seat_id.in_(seats) | KeptText.seat_id.is_(None),
    )
    kept = game.session.scalars(query.order_by(KeptText.kept_at.desc(), KeptText.id.desc()))
    return [*(Kept(None, "draft", text, game.now) for text in drafts), *map(kept_view, kept)]


def _unfiled(game: Game) -> list[Kept]:
    holders = {(seat.id, seat.person_id): seat.name for seat in game.players}
    seats = [seat_id for seat_id, _person_id in holders]
    query = select(KeptText).where(KeptText.seat_id.in_(seats), KeptText.why == "unfiled")
    return [
        kept_view(kept, holders.get((kept.seat_id or 0, kept.person_id)) or _("An earlier player"))
        for kept in _latest(game.transaction, query)
    ]


def _latest(
    transaction: Transaction, query: Select[KeptText], most: int = _LISTED
) -> list[KeptText]:
    latest = query.order_by(KeptText.kept_at.desc(), KeptText.id.desc())
    return list(transaction.session.scalars(latest.limit(most)))


def kept_view(kept: KeptText, author: str | None = None) -> Kept:
    """Returns a kept text as pages show it."""
    return Kept(kept.id, kept.why, kept.text, kept.kept_at, author)
