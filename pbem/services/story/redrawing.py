"""Turning an upload into a picture that is safe to keep, and that into one fit for a mail.

Pillow is imported on use, to keep an idle server small.
"""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from hashlib import sha256
from io import BytesIO
from math import ceil, sqrt
from operator import mul
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any, NamedTuple

from pbem.i18n import _
from pbem.services.core.errors import RefusedError

if TYPE_CHECKING:
    from PIL import Image

MAX_SIDE = 20_000
# Each takes up to 85 MB to decode. A plain JPEG is decoded at a fraction of its size, while a
# progressive one is held whole, and a WebP four times over.
MAX_MEGAPIXELS = {"JPEG": 200, "progressive JPEG": 24, "PNG": 16, "GIF": 16, "WEBP": 6}
# A progressive JPEG has two bytes for each sample, and usually one and a half samples a pixel.
_USUAL_BYTES_A_PIXEL = 3
_ROOM_FOR_A_JPEG = 76_000_000
# Enough for a camera's 12 megapixels at half their width, which any JPEG gets, and at all of it.
_LEAST_FOR_PIXELS, _MOST_FOR_PIXELS = 13_000_000, 52_000_000
_JPEG_START = b"\xff\xd8\xff"
# Each is a pass over the whole picture. Cameras and editors write about ten.
_MAX_SCANS = 200
_START_OF_SCAN = b"\xff\xda"
_SEGMENT = re.compile(rb"\xff+([\xc0-\xcf\xda-\xfe])(..)(.)", re.S)
_ORIENTATION = 0x0112
_BAND_ROWS = 64
# A photo at the longest side that is stored. A square would cost too much to decode for a mail.
_MOST_STORED_PIXELS = 2400 * 1810
# One picture at a time, so that their memory does not add up.
_decoding = threading.Lock()
# Twice the width of a mail, for dense screens.
_SHRUNK_SIDE = 1200
_SHRUNK_KEPT = 8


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


# A report goes to the whole table in a row. The key is a hash, or the originals would stay too.
_shrunk_lately: dict[bytes, Shrunk] = {}


def shrunk(stored: bytes) -> Shrunk:
    """Returns a stored picture as a small JPEG, with white where it was transparent."""
    key = sha256(stored).digest()
    if known := _shrunk_lately.get(key):
        return known
    with _decoding:
        made = _shrunk_lately[key] = _as_small_jpeg(stored)
        if len(_shrunk_lately) > _SHRUNK_KEPT:
            del _shrunk_lately[next(iter(_shrunk_lately))]
        return made


def _as_small_jpeg(stored: bytes) -> Shrunk:
    from PIL import Image

    with closing(Image.open(BytesIO(stored), formats=["WEBP"])) as opened:
        picture = _fitted(opened, _SHRUNK_SIDE)
    paper, written = Image.new("RGB", picture.size, "white"), BytesIO()
    paper.paste(picture, mask=picture)
    paper.save(written, "JPEG", quality=78, optimize=True)
    return Shrunk(written.getvalue(), paper.width)


def _decoded(upload: bytes, longest_side: int) -> "Image.Image":
    """Returns an upload's pixels at the size to keep, unless its header shows it too costly."""
    with closing(_opened(upload)) as opened:
        if max(opened.size) > MAX_SIDE:
            raise _too_large()
        _check_pixels(opened.width * opened.height, str(opened.format))
        if opened.format == "JPEG":
            _choose_fraction(opened, _bytes_held_whole(opened, upload), longest_side)
        return _fitted(opened, longest_side)


def _opened(upload: bytes) -> "Image.Image":
    from PIL import Image, JpegImagePlugin

    # Pillow's own limit takes no account of decoding at a fraction, and would refuse a phone's.
    if upload.startswith(_JPEG_START):
        return JpegImagePlugin.JpegImageFile(BytesIO(upload))
    return Image.open(BytesIO(upload), formats=["PNG", "WEBP", "GIF"])


def _check_pixels(pixels: float, kind: str) -> None:
    # A camera's megapixels are a little over the round figure.
    if round(pixels / 10**6) > MAX_MEGAPIXELS[kind]:
        raise _too_large()


def _bytes_held_whole(jpeg: Any, upload: bytes) -> float:
    """Returns what the decoder holds at any fraction of the size, or refuses it as too much."""
    # A first scan that lacks a colour costs what a progressive one does.
    if _colours_in_first_scan(upload) == jpeg.layers and not jpeg.info.get("progressive"):
        return 0
    across, down = ([max(1, layer[side]) for layer in jpeg.layer] or [1] for side in (1, 2))
    samples = sum(map(mul, across, down)) / (max(across) * max(down))
    held: float = 2 * samples * jpeg.width * jpeg.height
    _check_pixels(held / _USUAL_BYTES_A_PIXEL, "progressive JPEG")
    if upload.count(_START_OF_SCAN) > _MAX_SCANS:
        raise _too_large()
    return held


def _choose_fraction(jpeg: "Image.Image", held: float, longest_side: int) -> None:
    """Has a JPEG decoded at the smallest fraction that is large enough, or less to fit its room."""
    room = min(_MOST_FOR_PIXELS, max(_LEAST_FOR_PIXELS, _ROOM_FOR_A_JPEG - held))
    divisor = 1
    while divisor < 8 and (
        max(jpeg.size) >= 2 * divisor * longest_side
        or 4 * jpeg.width * jpeg.height > room * divisor**2
    ):
        divisor *= 2
    jpeg.draft(None, (max(1, jpeg.width // divisor), max(1, jpeg.height // divisor)))


def _colours_in_first_scan(jpeg: bytes) -> int:
    at = 2
    while segment := _SEGMENT.match(jpeg, at):
        if segment[1] == b"\xda":
            return segment[3][0]
        at = segment.start(2) + int.from_bytes(segment[2])
    return 0


def _fitted(source: "Image.Image", longest_side: int) -> "Image.Image":
    """Returns a picture as RGBA within a size, with its orientation, and closes the source.

    It goes by bands and through a file, so that the two are never in memory together.
    """
    from PIL import Image

    scale = min(1, longest_side / max(source.size), sqrt(_MOST_STORED_PIXELS / mul(*source.size)))
    width, height = (max(1, round(side * scale)) for side in source.size)
    with TemporaryFile() as bands:
        bands.writelines(_bands(source, width, height))
        orientation = source.getexif().get(_ORIENTATION, 1)
        source.close()
        bands.seek(0)
        fitted = Image.new("RGBA", (width, height))
        for top in range(0, height, _BAND_ROWS):
            size = width, min(_BAND_ROWS, height - top)
            fitted.paste(Image.frombytes("RGBA", size, bands.read(4 * mul(*size))), (0, top))
    fitted.getexif()[_ORIENTATION] = orientation
    return fitted


def _bands(source: "Image.Image", width: int, height: int) -> Iterator[bytes]:
    step = source.height / height
    for top in range(0, height, _BAND_ROWS):
        bottom = min(height, top + _BAND_ROWS)
        # With the rows on either side that the filter reads, or the bands would show.
        first, last = max(0, int((top - 3) * step)), min(source.height, ceil((bottom + 3) * step))
        band = source.crop((0, first, source.width, last)).convert("RGBA")
        box = 0, top * step - first, source.width, min(bottom * step, last) - first
        yield band.resize((width, bottom - top), box=box).tobytes()


def _too_large() -> RefusedError:
    return RefusedError(
        _("The picture has too many pixels. Make it smaller, and send it again."), field="picture"
    )
