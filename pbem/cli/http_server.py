"""Waitress, with bounds on what its connections can hold.

It reads each request whole before a thread gets it, so an idle or slow client holds no thread.
"""

import socket
import time
from typing import Any, Protocol, cast

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer
from waitress.utilities import BadRequest

from pbem.cli.memory import give_back_spare_memory
from pbem.open_files import allow_open_files

MAX_CONNECTIONS = 200
IDLE_SECONDS = 60
# A server that is stopping waits so long for a request that is not yet whole, or not yet begun.
_SECONDS_FOR_MORE_TO_COME = 1
MAX_HEADER_BYTES = 32_000
# Of all the bodies that are arriving or waiting, which lie in temporary files.
MAX_WAITING_BYTES = 200_000_000
# A body that the app will refuse is let pass up to here, since a browser that is cut off while
# it sends shows an error of its own.
_MAX_PASSING_BYTES = 200_000_000
# Each can have a socket, and a file for each direction. The rest are for mail and the database.
_FILES_FOR_A_CONNECTION = 5


class Pages(Protocol):
    """Describes a WSGI application that knows from a request's headers how much it will read."""

    def __call__(self, environ: Any, start_response: Any) -> Any:
        """Answers a request."""

    def body_limit(self, path: str, cookies: str) -> int:
        """Returns the most bytes that the body of such a request can have."""


class HttpServer(TcpWSGIServer):
    """Serves pages on a socket. When it is full, the quietest connection makes way."""

    def __init__(self, pages: Pages, listener: socket.socket, threads: int = 4) -> None:
        self.pages, self.channel_class = pages, _Connection
        files = allow_open_files(MAX_CONNECTIONS * _FILES_FOR_A_CONNECTION)
        self._room = files // _FILES_FOR_A_CONNECTION
        settings: dict[str, Any] = {
            "threads": threads,
            "ident": "pbem",
            # The app decides whom to believe.
            "clear_untrusted_proxy_headers": False,
            # select() fails on a descriptor above 1023.
            "asyncore_use_poll": True,
            # Never reached, since we make room first.
            "connection_limit": 2 * MAX_CONNECTIONS,
            "cleanup_interval": 1,
            "max_request_header_size": MAX_HEADER_BYTES,
            "max_request_body_size": _MAX_PASSING_BYTES,
            "recv_bytes": 65_536,
            # What a connection has beyond these goes to a file, and then its thread waits.
            "inbuf_overflow": 65_536,
            "outbuf_overflow": 262_144,
            "outbuf_high_watermark": 2_000_000,
            "sockets": [listener],
        }
        place = listener.family, listener.type, listener.proto, listener.getsockname()
        super().__init__(pages, _sock=listener, sockinfo=place, bind_socket=False, **settings)

    @property
    def connections(self) -> list["_Connection"]:
        """Returns those that are open."""
        return list(cast(Any, self).active_channels.values())

    @property
    def is_answering(self) -> bool:
        """Says whether any request is on its way, or has yet to get its whole answer."""
        lately = time.time() - _SECONDS_FOR_MORE_TO_COME
        return any(
            each.requests or each.total_outbufs_len or each.last_activity > lately
            for each in self.connections
        )

    def readable(self) -> bool:
        """Leaves newcomers waiting while half the connections have a request in hand.

        Otherwise a newcomer could be the only one able to make way for the next.
        """
        busy = sum(bool(each.requests) for each in self.connections)
        return super().readable() and busy < self._room // 2

    def handle_accept(self) -> None:
        """Takes a connection, and closes the quietest if that is one too many."""
        super().handle_accept()
        waiting = [each for each in self.connections if not each.requests]
        if len(self.connections) > self._room and waiting:
            min(waiting, key=lambda each: each.last_activity).handle_close()

    def maintenance(self, now: float) -> None:
        """Closes the connections that have gone silent, and the largest bodies if they pile up."""
        give_back_spare_memory()
        for each in self.connections:
            awaits_us = each.requests and not each.total_outbufs_len
            if not awaits_us and now - each.last_activity > IDLE_SECONDS:
                each.handle_close()
        excess = sum(each.bytes_held for each in self.connections) - MAX_WAITING_BYTES
        arriving = [each for each in self.connections if not each.requests and each.bytes_held]
        for each in sorted(arriving, key=lambda each: -each.bytes_held):
            if excess > 0:
                excess -= each.bytes_held
                each.handle_close()

    def stop_accepting(self) -> None:
        """Lets the requests in hand go on, and takes no more connections."""
        self.accepting = False

    def run_once(self) -> None:
        """Does what the sockets are ready for, waiting up to a second for something."""
        cast(Any, self).asyncore.loop(1, True, cast(Any, self)._map, count=1)


class _Body(OverflowableBuffer):
    """Keeps a body that is within its limit. One that is not is only measured, for the app."""

    def __init__(self, overflow: int, limit: int) -> None:
        super().__init__(overflow)
        self._limit, self._length, self.kept = limit, 0, 0

    def __len__(self) -> int:
        return self._length

    def append(self, s: bytes) -> None:
        self._length += len(s)
        if self._length <= self._limit:
            super().append(s)
            self.kept = self._length


class _Request(HTTPRequestParser):
    path: str
    body: _Body | None = None

    def __init__(self, adj: Any, pages: Pages) -> None:
        super().__init__(adj)
        self._pages = pages

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            limit = self._pages.body_limit(self.path, self.headers.get("COOKIE", ""))
            self.body = _Body(self.adj.inbuf_overflow, limit if self.content_length <= limit else 0)
            self.body_rcv.buf = self.body

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        # Waitress would keep the framing of a chunked body in memory, however long.
        framing = (getattr(self.body_rcv, part, b"") for part in ("control_line", "trailer"))
        if sum(map(len, framing)) > MAX_HEADER_BYTES:
            self.error, self.completed = BadRequest("Invalid chunk"), True
        return consumed


class _Connection(HTTPChannel):
    def __init__(self, server: HttpServer, *arguments: Any, **options: Any) -> None:
        self.parser_class = cast(Any, lambda adj: _Request(adj, server.pages))
        super().__init__(server, *arguments, **options)

    @property
    def bytes_held(self) -> int:
        requests = cast(list[_Request | None], [self.request, *self.requests])
        return sum(each.body.kept for each in requests if each and each.body is not None)

    def service(self) -> None:
        # A client that asks for much at once and reads none of it would hold the thread,
        # and one that keeps asking would hold a server that is stopping.
        if len(self.requests) > 1 or not cast(Any, self).server.accepting:
            self.requests[0].headers = {**self.requests[0].headers, "CONNECTION": "close"}
        self.last_activity = time.time()
        super().service()

    def handle_close(self) -> None:
        if self.request is not None:
            self.request.close()
        super().handle_close()
