"""The mail listeners that the settings ask for."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from threading import Thread
from typing import Literal

from pbem.cli.sockets import listening
from pbem.config import Endpoint, Settings
from pbem.i18n import _
from pbem.mail.listener import Listener
from pbem.services.channels.mail.admission import receive_mail
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.core.site import Site

MailSockets = dict[Literal["smtp", "lmtp"], socket.socket]


@contextmanager
def mail_sockets(settings: Settings) -> Iterator[MailSockets]:
    """Yields the listening sockets for SMTP and, if it is configured, LMTP."""
    with ExitStack() as held:
        sockets: MailSockets = {
            "smtp": held.enter_context(listening(settings.smtp_listen, "PBEM_SMTP_LISTEN"))
        }
        if place := settings.lmtp_listen:
            sockets["lmtp"] = held.enter_context(listening(place, "PBEM_LMTP_LISTEN"))
        yield sockets


@contextmanager
def taking_mail(site: Site, sockets: MailSockets) -> Iterator[list[Thread]]:
    """Stores the mail that comes to these sockets, and yields the listeners' threads."""
    with ExitStack() as running:
        threads = []
        for protocol, server in sockets.items():
            listener = Listener(
                server, lambda: mail_setup(site).address, partial(receive_mail, site), protocol
            )
            listener.start()
            running.callback(listener.stop)
            threads.append(listener.thread)
        yield threads


def describe_listeners(sockets: MailSockets) -> list[str]:
    """Returns a phrase for each socket, such as "by SMTP on 127.0.0.1:8025"."""
    return [
        _("by %(protocol)s on %(place)s", protocol=protocol.upper(), place=_bound_to(server))
        for protocol, server in sockets.items()
    ]


def _bound_to(server: socket.socket) -> str:
    place = server.getsockname()
    return place if isinstance(place, str) else str(Endpoint(*place[:2]))
