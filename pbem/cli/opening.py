"""Opening the site for a command, with a clear word for what stands in the way."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from pydantic import ValidationError
from sqlalchemy.exc import SQLAlchemyError

from pbem.cli.files import Unusable
from pbem.cli.moved_database import note_any_move, refuse_outdated_database
from pbem.config import Settings
from pbem.i18n import _
from pbem.record.documents import describe_fault
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.site import Site
from pbem.settings_file import SettingsFileError, with_saved
from pbem.system_errors import with_its_path
from pbem.wiring import open_site


def load_settings(**overrides: Any) -> Settings:
    """Returns the settings, or ends the command with a line for each bad variable."""
    try:
        return with_saved(Settings(**overrides))
    except SettingsFileError as error:
        raise Unusable(str(error)) from None
    except ValidationError as error:
        faults = [f"PBEM_{str(f['loc'][0]).upper()}: {describe_fault(f)}" for f in error.errors()]
        raise Unusable("\n".join(faults)) from None


@contextmanager
def opened_site(
    settings: Settings | None = None, serving: bool = False, migrating: bool = True
) -> Iterator[Site]:
    """Yields the open site, and turns failures and refusals into the command's message."""
    settings = settings or load_settings()
    try:
        refuse_outdated_database(settings)
        site = open_site(settings, serving, migrating)
        if serving:
            note_any_move(settings)
    except OSError as error:
        raise Unusable(f"PBEM_DATA_DIR: {with_its_path(error)}") from error
    except (SQLAlchemyError, ImportError) as error:
        place = "PBEM_DATABASE_URL" if settings.database_url else settings.data_dir
        raise Unusable(f"{place}: {_in_words(getattr(error, 'orig', error))}") from error
    except Exception as error:
        # Imported here, because a server that has nothing to migrate need not hold Alembic.
        from alembic.util import CommandError

        if not isinstance(error, CommandError):
            raise
        raise Unusable(
            _("the database was written by a newer pbem (%(detail)s)", detail=error)
        ) from error
    with closing(site.database):
        try:
            yield site
        except NotFoundError as error:
            raise Unusable(_("There is no campaign with that slug.")) from error
        except RefusedError as error:
            raise Unusable(" ".join(error.args)) from error


def _in_words(fault: object) -> str:
    """Returns what the database's driver says, with what to do if SQLite's file is damaged."""
    if getattr(fault, "sqlite_errorname", None) not in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
        return str(fault)
    return _(
        "the database is damaged (%(detail)s). Move pbem.sqlite, pbem.sqlite-wal and "
        "pbem.sqlite-shm out of this folder, start pbem again, and restore a backup on the "
        "host's page.",
        detail=fault,
    )
