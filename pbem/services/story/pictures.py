"""Maps and pictures for the briefing or a report."""

from io import BytesIO

from sqlalchemy import delete, func, select, update

from pbem.db.tables import Attachment, Phase
from pbem.engine.texts import canonical
from pbem.i18n import _
from pbem.services.core.access import load_as_arbiter, load_as_reader
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.game import Game
from pbem.services.core.site import Site

MEDIA_TYPE = "image/webp"
MAX_PIXELS = 50_000_000
LONGEST_SIDE = 2400
PER_TURN = 6
MAX_DESCRIPTION = 1000


def attach(
    site: Site, person_id: int, slug: str, to_report: bool, upload: bytes, description: str
) -> None:
    """Adds an arbiter's picture to the briefing, or to the report that is being written."""
    with site.reading() as transaction:
        load_as_arbiter(transaction, person_id, slug)
    description = " ".join(canonical(description).split())
    if not 0 < len(description) <= MAX_DESCRIPTION:
        raise RefusedError(
            _("Describe the picture in a line or two, for those who cannot see it."),
            field="text.description",
        )
    content = _redrawn(upload)
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        if to_report and game.campaign.phase != Phase.NARRATION:
            raise RefusedError(_("No turn awaits your review just now."))
        place = {"campaign_id": game.campaign.id, "turn": game.status.turn if to_report else 0}
        if transaction.session.scalar(select(Attachment.id).filter_by(**place, content=content)):
            return
        if (
            transaction.session.scalar(select(func.count(Attachment.id)).filter_by(**place)) or 0
        ) >= PER_TURN:
            raise RefusedError(_("There is room for %(limit)s pictures here.", limit=PER_TURN))
        transaction.session.add(
            Attachment(**place, published=not to_report, description=description, content=content)
        )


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
        found = transaction.session.scalar(
            select(Attachment).filter_by(id=picture_id, campaign_id=game.campaign.id)
        )
        if found is None or not (found.published or (seat and seat.arbitrates)):
            raise NotFoundError
        return found.content


def _redrawn(upload: bytes) -> bytes:
    """Returns an upload as a WebP of limited size.

    Only the pixels are kept: no script, and no place where a photo was taken.
    """
    refusal = RefusedError(
        _("The picture must be a PNG, JPEG, WebP or GIF of up to 50 megapixels."), field="picture"
    )
    # Imported on use, to keep an idle server small.
    from PIL import Image, ImageOps

    try:
        with Image.open(BytesIO(upload), formats=["PNG", "JPEG", "WEBP", "GIF"]) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise refusal
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise refusal from error
    upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    written = BytesIO()
    upright.save(written, "WEBP", quality=88, exif=b"", xmp=b"")
    return written.getvalue()
