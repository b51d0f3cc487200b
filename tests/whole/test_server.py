import re
import smtplib
import socket
import sqlite3
import time
from contextlib import closing

import pytest

from pbem.db.database import Database
from tests.support.mails import Mail, letter
from tests.support.outbox import first_text_to
from tests.support.server import Server, Sink, eventually
from tests.support.table import DESK, EXAMPLE


def captured(server, subject):
    mails = (Mail(p.read_bytes()) for p in sorted(server.folder.glob("data/mailbox/*.eml")))
    return [mail for mail in mails if subject in mail.subject]


def test_with_no_mail_server_mail_is_captured_and_links_lead_to_the_running_server(tmp_path):
    with Server(tmp_path).running() as server:
        del server.env["PBEM_HTTP"]
        server.run("campaign", "create", EXAMPLE, "--start")
        call = eventually(lambda: captured(server, "your orders"))[0]
        assert call.links[0].startswith(server.url)
        server.send(call.reply("THRUST\n" + "A very long line. " * 100))
        assert "[Recorded]" in eventually(lambda: captured(server, "Re: "))[0]

        with pytest.raises(smtplib.SMTPRecipientsRefused):
            server.send(letter("Relay this.", From="a@example.org", To="b@example.net"))
        with pytest.raises(smtplib.SMTPSenderRefused, match="552"):
            server.send(call.reply("x" * 11_000_000))
        server.env["PBEM_HTTP"] = "127.0.0.1:0"
        second = server.run("serve")
        assert second.returncode == 2 and "already running" in second.stderr
        assert second.stderr.split()[-1].startswith(server.url)
        assert "The host's page" in server.browser().get(second.stderr.split()[-1])
        assert (tmp_path / "data/base-url").read_text() == server.url
        server.env["PBEM_DATA_DIR"] = str(tmp_path / "other")
        assert "cannot listen" in server.run("serve").stderr
    assert server.process.returncode == 0


def test_a_starting_server_resends_what_was_captured_and_tells_of_a_new_address(tmp_path, sink):
    with Server(tmp_path).running() as server:
        server.run("campaign", "create", EXAMPLE, "--start")
        eventually(lambda: len(captured(server, "your orders")) == 3)
    with Server(tmp_path, smtp_url=sink.url, mail_address="old@example.org").running():
        assert sink.wait("ana", "invit") and sink.wait("ana", "your orders")
    assert not sink.to("ana", "new mail address")
    with Server(tmp_path, smtp_url=sink.url, mail_address="new@example.org").running():
        assert "new+" in sink.wait("ana", "new mail address").message["Reply-To"]


def test_an_accepted_mail_outlives_a_kill(tmp_path, sink):
    server = Server(tmp_path, smtp_url=sink.url)
    with server.running():
        server.run("campaign", "create", EXAMPLE, "--start")
        sink.wait("alba", "your orders")
        # Let the last mail be marked as sent, so that only the order is in flight.
        time.sleep(0.3)
        server.send(sink.wait("ana", "your orders").reply("THRUST\nWe set out."))
        server.process.kill()
    with server.running():
        marta = server.browser()
        marta.sign_in(sink.wait("marta", "").links[0])
        assert eventually(lambda: "We set out." in marta.get(DESK))


def test_a_mail_server_that_hangs_does_not_hold_up_the_other_work(tmp_path):
    sink = Sink()
    server = Server(tmp_path, smtp_url=sink.url)
    with socket.create_server(("127.0.0.1", sink.port)) as silent, server.running():
        server.run("campaign", "create", EXAMPLE, "--start")
        silent.settimeout(30)
        with silent.accept()[0]:
            with closing(Database(f"sqlite:///{tmp_path / 'data' / 'pbem.sqlite'}")) as database:
                link = first_text_to(database, "marta@example.org")
            marta = server.browser()
            marta.sign_in(re.search(r"http\S+/enter/\S+", link)[0])
            marta.get(DESK).press("Close orders now")
            assert eventually(lambda: phase(tmp_path) == "narration", seconds=20)
        silent.close()


def phase(folder):
    return sqlite_value(folder, "SELECT phase FROM campaigns")


def sqlite_value(folder, query):
    with closing(sqlite3.connect(folder / "data" / "pbem.sqlite")) as database:
        return database.execute(query).fetchone()[0]
