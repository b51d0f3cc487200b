"""`pbem serve`: the web, the mail listener, the workers and the scheduler in one process."""

import gc
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

import click

from pbem.cli.http_server import HttpServer
from pbem.cli.listeners import describe_listeners, mail_sockets, taking_mail
from pbem.cli.logs import start_logging
from pbem.cli.memory import keep_little_spare_memory
from pbem.cli.one_server import only_server
from pbem.cli.opening import load_settings, opened_site
from pbem.cli.operator import host_lines
from pbem.cli.rulesets import ADVICE, unavailable_games
from pbem.cli.sockets import listening
from pbem.config import Settings
from pbem.hosting.catching_up import catch_up
from pbem.hosting.live_settings import LiveSettings
from pbem.i18n import _
from pbem.services.channels.mail.polling import resume_polling
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.core.site import Site
from pbem.services.operations.admission import operator_link
from pbem.services.operations.backups import daily_backups
from pbem.services.operations.heartbeat import note_alive
from pbem.web.app import create_app
from pbem_worker.embedded import EmbeddedWorkers


@click.command()
def serve() -> None:
    """Run the whole server. It needs no configuration."""
    run(load_settings(), with_setup=True)


def run(
    settings: Settings,
    prepare: Callable[[Site], Sequence[str]] = lambda site: (),
    with_setup: bool = False,
) -> None:
    """Runs the whole server until it is stopped.

    `prepare` runs before anything is served, and returns lines to print. `with_setup` lets the
    host change the settings on a page.
    """
    start_logging()
    keep_little_spare_memory()
    signal.signal(signal.SIGTERM, lambda _signal, _frame: sys.exit(0))
    with ExitStack() as running:
        running.enter_context(only_server(settings))
        web_socket = running.enter_context(listening(settings.http, "PBEM_HTTP"))
        sockets = running.enter_context(mail_sockets(settings))
        # Port 0 asks for any free port, and links need the real one.
        http = settings.http._replace(port=web_socket.getsockname()[1])
        settings = settings.model_copy(update={"http": http})
        site = running.enter_context(opened_site(settings, serving=True))
        for line in unavailable_games(site):
            click.echo(_("Warning:   %(what)s", what=f"{line} {_(ADVICE)}"), err=True)
        notes = prepare(site)
        note_alive(site, starting=True)
        resume_polling(site)
        catch_up(site, settings)

        workers = EmbeddedWorkers(site, settings.broker_url)
        running.callback(workers.stop)
        workers.start()
        threads = [*workers.threads, *running.enter_context(taking_mail(site, sockets))]
        threads.append(running.enter_context(daily_backups(site)))
        app = create_app(
            site,
            partial(_all_alive, threads),
            settings.metrics_token,
            settings.trusted_proxies,
            LiveSettings(site, settings) if with_setup else None,
        )
        web = HttpServer(app, web_socket)
        routes = describe_listeners(sockets)
        if imap := mail_setup(site).imap:
            routes.append(_("by IMAP from %(host)s", host=imap.host))
        if with_setup and mail_setup(site).mailbox:
            notes = [*notes, *_setup_lines(site, settings)]
        click.echo("\n".join([*_startup_lines(site, settings, routes), *notes]))
        # What start-up made is never garbage, so the collector need not walk it again.
        gc.collect()
        gc.freeze()
        web.run()


def _all_alive(threads: Sequence[threading.Thread]) -> bool:
    return all(thread.is_alive() for thread in threads)


def _startup_lines(site: Site, settings: Settings, routes: Sequence[str]) -> list[str]:
    address = mail_setup(site).address.address
    lines = [
        _("Web:       %(url)s", url=site.base_url),
        _("Mail in:   %(address)s, %(routes)s", address=address, routes=", ".join(routes)),
        _("Data:      %(folder)s", folder=settings.data_dir),
        *host_lines(site, settings),
    ]
    if mail_setup(site).mailbox:
        link = operator_link(site, "/mailbox", settings.local_base)
        lines.append(_("Mail out:  captured, for your eyes only: %(url)s", url=link))
    return lines


def _setup_lines(site: Site, settings: Settings) -> list[str]:
    link = operator_link(site, "/setup", settings.local_base)
    return ["", _("To set up the game's mail, open this link in your browser:"), link]
