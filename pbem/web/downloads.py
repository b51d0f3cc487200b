"""Downloads that grow with a campaign. They leave piece by piece, and only a few at a time."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from threading import BoundedSemaphore

from flask import Response, abort, current_app, stream_with_context

from pbem.i18n import _
from pbem.web.pages import page, visitor

# Each holds a thread for as long as its reader takes. Together they leave one for the pages.
FOR_VISITORS = 1
FOR_MEMBERS = 2
_PIECE_BYTES = 65_536


def download(pieces: Iterable[str | bytes], name: str, mimetype: str) -> Response:
    """Returns a file that is made as it is sent, or ends the request if too many are leaving."""
    key, most = ("members", FOR_MEMBERS) if visitor() else ("visitors", FOR_VISITORS)
    turns = current_app.extensions.setdefault(f"pbem.downloads.{key}", BoundedSemaphore(most))
    if not turns.acquire(blocking=False):
        title = _("The server is busy with other downloads")
        refusal = page("error", 503, title=title, advice=_("Try again in a minute."))
        refusal.headers["Retry-After"] = "60"
        abort(refusal)
    turn = ExitStack()
    turn.callback(turns.release)

    def sent() -> Iterator[bytes]:
        with turn:
            gathered = bytearray()
            for piece in pieces:
                gathered += piece.encode() if isinstance(piece, str) else piece
                if len(gathered) >= _PIECE_BYTES:
                    yield bytes(gathered)
                    gathered.clear()
            yield bytes(gathered)

    response = Response(stream_with_context(sent()), mimetype=mimetype)
    response.headers["Content-Disposition"] = f'attachment; filename="{name}"'
    # It may never be begun, as for HEAD.
    response.call_on_close(turn.close)
    return response
