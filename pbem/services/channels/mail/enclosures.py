"""The files that a mail brings: guides, the chronicle, the record, or the whole of a long mail.

All but the last are drawn as the mail leaves, so the outbox holds no copy to erase.
"""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import chain
from zipfile import ZIP_DEFLATED, ZipFile

from markupsafe import Markup
from sqlalchemy import select
from sqlalchemy.orm import Session

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Seat
from pbem.db.world_tables import Attachment
from pbem.i18n import _, language, speaking
from pbem.mail.compose import Enclosure, OutgoingMessage
from pbem.reports.guide_markup import drawn
from pbem.reports.guides import Guide, guide_to, manual_page
from pbem.reports.rendering import render_page
from pbem.services.campaigns.export import written_export
from pbem.services.channels.mail.bundles import Bodies
from pbem.services.channels.mail.inline_pictures import PICTURE_TAG
from pbem.services.core.game import Game
from pbem.services.core.links import for_mail_readers
from pbem.services.core.site import Site
from pbem.services.story.redrawing import shrunk
from pbem.services.views.seat_view import ALL, view_for
from pbem.services.views.story_parts import spans_of

# The kinds of mail that bring files.
ENCLOSING = ("rules", "chronicle", "record")
# Encoded, it stays below the 10 MB that the strictest common servers take.
MAX_ENCLOSED_BYTES = 5_000_000
MAX_UNZIPPED_BYTES = 50_000_000
_ROOM_FOR_PICTURES = 2_500_000
_HTML = "text/html; charset=utf-8"
_EDGE_OF_TURNS = "<!--turns-->"
_SITE_LINK = re.compile(r'<a href="/[^"]*"[^>]*>(.*?)</a>', re.S)


def with_enclosures(site: Site, letter: OutgoingMessage) -> tuple[OutgoingMessage, list[Enclosure]]:
    """Returns a mail that is leaving, out of its bundles, and its files.

    Those that were asked for go only to someone who still has their seat.
    """
    if letter.text and letter.kind not in ENCLOSING:
        return letter, []
    with site.reading() as transaction, speaking(letter.language):
        session, bodies, files = transaction.session, Bodies(transaction.session), []
        mail = session.scalars(select(OutgoingMail).filter_by(token=letter.token)).one()
        if whole := bodies.whole(mail):
            # The name of a file, so with no space.
            name = _("whole-mail")
            page, text = whole
            # Some mail programs show nothing but plain text.
            plain = Enclosure(f"{name}.txt", "text/plain; charset=utf-8", text.encode())
            files = _zipped_if_large(name, [_page(name, _picture_writer(session)(page)), plain])
        seat = session.get(Seat, mail.seat_id) if mail.kind in ENCLOSING else None
        if seat and seat.person_id == mail.person_id:
            files += enclosures_of(Game(transaction, seat.campaign), seat, mail.kind)
        return replace(letter, text=bodies.text(mail), html=bodies.html(mail)), files


def enclosures_of(game: Game, seat: Seat, kind: str) -> list[Enclosure]:
    """Returns the files, zipped if need be, or none if even then they are too large."""
    slug = game.campaign.slug
    if kind == "record":
        return _packed(slug, "json", "application/json", written_export(game))
    if kind == "chronicle":
        return _packed(slug, "html", _HTML, map(str.encode, _chronicle(game, seat)))
    role = manual_page("arbiters" if seat.arbitrates else "players")
    guides = filter(None, [guide_to(game.ruleset), role, manual_page("orders")])
    return [_guide(guide) for guide in guides]


def _packed(name: str, ending: str, media_type: str, pieces: Iterator[bytes]) -> list[Enclosure]:
    """Returns a file that is made piece by piece, and stops making it once it cannot be mailed."""
    start = bytearray()
    for piece in pieces:
        start += piece
        if len(start) > MAX_ENCLOSED_BYTES:
            break
    else:
        return [Enclosure(f"{name}.{ending}", media_type, bytes(start))]
    zipped, size = BytesIO(), 0
    with (
        ZipFile(zipped, "w", ZIP_DEFLATED) as archive,
        archive.open(f"{name}.{ending}", "w") as file,
    ):
        for piece in chain([bytes(start)], pieces):
            size += file.write(piece)
            if size > MAX_UNZIPPED_BYTES or zipped.tell() > MAX_ENCLOSED_BYTES:
                return []
    fits = zipped.tell() <= MAX_ENCLOSED_BYTES
    return [Enclosure(f"{name}.zip", "application/zip", zipped.getvalue())] if fits else []


def _page(name: str, html: str) -> Enclosure:
    return Enclosure(f"{name}.html", _HTML, html.encode())


def _guide(guide: Guide) -> Enclosure:
    page = drawn(guide, language.get())
    # The guide was escaped when it was drawn.
    words = Markup(_SITE_LINK.sub(r"\1", page.html))
    html = render_page("reports/guide.j2", {"subject": page.title, "words": words})
    return _page(guide.name, html)


def _chronicle(game: Game, seat: Seat) -> Iterator[str]:
    """Yields the whole story as one page, a part at a time."""
    spans, with_pictures = spans_of(game), _picture_writer(game.session)
    for span in spans:
        first, last = span
        view = view_for(game, seat, last - first + 1, last) if last else view_for(game, seat, ALL)
        with for_mail_readers(game.site):
            html = render_page("reports/chronicle.j2", {"subject": view.title, "view": view})
        opening, turns, closing = html.split(_EDGE_OF_TURNS)
        for piece in (opening * (span == spans[0]), turns, closing * (span == spans[-1])):
            yield with_pictures(piece)


def _picture_writer(session: Session) -> Callable[[str], str]:
    """Returns a function that writes their pictures into the pieces of a page, while they fit."""
    room = _ROOM_FOR_PICTURES

    def embedded(tag: re.Match[str]) -> str:
        nonlocal room
        query = select(Attachment.content).filter_by(digest=tag[1]).limit(1)
        stored = session.scalar(query) if room > 0 else None
        if stored is None:
            return ""
        content = shrunk(stored).content
        room -= len(content)
        return f'<img src="data:image/jpeg;base64,{b64encode(content).decode()}"{tag[2]}>'

    return partial(PICTURE_TAG.sub, embedded)


def _zipped_if_large(name: str, files: list[Enclosure]) -> list[Enclosure]:
    if sum(len(file.content) for file in files) <= MAX_ENCLOSED_BYTES:
        return files
    written = BytesIO()
    with ZipFile(written, "w", ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(file.name, file.content)
    return [Enclosure(f"{name}.zip", "application/zip", written.getvalue())]
