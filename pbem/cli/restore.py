"""`pbem restore`: a backup into an empty database of either kind."""

from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

import click

from pbem.cli.backup import (
    database_url,
    explaining_storage_errors,
    key_file,
    key_in_use,
    new_private_file,
    sqlite_file,
)
from pbem.cli.files import Unusable
from pbem.cli.moved_database import refuse_outdated_database
from pbem.cli.opening import load_settings
from pbem.config import Settings
from pbem.db.backup_file import BackupError, BackupReader
from pbem.db.database import Database
from pbem.db.restore import load
from pbem.i18n import _
from pbem.system_errors import in_words


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def restore(file: Path) -> None:
    """Load the backup FILE into an empty database."""
    settings = load_settings()
    try:
        with file.open("rb") as opened:
            backup = BackupReader(opened)
            _restore(settings, backup)
    except BackupError as error:
        raise Unusable(f"{file}: {error}") from error
    except OSError as error:
        raise Unusable(f"{file}: {in_words(error)}") from error
    made = f"{backup.header.made_at:%Y-%m-%d %H:%M}"
    click.echo(_("Restored %(rows)s rows, as of %(time)s UTC.", rows=backup.rows, time=made))


def _restore(settings: Settings, backup: BackupReader) -> None:
    with explaining_storage_errors(settings), ExitStack() as undo:
        refuse_outdated_database(settings)
        url = database_url(settings)
        _make_folder(settings.data_dir, undo)
        if (path := sqlite_file(url)) and not path.exists():
            path.touch(mode=0o600, exist_ok=False)
            for suffix in ("", "-wal", "-shm"):
                undo.callback(Path(f"{path}{suffix}").unlink, missing_ok=True)
        with closing(Database(url)) as database:
            # The key is in place before the commit, so that no crash leaves data without it.
            load(database, backup, partial(_install_key, settings, backup.header.secret_key, undo))
        undo.pop_all()


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for missing in [path for path in (*reversed(folder.parents), folder) if not path.exists()]:
        missing.mkdir(mode=0o700 if missing == folder else 0o777)
        undo.callback(_remove_if_empty, missing)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _install_key(settings: Settings, key: str, undo: ExitStack) -> None:
    path = key_file(settings)
    if key_in_use(settings) not in (None, key):
        fault = _("this key is not the backup's, and with it nobody's links or sessions would work")
        if settings.secret_key:
            raise Unusable(f"PBEM_SECRET_KEY: {fault}; " + _("unset it, then restore"))
        raise Unusable(f"{path}: {fault}; " + _("move it, then restore"))
    if not path.exists():
        with new_private_file(path) as written:
            written.write(key.encode())
        undo.callback(path.unlink)
