"""Keeping a host who has moved to PostgreSQL from going on with the SQLite file left behind."""

from pathlib import Path

from pbem.cli.files import Unusable
from pbem.config import Settings
from pbem.i18n import _


def note_any_move(settings: Settings) -> None:
    """Marks the data folder's SQLite file as out of date, if the server runs on PostgreSQL."""
    if (settings.database_url or "").startswith("postgres") and settings.sqlite_file.exists():
        _mark(settings).touch()


def refuse_outdated_database(settings: Settings) -> None:
    """Raises Unusable if these settings would open a file so marked."""
    mark = _mark(settings)
    if settings.database_url or not mark.exists():
        return
    if not settings.sqlite_file.exists():
        mark.unlink()
        return
    raise Unusable(
        _(
            "PBEM_DATABASE_URL is not set, but these games have moved to PostgreSQL. Set it again. "
            "To go back to them as they were before the move, delete %(path)s.",
            path=mark,
        )
    )


def _mark(settings: Settings) -> Path:
    return settings.data_dir / "moved-to-postgresql"
