"""Pictures in our mail. The outbox only names them, and they join a mail as it leaves."""

import re
from dataclasses import replace

from sqlalchemy import select

from pbem.db.tables import Seat
from pbem.db.world_tables import Attachment
from pbem.mail.compose import OutgoingMessage
from pbem.reports.views import SeatView
from pbem.services.core.site import Site
from pbem.services.story.redrawing import shrunk
from pbem.services.views.world_view import map_mark

# A reply may bring them all back. Those that do not fit are left to their links, or to PICTURES.
MAX_BYTES = 2_000_000
# That of a mail's sheet. Outlook heeds no style, and would show a wider picture whole.
_WIDTH = 588
# As the `picture` block writes it. People's texts cannot hold this, since they are escaped.
PICTURE_TAG = re.compile(r'<img src="cid:([0-9a-f]{32})@pbem"((?:"[^"]*"|[^">])*)>')


def with_pictures(site: Site, letter: OutgoingMessage) -> tuple[OutgoingMessage, dict[str, bytes]]:
    """Returns a mail and its pictures by digest, less any that has since been removed."""
    digests = dict.fromkeys(digest for digest, _rest in PICTURE_TAG.findall(letter.html))
    pictures: dict[str, bytes] = {}
    widths: dict[str, int] = {}
    for digest in digests:
        with site.reading() as transaction:
            query = select(Attachment.content).filter_by(digest=digest).limit(1)
            stored = transaction.session.scalar(query)
        if stored is None:
            continue
        small = shrunk(stored)
        if sum(map(len, [small.content, *pictures.values()])) > MAX_BYTES:
            break
        pictures[digest], widths[digest] = small.content, min(small.width, _WIDTH)

    def fitted(tag: re.Match[str]) -> str:
        if tag[1] not in pictures:
            return ""
        return tag[0] if ' width="' in tag[2] else f'{tag[0][:-1]} width="{widths[tag[1]]}">'

    return replace(
        letter, html=PICTURE_TAG.sub(fitted, letter.html)
    ) if digests else letter, pictures


def note_map_mailed(seat: Seat, view: SeatView, html: str) -> None:
    """Notes that a mail brings its reader the map, so that the next ones need not."""
    if view.world.map and view.world.map.digest in html:
        seat.map_mailed = map_mark(seat, view.world.map)
