"""One reader against two, each a process of its own on PostgreSQL (with fsync) and Redis.

They take turns, each at a database whose inbox holds real orders for many campaigns. The
clock runs from one job in the queue until the last order has its receipt in the outbox.
"""

import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

import click
from sqlalchemy import exists, func, select

from benchmarks import clones, play
from benchmarks.figures import print_machine, print_table, with_range
from benchmarks.sink import Sink
from pbem.db.mail_tables import IncomingMail, OutgoingMail
from pbem.services.core.site import Job
from pbem_worker.broker import Publisher
from tests.support.processes import Processes
from tests.support.server import eventually
from tests.support.stores import Postgres, Redis
from tests.support.table import Table

_READERS = (1, 2)
_WARM_UP = 30
_POLL_SECONDS = 0.05
_PATIENCE_SECONDS = 180
_ANY_UNREAD = select(exists().where(IncomingMail.status == "new"))


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--orders", default=300, type=click.IntRange(1), help="In each backlog.")
@click.option("--repeats", default=3, type=click.IntRange(1))
def main(orders, repeats):
    print_machine()
    rates = defaultdict(list)
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres(durable=True).running())
        sink = stack.enter_context(Sink().running())
        count = _WARM_UP + repeats * orders
        sites = [stack.enter_context(Readers(postgres, sink, n, count)) for n in _READERS]
        for site in sites:
            site.orders_a_second(_WARM_UP)
        for _repeat in range(repeats):
            for site in sites:
                rates[site.readers].append(site.orders_a_second(orders))
        print(f"{repeats} backlogs of {orders} orders, over {sites[0].campaigns} campaigns")
    print_table(
        ["Readers", "orders a second", "times one reader"],
        *([n, with_range(rates[n]), median(rates[n]) / median(rates[1])] for n in _READERS),
    )


class Readers(ExitStack):
    """A site whose only processes are so many readers, and the orders that it will get."""

    def __init__(self, postgres, sink, readers, orders):
        super().__init__()
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pbem-readers-")))
            redis = stack.enter_context(Redis().running())
            site = Processes(folder, postgres.new_database(), redis.url, sink.url)
            stack.enter_context(site)
            shared = ("secret_key", "mail_address", "base_url", "database_url", "smtp_url")
            self._table = Table(folder, **{n: site.env[f"PBEM_{n.upper()}"] for n in shared})
            self._database = stack.enter_context(closing(self._table.site.database))
            self._orders = play.orders(self._table, orders, sink)
            self._publisher, self._log, self.readers = Publisher(redis.url), site.log, readers
            for _reader in range(readers):
                site.start("worker", "--queues", "inbox")
            eventually(lambda: site.log.read_text().count("Working on") == readers, "the readers")
            self.push(stack.pop_all())

    @property
    def campaigns(self):
        return self._ask(select(func.count(IncomingMail.lane.distinct())))

    def orders_a_second(self, count):
        backlog, self._orders = self._orders[:count], self._orders[count:]
        for order in backlog:
            self._table.receive(order)
        clones.settle(self._database)
        recorded = self._recorded()
        began = time.perf_counter()
        self._publisher.send(Job("read_mail"))
        while self._ask(_ANY_UNREAD):
            if time.perf_counter() - began > _PATIENCE_SECONDS:
                raise TimeoutError(self._log.read_text())
            time.sleep(_POLL_SECONDS)
        seconds = time.perf_counter() - began
        if (recorded := self._recorded() - recorded) != count:
            raise RuntimeError(f"{recorded} of {count} were recorded\n{self._log.read_text()}")
        return count / seconds

    def _recorded(self):
        with self._database.reading() as session:
            receipts = session.scalars(select(OutgoingMail).filter_by(kind="receipt"))
            return sum("[Registrado]" in receipt.text for receipt in receipts)

    def _ask(self, query):
        with self._database.reading() as session:
            return session.scalar(query)


if __name__ == "__main__":
    main()
