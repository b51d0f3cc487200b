"""The pages as an application of gunicorn, which Windows lacks."""

import os
import time
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from gunicorn.workers.base import Worker

from pbem.cli.http_server import HttpServer
from pbem.config import Settings
from pbem.web.app import create_app
from pbem.wiring import open_site
from pbem_worker.waking import wake_through


class Gunicorn(BaseApplication):  # type: ignore[misc]
    """Serves the pages with the given options, opening the site in each process."""

    def __init__(self, settings: Settings, options: dict[str, Any]) -> None:
        self._settings, self._options = settings, {**options, "logger_class": _Log}
        super().__init__()

    def load_config(self) -> None:
        """Hands the options to gunicorn."""
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Returns the web application, once the process has been forked."""
        settings = self._settings
        site = open_site(settings, migrating=False)
        wake_through(site, settings.broker_url)
        return create_app(
            site, metrics_token=settings.metrics_token, trusted_proxies=settings.trusted_proxies
        )


class Process(Worker):  # type: ignore[misc]
    """Runs the HTTP server of `pbem serve` in one of gunicorn's processes.

    Gunicorn's own threads would each wait for one slow client.
    """

    def run(self) -> None:
        """Serves until gunicorn says to stop or dies, and then finishes the requests in hand."""
        server = HttpServer(self.wsgi, self.sockets[0].sock, self.cfg.threads)
        while self.alive and self.ppid == os.getppid():
            self.notify()
            server.run_once()
        server.stop_accepting()
        give_up = time.monotonic() + self.cfg.graceful_timeout
        while server.is_answering and time.monotonic() < give_up:
            server.run_once()


class _Log(Logger):  # type: ignore[misc]
    """Gunicorn's own handlers would write the paths of requests, and so sign-in keys."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True
