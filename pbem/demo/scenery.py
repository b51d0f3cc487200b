"""The demo's pictures, drawn on the spot: a cover, a map and a portrait for each player."""

from colorsys import hls_to_rgb
from io import BytesIO
from math import sin

from PIL import Image, ImageDraw, ImageOps

from pbem.db.world_tables import Purpose
from pbem.i18n import _
from pbem.services.core.game import Game
from pbem.services.story import characters, pictures

_INK = "#4a3f33"


def furnish(game: Game) -> None:
    """Gives a campaign a cover, a map and portraits."""
    pictures.display(game, _upload(Purpose.COVER, _cover(), _("A tower in the mist, at dusk.")))
    pictures.display(game, _upload(Purpose.MAP, _map(), _("A winding path to a tower.")))
    for number, seat in enumerate(game.players):
        portrait = _upload(Purpose.PORTRAIT, _silhouette(number), "")
        characters.portray(game, characters.of_seat(game, seat), portrait)


def _upload(purpose: Purpose, drawn: Image.Image, description: str) -> pictures.Upload:
    # Halving it smooths the edges.
    written = BytesIO()
    drawn.reduce(2).save(written, "JPEG", quality=95)
    return pictures.prepared(purpose, written.getvalue(), description)


def _cover() -> Image.Image:
    sky = Image.linear_gradient("L").resize((1600, 840))
    cover = ImageOps.colorize(sky, "#35506e", "#ffd9a0")
    pen = ImageDraw.Draw(cover)
    pen.ellipse((330, 330, 570, 570), "#fff1cf")
    _tower(pen, 1120, 640, 3, "#33394b")
    for layer, colour in enumerate(("#b9a79d", "#6f7484", "#2c3546")):
        ridge = [(x, 560 + 85 * layer + 34 * sin(x / 210 + 2 * layer)) for x in range(0, 1601, 10)]
        pen.polygon([*ridge, (1600, 840), (0, 840)], colour)
    return cover


def _map() -> Image.Image:
    chart = Image.new("RGB", (1400, 900), "#eadcb8")
    pen = ImageDraw.Draw(chart)
    shore = [(x, 170 + 60 * sin(x / 150) + x / 14) for x in range(0, 1401, 10)]
    pen.polygon([*shore, (1400, 0), (0, 0)], "#a9c6c4", _INK, 4)
    for x in range(170, 1020, 34):
        y = 800 - x / 4.2 + 70 * sin(x / 120)
        pen.ellipse((x - 7, y - 7, x + 7, y + 7), "#8a2f1c")
    for x, y in ((160, 470), (300, 430), (420, 500), (820, 800), (960, 770), (1120, 820)):
        pen.line([(x - 55, y), (x, y - 70), (x + 55, y)], _INK, 6)
    _tower(pen, 1090, 630, 1.5, _INK)
    pen.rectangle((0, 0, 1399, 899), outline=_INK, width=12)
    return chart


def _tower(pen: ImageDraw.ImageDraw, x: float, y: float, scale: float, colour: str) -> None:
    half = [(24, 0), (20, 105), (28, 105), (0, 160)]
    outline = [*half, *((-across, up) for across, up in reversed(half))]
    pen.polygon([(x + across * scale, y - up * scale) for across, up in outline], colour)
    pen.ellipse((x - 8 * scale, y - 96 * scale, x + 8 * scale, y - 72 * scale), "#ffd9a0")


def _silhouette(number: int) -> Image.Image:
    def tone(lightness: float) -> tuple[int, ...]:
        return tuple(int(255 * part) for part in hls_to_rgb(number * 0.38 % 1, lightness, 0.35))

    portrait = Image.new("RGB", (440, 520), tone(0.78))
    pen = ImageDraw.Draw(portrait)
    pen.ellipse((40, 350, 400, 720), tone(0.32))
    pen.ellipse((135, 150, 305, 365), tone(0.22))
    hats = (
        [(85, 200), (355, 200), (300, 170), (285, 80), (155, 80), (140, 170)],
        [(110, 215), (330, 215), (220, 40)],
        [(70, 205), (370, 205), (310, 115), (220, 95), (130, 115)],
    )
    pen.polygon(hats[number % len(hats)], tone(0.4))
    return portrait
