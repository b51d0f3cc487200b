"""Storing what mails share once, compressed: a bundle has the lines, and each mail their places."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, select
from sqlalchemy.orm import Session

from pbem.db.mail_tables import OutgoingMail
from pbem.db.mailing_tables import Bundle

# A line takes the blank ones below it along, so that shared paragraphs make one run.
_LINE_END = re.compile(rb"\n(?! *\n)")
# No UTF-8 holds it.
_BETWEEN = b"\xff"

WITH_TEXT = (
    select(OutgoingMail.token, OutgoingMail.text, OutgoingMail.text_lines, Bundle.content)
    .outerjoin(Bundle, Bundle.id == OutgoingMail.text_bundle_id)
    .where((OutgoingMail.text != "") | OutgoingMail.text_bundle_id.is_not(None))
)
UNUSED = ~exists().where(OutgoingMail.text_bundle_id == Bundle.id) & ~exists().where(
    OutgoingMail.html_bundle_id == Bundle.id
)


class _Lines:
    """Gathers the distinct lines of one new bundle."""

    def __init__(self, is_passing: bool) -> None:
        self._is_passing = is_passing
        self._places: dict[bytes, int] = {}

    @property
    def size(self) -> int:
        return sum(map(len, self._places))

    def add(self, text: str) -> str | None:
        """Returns the places of a text's lines, as runs such as "0-12 40-41"."""
        runs: list[list[int]] = []
        for line in _LINE_END.split(text.encode(errors="replace")) if text else ():
            place = self._places.setdefault(line, len(self._places))
            if runs and runs[-1][1] == place:
                runs[-1][1] += 1
            else:
                runs.append([place, place + 1])
        return " ".join(f"{start}-{stop}" for start, stop in runs) or None

    @cached_property
    def row(self) -> Bundle | None:
        content = zlib.compress(_BETWEEN.join(self._places))
        return Bundle(is_passing=self._is_passing, content=content) if self._places else None


class Bundling:
    """Gathers the bodies of some mails of one campaign, to store them together."""

    def __init__(self) -> None:
        self._kept, self._passing = _Lines(is_passing=False), _Lines(is_passing=True)
        self._mails: list[tuple[OutgoingMail, _Lines, dict[str, Any]]] = []

    @property
    def kept_bytes(self) -> int:
        """Returns the size so far of the bundle that is kept, before it is compressed."""
        return self._kept.size

    def add(self, mail: OutgoingMail, text: str, html: str = "", whole: Sequence[str] = ()) -> None:
        """Takes a mail's text, its HTML, and the whole of it if those are abridged."""
        home = self._passing if mail.digest_at else self._kept
        places = {
            "text_lines": home.add(text),
            "html_lines": self._passing.add(html),
            "whole_lines": ";".join(self._passing.add(form) or "" for form in whole) or None,
        }
        self._mails.append((mail, home, places))

    def compress(self) -> list[Bundle]:
        """Returns the bundles' rows. The first call is slow, so it goes before the transaction."""
        return [lines.row for lines in (self._kept, self._passing) if lines.row]

    def store(self, session: Session) -> dict[str, dict[str, Any]]:
        """Adds the bundles, and returns by token what each mail's columns must become."""
        session.add_all(self.compress())
        session.flush()
        passing = self._passing.row
        return {
            mail.token: {
                **places,
                "text": "",
                "html": "",
                "text_bundle_id": home.row.id if home.row and places["text_lines"] else None,
                "html_bundle_id": passing.id if passing and places["html_lines"] else None,
            }
            for mail, home, places in self._mails
        }


def fill(mail: OutgoingMail, columns: dict[str, Any]) -> None:
    """Sets a mail's columns."""
    for name, value in columns.items():
        setattr(mail, name, value)


def texts_by_token(rows: Iterable[Any]) -> dict[str, str]:
    """Returns the texts of the mails that `WITH_TEXT` has found."""
    return {
        row.token: row.text or _picked(_kept_lines_of(row.content), row.text_lines)
        for row in {row.token: row for row in rows}.values()
    }


class Bodies:
    """Reads the bodies of mails, however they are stored. It opens each bundle once."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._opened: dict[int, list[bytes]] = {}

    def text(self, mail: OutgoingMail) -> str:
        """Returns a mail's plain text, or nothing if it is not drawn."""
        return self._read(mail.text_bundle_id, mail.text_lines) or mail.text

    def html(self, mail: OutgoingMail) -> str:
        """Returns a mail's HTML, which is kept until it has left."""
        return self._read(mail.html_bundle_id, mail.html_lines) or mail.html

    def whole(self, mail: OutgoingMail) -> list[str]:
        """Returns all of an abridged mail, as a page and as text, and nothing for any other."""
        forms = mail.whole_lines.split(";") if mail.whole_lines else []
        return [self._read(mail.html_bundle_id, places) for places in forms]

    def _read(self, bundle_id: int | None, places: str | None) -> str:
        if bundle_id is None or places is None:
            return ""
        if bundle_id not in self._opened:
            self._opened[bundle_id] = _lines_of(self._session.get_one(Bundle, bundle_id).content)
        return _picked(self._opened[bundle_id], places)


def bundles_of(mails: Iterable[OutgoingMail]) -> ColumnElement[bool]:
    """Returns the condition for the bundles that these mails use now."""
    ids = {each for mail in mails for each in (mail.text_bundle_id, mail.html_bundle_id)}
    return Bundle.id.in_(ids - {None})


def drop_unused(session: Session, *among: ColumnElement[bool]) -> None:
    """Deletes the bundles that no mail needs."""
    session.flush()
    session.connection().execute(delete(Bundle).where(*among, UNUSED))


def _lines_of(content: bytes) -> list[bytes]:
    return zlib.decompress(content).split(_BETWEEN)


# A reply may quote any of ten mails, and a turn's replies quote the same ones.
_kept_lines_of = lru_cache(maxsize=12)(_lines_of)


def _picked(lines: Sequence[bytes], places: str) -> str:
    runs = (run.partition("-") for run in places.split())
    picked = (line for start, _dash, stop in runs for line in lines[int(start) : int(stop)])
    return b"\n".join(picked).decode()
