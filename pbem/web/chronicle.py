"""The whole story: as pages to read, and as one file that outlives the server."""

import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from flask import Response, request, url_for
from markupsafe import Markup

from pbem import i18n
from pbem.services.core.errors import NotFoundError
from pbem.services.story import pictures
from pbem.services.views.story_parts import StoryPart, story_part
from pbem.web.downloads import download
from pbem.web.pages import fragment, site, visitor_id

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src {}; frame-ancestors 'none'"


def chronicle_page(slug: str) -> Response:
    """Returns one part of the story, which links to its pictures and to the other parts."""

    def address(picture_id: int) -> str:
        return url_for("story.picture", slug=slug, picture_id=picture_id)

    part = story_part(site(), visitor_id(), slug, request.args.get("part", 1, type=int))
    response = Response(_drawn(part, address, is_file=False))
    response.headers["Content-Security-Policy"] = _POLICY.format("'self'")
    return response


def chronicle_file(slug: str) -> Response:
    """Returns every part in one file that needs nothing else, fetching one picture at a time."""
    first, code = story_part(site(), visitor_id(), slug, 1), i18n.language.get()
    # It stands where a picture goes. No player can have written it.
    mark = secrets.token_hex(16)

    def pieces() -> Iterator[str]:
        for number in range(1, len(first.spans) + 1):
            with i18n.speaking(code):
                part = first if number == 1 else story_part(site(), visitor_id(), slug, number)
                # A turn that is published meanwhile must not move the file's end.
                part = replace(part, spans=first.spans)
                html = _drawn(part, lambda picture_id: f"{mark}{picture_id}", is_file=True)
            start, *rest = re.split(rf"{mark}(\d+)", html)
            yield start
            for picture_id, text in zip(rest[::2], rest[1::2], strict=True):
                with suppress(NotFoundError):
                    content = pictures.picture(site(), visitor_id(), slug, int(picture_id))
                    yield pictures.data_url(content)
                yield text

    response = download(pieces(), f"{slug}.html", "text/html")
    response.headers["Content-Security-Policy"] = _POLICY.format("data:")
    return response


def _drawn(part: StoryPart, source: Callable[[int], str], is_file: bool) -> str:
    sheets = [Path(__file__).parent / "static" / "pbem.css", *part.view.ruleset.folder.styles]
    styles = Markup("".join(sheet.read_text(encoding="utf-8") for sheet in sheets))
    seen = {"view": part.view, "zone": part.zone, "part": part}
    return fragment("chronicle", **seen, styles=styles, embedded=source, is_file=is_file)
