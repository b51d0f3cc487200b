"""`pbem backup`: the database and the secret key in one file. It works while the server runs."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

import click
from sqlalchemy import URL, make_url
from sqlalchemy.exc import SQLAlchemyError

from pbem.cli.files import Unusable
from pbem.cli.opening import load_settings
from pbem.config import SHORTEST_SECRET, Settings
from pbem.db.backup import UnfitDatabaseError, save
from pbem.db.database import Database


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def backup(file: Path) -> None:
    """Save everything to FILE, even while the server runs."""
    settings = load_settings()
    with explaining_storage_errors(settings):
        url = database_url(settings)
        # Connecting would create it.
        if (path := sqlite_file(url)) and not path.exists():
            raise UnfitDatabaseError("there is no such database")
        key = key_in_use(settings)
        if key is None:
            raise Unusable(
                f"{key_file(settings)}: there is no secret key; "
                "give this command the server's PBEM_DATA_DIR or PBEM_SECRET_KEY"
            )
        with closing(Database(url)) as database, new_private_file(file) as written:
            rows = save(database, key, written)
    click.echo(f"Saved {rows} rows to {file}. It holds every secret: keep it private.")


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
    key = path.read_text(errors="replace").strip()
    if len(key) < SHORTEST_SECRET:
        raise Unusable(f"{path} holds no usable key")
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
        raise Unusable(f"PBEM_DATA_DIR: {error}") from error


@contextmanager
def new_private_file(path: Path) -> Iterator[IO[bytes]]:
    """Yields a file to write, which only its owner can read.

    It gets its name only when it is whole and on the disk, and takes no other file's.
    """
    try:
        if os.path.lexists(path):
            raise FileExistsError
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".pbem-", suffix=".part") as draft:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
        if os.name == "posix":
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
    except FileExistsError as error:
        raise Unusable(f"{path}: it exists, and is never overwritten") from error
    except OSError as error:
        raise Unusable(f"{path}: {error.strerror}") from error
