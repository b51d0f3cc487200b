"""`pbem serve` beside Mailman 3 and the floor, in one run, taking turns."""

import random
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median

import click

from benchmarks import contenders
from benchmarks.figures import print_machine, print_table, with_range
from benchmarks.load import burst
from benchmarks.sink import Sink

ACCEPTED, THROUGH = "accepted a second", "in to out a second"
LATENCY, MEMORY = "one message in to out, ms", "memory at rest (PSS), MB"
# Whom we are measured against.
RIVALS = {THROUGH: "Mailman", LATENCY: "Mailman", ACCEPTED: "floor", MEMORY: "Mailman"}
_WARM_UP = 8


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option(
    "--mailman",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True),
    help="The `mailman` program of a venv with Mailman 3. Without it, Mailman is left out.",
)
@click.option("--messages", default=500, help="In each burst.")
@click.option("--singles", default=5, help="Messages sent alone, in each repeat.")
@click.option("--repeats", default=3)
@click.option("--senders", default=4, help="At once. Each message has a new connection.")
def main(mailman, messages, singles, repeats, senders):
    print_machine()
    count, results = _WARM_UP + repeats * (messages + singles), defaultdict(list)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pbem-speed-")))
        sink = stack.enter_context(Sink().running())
        ours = stack.enter_context(contenders.pbem(folder, sink, count))
        size = round(mean(parcel.size for parcel in ours.parcels))
        servers = [stack.enter_context(contenders.floor(folder, ours.parcels)), ours]
        if mailman:
            theirs = contenders.mailman(folder / "mailman", sink, ours.parcels, mailman)
            servers.insert(1, stack.enter_context(theirs))
        for server in servers:
            timed(server, sink, _WARM_UP, senders)
        for _ in range(repeats):
            for server in servers:
                for measure, value in measurements(server, sink, messages, singles, senders):
                    results[measure, server.name].append(value)
    print(f"{repeats} bursts of {messages} messages of {size} bytes, from {senders} senders")
    report(results, [server.name for server in servers])


def timed(server, sink, count, senders):
    """Seconds until all are accepted, and until all have come out."""
    parcels = server.take(count)
    began, accepted = burst(server.port, server.greeting, parcels, senders)
    if not server.times_out:
        return accepted - began, None
    return accepted - began, max(server.times_out(parcels, sink.take(count))) - began


def measurements(server, sink, messages, singles, senders):
    accepted, through = timed(server, sink, messages, senders)
    yield ACCEPTED, messages / accepted
    if through:
        yield THROUGH, messages / through
        for _ in range(singles):
            # A server that polls must be met at any point of its cycle.
            time.sleep(0.2 + random.random())
            yield LATENCY, 1000 * timed(server, sink, 1, 1)[1]
    time.sleep(1)
    yield MEMORY, server.megabytes()


def report(results, names):
    print_table(
        ["Median (range)", *names],
        *(
            [measure, *(with_range(v) if (v := results[measure, name]) else "" for name in names)]
            for measure in RIVALS
        ),
    )
    rows = []
    for measure, rival in RIVALS.items():
        if rival in names:
            ratio = median(results[measure, "pbem"]) / median(results[measure, rival])
            rows.append([measure, rival, ratio if ratio >= 1 else f"1/{1 / ratio:.1f}"])
    print_table(["pbem", "against", "ratio"], *rows)


if __name__ == "__main__":
    main()
