"""Many campaigns share one deadline, while others go on mailing orders.

The separate processes, on PostgreSQL (with fsync) and Redis. Each closing campaign has a parry
and a thrust in, and one player who has not answered.
"""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

import click
from sqlalchemy import func, select, update

from benchmarks import clones, play
from benchmarks.figures import print_machine, print_table
from benchmarks.load import Client, Parcel
from benchmarks.sink import Sink
from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Campaign, Phase
from tests.support.processes import Processes
from tests.support.server import eventually
from tests.support.stores import Postgres, Redis
from tests.support.table import Table

_QUIET_ORDERS = 10
_POLL_SECONDS = 0.1


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--campaigns", default=1000, type=click.IntRange(1))
@click.option("--workers", default=[1, 2], multiple=True, help="Game workers; one run for each.")
@click.option("--rate", default=3.0, help="Orders a second to other campaigns.")
@click.option("--patience", default=180, help="Seconds after which a run fails.")
def main(campaigns, workers, rate, patience):
    print_machine()
    with Postgres(durable=True).running() as postgres:
        runs = [run(postgres, campaigns, count, rate, patience) for count in workers]
    print_table(
        [f"{campaigns:,} campaigns; game workers:", *workers],
        *([measure, *(each[measure] for each in runs)] for measure in runs[0]),
    )


def run(postgres, campaigns, workers, rate, patience):
    url = postgres.new_database()
    with (
        tempfile.TemporaryDirectory(prefix="pbem-deadline-") as folder,
        Sink().running() as sink,
        Redis().running() as redis,
        Processes(Path(folder), url, redis.url, sink.url) as site,
    ):
        shared = ("secret_key", "mail_address", "base_url", "database_url", "smtp_url")
        table = Table(Path(folder), **{name: site.env[f"PBEM_{name.upper()}"] for name in shared})
        with closing(table.site.database) as database:
            model = play.Story(table, "model", sink)
            model.play_turn()
            model.argue()
            clones.multiply(database, campaigns)
            orders = play.orders(table, 2 * _QUIET_ORDERS + round(rate * patience), sink)
            parcels = [Parcel(order) for order in orders]
            clones.settle(database)
            _start(site, workers)
            with closing(Client(site.smtp_port)) as client:
                figures = _measure(database, client, sink, parcels, campaigns, rate, patience)
        if "Traceback" in (log := site.log.read_text()):
            raise RuntimeError(log)
        return figures


def _start(site, workers):
    commands = [("worker", "--queues", "game")] * workers
    commands += [("worker", "--queues", "inbox,mail,poll"), ("beat",), ("intake",)]
    started = [site.start(*command) for command in commands]

    def all_have_spoken():
        log = site.log.read_text()
        if any(process.poll() is not None for process in started):
            raise RuntimeError(log)
        return log.count("Working on") > workers and "Mail in:" in log and "a sweep" in log

    eventually(all_have_spoken, "the processes")


def _measure(database, client, sink, parcels, campaigns, rate, patience):
    def receipts_ms(parcels, is_over):
        sink.take(0)
        sent, began = [], time.perf_counter()
        for number, parcel in enumerate(parcels):
            time.sleep(max(0, began + number / rate - time.perf_counter()))
            # From when it was due to be sent, so that a slow intake is charged too.
            sent.append(began + number / rate)
            client.send([parcel])
            if is_over():
                break
        eventually(lambda: _receipts_in(sink) >= len(sent), "the receipts", patience)
        came = play.receipt_times(parcels[: len(sent)], sink.take(0))
        return [1000 * (end - start) for start, end in zip(sent, came, strict=True)]

    receipts_ms(parcels[:_QUIET_ORDERS], lambda: False)
    quiet = receipts_ms(parcels[_QUIET_ORDERS : 2 * _QUIET_ORDERS], lambda: False)
    crowd, deadline = Campaign.slug.endswith("model"), datetime.now(UTC) + timedelta(seconds=2)
    with database.writing() as session:
        instants = dict.fromkeys(("deadline", "closes_at", "due_at"), deadline)
        session.execute(update(Campaign).where(crowd).values(remind_at=None, **instants))
    time.sleep(max(0, (deadline - datetime.now(UTC)).total_seconds()))
    with ThreadPoolExecutor(1) as thread:
        watch = thread.submit(_watch, database, crowd, campaigns, deadline, patience)
        busy = receipts_ms(parcels[2 * _QUIET_ORDERS :], watch.done)
    closed, mailed = watch.result()
    return {
        "all closed after, s": closed,
        "all their mail sent after, s": mailed,
        "orders mailed meanwhile": len(busy),
        "their receipts, median ms": median(busy),
        "their receipts, worst ms": max(busy),
        "a receipt beforehand, median ms": median(quiet),
    }


def _receipts_in(sink):
    return sum(b"\nAuto-Submitted: auto-replied" in raw for _at, raw in sink.mails)


def _watch(database, crowd, campaigns, deadline, patience):
    def seconds_until(query, count):
        while (passed := (datetime.now(UTC) - deadline).total_seconds()) < patience:
            with database.reading() as session:
                if session.scalar(query) == count:
                    return passed
            time.sleep(_POLL_SECONDS)
        raise TimeoutError(f"the deadline's work was not done in {patience} s")

    closed = select(func.count()).where(crowd, Campaign.phase == Phase.REVIEW)
    unsent = select(func.count()).where(
        OutgoingMail.due_at.is_not(None), OutgoingMail.kind != "receipt"
    )
    return seconds_until(closed, campaigns), seconds_until(unsent, 0)


if __name__ == "__main__":
    main()
