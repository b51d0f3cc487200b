"""The outside world's mail server, doing as little as it can: it shares the cores."""

import threading
import time
from contextlib import contextmanager, suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer


class Sink(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.port = self.server_address[1]
        self.url = f"smtp://127.0.0.1:{self.port}"
        # Each with the `perf_counter` of its arrival.
        self.mails = []
        # Those that have been taken.
        self._taken = []

    @contextmanager
    def running(self):
        with self:
            threading.Thread(target=self.serve_forever, daemon=True).start()
            try:
                yield self
            finally:
                self.shutdown()

    def take(self, count, seconds=180):
        """Waits for that many mails, and hands over all that have come."""
        give_up = time.monotonic() + seconds
        while len(self.mails) < count:
            if time.monotonic() > give_up:
                raise TimeoutError(f"only {len(self.mails)} of {count} mails came out")
            time.sleep(0.02)
        taken, self.mails = self.mails, []
        self._taken += taken
        return taken

    @property
    def history(self):
        """Every mail that has come, oldest first."""
        return [raw for _at, raw in self._taken + self.mails]


class _Conversation(StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            self.wfile.write(b"220 localhost\r\n")
            while (verb := self.rfile.readline()[:4].upper()) not in (b"", b"QUIT"):
                if verb == b"DATA":
                    self._take_message()
                self.wfile.write(b"250 OK\r\n")
            self.wfile.write(b"221 Bye\r\n")

    def _take_message(self):
        self.wfile.write(b"354 Go on\r\n")
        data = b""
        while not data.endswith(b"\r\n.\r\n"):
            if not (more := self.rfile.read1()):
                raise ConnectionError
            data += more
        self.server.mails.append((time.perf_counter(), data[:-3].replace(b"\n..", b"\n.")))
