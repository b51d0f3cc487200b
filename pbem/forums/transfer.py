"""One HTTP request through libcurl, to addresses that were already looked up and checked."""

import os
import re
import socket
import ssl
import time
import zlib
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from ipaddress import ip_address
from typing import Any

import pycurl

from pbem.forums.bounds import check_marks
from pbem.forums.guard import Network, Origin, may_contact
from pbem.forums.posts import Cause, ForumError
from pbem.forums.responses import Response

_FINAL_STATUS = re.compile(r"HTTP/\S+\s+([2-9][0-9]{2})")


class Transfer:
    """Makes one request, and collects its response through libcurl's callbacks."""

    def __init__(self, allowed: Sequence[Network], max_bytes: int, deadline: float) -> None:
        self._allowed = allowed
        self._max_bytes = max_bytes
        self._deadline = deadline
        self._failure: Cause = "unreachable"
        # pycurl works on a duplicate of each, and leaves ours for us to close.
        self._sockets = ExitStack()
        self._head: list[str] = []
        self._body = bytearray()
        # 0 until all the headers have come.
        self._status = 0
        self._headers: dict[str, str] = {}
        self._cookies: tuple[str, ...] = ()

    def send(
        self,
        origin: Origin,
        target: str,
        addresses: list[str],
        headers: Mapping[str, str],
        body: bytes | None,
    ) -> Response:
        """Returns the response to a GET, or to a POST if there is a body, whatever its status."""
        with closing(pycurl.Curl()) as curl:
            _set_destination(curl, origin, target, addresses)
            _set_request(curl, headers, body)
            try:
                return self._perform(curl)
            except ForumError:
                # Here the status says enough: a post that was taken must not seem to have failed.
                if self._status and (body is not None or self._status >= 300):
                    return Response(self._status, self._headers, b"", self._cookies)
                raise

    def _perform(self, curl: pycurl.Curl) -> Response:
        # At least 1, because 0 means no limit.
        curl.setopt(pycurl.TIMEOUT_MS, max(1, int(1000 * (self._deadline - time.monotonic()))))
        curl.setopt(pycurl.OPENSOCKETFUNCTION, self._open_socket)
        curl.setopt(pycurl.PREREQFUNCTION, self._note_connected)
        curl.setopt(pycurl.HEADERFUNCTION, self._take_header)
        curl.setopt(pycurl.WRITEFUNCTION, self._take_body)
        try:
            with self._sockets:
                curl.perform()
        except pycurl.error:
            raise ForumError(self._failure) from None
        if not self._status:
            raise ForumError("no_answer")
        body = bytes(self._body)
        if self._headers.get("content-encoding", "").lower() == "gzip":
            body = _unzipped(body, self._max_bytes)
        check_marks(body)
        return Response(self._status, self._headers, body, self._cookies)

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
        if found and not self._status:
            self._status = int(found[1])
            fields = [field.partition(":") for field in head[1:]]
            self._headers = {name.lower(): value.strip() for name, _, value in fields}
            self._cookies = tuple(v.strip() for n, _, v in fields if n.lower() == "set-cookie")

    def _take_body(self, piece: bytes) -> int:
        self._body += piece
        if len(self._body) > self._max_bytes:
            self._failure = "too_large"
            # Taking less than was given ends the transfer.
            return 0
        return len(piece)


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


def _unzipped(packed: bytes, max_bytes: int) -> bytes:
    # libcurl can unpack too, but takes a stream that was cut short for a whole one.
    stream = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
    try:
        body = stream.decompress(packed, max_bytes + 1)
    except zlib.error:
        raise ForumError("unreadable") from None
    if len(body) > max_bytes:
        raise ForumError("too_large")
    if not stream.eof:
        raise ForumError("unreadable")
    return body
