"""A campaign's pictures: the briefing's, the reports', portraits, the map and the cover."""

import hashlib
from base64 import b64encode
from dataclasses import dataclass

from sqlalchemy import delete, func, select, update

from pbem.db.tables import REVIEWING
from pbem.db.world_tables import Attachment, Purpose
from pbem.engine.texts import canonical
from pbem.i18n import _
from pbem.orders.scrubbing import scrub
from pbem.services.core.access import load_as_arbiter, load_as_reader
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.game import Game
from pbem.services.core.rate_limits import RateLimit
from pbem.services.core.site import Site
from pbem.services.story.redrawing_first import redrawn_first

MEDIA_TYPE = "image/webp"
LONGEST_SIDE = 2400
LONGEST_SIDE_OF_PORTRAIT = 640
PER_TURN = 6
MAX_DESCRIPTION = 1000
UPLOADS = RateLimit("pictures", 60)


@dataclass(frozen=True)
class Upload:
    """Holds a picture that is ready to be stored, with what its sender says that it shows."""

    purpose: Purpose
    content: bytes
    description: str

    @property
    def digest(self) -> str:
        """Returns the name by which a mail asks for it."""
        return hashlib.sha256(self.content).hexdigest()[:32]


def prepared(purpose: Purpose, upload: bytes, description: str) -> Upload:
    """Returns a file as it is to be stored, or refuses it. It takes a while, and needs no lock."""
    line = checked_description(description)
    side = LONGEST_SIDE_OF_PORTRAIT if purpose == Purpose.PORTRAIT else LONGEST_SIDE
    return Upload(purpose, redrawn_first(upload, side), line)


def checked_description(typed: str, required: bool = False) -> str:
    """Returns what a picture shows on one line, or refuses a text that is too long or missing."""
    line = " ".join(canonical(scrub(typed)).split())
    if not required <= len(line) <= MAX_DESCRIPTION:
        raise RefusedError(
            _("Describe the picture in a line or two, for those who cannot see it."),
            field="text.description",
        )
    return line


def store(game: Game, upload: Upload, turn: int = 0) -> Attachment:
    """Stores a picture as the acting seat's. One for a turn is secret until its report."""
    author_id = (game.actor or game.arbiter).person_id
    if not UPLOADS.take(game.transaction, author_id):
        raise RefusedError(
            _("You can send %(limit)s pictures an hour. Try again later.", limit=UPLOADS.most)
        )
    row = Attachment(
        campaign_id=game.campaign.id,
        purpose=upload.purpose,
        turn=turn,
        published=not turn,
        description=upload.description,
        content=upload.content,
        digest=upload.digest,
        author_id=author_id,
    )
    game.session.add(row)
    game.session.flush()
    return row


def attach(
    site: Site, person_id: int, slug: str, to_report: bool, upload: bytes, description: str
) -> None:
    """Adds an arbiter's picture to the briefing, or to the report that is being written."""
    with site.reading() as transaction:
        load_as_arbiter(transaction, person_id, slug)
    ready = prepared(Purpose.STORY, upload, checked_description(description, required=True))
    with site.writing() as transaction:
        illustrate(load_as_arbiter(transaction, person_id, slug), to_report, ready)


def illustrate(game: Game, to_report: bool, upload: Upload) -> Attachment:
    """Adds a picture to the briefing or the coming report. A second copy only describes it anew."""
    if to_report and game.campaign.phase not in REVIEWING:
        raise RefusedError(_("No turn awaits your review just now."))
    turn, session = game.status.turn if to_report else 0, game.session
    place = {"campaign_id": game.campaign.id, "purpose": Purpose.STORY, "turn": turn}
    if same := session.scalar(select(Attachment).filter_by(**place, digest=upload.digest)):
        same.description = upload.description or same.description
        return same
    if (session.scalar(select(func.count(Attachment.id)).filter_by(**place)) or 0) >= PER_TURN:
        raise RefusedError(_("There is room for %(limit)s pictures here.", limit=PER_TURN))
    return store(game, upload, turn)


def display(game: Game, upload: Upload) -> Attachment:
    """Makes a picture the campaign's map or cover, in place of the one that it had."""
    row = store(game, upload)
    earlier = delete(Attachment).filter_by(campaign_id=game.campaign.id, purpose=upload.purpose)
    game.session.execute(earlier.where(Attachment.id != row.id))
    return row


def take_down(game: Game, purpose: Purpose) -> None:
    """Deletes the campaign's map or cover, if it has one."""
    own = {"campaign_id": game.campaign.id, "purpose": purpose}
    game.session.execute(delete(Attachment).filter_by(**own))


def change_displayed(
    site: Site, person_id: int, slug: str, purpose: Purpose, upload: bytes, description: str
) -> None:
    """Sets the map or the cover on an arbiter's word. With no file, it only describes it anew."""
    with site.reading() as transaction:
        load_as_arbiter(transaction, person_id, slug)
    ready = prepared(purpose, upload, description) if upload else None
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        own = select(Attachment).filter_by(campaign_id=game.campaign.id, purpose=purpose)
        if ready:
            display(game, ready)
        elif present := transaction.session.scalar(own):
            present.description = checked_description(description)
        else:
            raise RefusedError(_("Choose a picture first."), field="picture")


def detach(site: Site, person_id: int, slug: str, picture_id: int) -> None:
    """Deletes one of the campaign's pictures on an arbiter's word."""
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        transaction.session.execute(
            delete(Attachment).filter_by(id=picture_id, campaign_id=game.campaign.id)
        )


def publish_pictures(game: Game, turn: int) -> None:
    """Lets everyone see the pictures that go with a turn's report."""
    pictures = update(Attachment).filter_by(campaign_id=game.campaign.id, turn=turn)
    game.session.execute(pictures.values(published=True))


def picture(site: Site, person_id: int | None, slug: str, picture_id: int) -> bytes:
    """Returns a picture's bytes. Only arbiters get one that is not yet published."""
    with site.reading() as transaction:
        game, seat = load_as_reader(transaction, person_id, slug)
        return content_of(game, picture_id, drafts_too=bool(seat and seat.arbitrates))


def data_url(content: bytes) -> str:
    """Returns a stored picture as an address that holds it, for a file that must stand alone."""
    return f"data:{MEDIA_TYPE};base64,{b64encode(content).decode()}"


def content_of(game: Game, picture_id: int, drafts_too: bool = False) -> bytes:
    """Returns the bytes of one of the campaign's pictures, or raises NotFoundError."""
    found = game.session.scalar(
        select(Attachment).filter_by(id=picture_id, campaign_id=game.campaign.id)
    )
    if found is None or not (found.published or drafts_too):
        raise NotFoundError
    return found.content
