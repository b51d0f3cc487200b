"""Turning an upload into a picture that is safe to keep, and that into one fit for a mail.

Pillow is imported on use, to keep an idle server small.
"""

import re
import threading
from contextlib import closing
from functools import lru_cache
from io import BytesIO
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from pbem.i18n import _
from pbem.services.core.errors import RefusedError

if TYPE_CHECKING:
    from PIL import Image

MAX_SIDE = 20_000
# Each takes about 100 MB to decode. A plain JPEG is decoded at a fraction of its size, while a
# progressive one is held whole, and a WebP four times over.
MAX_MEGAPIXELS = {"JPEG": 80, "progressive JPEG": 12, "PNG": 20, "GIF": 20, "WEBP": 6}
# Each is a pass over the whole picture. Cameras and editors write about ten.
_MAX_SCANS = 200
_START_OF_SCAN = b"\xff\xda"
_SEGMENT = re.compile(rb"\xff+([\xc0-\xcf\xda-\xfe])(..)(.)", re.S)
_ORIENTATION = 0x0112
_BAND_ROWS = 64
# One picture at a time, so that their memory does not add up.
_decoding = threading.Lock()
# Twice the width of a mail, for dense screens.
_SHRUNK_SIDE = 1200


class Shrunk(NamedTuple):
    """Holds a picture as a small JPEG, which every mail program and chat app can show."""

    content: bytes
    width: int


def redrawn(upload: bytes, longest_side: int) -> bytes:
    """Returns an upload as an upright WebP of limited size.

    Only the pixels of the first frame are kept: no script, and no place where a photo was taken.
    """
    from PIL import Image, ImageOps

    with _decoding:
        try:
            picture = _decoded(upload, longest_side)
        except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
            raise _too_large() from error
        except (OSError, ValueError, SyntaxError) as error:
            reason = _("The picture must be a PNG, JPEG, WebP or GIF.")
            raise RefusedError(reason, field="picture") from error
        ImageOps.exif_transpose(picture, in_place=True)
        written = BytesIO()
        # A quick method, since the campaign's later mail waits meanwhile.
        picture.save(written, "WEBP", quality=88, method=2, exif=b"", xmp=b"")
        return written.getvalue()


# A report goes to the whole table in a row.
@lru_cache(maxsize=8)
def shrunk(stored: bytes) -> Shrunk:
    """Returns a stored picture as a small JPEG, with white where it was transparent."""
    from PIL import Image

    with _decoding:
        with closing(Image.open(BytesIO(stored), formats=["WEBP"])) as opened:
            picture = _fitted(opened, _SHRUNK_SIDE)
        paper, written = Image.new("RGB", picture.size, "white"), BytesIO()
        paper.paste(picture, mask=picture)
        paper.save(written, "JPEG", quality=78, optimize=True)
        return Shrunk(written.getvalue(), paper.width)


def _decoded(upload: bytes, longest_side: int) -> "Image.Image":
    """Returns an upload's pixels at the size to keep, unless its header shows it too costly."""
    from PIL import Image

    with closing(Image.open(BytesIO(upload), formats=["PNG", "JPEG", "WEBP", "GIF"])) as opened:
        kind = _kind(opened, upload)
        has_too_many_scans = "progressive" in kind and upload.count(_START_OF_SCAN) > _MAX_SCANS
        # A camera's 12 megapixels are a little over the round figure.
        megapixels = round(opened.width * opened.height / 10**6)
        if max(opened.size) > MAX_SIDE or megapixels > MAX_MEGAPIXELS[kind] or has_too_many_scans:
            raise _too_large()
        scale = longest_side / max(opened.size)
        opened.draft(None, (ceil(opened.width * scale), ceil(opened.height * scale)))
        picture = _fitted(opened, longest_side)
        picture.getexif()[_ORIENTATION] = opened.getexif().get(_ORIENTATION, 1)
        return picture


def _kind(opened: "Image.Image", upload: bytes) -> str:
    if opened.format not in ("JPEG", "MPO"):
        return str(opened.format)
    # A first scan that lacks a colour costs what a progressive one does.
    is_whole = _colours_in_first_scan(upload) == len(opened.getbands())
    return "JPEG" if is_whole and not opened.info.get("progressive") else "progressive JPEG"


def _colours_in_first_scan(jpeg: bytes) -> int:
    at = 2
    while segment := _SEGMENT.match(jpeg, at):
        if segment[1] == b"\xda":
            return segment[3][0]
        at = segment.start(2) + int.from_bytes(segment[2])
    return 0


def _fitted(source: "Image.Image", longest_side: int) -> "Image.Image":
    """Returns a picture as RGBA within a size. It goes by bands, to need no second whole copy."""
    from PIL import Image

    # First, so that the decoder has let its own memory go.
    source.load()
    scale = min(1, longest_side / max(source.size))
    width, height = (max(1, round(side * scale)) for side in source.size)
    fitted, step = Image.new("RGBA", (width, height)), source.height / height
    for top in range(0, height, _BAND_ROWS):
        bottom = min(height, top + _BAND_ROWS)
        # With the rows on either side that the filter reads, or the bands would show.
        first, last = max(0, int((top - 3) * step)), min(source.height, ceil((bottom + 3) * step))
        band = source.crop((0, first, source.width, last)).convert("RGBA")
        box = 0, top * step - first, source.width, min(bottom * step, last) - first
        fitted.paste(band.resize((width, bottom - top), box=box), (0, top))
    return fitted


def _too_large() -> RefusedError:
    return RefusedError(
        _("The picture has too many pixels. Make it smaller, and send it again."), field="picture"
    )
