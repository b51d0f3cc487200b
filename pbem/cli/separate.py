"""What web, worker, beat and intake share when each is a process of its own."""

import logging
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click
from sqlalchemy.exc import OperationalError

from pbem.cli.files import Unusable
from pbem.cli.logs import start_logging
from pbem.cli.memory import keep_little_spare_memory
from pbem.cli.opening import load_settings, opened_site
from pbem.cli.production import unsafe_settings
from pbem.config import Settings
from pbem.db.versions import known_revisions, revision_of
from pbem.i18n import _
from pbem.services.core.site import Site

log = logging.getLogger(__name__)

_LOOK_EVERY_SECONDS = 0.5


def start_separate_process() -> Settings:
    """Returns the settings if they are fit for production, and sets up logs and SIGTERM."""
    settings = load_settings()
    if faults := list(unsafe_settings(settings)):
        raise Unusable("\n".join(faults))
    start_logging()
    keep_little_spare_memory()
    signal.signal(signal.SIGTERM, lambda _signal, _frame: sys.exit(0))
    return settings


@contextmanager
def migrated_site(settings: Settings) -> Iterator[Site]:
    """Yields the site once its database answers, and refuses one at another revision.

    Changing the schema under other processes is for `pbem migrate` alone.
    """
    with opened_site(settings, migrating=False) as site:
        if _revision(site) != known_revisions()[-1]:
            raise Unusable(
                "PBEM_DATABASE_URL: " + _("is not at this release's schema; run `pbem migrate`")
            )
        yield site


def exit_when_one_dies(threads: Sequence[threading.Thread]) -> None:
    """Ends the process if a part of it dies, so that its supervisor starts a whole one."""
    while not (dead := [thread.name for thread in threads if not thread.is_alive()]):
        time.sleep(_LOOK_EVERY_SECONDS)
    raise click.ClickException(_("stopped unexpectedly: %(parts)s", parts=", ".join(dead)))


def _revision(site: Site) -> str | None:
    said = ""
    while True:
        try:
            with site.database.engine.connect() as connection:
                return revision_of(connection)
        except OperationalError as error:
            if said != (reason := str(error.orig).partition("\n")[0]):
                log.warning("PBEM_DATABASE_URL: waiting for the database: %s", said := reason)
            time.sleep(_LOOK_EVERY_SECONDS)
