"""Published reports as an Atom feed (RFC 4287)."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime

from pbem.reports.rendering import render
from pbem.reports.views import SeatView

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def atom_feed(
    view: SeatView, home: str, times: Mapping[int, Sequence[datetime]], created: datetime
) -> bytes:
    """Returns the view's reports as an Atom feed, newest first.

    `times` has, for each turn, when each version of its report was published.
    """
    entries = []
    for turn in reversed(view.reports):
        context = {"view": view, "turn": turn, "home": home}
        entries.append(
            (turn, times[turn.turn], render("reports/bulletins/report.j2", "html", context))
        )
    updated = max((versions[-1] for versions in times.values()), default=created)
    context = {"view": view, "home": home, "entries": entries, "updated": updated}
    return _NOT_XML.sub("", render("reports/bulletins/feed.j2", "html", context)).encode()
