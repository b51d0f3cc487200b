"""Small files that would take gigabytes are refused, and the largest that are let in are cheap."""

import gzip
import struct
import zlib
from io import BytesIO

import pytest
from PIL import Image, ImageChops

from pbem.db.backup_file import MAX_ROW_BYTES, BackupError, BackupReader
from pbem.record.documents import Document, DocumentError
from pbem.record.verification import read_export
from pbem.services.core.errors import RefusedError
from pbem.services.story.redrawing import redrawn
from tests.support.capped import run_capped

HEADER = (
    b'{"pbem_backup":1,"release":"0","revision":"0001","made_at":"2027-01-01T00:00:00Z",'
    b'"secret_key":"%s"}\n' % (b"k" * 32)
)


def png(width, height, animated=False, rows=0):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    packer = zlib.compressobj(1)
    pixels = b"".join(packer.compress(bytes(1 + 4 * width)) for _ in range(rows)) + packer.flush()
    frames = chunk(b"acTL", struct.pack(">II", 2, 0))
    frames += chunk(b"fcTL", struct.pack(">5I2H2B", 0, width, height, 0, 0, 1, 1, 1, 0))
    header = chunk(b"IHDR", struct.pack(">II5B", width, height, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + frames * animated + chunk(b"IDAT", pixels)


def gif(side):
    """Its frame is to be wiped before the next, which takes a second copy."""
    size = struct.pack("<HH", side, side)
    return b"GIF89a" + size + b"\0\0\0!\xf9\4\x08\0\0\0\0,\0\0\0\0" + size + b"\0\2\2D\1\0;"


def jpeg_claiming(side, **options):
    written = BytesIO()
    Image.new("RGB", (24, 24)).save(written, "JPEG", **options)
    return written.getvalue().replace(b"\x08\0\x18\0\x18", b"\x08" + side.to_bytes(2) * 2)


def restored(raw):
    for _table, rows in BackupReader(BytesIO(raw)).tables():
        list(rows)


def try_them_all():
    laughs = "".join(f"l{n + 1}: &l{n + 1} [{f'*l{n},' * 9}]\n" for n in range(12))
    for text, reason in (
        (f"a: &a {'word ' * 16_000}\nb: [{'*a,' * 5000}]", "repeats its texts"),
        (f"l0: &l0 ha\n{laughs}", "too many values"),
        (f"a: [{'0,' * 900_000}]", "too many values"),
        ('{\t"a": ' + "[" * 900_000, "nested too deeply"),
    ):
        with pytest.raises(DocumentError, match=reason):
            Document(text.encode())
    with pytest.raises(DocumentError, match="too many values"):
        read_export(b'{"entries": [' + b"{}," * 5_000_000 + b"{}]}")
    for filler, times in ((b" ", MAX_ROW_BYTES // 10**6), (b"[],", 5)):
        with pytest.raises(BackupError, match="longer than any row"):
            restored(gzip.compress(HEADER + b"[") + gzip.compress(filler * 10**6) * times)
    pictures = [png(1, 50_000_000), png(7000, 7000), png(19_000, 19_000, animated=True)]
    pictures += [png(9000, 9000, animated=True), gif(9000), jpeg_claiming(8000, progressive=True)]
    for picture in pictures:
        with pytest.raises(RefusedError, match="too many pixels"):
            redrawn(picture, 2400)
    # As many pixels as a phone's largest photo, which Pillow would take for a bomb.
    assert Image.open(BytesIO(redrawn(jpeg_claiming(14_000), 640))).size == (640, 640)
    return Image.open(BytesIO(redrawn(png(5000, 3250, rows=3250), 640))).size


def test_costly_files_are_refused_before_the_work():
    outcome = run_capped(try_them_all)
    assert outcome.value == (640, 416) and outcome.peak_mb < 250


def test_a_picture_that_is_shrunk_by_bands_shows_no_seam():
    original, written = Image.radial_gradient("L").resize((700, 1000)).convert("RGB"), BytesIO()
    original.save(written, "PNG")
    stored = Image.open(BytesIO(redrawn(written.getvalue(), 330))).convert("RGB")
    difference = ImageChops.difference(stored, original.resize((231, 330))).convert("L")
    assert difference.getextrema()[1] < 8
