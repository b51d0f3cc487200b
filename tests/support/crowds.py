"""Clients that connect to a server of the test's own, and then take their time."""

import socket
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

from tests.support.capped import allow_descriptors

OPENINGS = (
    b"",
    b"GET / HTTP/1.1\r\nHost: loc",
    b"POST /sign-in HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000\r\n\r\nemail=",
)


def connected(url):
    place = urlsplit(url)
    return socket.create_connection((place.hostname, place.port), timeout=60)


@contextmanager
def idle_crowd(url, count):
    """Some say nothing, some stop in their headers and some in their body."""
    allow_descriptors(count + 1000)
    with ExitStack() as held:
        for number in range(count):
            held.enter_context(connected(url)).sendall(OPENINGS[number % len(OPENINGS)])
        yield
