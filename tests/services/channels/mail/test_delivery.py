import asyncio
import re
from collections import Counter
from datetime import timedelta

import dkim
import pytest
import trustme
from sqlalchemy import event, select, update

from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Campaign, Person, Seat
from pbem.db.world_tables import Purpose
from pbem.mail import transport
from pbem.services.channels.mail.outbox import write_to_seat
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.channels.mail.trouble import retry_sending, stuck_mail
from pbem.services.core.game import Game
from pbem.services.operations.sweep import due_jobs
from pbem.services.story.pictures import display, prepared
from tests.support.pictures import photo
from tests.support.server import Sink
from tests.support.table import EVERYONE


class Choosy(Sink):
    refusals = {"ana@example.org": "550 no such user", "abel@example.org": "451 try later"}

    def __init__(self):
        super().__init__()
        self.asked = []

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        self.asked.append(address)
        envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")


def bouncing(table):
    with table.site.reading() as transaction:
        return set(
            transaction.session.scalars(select(Person.email).where(Person.bounced_at.is_not(None)))
        )


def waiting(table):
    with table.site.reading() as transaction:
        return transaction.session.scalars(
            select(OutgoingMail).where(OutgoingMail.due_at.is_not(None))
        ).all()


def wait(table, clock, times=1, **length):
    for _time in range(times):
        clock.shift(timedelta(**length))
        table.work()


def test_mail_waits_for_a_server_that_is_down(make_table, clock):
    sink = Sink()
    table = make_table(smtp_url=sink.url).create()
    with sink.running():
        clock.shift(timedelta(seconds=10))
        table.work()
    assert {mail.to.partition("@")[0] for mail in sink.mails} == set(EVERYONE)
    assert len(sink.mails) == len({mail.message["Message-ID"] for mail in sink.mails}) == 10


def test_a_bad_recipient_holds_up_nobody_and_only_a_temporary_refusal_is_retried(make_table, clock):
    with Choosy().running() as sink:
        table = make_table(smtp_url=sink.url).create()
        assert len({mail.to for mail in sink.mails}) == len(EVERYONE) - 2
        sink.refusals, sink.asked = {}, []
        wait(table, clock, seconds=10)
    assert sink.asked == ["abel@example.org"] * 2
    assert bouncing(table) == {"ana@example.org"}


def test_a_temporary_refusal_is_given_up_after_days_but_the_hosts_fault_never(make_table, clock):
    with Choosy().running() as sink:
        sink.refusals = {
            "ana@example.org": "554 5.7.1 Relay access denied",
            "abel@example.org": "452 4.2.2 Mailbox full",
        }
        table = make_table(smtp_url=sink.url).create(start=False)
        wait(table, clock, times=12, hours=9)
        assert len(waiting(table)) == 2
        wait(table, clock, days=1)
        assert [mail.recipient for mail in waiting(table)] == ["ana@example.org"]
        sink.refusals = {}
        wait(table, clock, hours=1)
    assert (len(sink.to("ana")), len(sink.to("abel"))) == (1, 0)


def test_a_refused_sender_is_tried_once_for_all_mail_and_ever_more_seldom(make_table, clock):
    class Suspicious(Sink):
        tries = 0

        async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
            self.tries += 1
            return "550 Not yours"

    with Suspicious().running() as sink:
        table = make_table(smtp_url=sink.url).create(start=False)
        assert sink.tries == 1
        wait(table, clock, times=10, seconds=6)
    assert sink.tries == 4
    assert (len(waiting(table)), bouncing(table)) == (len(EVERYONE), set())


def test_a_mail_that_cannot_be_composed_holds_up_nobody(make_table, clock, caplog):
    sink = Sink()
    table = make_table(smtp_url=sink.url).create(start=False)
    with table.site.writing() as transaction:
        spoil = update(OutgoingMail).values(language="private\nwords")
        transaction.session.execute(spoil.where(OutgoingMail.id == 1))
    with sink.running():
        wait(table, clock, seconds=10)
    assert len(sink.mails) == len(EVERYONE) - 1
    assert "could not be composed" in caplog.text
    assert "private" not in caplog.text


def test_silence_after_the_final_dot_is_retried_as_the_same_mail(make_table, clock, monkeypatch):
    class Pensive(Sink):
        async def handle_DATA(self, server, session, envelope):  # noqa: N802
            answer = await super().handle_DATA(server, session, envelope)
            if len(self.mails) == 1:
                await asyncio.Event().wait()
            return answer

    monkeypatch.setattr(transport, "DELIVERY_SECONDS", 1)
    with Pensive().running() as sink:
        table = make_table(smtp_url=sink.url).create(start=False)
        assert len({mail.to for mail in sink.mails}) == len(EVERYONE)
        wait(table, clock, seconds=10)
    first, *later = sink.mails
    assert first.message["Message-ID"] in [mail.message["Message-ID"] for mail in later]
    assert len({mail.message["Message-ID"] for mail in sink.mails}) == len(EVERYONE)


class HangingUp(Sink):
    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        await super().handle_DATA(server, session, envelope)
        server.transport.abort()
        return "250 Never heard"

    def copies(self):
        return Counter(mail.message["Message-ID"] for mail in self.mails)


def test_a_mail_that_is_never_confirmed_leaves_three_times_and_holds_up_no_turn(make_table, clock):
    with HangingUp().running() as sink:
        table = make_table(smtp_url=sink.url).create()
        wait(table, clock, times=4, minutes=1)
        assert set(sink.copies().values()) == {2}
        wait(table, clock, times=12, hours=1)
        assert set(sink.copies().values()) == {3}
        assert bouncing(table) == {"ana@example.org", "abel@example.org", "alba@example.org"}
        stuck = stuck_mail(table.site)
        assert len(stuck) == len(sink.copies())
        assert all("may have been delivered" in m.reason and not m.due_at for m in stuck)

        retry_sending(table.site, stuck[0].id)
        wait(table, clock, times=3, hours=1)
        assert sorted(sink.copies().values())[-2:] == [3, 4]
        # A turn in which nobody writes is extended once.
        wait(table, clock, times=2, days=3)
    with table.site.reading() as transaction:
        assert transaction.session.get(Campaign, 1).phase != "orders"
        assert not any(transaction.session.scalars(select(Seat.missed_turns)))


def test_a_connection_lost_before_the_message_uses_up_no_copy(make_table, clock):
    class Flaky(Sink):
        is_broken = True

        async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
            if self.is_broken:
                server.transport.abort()
            envelope.rcpt_tos.append(address)
            return "250 OK"

    with Flaky().running() as sink:
        table = make_table(smtp_url=sink.url).create(start=False)
        wait(table, clock, times=5, minutes=20)
        sink.is_broken = False
        wait(table, clock, minutes=20)
    assert len(sink.mails) == len(EVERYONE)


def test_mail_waits_until_the_host_has_verified_their_address(make_table, clock):
    class Strict(Sink):
        is_verified = False

        async def handle_DATA(self, server, session, envelope):  # noqa: N802
            if not self.is_verified:
                return "554 Message rejected: Email address is not verified."
            return await super().handle_DATA(server, session, envelope)

    with Strict().running() as sink:
        table = make_table(smtp_url=sink.url).create(start=False)
        wait(table, clock, times=12, hours=12)
        sink.is_verified = True
        wait(table, clock, minutes=15)
    assert (len(sink.mails), bouncing(table)) == (len(EVERYONE), set())


def test_what_a_server_quotes_stays_out_of_the_log(make_table, clock, caplog):
    class Quoting(Sink):
        async def handle_DATA(self, server, session, envelope):  # noqa: N802
            await super().handle_DATA(server, session, envelope)
            return f"451 4.6.0 Odd words in {self.mails[-1].message['Message-ID']}"

    with Quoting().running() as sink:
        table = make_table(smtp_url=sink.url).create(start=False)
    mail = waiting(table)[0]
    assert "451 4.6.0" in caplog.text
    assert "Odd words" not in caplog.text
    assert "Odd words" in mail.error
    assert mail.token not in mail.error


def test_every_rate_holds_across_a_restart_with_no_work_meanwhile(make_table, clock, sink):
    settings = {"smtp_url": sink.url, "send_rate": "2/m, 5/h"}
    make_table(**settings).create(start=False)
    table = make_table(**settings)
    assert (len(sink.mails), due_jobs(table.site)) == (2, [])
    wait(table, clock, minutes=1)
    assert len(sink.mails) == 4
    wait(table, clock, times=3, minutes=10)
    assert len(sink.mails) == 5
    wait(table, clock, minutes=30)
    assert len(sink.mails) == 7


def test_a_signature_verifies_and_covers_unsubscribing(make_table, clock, tmp_path):
    trustme.CA(key_type=trustme.KeyType.RSA).private_key_pem.write_to_path(tmp_path / "key")
    sink = Sink()
    table = make_table(
        smtp_url=sink.url,
        mail_address="game@example.org",
        dkim_key=tmp_path / "key",
        dkim_selector="first",
    ).create(start=False, language="es")
    with table.site.writing() as transaction:
        game = Game.load(transaction, "last-ferry")
        display(game, prepared(Purpose.COVER, photo()[0].getvalue(), ""))
        write_to_seat(game, game.seats["A1"], "invitation", starting=False)
        transaction.session.execute(
            update(OutgoingMail).values(unsubscribe_url="https://example.org/stop")
        )
    with sink.running():
        wait(table, clock, seconds=10)
    records = {b"first._domainkey.example.org.": mail_setup(table.site).dkim.record_text.encode()}

    def verifies(raw):
        return dkim.verify(raw, dnsfunc=lambda name, timeout: records[name])

    assert any(b"image/jpeg" in mail.raw for mail in sink.mails)
    assert all(verifies(mail.raw) for mail in sink.mails)
    # As Amazon SES does.
    assert verifies(re.sub(rb"(?m)^(Message-ID|Date): .*\r", rb"\1: other\r", sink.mails[0].raw))
    for original in (b"example.org/stop", b"=One-Click", b"Reply-To: game"):
        assert not verifies(sink.mails[0].raw.replace(original, original + b"x"))


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_postgresql_finds_the_next_mail_of_a_backlog_before_it_has_statistics(table):
    with table.site.writing() as transaction:
        game = Game.load(transaction, "last-ferry")
        for seat in game.players * 25:
            write_to_seat(game, seat, "folded_receipt", limit=1)
    plans = []

    def explain(_connection, cursor, statement, parameters, *_rest):
        if statement.startswith("UPDATE outbox SET due_at"):
            plans.append(str(cursor.execute(f"EXPLAIN {statement}", parameters).fetchall()))

    event.listen(table.site.database.engine, "before_cursor_execute", explain)
    table.work()
    assert plans and not any("ix_outbox_digest_at" in plan for plan in plans)
