"""Sending prebuilt messages by SMTP or LMTP, with no work but the socket's while the clock runs."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing


class Parcel:
    def __init__(self, message):
        self.message = message
        raw = message.as_bytes()
        self.size, self.message_id = len(raw), str(message["Message-ID"])
        self.steps = [
            (f"MAIL FROM:<{message['From']}>\r\n".encode(), b"250"),
            (f"RCPT TO:<{message['To']}>\r\n".encode(), b"250"),
            (b"DATA\r\n", b"354"),
            (raw.replace(b"\n.", b"\n..") + b".\r\n", b"250"),
        ]


class Client:
    def __init__(self, port, greeting="EHLO"):
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._answers = self._socket.makefile("rb")
        self._say(b"", b"220")
        self._say(f"{greeting} localhost\r\n".encode(), b"250")

    def send(self, parcels):
        for parcel in parcels:
            for words, expected in parcel.steps:
                self._say(words, expected)

    def close(self):
        with self._socket, self._answers:
            self._say(b"QUIT\r\n", b"221")

    def _say(self, words, expected):
        self._socket.sendall(words)
        while (answer := self._answers.readline())[3:4] == b"-":
            pass
        if not answer.startswith(expected):
            raise RuntimeError(f"the server answered {answer!r}")


def burst(port, greeting, parcels, senders):
    """When the first message began, and when the last was accepted. Each has its own connection."""

    def deliver(parcel):
        with closing(Client(port, greeting)) as client:
            client.send([parcel])
            return time.perf_counter()

    with ThreadPoolExecutor(senders) as threads:
        began = time.perf_counter()
        return began, max(threads.map(deliver, parcels))
