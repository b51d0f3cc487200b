"""The world's mail server: it keeps what it is given, and can be made to stall or fail.

It takes a mail in one piece, since aiosmtpd's line by line would cost the stack its CPU.
"""

import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.header import decode_header, make_header
from email.parser import BytesHeaderParser
from socketserver import StreamRequestHandler, ThreadingTCPServer

from tests.support.mails import Mail

REFUSES, STALLS, HANGS_UP = "SMTP refuses", "SMTP stalls", "SMTP hangs up after taking a mail"
_STALL_SECONDS = 1.5


@dataclass
class Copy:
    at: float
    # Its connection broke before the sender had said anything more.
    cut_off: bool = True


@dataclass
class Delivered:
    raw: bytes
    subject: str
    answers: str | None
    # More than one, if the mail was repeated.
    copies: list[Copy] = field(default_factory=list)

    def read(self):
        return Mail(self.raw)


class Outside:
    def __init__(self, mischief):
        self.mischief = mischief
        self.by_id = {}
        self.by_recipient = defaultdict(list)
        self._lock = threading.Lock()
        # One for each address, so that a mail wakes only its reader.
        self._arrived = defaultdict(lambda: threading.Condition(self._lock))

    @contextmanager
    def running(self):
        with ThreadingTCPServer(("127.0.0.1", 0), _Conversation) as server:
            server.outside, server.daemon_threads = self, True
            self.url = f"smtp://127.0.0.1:{server.server_address[1]}"
            threading.Thread(target=server.serve_forever, args=[0.2], daemon=True).start()
            try:
                yield self
            finally:
                server.shutdown()

    def keep(self, raw):
        headers = BytesHeaderParser().parsebytes(raw[: raw.index(b"\r\n\r\n")])
        subject = " ".join(str(make_header(decode_header(headers["Subject"]))).split())
        identifier, address, copy = headers["Message-ID"], headers["To"], Copy(time.time())
        with self._lock:
            if identifier not in self.by_id:
                self.by_id[identifier] = Delivered(raw, subject, headers["In-Reply-To"])
                self.by_recipient[address].append(self.by_id[identifier])
            self.by_id[identifier].copies.append(copy)
            self._arrived[address].notify_all()
        return copy

    def titled(self, address, ending):
        ours = [m for m in self.by_recipient[address] if not m.subject.startswith("Re:")]
        # A mail that asks for something and brings a report has both titles.
        return [m for m in ours if f"{ending} · " in f"{m.subject} · "]

    def first(self, address, ending, seconds):
        with self._lock:
            found = self._arrived[address].wait_for(lambda: self.titled(address, ending), seconds)
        return found[0] if found else None


class _Conversation(StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            self._converse(self.server.outside)

    def _converse(self, outside):
        self.wfile.write(b"220 outside\r\n")
        latest = None
        while command := self.rfile.readline()[:4].upper():
            if latest:
                latest.cut_off = False
            answer = b"221 Bye" if command == b"QUIT" else b"250 OK"
            if command == b"DATA":
                raw = self._data()
                fault = outside.mischief.strike(HANGS_UP, REFUSES, STALLS, where="")
                if fault == STALLS:
                    time.sleep(_STALL_SECONDS)
                if fault == REFUSES:
                    answer = b"451 4.3.0 Try again"
                else:
                    latest = outside.keep(raw)
                if fault == HANGS_UP:
                    return
            self.wfile.write(answer + b"\r\n")

    def _data(self):
        self.wfile.write(b"354 Go on\r\n")
        data = b""
        while not data.endswith(b"\r\n.\r\n"):
            if not (more := self.rfile.read1(1 << 16)):
                raise ConnectionResetError
            data += more
        return data[:-3].replace(b"\r\n..", b"\r\n.")
