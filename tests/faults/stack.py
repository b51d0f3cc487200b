"""The real processes on PostgreSQL and Redis, and the ways of hurting them."""

import mailbox
import os
import secrets
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psutil

from pbem.config import Settings
from pbem.wiring import open_site
from tests.faults.forum import Forum
from tests.faults.outside import Outside
from tests.faults.tally import Mischief, Tally
from tests.support.server import Server, eventually
from tests.support.stores import Postgres, Redis

_ONE_OF_EACH = {"web": "web --processes 1", "intake": "intake", "beat": "beat"}


class Stack:
    def __init__(self, folder, workers, without_guards=()):
        self.folder = folder
        self.faults = Tally()
        self.mischief = Mischief(self.faults)
        # Only its processes die, so fsync would save nothing, and it makes each recovery slow.
        self.postgres, self.redis = Postgres(), Redis()
        self.outside, self.forum = Outside(self.mischief), Forum(self.mischief)
        self.workers = [f"worker {number + 1}" for number in range(workers)]
        # From when to when a sender may have been unable to note that a mail had left.
        self.outages = []
        self._commands = dict.fromkeys(self.workers, "worker") | _ONE_OF_EACH
        self._guards, self._processes, self._down_until = without_guards, {}, {}
        self._cpu_of_the_dead = Counter()
        self.is_over = False

    @contextmanager
    def running(self):
        with ExitStack() as parts:
            for part in (self.postgres, self.redis, self.outside, self.forum):
                parts.enter_context(part.running())
            self._database_url = self.postgres.new_database()
            shared = {
                "database_url": self._database_url,
                "secret_key": secrets.token_hex(32),
                "mail_address": "game@games.example.org",
                "forum_networks": "127.0.0.1",
                "smtp_url": self.outside.url,
            }
            self.server = Server(self.folder, broker_url=self.redis.url, **shared)
            self._launcher = parts.enter_context(
                subprocess.Popen(
                    [sys.executable, "-m", "tests.faults.launcher", self.folder, *self._guards],
                    env=self.server.env,
                    cwd=Path(__file__).parents[2],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=parts.enter_context(self.server.log.open("a")),
                    text=True,
                    start_new_session=True,
                )
            )
            self.site = open_site(
                Settings(data_dir=self.folder / "data", base_url=self.server.url, **shared)
            )
            parts.callback(self.site.database.close)
            self.restart_the_dead()
            eventually(self._answers, "the web", 120)
            try:
                yield self
            finally:
                self.is_over = True

    def kill(self, name, seconds):
        """Sends SIGKILL to a process, which then stays down for that long."""
        if process := self._processes.pop(name, None):
            self._cpu_of_the_dead[self._kind(name)] += _cpu_seconds(process.pid)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            self.faults.add(f"{self._kind(name)} killed", name)
            if name in self.workers:
                self.outages.append((time.time(), time.time()))
            self._down_until[name] = time.monotonic() + seconds

    def flush_redis(self):
        self.redis.flush()
        self.faults.add("Redis flushed")

    def stop_redis(self, seconds):
        self._cpu_of_the_dead["Redis"] += _cpu_seconds(self.redis.pid)
        self.redis.stop()
        self.faults.add("Redis stopped")
        time.sleep(seconds)
        self.redis.start()

    def crash_postgres(self):
        self._cpu_of_the_dead["PostgreSQL"] += _cpu_seconds(self.postgres.pid)
        began = time.time()
        self.postgres.stop()
        self.faults.add("PostgreSQL crashed")
        self.postgres.start()
        self.outages.append((began, time.time()))

    def restart_the_dead(self):
        """As systemd or Compose would. One that starts while PostgreSQL is down may give up."""
        for name, command in self._commands.items():
            is_alive = name in self._processes and self._processes[name].is_running()
            if not is_alive and time.monotonic() >= self._down_until.get(name, 0):
                print(command, file=self._launcher.stdin, flush=True)
                pid = self._launcher.stdout.readline()
                assert pid, self.server.log.read_text()[-2000:]
                with suppress(psutil.NoSuchProcess):
                    self._processes[name] = psutil.Process(int(pid))

    def cpu_seconds(self):
        """What each kind of process has used so far."""
        used = self._cpu_of_the_dead.copy()
        for name, process in self._processes.items():
            used[self._kind(name)] += _cpu_seconds(process.pid)
        used["PostgreSQL"] += _cpu_seconds(self.postgres.pid)
        used["Redis"] += _cpu_seconds(self.redis.pid)
        return dict(used)

    def keep_evidence(self):
        """Puts the faults, all mail that left and the database beside the processes' log."""
        (self.folder / "faults.log").write_text("\n".join(self.faults.lines))
        with closing(mailbox.mbox(self.folder / "outside.mbox")) as mails:
            for mail in list(self.outside.by_id.values()):
                mails.add(mail.raw)
        self.postgres.save(self._database_url, self.folder)

    def _kind(self, name):
        return name.split()[0]

    def _answers(self):
        self.restart_the_dead()
        try:
            return self.server.browser().get("/healthz").status == 200
        except OSError:
            return False


def _cpu_seconds(pid):
    """Of a process and its children, living or dead."""
    seconds = 0
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children()]:
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:4])
    return seconds
