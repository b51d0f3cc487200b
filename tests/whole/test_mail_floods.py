import smtplib
import socket
from collections import Counter
from contextlib import ExitStack

from pbem.mail.listener import MAX_CONNECTIONS
from tests.support.capped import allow_descriptors, serving_capped
from tests.support.server import Server, eventually
from tests.support.table import EXAMPLE

FILLER = (b"x" * 998 + b"\r\n") * 9_900


def test_the_server_stays_small_and_open_under_floods_of_mail(tmp_path, sink):
    allow_descriptors(1500)
    server = Server(tmp_path, smtp_url=sink.url)
    place = "127.0.0.1", server.smtp_port

    def deliver(sender, to, body):
        with smtplib.SMTP(*place, "localhost", timeout=60) as client:
            client.ehlo()
            client.mail(sender)
            client.rcpt(to)
            client.docmd("DATA")
            client.send(f"From: {sender}\r\nTo: {to}\r\n\r\n".encode() + body + b".\r\n")
            assert client.getreply()[0] == 250

    with serving_capped(server) as peak_mb:
        server.run("campaign", "create", EXAMPLE, "--start")
        call = sink.wait("ana", "your orders")
        with ExitStack() as held:
            # One by one, so that none waits in the system's queue.
            idle = (held.enter_context(socket.create_connection(place, 60)) for _ in range(1100))
            greetings = Counter(each.recv(3) for each in idle)
            assert greetings[b"421"] > 0 and greetings[b"220"] >= MAX_CONNECTIONS
            assert server.browser().get("/healthz").status == 200
        with ExitStack() as held:
            for _ in range(40):
                stopped = smtplib.SMTP(*place, "localhost", timeout=60)
                held.callback(stopped.close)
                stopped.ehlo()
                stopped.mail("spam@example.net")
                stopped.rcpt("pbem@localhost")
                stopped.docmd("DATA")
                stopped.send(FILLER[:4_000_000])
            order = server.send(call.reply("THRUST\nWe set out."))
            assert "[Recorded]" in sink.answer_to(order)
        for _ in range(5):
            deliver("spam@example.net", "pbem@localhost", FILLER)
        assert sum(file.stat().st_size for file in (tmp_path / "data").glob("*.*")) < len(FILLER)
        deliver(call.to, call.message["Reply-To"], b"\r\n" * 4_950_000)
        eventually(lambda: any("200000 lines" in mail for mail in sink.to("ana")))
        assert peak_mb() < 250
