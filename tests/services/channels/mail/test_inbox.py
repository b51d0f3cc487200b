import smtplib
import socket
from datetime import timedelta
from functools import partial

import pytest
from sqlalchemy import event

from pbem.mail.listener import Listener
from pbem.services.channels.mail import delivery, inbox, screening
from pbem.services.channels.mail.setup import mail_setup


def break_reader(monkeypatch, failure):
    own_words = screening.own_words

    def fragile(body, *known):
        if "boom" in body:
            raise failure
        return own_words(body, *known)

    monkeypatch.setattr(screening, "own_words", fragile)


def test_a_mail_that_breaks_the_reader_holds_up_no_other(table, monkeypatch):
    break_reader(monkeypatch, ZeroDivisionError)
    table.receive(table.last("ana").reply("THRUST\nboom"))
    assert "[Recorded]" in table.say("abel", "THRUST\nWe hire the ferry.")
    assert "The server failed while reading it" in table.last("ana")


def test_a_mail_that_kills_its_readers_is_set_aside_and_its_neighbours_count(
    table, clock, monkeypatch
):
    break_reader(monkeypatch, SystemExit)
    texts = {"abel": "Before.", "ana": "boom", "alba": "After."}
    for reply in [table.last(name).reply(f"THRUST\n{text}") for name, text in texts.items()]:
        table.receive(reply)
    for _death in range(inbox.MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            inbox.read_new_mail(table.site)
        clock.shift(timedelta(minutes=1))
    assert "The server failed while reading it" in table.last("ana")
    assert all("[Recorded]" in table.last(name) for name in ("abel", "alba"))


@pytest.mark.parametrize("database_url", [None])
def test_sqlite_waits_for_the_disk_before_a_mail_is_accepted_and_before_its_answer_leaves(
    table, monkeypatch
):
    order, steps = table.last("ana").reply("THRUST\nWe hire the ferry."), []

    def note_commit(connection):
        (level,) = connection.connection.cursor().execute("PRAGMA synchronous").fetchone()
        steps.append("synced" if level == 2 else "not synced")

    event.listen(table.site.database.engine, "commit", note_commit)
    monkeypatch.setattr(delivery, "send_letter", lambda *_: steps.append("left"))
    table.receive(order)
    assert steps == ["synced"]
    inbox.read_new_mail(table.site)
    assert steps[-1] == "not synced"
    delivery.send_due_mail(table.site)
    assert steps[-3:] == ["synced", "left", "synced"]


@pytest.mark.parametrize("database_url", [None])
def test_a_full_database_refuses_mail_for_now_and_takes_it_later(table):
    order = table.last("ana").reply("THRUST\n" + "We hire the ferry.\n" * 300)
    order.add_attachment(bytes(200_000), maintype="image", subtype="png", filename="map.png")
    engine = table.site.database.engine

    def fill(connection, _record):
        connection.execute("PRAGMA max_page_count=1")

    with socket.create_server(("127.0.0.1", 0)) as listening:
        store = partial(inbox.store_mail, table.site)
        listener = Listener(listening, lambda: mail_setup(table.site).address, store, "smtp")
        listener.start()
        try:
            with smtplib.SMTP(*listening.getsockname(), "localhost", timeout=30) as client:
                event.listen(engine, "connect", fill)
                table.site.database.close()
                with pytest.raises(smtplib.SMTPDataError) as refusal:
                    client.send_message(order)
                event.remove(engine, "connect", fill)
                table.site.database.close()
                client.send_message(order)
        finally:
            listener.stop()
    assert refusal.value.smtp_code == 451
    (receipt,) = table.mails("ana", "Re:")
    assert "[Recorded]" in receipt
