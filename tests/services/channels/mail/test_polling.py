from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from sqlalchemy import select

from pbem.db.mail_tables import IncomingMail, MailSource
from pbem.db.tables import Campaign
from pbem.mail.imap import ImapReader
from pbem.services.channels.mail import admission, polling
from pbem.services.core.site import Job
from pbem.services.operations.sweep import due_jobs
from pbem.services.turn import tasks
from tests.support.dovecot import PASSWORD, Dovecot
from tests.support.mails import letter
from tests.support.server import free_port
from tests.support.table import DESK

MINUTE = timedelta(minutes=1)


@pytest.fixture
def clock():
    """In the past, because Dovecot replaces a date that lies in its own future."""
    with time_machine.travel(datetime(2024, 3, 1, 18, 0, tzinfo=UTC)) as traveller:
        yield traveller


@pytest.fixture(scope="module")
def running_dovecot(tmp_path_factory):
    with Dovecot(tmp_path_factory.mktemp("imap")).running() as running:
        yield running


@pytest.fixture
def dovecot(running_dovecot):
    with running_dovecot.client() as owner:
        for folder in ("INBOX", "Unwanted"):
            owner.select_folder(folder)
            owner.delete_messages(owner.search())
            owner.expunge()
    return running_dovecot


@pytest.fixture
def table(make_table, dovecot, clock):
    return make_table(imap_url=dovecot.url).create()


@pytest.fixture
def poll(clock):
    def later(table):
        clock.shift(MINUTE)
        table.work()

    return later


def stored(table):
    with table.site.reading() as transaction:
        columns = select(IncomingMail.raw, IncomingMail.received_at).order_by(IncomingMail.id)
        return transaction.session.execute(columns).all()


def source(table):
    with table.site.reading() as transaction:
        return transaction.session.scalars(select(MailSource)).one()


def behind(table, instant):
    with table.site.writing() as transaction:
        return polling.mailbox_backlog(transaction, instant) != "none"


def order(table, name="ana", text="We set out.", **headers):
    return table.last(name, "your orders").reply(f"THRUST\n{text}", **headers)


def test_orders_are_read_from_inbox_and_junk_and_the_mailbox_is_left_as_it_was(
    table, dovecot, poll
):
    dovecot.deliver(order(table, "ana", "Unread."))
    dovecot.deliver(order(table, "abel", "Read by the host."), flags=[r"\Seen"])
    dovecot.deliver(order(table, "alba", "Taken for spam."), "Unwanted")
    poll(table)
    poll(table)
    sent = {"ana": "Unread.", "abel": "Read by the host.", "alba": "Taken for spam."}
    for name, text in sent.items():
        assert sum(text in mail for mail in table.mails(name)) == 1
    assert len(stored(table)) == 3
    with dovecot.client() as owner:
        owner.select_folder("INBOX", readonly=True)
        assert (len(owner.search()), len(owner.search("UNSEEN"))) == (2, 1)
        assert owner.folder_status("Unwanted", ["UNSEEN"]) == {b"UNSEEN": 1}


def test_private_mail_is_neither_stored_nor_answered(table, dovecot, poll):
    def fresh(text, sender, to="pbem@localhost"):
        return dovecot.deliver(letter(text, From=sender, To=to))

    def bounce(recipient):
        headers = {"From": "mailer-daemon@example.net", "X_Failed_Recipients": recipient}
        return dovecot.deliver(letter("It could not be delivered.", **headers))

    fresh("THRUST\nFrom a stranger.", "bank@example.net")
    fresh("Dinner on Friday?", "ana@example.org")
    fresh("Not our token.", "bank@example.net", f"pbem+{'a' * 24}@localhost")
    bounce("aunt@example.net")
    dovecot.deliver(table.last("bruno").raw)
    before = len(table.mails())
    poll(table)
    assert (stored(table), len(table.mails())) == ([], before)

    wanted = [
        fresh("THRUST\nWith no token.", "ana@example.org"),
        bounce("bruno@example.org"),
        dovecot.deliver(order(table, From="ana@work.example.org")),
    ]
    poll(table)
    assert [mail.raw for mail in stored(table)] == [mail.as_bytes() for mail in wanted]


def test_a_first_look_takes_answers_and_no_other_history(make_table, dovecot, clock):
    earlier = make_table().create()
    answer = dovecot.deliver(order(earlier))
    dovecot.deliver(
        letter("THRUST\nOf another game.", From="abel@example.org", To="pbem@localhost")
    )
    clock.shift(timedelta(hours=40))
    table = make_table(imap_url=dovecot.url)
    table.work()
    assert [mail.raw for mail in stored(table)] == [answer.as_bytes()]


def test_an_order_counts_by_when_it_reached_the_mailbox(table, dovecot, clock):
    with table.site.reading() as transaction:
        campaign_id, deadline = transaction.session.execute(
            select(Campaign.id, Campaign.deadline)
        ).one()
    dovecot.deliver(order(table, "abel", "Too late."), at=deadline + MINUTE)
    dovecot.deliver(order(table, "ana", "Just in time."), "Unwanted", at=deadline - MINUTE)
    clock.move_to(deadline + timedelta(hours=5))
    tasks.close_orders(table.site, campaign_id)
    table.work()
    review = table.last("marta")
    assert "Just in time." in review
    assert "Too late." not in review


def test_a_mailbox_whose_clock_is_ahead_cannot_date_a_mail_in_the_future(table, dovecot, poll):
    dovecot.deliver(order(table), at=datetime.now(UTC) + timedelta(days=1))
    poll(table)
    assert stored(table)[0].received_at <= datetime.now(UTC)


def test_a_renumbered_folder_is_read_again_with_no_copies(make_table, dovecot, poll):
    with dovecot.client() as owner:
        if owner.folder_exists("Mi partida ñ"):
            owner.delete_folder("Mi partida ñ")
        owner.create_folder("Mi partida ñ")
    table = make_table(imap_url=f"{dovecot.url}/Mi%20partida%20ñ").create()
    then = datetime.now(UTC)
    old = dovecot.deliver(order(table, Message_ID=None), "Mi partida ñ", at=then)
    poll(table)
    with dovecot.client() as owner:
        owner.delete_folder("Mi partida ñ")
        owner.create_folder("Mi partida ñ")
    new = dovecot.deliver(order(table, "abel"), "Mi partida ñ")
    dovecot.deliver(old, "Mi partida ñ", at=then)
    poll(table)
    assert [mail.raw for mail in stored(table)] == [old.as_bytes(), new.as_bytes()]


def test_a_mail_that_is_too_large_blocks_nothing_and_its_sender_is_told(table, dovecot, poll):
    dovecot.deliver(order(table).as_bytes() + (b"x" * 998 + b"\r\n") * 12_000)
    dovecot.deliver(order(table, "abel"))
    poll(table)
    assert "larger than 10 MB" in table.last("ana")
    assert "We set out." in table.last("abel")


def test_a_poll_that_breaks_off_loses_and_repeats_nothing(table, dovecot, poll, monkeypatch):
    orders = [dovecot.deliver(order(table, name)) for name in ("ana", "abel")]
    fetch, read_until = ImapReader.message, source(table).read_until

    def first_only(reader, arrival):
        if b"From: abel" in arrival.headers:
            raise ConnectionResetError
        return fetch(reader, arrival)

    with monkeypatch.context() as patched:
        patched.setattr(ImapReader, "message", first_only)
        poll(table)
    assert (len(stored(table)), source(table).read_until) == (1, read_until)
    poll(table)
    assert [mail.raw for mail in stored(table)] == [mail.as_bytes() for mail in orders]
    assert source(table).failing_since is source(table).error is None


def test_a_source_is_behind_until_it_is_read_past_the_instant(make_table, dovecot, clock):
    table = make_table(imap_url=dovecot.url, imap_interval="60m")
    assert behind(table, datetime.now(UTC) - timedelta(days=9))
    table.work()
    clock.shift(MINUTE)
    instant = datetime.now(UTC)
    assert due_jobs(table.site) == []
    assert behind(table, instant)
    assert due_jobs(table.site) == [Job("poll_mail")]
    table.work()
    assert not behind(table, instant)
    assert not behind(make_table(), instant + MINUTE)


def test_a_poll_under_way_is_not_doubled_but_followed_by_another(
    table, dovecot, clock, monkeypatch
):
    dovecot.deliver(order(table))
    fetch, meanwhile = ImapReader.message, []

    def with_a_deadline(reader, arrival):
        behind(table, datetime.now(UTC))
        meanwhile.append(due_jobs(table.site))
        polling.poll_mail(table.site)
        return fetch(reader, arrival)

    monkeypatch.setattr(ImapReader, "message", with_a_deadline)
    clock.shift(MINUTE)
    polling.poll_mail(table.site)
    assert meanwhile == [[]]
    assert Job("poll_mail") in due_jobs(table.site)


def test_a_failing_source_backs_off_and_keeps_its_password(make_table, dovecot, clock, caplog):
    table = make_table(imap_url=f"{dovecot.url}/Absent")
    waits = []
    for _try in range(10):
        table.work()
        assert behind(table, datetime.now(UTC))
        failing = source(table)
        waits.append(failing.due_at - datetime.now(UTC))
        clock.move_to(failing.due_at)
    assert waits[0] < MINUTE / 10 < waits[3] < MINUTE < waits[-1] <= 5 * MINUTE
    assert failing.failing_since
    assert "Absent" in failing.error
    assert PASSWORD not in f"{failing.name} {failing.error} {failing.cursor} {caplog.text}"


@pytest.mark.parametrize("url", ["tls_url", "starttls_url"])
def test_a_certificate_must_be_trusted(make_table, dovecot, monkeypatch, url):
    table = make_table(imap_url=getattr(dovecot, url))
    table.work()
    assert "certificate verify failed" in source(table).error
    monkeypatch.setenv("SSL_CERT_FILE", dovecot.certificates.authority)
    polling.resume_polling(table.site)
    table.work()
    assert source(table).read_until


def test_a_mailbox_that_is_down_holds_the_turn_until_the_arbiter_closes_even_so(make_table, clock):
    table = make_table(imap_url=f"imap://me:secret@127.0.0.1:{free_port()}").create()
    table.say("ana", "THRUST\nWe set out.")
    for _day in range(5):
        clock.shift(timedelta(days=1))
        table.work()
    assert [mail.subject[17:] for mail in table.mails("marta")][1:] == ["Turn 1 cannot close"]
    table.browser("marta").get(DESK).press("Close orders now")
    assert "We set out." in table.last("marta", "review")


def test_forged_mail_past_its_allowance_stays_in_the_mailbox(table, dovecot, poll, monkeypatch):
    monkeypatch.setattr(admission, "WITHOUT_TOKEN", replace(admission.WITHOUT_TOKEN, most=1))
    tokenless = [
        dovecot.deliver(letter(f"THRUST\n{n}", From="ana@example.org", To="pbem@localhost"))
        for n in ("One.", "Two.")
    ]
    answer = dovecot.deliver(order(table))
    poll(table)
    assert [mail.raw for mail in stored(table)] == [tokenless[0].as_bytes(), answer.as_bytes()]
