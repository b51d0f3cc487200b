"""Several readers at once. A reader is held at a mail by an event, while another does its round."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

import pytest
from sqlalchemy import event, select, text
from sqlalchemy.exc import OperationalError

from pbem.db.mail_tables import IncomingMail
from pbem.db.tables import Campaign, Person, Phase
from pbem.services.channels.mail import inbox
from pbem.services.core.game import Game
from pbem.services.core.site import Job
from pbem.services.operations.heartbeat import note_alive
from pbem.services.turn.tasks import close_orders
from tests.services.turn.test_plugins import open_tavern
from tests.support.mails import address, letter
from tests.support.plugins import examples

on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
FERRY, SECOND = "Last Ferry", "Second Story"
PATIENCE = 60


class Readers:
    """Knows each mail by a name, which is in a header of its own."""

    def __init__(self, table, monkeypatch):
        self.table, self.site = table, table.site
        self.begun, self.woken, self.when_screened = [], [], {}
        self.site.wake = self.woken.append
        screen = inbox.screen

        def watched(transaction, mail):
            screened = screen(transaction, mail)
            self.begun.append(name := name_of(mail.raw))
            self.when_screened.get(name, lambda: None)()
            return screened

        monkeypatch.setattr(inbox, "screen", watched)

    def store(self, **mails):
        for name, mail in mails.items():
            del mail["X-Name"]
            mail["X-Name"] = name
            self.table.receive(mail)

    def read(self):
        """Runs a reader to its end, and returns the mails that it began."""
        before = len(self.begun)
        inbox.read_new_mail(self.site)
        return self.begun[before:]

    @contextmanager
    def one_held_at(self, name):
        reached, released = threading.Event(), threading.Event()

        def hold():
            del self.when_screened[name]
            reached.set()
            assert released.wait(PATIENCE)

        self.when_screened[name] = hold
        with ThreadPoolExecutor(1) as thread:
            reader = thread.submit(inbox.read_new_mail, self.site)
            try:
                assert reached.wait(PATIENCE)
                yield
            finally:
                released.set()
            reader.result()

    def rows(self, column=IncomingMail.status):
        with self.site.reading() as transaction:
            rows = transaction.session.execute(select(IncomingMail.raw, column))
            return {name_of(raw): value for raw, value in rows if name_of(raw)}


def name_of(raw):
    return raw.partition(b"X-Name: ")[2].partition(b"\r")[0].decode()


@pytest.fixture
def readers(table, monkeypatch):
    """The same people play two campaigns."""
    table.create(slug="second", title=SECOND)
    return Readers(table, monkeypatch)


def thrust(table, name, campaign, **headers):
    return table.last(name, campaign).reply("THRUST\nWe hire the ferry.", **headers)


def phases(table):
    for campaign_id in (1, 2):
        close_orders(table.site, campaign_id)
    with table.site.reading() as transaction:
        phases = transaction.session.scalars(select(Campaign.phase).order_by(Campaign.id))
        return ["open" if phase == Phase.ORDERS else "closed" for phase in phases]


@on_postgresql
def test_a_slow_mail_holds_up_only_its_own_campaign_and_still_counts(table, readers, clock):
    slow, game = thrust(table, "ana", FERRY), "game@localhost"
    mails = {
        "slow": slow,
        "no_plus": thrust(table, "abel", FERRY, To=game),
        "wrong_plus": thrust(table, "alba", FERRY, To=game.replace("@", f"+{'a' * 24}@")),
        "elsewhere": thrust(table, "ana", SECOND),
    }
    readers.store(**mails)
    readers.woken.clear()
    with readers.one_held_at("slow"):
        assert readers.woken == [Job("read_mail")]
        readers.store(copy=slow, stranger=letter("Hello", From="x@example.net", To=game))
        assert readers.read() == ["stranger", "elsewhere"]
        readers.store(stranger_again=letter("Hello?", From="x@example.net", To=game))
        clock.shift(timedelta(days=4))
        assert phases(table) == ["open", "closed"]
        assert readers.read() == ["stranger_again"]
        readers.woken.clear()
        assert (readers.read(), readers.woken) == ([], [])
    assert readers.begun[-3:] == ["no_plus", "wrong_plus", "copy"]
    assert readers.rows()["copy"] == "copy"
    assert set(readers.rows(IncomingMail.attempts).values()) == {1}
    assert phases(table) == ["closed", "closed"]
    (receipt,) = [mail for mail in table.mails("ana", FERRY) if mail.subject.startswith("Re:")]
    assert "[Recorded]" in receipt


@on_postgresql
def test_a_mail_of_no_known_campaign_is_not_overtaken_and_passes_no_delay_on(table, readers, clock):
    second = [thrust(table, "abel", SECOND) for _each in range(2)]
    ferry = thrust(table, "abel", FERRY)
    table.say("ana", "DIGEST daily 20", FERRY)
    for campaign in (FERRY, SECOND):
        table.say("abel", "TEAM\nAny ideas?", campaign)
    clock.shift(timedelta(hours=3))
    digest = table.last("ana", "digest")
    (question,) = table.answers(digest.reply("TEAM\nWe bribe the ferryman."))

    readers.store(about_digest=digest.reply("TEAM\nOr we swim."), after=second[0])
    with readers.one_held_at("about_digest"):
        assert readers.read() == []
    assert readers.begun[-2:] == ["about_digest", "after"]

    readers.store(slow=ferry)
    with readers.one_held_at("slow"):
        readers.store(choice=question.reply("1"), after_choice=second[1])
        assert readers.read() == ["choice", "after_choice"]
        readers.store(change_of_mind=question.reply("2"))
        assert readers.read() == ["change_of_mind"]
        assert {readers.rows()[name] for name in ("choice", "change_of_mind")} == {"new"}
    notes = [mail.subject for mail in table.mails("abel") if "We bribe the ferryman." in mail]
    assert notes == ["[The Last Ferry] Team note from Ana"]

    readers.store(in_time=digest.reply("THRUST\nWe row."))
    clock.shift(timedelta(days=9))
    assert phases(table) == ["open", "open"]
    readers.read()
    assert phases(table) == ["closed", "closed"]


@on_postgresql
def test_a_reader_gives_way_to_a_lock_and_the_mail_loses_nothing(table, readers, clock):
    mails = {"first": thrust(table, "ana", FERRY), "next": thrust(table, "abel", FERRY)}
    others = [thrust(table, name, SECOND) for name in ("alba", "abel")]
    readers.store(**mails, elsewhere=others[0])
    with table.site.writing() as transaction:
        Game.load(transaction, 1)
        assert readers.read() == ["elsewhere"]

    # As in a deadlock, the row that is in the way comes to light only halfway through.
    readers.store(elsewhere_again=others[1])
    with table.site.writing() as transaction:
        transaction.session.scalar(select(Person).filter_by(email=address("ana")).with_for_update())
        assert readers.read()[:2] == ["first", "elsewhere_again"]
    assert readers.rows(IncomingMail.attempts)["first"] == 0
    clock.shift(timedelta(seconds=1))
    assert readers.read() == ["first", "next"]
    assert set(readers.rows().values()) == {"read"}


@on_postgresql
def test_a_lane_is_freed_when_its_reader_is_cut_off_and_nothing_counts_twice(table, readers, clock):
    readers.store(first=thrust(table, "ana", FERRY), next=thrust(table, "ana", FERRY))
    holders = "FROM pg_locks JOIN pg_database d ON d.oid = database WHERE locktype = 'advisory'"
    ours = f"{holders} AND datname = current_database()"
    with pytest.raises(OperationalError), readers.one_held_at("first"):
        with table.site.database.writing_rows() as connection:
            connection.execute(text(f"SELECT pg_terminate_backend(pid, 60000) {ours}"))
        clock.shift(timedelta(minutes=1))
        assert readers.read() == ["first", "next"]
    assert readers.rows() == {"first": "read", "next": "read"}
    assert len(table.mails("ana", "Re:")) == 2


@on_postgresql
def test_mail_that_arrives_as_a_reader_finishes_is_not_left_for_the_sweep(table, readers):
    first, late = (thrust(table, name, FERRY) for name in ("ana", "abel"))
    readers.store(first=first)
    engine, seen_by_woken_reader = table.site.database.engine, []

    def arrive(connection):
        if readers.begun == ["first"] and not seen_by_woken_reader:
            seen_by_woken_reader.append(None)
            readers.store(late=late)
            seen_by_woken_reader[:] = [readers.read()]

    event.listen(engine, "commit", arrive)
    assert readers.read() == ["first", "late"]
    assert seen_by_woken_reader == [[]]


def test_neither_a_flood_nor_mail_that_kills_readers_starves_a_campaign(table, readers, clock):
    def die():
        raise SystemExit

    flood = {f"flood_{number}": thrust(table, "ana", FERRY) for number in range(4)}
    killer, *others = (thrust(table, "abel", each) for each in (FERRY, SECOND, SECOND, SECOND))
    readers.store(**flood, single=others[0])
    assert readers.read() == ["flood_0", "single", "flood_1", "flood_2", "flood_3"]

    readers.when_screened["killer"] = die
    readers.store(killer=killer, one=others[1], two=others[2])
    for _death in range(2):
        with pytest.raises(SystemExit):
            readers.read()
        clock.shift(timedelta(minutes=1))
    assert readers.begun[5:] == ["killer", "one", "two", "killer"]
    with pytest.raises(SystemExit):
        readers.read()
    # It rests, so that it cannot kill every reader in a row.
    assert readers.read() == []


@pytest.mark.parametrize("heartbeat_noticed", [True, False])
def test_mail_that_awaits_its_ruleset_is_not_overtaken(empty_table, monkeypatch, heartbeat_noticed):
    table = empty_table
    with examples():
        open_tavern(table, "boasting")
        first, second = (table.last("zoe").reply(f"BOAST\nA {fish}.") for fish in ("cod", "whale"))
    if heartbeat_noticed:
        note_alive(table.site, starting=True)
    readers = Readers(table, monkeypatch)
    readers.store(first=first)
    readers.read()
    with examples():
        readers.store(second=second)
        readers.read()
        note_alive(table.site, starting=True)
        receipts = table.mails("zoe", "Re:")
    answered = [receipt.message["In-Reply-To"] for receipt in receipts]
    assert answered == [first["Message-ID"], second["Message-ID"]]
