from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from sqlalchemy import select

from pbem.db.mail_tables import IncomingMail
from pbem.mail.conversation import TooMuchMailError
from pbem.services.channels.mail import admission, arrivals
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


def test_one_persons_endless_small_answers_stay_with_their_sender(table, monkeypatch):
    monkeypatch.setattr(arrivals, "SMALL_ANSWERS", replace(arrivals.SMALL_ANSWERS, most=2))
    to_our_address, to_the_games = table.last("ana").reply("Again."), table.last("ana").reply("Hi.")
    to_the_games.replace_header("To", f"pbem+{'a' * 24}@localhost")
    with pytest.raises(TooMuchMailError):
        for _taken in range(60):
            table.receive(to_our_address)
    assert 30 < _taken < 50
    with pytest.raises(TooMuchMailError):
        table.receive(to_the_games)
    table.receive(table.last("abel").reply("THRUST\nWe set out."))
    with time_machine.travel(datetime.now(UTC) + timedelta(hours=25)):
        table.receive(to_our_address)


@pytest.mark.parametrize("database_url", [None])
def test_the_search_for_nobodys_mail_passes_over_what_is_unread(table):
    def sqlites_steps():
        steps = []
        with table.site.reading() as transaction:
            admission.has_mail_to_forget(transaction)
            sqlite = transaction.connection.connection.driver_connection
            sqlite.set_progress_handler(lambda: steps.append(1), 1)
            admission.has_mail_to_forget(transaction)
            sqlite.set_progress_handler(None, 1)
        return len(steps)

    def receive(count):
        for number in range(count):
            table.receive(call.reply(f"THRUST\nPlan {number}."))

    call = table.last("ana")
    receive(2)
    with_few = sqlites_steps()
    receive(30)
    assert 0 < sqlites_steps() == with_few
