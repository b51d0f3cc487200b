"""`pbem web`: the pages under gunicorn, as processes of their own."""

from importlib.util import find_spec

import click

from pbem.cli.files import Unusable
from pbem.cli.separate import migrated_site, start_separate_process
from pbem.cli.sockets import listening
from pbem.i18n import _


@click.command()
@click.option(
    "--processes",
    type=click.IntRange(min=1),
    default=2,
    show_default=True,
    help="How many processes serve pages.",
)
@click.option(
    "--threads",
    type=click.IntRange(min=1),
    default=4,
    show_default=True,
    help="How many threads each process has.",
)
def web(processes: int, threads: int) -> None:
    """Serve the pages with gunicorn. Put a TLS proxy in front."""
    if not find_spec("gunicorn"):
        raise Unusable(_("This needs gunicorn, which Windows lacks. Use `pbem serve`."))
    # Imported here, because `pbem --help` loads every command, on Windows too.
    from pbem.cli.under_gunicorn import Gunicorn

    settings = start_separate_process()
    # Closed before gunicorn forks, so that no two processes share a connection.
    with migrated_site(settings):
        pass
    with listening(settings.http, "PBEM_HTTP") as server:
        click.echo(_("Web: %(link)s, on %(place)s", link=settings.link_base, place=settings.http))
        options = {
            # Gunicorn takes this descriptor over, and closes it.
            "bind": f"fd://{server.detach()}",
            "workers": processes,
            "threads": threads,
            "worker_class": "pbem.cli.under_gunicorn.Process",
            "graceful_timeout": 10,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        Gunicorn(settings, options).run()
