"""The one client that contacts the addresses that arbiters type."""

import os
import re
import socket
import ssl
import threading
import time
import zlib
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urljoin

import pycurl

from pbem.forums.guard import Network, Origin, may_contact, split_url
from pbem.forums.posts import Cause, ForumError
from pbem.forums.responses import Response

MAX_BYTES = 8_000_000
MAX_REDIRECTS = 3

_REDIRECTS = {301, 302, 303, 307, 308}
_FINAL_STATUS = re.compile(r"HTTP/\S+\s+([2-9][0-9]{2})")
_USUAL_HEADERS = {"User-Agent": "pbem", "Accept-Encoding": "gzip"}


class Web:
    """Makes HTTP requests to public or allowed addresses only, within limits of size and time.

    Every failure is a ForumError, a status other than success included.
    """

    def __init__(self, allowed: Sequence[Network] = (), seconds: float = 20) -> None:
        self._allowed = tuple(allowed)
        self._seconds = seconds

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> Response:
        """Fetches a URL, and guards each redirect as it does the first request.

        The headers may hold keys, so they go only to the origin of `url`.
        """
        deadline = time.monotonic() + self._seconds
        home = split_url(url)[0]
        for _ in range(MAX_REDIRECTS + 1):
            if split_url(url)[0] != home:
                headers = None
            response = self._exchange(url, headers or {}, None, deadline)
            if response.status not in _REDIRECTS or "location" not in response.headers:
                return response.require_success()
            try:
                url = urljoin(url, response.headers["location"])
            except ValueError:
                break
        raise ForumError("unreadable")

    def post(self, url: str, body: bytes, headers: Mapping[str, str] | None = None) -> Response:
        """Sends JSON and returns the response. It follows no redirect."""
        headers = {"Content-Type": "application/json", **(headers or {})}
        return self._exchange(
            url, headers, body, time.monotonic() + self._seconds
        ).require_success()

    def _exchange(
        self, url: str, headers: Mapping[str, str], body: bytes | None, deadline: float
    ) -> Response:
        origin, target = split_url(url)
        addresses = _resolve(origin, deadline)
        if not all(may_contact(ip_address(address), self._allowed) for address in addresses):
            raise ForumError("private")
        transfer = _Transfer(self._allowed)
        with closing(pycurl.Curl()) as curl:
            _set_destination(curl, origin, target, addresses)
            _set_request(curl, {**_USUAL_HEADERS, **headers}, body)
            # At least 1, because 0 means no limit.
            curl.setopt(pycurl.TIMEOUT_MS, max(1, int(1000 * (deadline - time.monotonic()))))
            try:
                return transfer.perform(curl)
            except ForumError:
                # Here the status says enough: a post that was taken must not seem to have failed.
                if transfer.status and (body is not None or transfer.status >= 300):
                    return Response(transfer.status, transfer.headers, b"")
                raise


class _Transfer:
    """Follows one request through libcurl's callbacks, and collects its response."""

    def __init__(self, allowed: Sequence[Network]) -> None:
        self._allowed = allowed
        self._failure: Cause = "unreachable"
        # pycurl works on a duplicate of each, and leaves ours for us to close.
        self._sockets = ExitStack()
        self._head: list[str] = []
        self._body = bytearray()
        # 0 until all the headers have come.
        self.status = 0
        self.headers: dict[str, str] = {}

    def perform(self, curl: pycurl.Curl) -> Response:
        curl.setopt(pycurl.OPENSOCKETFUNCTION, self._open_socket)
        curl.setopt(pycurl.PREREQFUNCTION, self._note_connected)
        curl.setopt(pycurl.HEADERFUNCTION, self._take_header)
        curl.setopt(pycurl.WRITEFUNCTION, self._take_body)
        try:
            with self._sockets:
                curl.perform()
        except pycurl.error:
            raise ForumError(self._failure) from None
        if not self.status:
            raise ForumError("no_answer")
        body = bytes(self._body)
        zipped = self.headers.get("content-encoding", "").lower() == "gzip"
        return Response(self.status, self.headers, _unzipped(body) if zipped else body)

    def _open_socket(self, _purpose: int, peer: Any) -> socket.socket | int:
        # libcurl reads the URL for itself, so the last word is on the address that it dials.
        if not may_contact(ip_address(peer.addr[0]), self._allowed):
            self._failure = "private"
            return pycurl.SOCKET_BAD
        try:
            opened = socket.socket(peer.family, peer.socktype, peer.protocol)
        except OSError:
            return pycurl.SOCKET_BAD
        return self._sockets.enter_context(opened)

    def _note_connected(self, *_ends: object) -> int:
        self._failure = "no_answer"
        return pycurl.PREREQFUNC_OK

    def _take_header(self, line: bytes) -> None:
        if text := line.decode("latin-1").strip():
            self._head.append(text)
            return
        head, self._head = self._head, []
        found = _FINAL_STATUS.match(head[0]) if head else None
        if found and not self.status:
            self.status = int(found[1])
            fields = (field.partition(":") for field in head[1:])
            self.headers = {name.lower(): value.strip() for name, _, value in fields}

    def _take_body(self, piece: bytes) -> int:
        self._body += piece
        if len(self._body) > MAX_BYTES:
            self._failure = "too_large"
            # Taking less than was given ends the transfer.
            return 0
        return len(piece)


def _resolve(origin: Origin, deadline: float) -> list[str]:
    found: list[str] = []

    def look_up() -> None:
        with suppress(OSError, ValueError):
            entries = socket.getaddrinfo(origin.host, origin.port, type=socket.SOCK_STREAM)
            found.extend([str(entry[4][0]) for entry in entries])

    # The system's resolver takes no time limit.
    thread = threading.Thread(target=look_up, daemon=True)
    thread.start()
    thread.join(deadline - time.monotonic())
    if not found:
        raise ForumError("unreachable")
    return list(found)


def _set_destination(curl: pycurl.Curl, origin: Origin, target: str, addresses: list[str]) -> None:
    curl.setopt(pycurl.URL, f"{origin}{target}")
    curl.setopt(pycurl.PATH_AS_IS, True)
    # No second look-up, which could answer otherwise, and no proxy from the environment.
    listed = ",".join(f"[{address}]" if ":" in address else address for address in addresses)
    curl.setopt(pycurl.RESOLVE, [f"*:{origin.port}:{listed}"])
    curl.setopt(pycurl.PROXY, "")
    # The wheels bring their own OpenSSL, which does not know whom this machine trusts.
    curl.setopt(pycurl.SSL_OPTIONS, pycurl.SSLOPT_NATIVE_CA)
    trusted = ssl.get_default_verify_paths()
    if trusted.cafile:
        curl.setopt(pycurl.CAINFO, os.fsencode(trusted.cafile))
    if trusted.capath:
        curl.setopt(pycurl.CAPATH, os.fsencode(trusted.capath))


def _set_request(curl: pycurl.Curl, headers: Mapping[str, str], body: bytes | None) -> None:
    lines = [f"{name}: {value}" for name, value in headers.items()]
    # libcurl would send a line break as it is, and so start another header.
    if not all(line.isprintable() for line in lines):
        raise ForumError("address")
    curl.setopt(pycurl.HTTPHEADER, [line.encode() for line in lines])
    curl.setopt(pycurl.HTTP_VERSION, pycurl.CURL_HTTP_VERSION_1_1)
    # Signals belong to the main thread.
    curl.setopt(pycurl.NOSIGNAL, True)
    if body is not None:
        curl.setopt(pycurl.POSTFIELDS, body)


def _unzipped(packed: bytes) -> bytes:
    # libcurl can unpack too, but takes a stream that was cut short for a whole one.
    stream = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
    try:
        body = stream.decompress(packed, MAX_BYTES + 1)
    except zlib.error:
        raise ForumError("unreadable") from None
    if len(body) > MAX_BYTES:
        raise ForumError("too_large")
    if not stream.eof:
        raise ForumError("unreadable")
    return body
