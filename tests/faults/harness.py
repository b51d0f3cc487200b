"""Plays campaigns on the real stack while hurting it: python -m tests.faults.harness --help

The seed fixes the order of the faults and the players' choices, but not the machine's timing.
"""

import argparse
import itertools
import random
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import exists, select

from pbem.db.mail_tables import IncomingMail, OutgoingMail
from tests.faults.invariants import violations
from tests.faults.players import People, persistently
from tests.faults.stack import Stack
from tests.faults.unguarded import GUARDS
from tests.support.server import eventually


@dataclass
class Outcome:
    faults: dict
    campaigns: int
    turns: int
    orders: int
    repeats: int
    violations: list


def run(folder, seed, orders, faults, tables, pause, without_guard=""):
    with Stack(folder, without_guard).running() as stack:
        campaigns, numbers, enough = [], itertools.count(), threading.Event()

        def keep_playing():
            while True:
                number = next(numbers)
                people = People(
                    stack, f"c{number}", random.Random(f"{seed} {number}"), number % 5 == 1
                )
                campaigns.append(people)
                people.play()
                if enough.is_set():
                    return

        with ThreadPoolExecutor(tables) as pool:
            playing = [pool.submit(keep_playing) for _table in range(tables)]
            for name, fault in _faults(stack, random.Random(seed)):
                sent = sum(len(people.orders) for people in campaigns)
                if (sent >= orders and stack.faults.total() >= faults) or any(
                    p.done() for p in playing
                ):
                    break
                time.sleep(pause)
                fault()
                stack.faults[name] += 1
                stack.restart_the_dead()
            enough.set()
            while wait(playing, timeout=1).not_done:
                stack.restart_the_dead()
        found = [str(future.exception()) for future in playing if future.exception()]
        eventually(lambda: persistently(lambda: _is_idle(stack)), "the queues to empty", 120)
        return Outcome(
            faults=dict(stack.faults),
            campaigns=len(campaigns),
            turns=sum(people.turns for people in campaigns),
            orders=sum(len(people.orders) for people in campaigns),
            repeats=sum(len(mail.times) - 1 for mail in stack.outside.by_id.values()),
            violations=found + list(violations(stack, campaigns)),
        )


def _faults(stack, chance):
    """Round after shuffled round, so that even a short run has every kind."""
    smtp = stack.outside.mischief.append
    kinds = [
        ("worker killed", lambda: stack.kill("worker 1")),
        ("worker killed", lambda: stack.kill("worker 2")),
        ("web killed", lambda: stack.kill("web")),
        ("intake killed", lambda: stack.kill("intake")),
        ("beat killed", lambda: stack.kill("beat")),
        ("Redis stopped", lambda: stack.stop_redis(chance.uniform(0.1, 1))),
        ("PostgreSQL crashed", stack.crash_postgres),
        ("SMTP hangs up after taking a mail", lambda: smtp("vanish")),
        *[("Redis flushed", stack.redis.flush)] * 3,
        *[("SMTP stalls", lambda: smtp("stall"))] * 2,
        *[("SMTP refuses", lambda: smtp("refuse"))] * 3,
    ]
    while True:
        yield from chance.sample(kinds, len(kinds))


def _is_idle(stack):
    stack.restart_the_dead()
    unread = exists().where(IncomingMail.status == "new")
    unsent = exists().where(OutgoingMail.due_at.is_not(None))
    with stack.site.reading() as transaction:
        return not transaction.session.scalar(select(unread | unsent))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--orders", type=int, default=10_000, help="at least this many")
    parser.add_argument("--faults", type=int, default=1_000, help="at least this many")
    parser.add_argument("--tables", type=int, default=40, help="campaigns at once")
    parser.add_argument("--pause", type=float, default=1.0, help="seconds between faults")
    parser.add_argument("--without-guard", choices=GUARDS, default="")
    with tempfile.TemporaryDirectory() as folder:
        outcome = run(Path(folder), **vars(parser.parse_args()))
    for name, count in sorted(outcome.faults.items()):
        print(f"{count:6} {name}")
    print(
        f"{sum(outcome.faults.values())} faults, {outcome.orders} acknowledged orders, "
        f"{outcome.turns} turns, {outcome.campaigns} campaigns, {outcome.repeats} mails repeated"
    )
    print(*outcome.violations[:30], f"{len(outcome.violations)} violations", sep="\n")
    sys.exit(bool(outcome.violations))


if __name__ == "__main__":
    main()
