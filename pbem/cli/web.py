"""`pbem web`: the pages under gunicorn, as processes of their own."""

from typing import Any

import click
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from pbem.cli.separate import migrated_site, start_separate_process
from pbem.cli.sockets import listening
from pbem.config import Settings
from pbem.web.app import create_app
from pbem.wiring import open_site
from pbem_worker.waking import wake_through


@click.command()
@click.option("--processes", type=click.IntRange(min=1), default=2, show_default=True)
@click.option("--threads", type=click.IntRange(min=1), default=4, show_default=True)
def web(processes: int, threads: int) -> None:
    """Serve the pages with gunicorn. Put a TLS proxy in front."""
    settings = start_separate_process()
    # Closed before gunicorn forks, so that no two processes share a connection.
    with migrated_site(settings):
        pass
    with listening(settings.http, "PBEM_HTTP") as server:
        click.echo(f"Web: {settings.link_base}, on {settings.http}")
        options = {
            # Gunicorn takes this descriptor over, and closes it.
            "bind": f"fd://{server.detach()}",
            "workers": processes,
            "threads": threads,
            "worker_class": "gthread",
            "graceful_timeout": 10,
            "loglevel": "warning",
            "logger_class": _Log,
            "control_socket_disable": True,
            # By default it believes anyone on loopback. The app decides whom to believe.
            "forwarded_allow_ips": "",
        }
        _Gunicorn(settings, options).run()


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, options: dict[str, Any]) -> None:
        self._settings, self._options = settings, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        settings = self._settings
        site = open_site(settings, migrating=False)
        wake_through(site, settings.broker_url)
        return create_app(
            site, metrics_token=settings.metrics_token, trusted_proxies=settings.trusted_proxies
        )


class _Log(Logger):  # type: ignore[misc]
    """Gunicorn's own handlers would write the paths of requests, and so sign-in keys."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True
