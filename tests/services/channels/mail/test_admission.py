from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from sqlalchemy import select

from pbem.db.mail_tables import IncomingMail
from pbem.mail.conversation import TooMuchMailError
from pbem.services.channels.mail import admission
from tests.support.mails import letter


def inbox(table):
    table.work()
    with table.site.reading() as transaction:
        rows = select(IncomingMail.status, IncomingMail.raw).order_by(IncomingMail.id)
        return transaction.session.execute(rows).all()


def allow(monkeypatch, name, most):
    monkeypatch.setattr(admission, name, replace(getattr(admission, name), most=most))


def fresh(text, sender, to="pbem@localhost"):
    return letter(text, From=sender, To=to)


def test_only_players_words_are_kept(table, monkeypatch):
    allow(monkeypatch, "STRANGERS", 2)
    table.receive(fresh("Failed.\n" * 50_000, "mailer-daemon@example.net"))
    for to in ("pbem@localhost", f"pbem+{'a' * 24}@localhost") * 3:
        table.receive(fresh("Buy this.", "spam@example.net", to))
    table.receive(fresh("A test.", "pbem@localhost"))
    theirs = [
        table.last("abel").reply("THRUST\nFrom work.", From="abel@work.example.org"),
        fresh("THRUST\nWith no token.", "ana@example.org"),
    ]
    for mail in theirs:
        table.receive(mail)
    bounce, *strangers, held, uncounted = inbox(table)
    assert (bounce.status, len(bounce.raw)) == ("bounce", 256 * 1024)
    assert [(mail.status, mail.raw.split(b"\r\n\r\n")[1]) for mail in strangers] == [
        ("stranger", b"")
    ] * 3
    assert [held.raw, uncounted.raw] == [mail.as_bytes() for mail in theirs]
    with time_machine.travel(datetime.now(UTC) + timedelta(days=8)):
        assert inbox(table) == [held, uncounted]


def test_mail_past_an_allowance_stays_with_its_sender_and_orders_still_count(table, monkeypatch):
    allow(monkeypatch, "WITHOUT_TOKEN", 1)
    allow(monkeypatch, "LARGE_ANSWERS", 1)
    large = table.last("ana").reply("THRUST\nSee the map.")
    large.add_attachment(bytes(800_000), maintype="application", subtype="pdf", filename="a.pdf")
    for mail in (fresh("Hello.", "ana@example.org"), large):
        table.receive(mail)
        with pytest.raises(TooMuchMailError):
            table.receive(mail)
    assert "[Recorded]" in table.say("ana", "THRUST\nWe set out.", "your orders")
