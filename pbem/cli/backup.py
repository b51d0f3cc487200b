"""`pbem backup`: the database and the secret key in one file. It works while the server runs."""

import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO

import click
from sqlalchemy import URL, make_url
from sqlalchemy.exc import SQLAlchemyError

from pbem.cli.files import Unusable
from pbem.cli.moved_database import refuse_outdated_database
from pbem.cli.opening import load_settings
from pbem.config import SHORTEST_SECRET, Settings
from pbem.db.backup import UnfitDatabaseError, save
from pbem.db.database import Database
from pbem.db.private_file import whole_private_file
from pbem.i18n import _
from pbem.system_errors import in_words, with_its_path


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def backup(file: Path) -> None:
    """Save everything to FILE, even while the server runs."""
    settings = load_settings()
    with explaining_storage_errors(settings), _tidying_if_terminated():
        refuse_outdated_database(settings)
        url = database_url(settings)
        # Connecting would create it.
        if (path := sqlite_file(url)) and not path.exists():
            raise UnfitDatabaseError(_("there is no such database"))
        key = key_in_use(settings)
        if key is None:
            raise Unusable(
                f"{key_file(settings)}: "
                + _(
                    "there is no secret key; "
                    "give this command the server's PBEM_DATA_DIR or PBEM_SECRET_KEY"
                )
            )
        with _opened_to_read(url) as database, new_private_file(file) as written:
            rows = save(database, key, written)
    click.echo(
        _(
            "Saved %(rows)s rows to %(file)s. It holds every secret: keep it private.",
            rows=rows,
            file=file,
        )
    )


@contextmanager
def _tidying_if_terminated() -> Iterator[None]:
    """Makes SIGTERM unwind as Ctrl-C does, so that no unfinished file stays."""
    before = signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _opened_to_read(url: str) -> Iterator[Database]:
    """Yields the database, or a copy if SQLite could not make its working files beside it."""
    path = sqlite_file(url)
    with ExitStack() as stack:
        # A running server has made them, and then a copy could be torn.
        if path and not Path(f"{path}-shm").exists() and not _is_writable(path):
            copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pbem-"))) / "copy"
            shutil.copyfile(path, copy)
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path}-wal", f"{copy}-wal")
            url = URL.create("sqlite", database=str(copy)).render_as_string()
        yield stack.enter_context(closing(Database(url)))


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def database_url(settings: Settings) -> str:
    """Returns the URL of the configured database, or of the SQLite file in the data folder."""
    default = URL.create("sqlite", database=str(settings.sqlite_file))
    return settings.database_url or default.render_as_string()


def sqlite_file(url: str) -> Path | None:
    """Returns the file that a database URL names, or None if it names none."""
    parts = make_url(url)
    return Path(parts.database) if parts.get_backend_name() == "sqlite" and parts.database else None


def key_file(settings: Settings) -> Path:
    """Returns where the secret key is kept when no setting gives one."""
    return settings.data_dir / "secret-key"


def key_in_use(settings: Settings) -> str | None:
    """Returns the secret key from the settings or its file, or None. It never makes one."""
    if settings.secret_key:
        return settings.secret_key
    path = key_file(settings)
    if not path.exists():
        return None
    key = path.read_text(encoding="utf-8", errors="replace").strip()
    if len(key) < SHORTEST_SECRET:
        raise Unusable(_("%(path)s holds no usable key", path=path))
    return key


@contextmanager
def explaining_storage_errors(settings: Settings) -> Iterator[None]:
    """Turns the block's database and disk errors into one that names the setting at fault."""
    try:
        yield
    except (UnfitDatabaseError, SQLAlchemyError, ImportError) as error:
        place = "PBEM_DATABASE_URL" if settings.database_url else settings.sqlite_file
        raise Unusable(f"{place}: {getattr(error, 'orig', error)}") from error
    except OSError as error:
        raise Unusable(f"PBEM_DATA_DIR: {with_its_path(error)}") from error


@contextmanager
def new_private_file(path: Path) -> Iterator[IO[bytes]]:
    """Yields a file to write, which only its owner can read.

    It gets its name only when it is whole and on the disk, and takes no other file's.
    """
    try:
        with whole_private_file(path) as file:
            yield file
    except FileExistsError as error:
        raise Unusable(f"{path}: " + _("it exists, and is never overwritten")) from error
    except OSError as error:
        raise Unusable(f"{path}: {in_words(error)}") from error
