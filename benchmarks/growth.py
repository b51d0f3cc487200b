"""What an order, a page and an idle sweep cost on PostgreSQL as campaigns and turns multiply.

Three databases take turns, so that drift cancels. There is no fsync: it would add the same
time to each, and flatter the ratios.
"""

import re
import tempfile
import time
from collections import defaultdict, deque
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median, median_high

import click
import time_machine
from sqlalchemy import event, func, select

from benchmarks import clones, play
from benchmarks.figures import print_machine, print_table
from benchmarks.load import Parcel
from benchmarks.sink import Sink
from pbem.db.chain_tables import RecordEntry
from pbem.db.mail_tables import IncomingMail, OutgoingMail
from pbem.db.server_tables import Heartbeat
from pbem.services.channels.mail import delivery, inbox
from pbem.services.channels.mail.packing import OUTGOING_WAIT
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.operations.heartbeat import note_alive
from pbem.services.operations.sweep import due_jobs
from tests.support.pages import Page
from tests.support.stores import Postgres
from tests.support.table import Table

# Past psycopg's and PostgreSQL's thresholds for preparing a statement and keeping its plan.
_WARM_UP = 12


class World:
    def __init__(self, table, sink, clock, campaigns, turn):
        self.table, self.site, self.sink = table, table.site, sink
        self.name = f"{campaigns:,} campaigns, turn {turn}"
        self.seconds, self.queries, self._asked = defaultdict(list), defaultdict(list), 0
        model = play.Story(table, "model", sink)
        model.play_turn()
        model.argue()
        # Or each copy's mail would have to be packed.
        clock.shift(OUTGOING_WAIT + timedelta(hours=1))
        table.work()
        clones.multiply(self.site.database, campaigns - 1)
        self.story = play.Story(table, "measured", sink)
        while self.story.turn < turn:
            clock.shift(timedelta(hours=1))
            self.story.play_turn()
            sink.take(0)
        clones.settle(self.site.database)
        self.player = self.story.acting[1]
        self.client = self._signed_in()
        event.listen(self.site.database.engine, "before_cursor_execute", self._count)

    def sample(self):
        order = self.story.reply(
            self.story.latest(self.player, "call"), "EMPUJAR\n" + play.argument(play.ORDER_LENGTH)
        )
        envelope = str(order["From"]), [str(order["To"])], order.as_bytes()
        self.sink.take(0)
        self._timed("a mailed order, to its receipt", self._take_order, *envelope)
        play.receipt_times([Parcel(order)], self.sink.take(1))

        home = f"/c/{self.story.slug}"
        pages = {
            "the campaign's page": home,
            "the order form": f"{home}/orders",
            "the last report": f"{home}/turns/{self.story.turn - 1}",
        }
        for name, path in pages.items():
            if (status := self._timed(name, self.client.get, path).status_code) != 200:
                raise RuntimeError(f"{path} answered {status}")

        # Or the minutes between samples would be an outage, with time to give back to everyone.
        with self.site.writing() as transaction:
            transaction.session.merge(Heartbeat(id=1, at=transaction.now))
        # Earlier samples' mail is due to be packed.
        self.table.work()
        if jobs := self._timed("an idle sweep", self._sweep):
            raise RuntimeError(f"the sweep was not idle: {jobs[:3]}")

    def sizes(self):
        with self.site.database.reading() as session:
            tables = (OutgoingMail, IncomingMail, RecordEntry)
            rows = [session.scalar(select(func.count()).select_from(table)) for table in tables]
            size = session.scalar(select(func.pg_database_size(func.current_database())))
        return [*rows, size / 1e6]

    def _take_order(self, sender, recipients, raw):
        inbox.store_mail(self.site, sender, recipients, raw)
        # Or the reader would sleep, to see whether a burst has begun.
        mail_setup(self.site).last_arrival = 0
        inbox.read_new_mail(self.site)
        delivery.send_due_mail(self.site)

    def _sweep(self):
        note_alive(self.site)
        return due_jobs(self.site)

    def _timed(self, name, action, *arguments):
        self._asked, began = 0, time.perf_counter()
        result = action(*arguments)
        self.seconds[name].append(time.perf_counter() - began)
        self.queries[name].append(self._asked)
        return result

    def _count(self, *_query):
        self._asked += 1

    def _signed_in(self):
        client = self.table.app.test_client()
        mail = self.story.delivered(self.story.latest(self.player))
        link = re.search(r"http://\S+/enter/(?!stop)\S+", mail.text)[0]
        client.post(link, data=Page(None, link, 200, {}, client.get(link).text).fields())
        return client


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--campaigns", nargs=2, type=click.IntRange(2), default=(100, 10_000))
@click.option("--turns", nargs=2, type=click.IntRange(2), default=(14, 140))
@click.option("--samples", default=60)
def main(campaigns, turns, samples):
    print_machine()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pbem-growth-")))
        postgres = stack.enter_context(Postgres().running())
        sink = stack.enter_context(Sink().running())
        clock = stack.enter_context(time_machine.travel(datetime.now(UTC)))

        def world(campaigns, turn):
            table = Table(folder, database_url=postgres.new_database(), smtp_url=sink.url)
            stack.enter_context(closing(table.site.database))
            return World(table, sink, clock, campaigns, turn)

        # The long story first, so that its days do not age the others' mail.
        long = world(campaigns[0], turns[1])
        many, base = world(campaigns[1], turns[0]), world(campaigns[0], turns[0])
        order = deque([base, many, long])
        print_table(
            ["Database", "outbox", "inbox", "record", "MB"], *([w.name, *w.sizes()] for w in order)
        )
        for _ in range(_WARM_UP + samples):
            # Slow enough that no receipt is folded.
            clock.shift(timedelta(minutes=5))
            order.rotate()
            for each in order:
                each.sample()
    for grown in (many, long):
        compare(base, grown)


def compare(base, grown):
    rows = []
    for name in base.seconds:
        before, after = (1000 * median(w.seconds[name][_WARM_UP:]) for w in (base, grown))
        queries = " and ".join(str(median_high(w.queries[name])) for w in (base, grown))
        rows.append([name, before, after, after / before, queries])
    print_table(["Median ms", base.name, grown.name, "ratio", "queries"], *rows)


if __name__ == "__main__":
    main()
