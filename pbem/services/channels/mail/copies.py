"""The mails that bring, on request, what a page would show."""

from collections.abc import Sequence
from typing import Any, TypeVar

from pbem.db.tables import Person, Seat
from pbem.i18n import speaking
from pbem.mail.envelope import Envelope
from pbem.reports.story import Picture
from pbem.services.channels.mail.enclosures import ENCLOSING
from pbem.services.channels.mail.outbox import owe, write_to_person, write_to_seat
from pbem.services.channels.mail.screening import Screened
from pbem.services.core import history
from pbem.services.core.game import Game
from pbem.services.core.preferences import language_of
from pbem.services.core.site import Transaction
from pbem.services.intake.requests import EXTRA_MAILS
from pbem.services.intake.submission import UNADDRESSED
from pbem.services.notices.requests import CopyRequested
from pbem.services.talk.conversations import catch_up
from pbem.services.texts.kept import kept_anywhere, kept_at_table
from pbem.services.views.world_view import world_for

TEXTS_A_MAIL = 10
NOTES_A_MAIL = 30
# So few that they fit in a mail together.
PICTURES_A_MAIL = 3

_Item = TypeVar("_Item")


def send_copy(notice: CopyRequested) -> None:
    """Writes the mail, or the page of it, that was asked for."""
    game, seat, what, page = notice.game, notice.seat, notice.what, notice.page
    told: dict[str, Any] = {"page": page}
    with speaking(language_of(seat)):
        if what == "texts":
            told["texts"], told["more"] = _page(kept_at_table(game, seat), page, TEXTS_A_MAIL)
        elif what == "pictures":
            told["pictures"], told["more"] = _page(_pictures(game, seat), page, PICTURES_A_MAIL)
        elif what == "talk":
            told["conversations"], told["more"] = catch_up(game, seat, page, NOTES_A_MAIL)
            # A plain answer could be meant for any of them.
            told["audience"] = UNADDRESSED
    answering = notice.reply_to if isinstance(notice.reply_to, Envelope) else None
    write = owe if what in (*ENCLOSING, "preview") else write_to_seat
    write(game, seat, what, reports=int(what == "preview"), answering=answering, **told)


def send_texts_without_seat(transaction: Transaction, screened: Screened, page: int) -> None:
    """Mails a page of all that is kept for someone whose mail answers none of a seat's."""
    person = transaction.session.get_one(Person, screened.addressee_id)
    if EXTRA_MAILS.take(transaction, person.id):
        texts, more = kept_anywhere(transaction, person.id, (page - 1) * TEXTS_A_MAIL, TEXTS_A_MAIL)
        told = {"texts": texts, "more": more, "page": page, "zone": person.timezone or "UTC"}
        write_to_person(
            transaction, person, "texts", screened.language, answering=screened.envelope, **told
        )


def _page(items: Sequence[_Item], page: int, size: int) -> tuple[Sequence[_Item], bool]:
    return items[(page - 1) * size : page * size], len(items) > page * size


def _pictures(game: Game, seat: Seat) -> list[tuple[str, Any, Picture]]:
    """Returns what each picture is, its turn or character, and the picture; the newest first."""
    world = world_for(game, seat)
    by_turn = history.pictures(game, 0, game.status.turn, drafts_too=seat.arbitrates)
    played = {key: theirs.character or theirs.name or key for key, theirs in game.seats.items()}
    found = [
        ("map", None, world.map),
        *(("story", turn, each) for turn in sorted(by_turn)[::-1] for each in by_turn[turn]),
        *(("portrait", played.get(key, key), who.portrait) for key, who in world.played.items()),
        *(("portrait", who.name, who.portrait) for who in world.others),
        ("cover", None, world.cover),
    ]
    return [(kind, whose, picture) for kind, whose, picture in found if picture]
