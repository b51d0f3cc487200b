"""Plays campaigns on the real stack while hurting it: python -m tests.faults.harness --help

The seed fixes the order of the faults and the players' choices, but not the machine's timing.
"""

import argparse
import itertools
import random
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import exists, select
from sqlalchemy.exc import OperationalError

from pbem.db.forum_tables import Dispatch
from pbem.db.mail_tables import OutgoingMail
from pbem.services.operations.sweep import due_jobs
from tests.faults.invariants import reports_amiss, violations
from tests.faults.players.matrix import Matrix
from tests.faults.players.stres import Stres
from tests.faults.players.thrust_parry import ThrustAndParry
from tests.faults.schedule import rounds_of_faults
from tests.faults.stack import Stack
from tests.faults.summary import Outcome
from tests.faults.unguarded import GUARDS

_GAMES = (Matrix, ThrustAndParry, Stres)
_ONE_IN_A_FORUM_OF = 4
_TICK_SECONDS, _PROGRESS_SECONDS, _SETTLING_SECONDS = 0.2, 20, 90


@dataclass
class Plan:
    seed: int = 1
    orders: int = 10_000
    faults: int = 1_000
    tables: int = 24
    workers: int = 3
    rewrites: int = 7
    pause: float = 0.3
    minutes: float = 18
    without_guard: tuple = ()


def run(folder, plan):
    """Returns the outcome, whatever goes wrong. With a violation, `folder` keeps the evidence."""
    outcome, began, cpu = Outcome(), time.monotonic(), time.process_time()
    stack = Stack(folder, plan.workers, plan.without_guard)
    with _noting_failure(outcome), stack.running():
        play = _Play(stack, plan, outcome)
        with _noting_failure(outcome):
            play.hurt()
            play.finish()
            outcome.violations += violations(stack, play.campaigns)
        play.hurry.set()
        outcome.count(stack, play.campaigns)
        if outcome.violations:
            orders = [f"{order}\n" for people in play.campaigns for order in people.orders]
            (folder / "orders.log").write_text("".join(orders))
            stack.keep_evidence()
    outcome.seconds, outcome.harness_cpu = time.monotonic() - began, time.process_time() - cpu
    return outcome


@contextmanager
def _noting_failure(outcome):
    try:
        yield
    except (Exception, KeyboardInterrupt):
        outcome.violations.append(f"the run was cut short: {traceback.format_exc()}")


class _Play:
    """Keeps the tables playing and the faults coming, and then lets everything end."""

    def __init__(self, stack, plan, outcome):
        self.campaigns, self.hurry = [], threading.Event()
        self._stack, self._plan, self._violations = stack, plan, outcome.violations
        self._began = self._last_line = time.monotonic()
        self._numbers = itertools.count()
        self._tables = [
            threading.Thread(target=self._keep_playing, daemon=True) for _ in range(plan.tables)
        ]

    def hurt(self):
        """Spreads the faults over the orders until both counts are reached, in whole rounds."""
        plan, tally = self._plan, self._stack.faults
        rounds = rounds_of_faults(self._stack, random.Random(plan.seed))
        faults = next(rounds)
        for table in self._tables:
            table.start()
        while plan.faults and faults:
            if time.monotonic() - self._began > plan.minutes * 60:
                self._violations.append(f"the counts were not reached in {plan.minutes} minutes")
                break
            share = self._orders() / max(1, plan.orders)
            if share < 1 and tally.total >= share * plan.faults:
                self._wait(_TICK_SECONDS)
                continue
            faults.pop()()
            self._wait(plan.pause)
            if not faults and (self._orders() < plan.orders or tally.total < plan.faults):
                faults = next(rounds)

    def finish(self):
        """Waits for the campaigns to end, as each does or gives up, and for the queues to empty."""
        self.hurry.set()
        while any(table.is_alive() for table in self._tables):
            self._wait(_TICK_SECONDS)
        give_up = time.monotonic() + _SETTLING_SECONDS
        while not self._has_settled():
            if time.monotonic() > give_up:
                self._violations.append("the work was never all done")
                return
            self._wait(2 * _TICK_SECONDS)

    def _keep_playing(self):
        while True:
            number = next(self._numbers)
            chance = random.Random(f"{self._plan.seed} {number}")
            game, in_forum = _GAMES[number % len(_GAMES)], number % _ONE_IN_A_FORUM_OF == 0
            people = game(self._stack, f"c{number}", chance, in_forum, self._rewrites)
            self.campaigns.append(people)
            try:
                people.play()
            except Exception as error:
                self._violations.append(f"{people.slug}: stuck in turn {people.turn}: {error!r}")
                print(self._violations[-1], traceback.format_exc(), sep="\n", flush=True)
                time.sleep(1)
            if self.hurry.is_set():
                return

    def _rewrites(self):
        """Once the counts are reached, the campaigns end with as few orders as they can."""
        return 0 if self.hurry.is_set() else self._plan.rewrites

    def _orders(self):
        return sum(people.acknowledged for people in self.campaigns)

    def _wait(self, seconds):
        time.sleep(seconds)
        self._stack.restart_the_dead()
        if (now := time.monotonic()) - self._last_line >= _PROGRESS_SECONDS:
            self._last_line, ended = now, sum(people.has_ended for people in self.campaigns)
            print(
                f"{now - self._began:4.0f} s: {self._orders()} orders, "
                f"{self._stack.faults.total} faults, {ended} of {len(self.campaigns)} campaigns "
                f"ended, {len(self._violations)} violations{', finishing' * self.hurry.is_set()}",
                flush=True,
            )

    def _has_settled(self):
        stack = self._stack
        unsent = exists().where(OutgoingMail.due_at.is_not(None)) | exists(select(Dispatch.id))
        with suppress(OperationalError):
            # A thread is polled for as long as its campaign is open.
            if any(job.task != "read_threads" for job in due_jobs(stack.site)):
                return False
            with stack.site.reading() as transaction:
                if transaction.session.scalar(select(unsent)):
                    return False
            return not any(any(reports_amiss(stack, p)) for p in self.campaigns if p.has_ended)
        return False


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    for name, kind, meaning in (
        ("seed", int, "of the faults and the players' choices"),
        ("orders", int, "at least this many"),
        ("faults", int, "at least this many"),
        ("tables", int, "campaigns at once"),
        ("workers", int, "processes that read and send"),
        ("rewrites", int, "of each order; with more, the same orders take fewer turns"),
        ("pause", float, "least seconds between faults"),
        ("minutes", float, "after which the campaigns are finished, whatever the counts"),
    ):
        parser.add_argument(f"--{name}", type=kind, default=getattr(Plan, name), help=meaning)
    parser.add_argument("--without-guard", choices=GUARDS, action="append", default=[])
    plan, folder = Plan(**vars(parser.parse_args())), Path(tempfile.mkdtemp(prefix="pbem-faults-"))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(f"The stack's log is in {folder}.", flush=True)
    outcome = run(folder, plan)
    print("", *outcome.lines(), sep="\n")
    if outcome.violations:
        (folder / "violations.log").write_text("\n".join(outcome.violations))
        sys.exit(f"The logs, the mail and the database are kept in {folder}.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
