"""The three servers that `benchmarks.speed` compares, each started in a scratch folder."""

import copy
import os
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks import play
from benchmarks.load import Parcel
from tests.support.server import Server, eventually, free_port
from tests.support.table import Table

_LIST, _MEMBER = "game@lists.example.org", "ana@example.org"
_MAILMAN_SETTINGS = """
[mailman]
layout: scratch
[paths.scratch]
var_dir: {folder}
[webservice]
hostname: 127.0.0.1
port: {rest}
[mta]
incoming: mailman.mta.null.NullMTA
lmtp_host: 127.0.0.1
lmtp_port: {lmtp}
smtp_host: 127.0.0.1
smtp_port: {sink}
[dmarc]
org_domain_data_url: file://{folder}/suffixes.dat
"""


@dataclass
class Contender:
    name: str
    process: psutil.Process
    port: int
    greeting: str
    parcels: list[Parcel]
    # When the mail that each parcel caused came out; None for a server that sends nothing.
    times_out: Callable | None

    def take(self, count):
        taken, self.parcels = self.parcels[:count], self.parcels[count:]
        return taken

    def megabytes(self):
        family = [self.process, *self.process.children(recursive=True)]
        return sum(process.memory_full_info().pss for process in family) / 1e6


@contextmanager
def pbem(folder, sink, count):
    server = Server(folder, smtp_url=sink.url)
    table = Table(folder / "data", smtp_url=sink.url, base_url=server.url)
    with closing(table.site.database):
        parcels = [Parcel(order) for order in play.orders(table, count, sink)]
    sink.take(0)
    with server.running():
        process = psutil.Process(server.process.pid)
        yield Contender("pbem", process, server.smtp_port, "EHLO", parcels, play.receipt_times)


@contextmanager
def floor(folder, parcels):
    port = free_port()
    command = [sys.executable, Path(__file__).with_name("floor.py"), folder / "floor", str(port)]
    with subprocess.Popen(command) as process:
        try:
            eventually(lambda: _listens(port), "the floor")
            yield Contender("floor", psutil.Process(process.pid), port, "EHLO", parcels, None)
        finally:
            process.terminate()


@contextmanager
def mailman(folder, sink, orders, program):
    """As it comes: all its runners, and an fsync for each message in each queue."""
    folder.mkdir()
    port, rest, settings = free_port(), free_port(), folder / "mailman.cfg"
    (folder / "suffixes.dat").write_text("org\n")
    settings.write_text(
        _MAILMAN_SETTINGS.format(folder=folder, rest=rest, lmtp=port, sink=sink.port)
    )
    as_root = ["--run-as-root"] if os.geteuid() == 0 else []

    def run(*arguments, **options):
        command = [program, "-C", settings, *as_root, *arguments]
        # Not a pipe, which its daemons would keep open.
        with (folder / "output").open("a") as output:
            done = subprocess.run(command, cwd=folder, stdout=output, stderr=output, **options)
        if done.returncode:
            raise RuntimeError((folder / "output").read_text())

    run("create", _LIST)
    run("addmembers", "--no-welcome-msg", "-", _LIST, input=_MEMBER.encode())
    parcels = [Parcel(_as_post(order.message)) for order in orders]
    run("start")
    pid_file = folder / "master.pid"
    pid = eventually(lambda: pid_file.exists() and pid_file.read_text().strip(), "Mailman")
    master = psutil.Process(int(pid))
    try:
        eventually(lambda: _listens(port) and _listens(rest), "Mailman's runners", 180)
        yield Contender("Mailman", master, port, "LHLO", parcels, _relay_times)
    finally:
        family = [master, *master.children(recursive=True)]
        master.terminate()
        # Its bounce runner sleeps for minutes.
        for straggler in psutil.wait_procs(family, timeout=5)[1]:
            with suppress(psutil.NoSuchProcess):
                straggler.kill()


def _as_post(order):
    """The same mail, from the list's one member."""
    post = copy.deepcopy(order)
    post.replace_header("From", _MEMBER)
    post.replace_header("To", _LIST)
    return post


def _relay_times(parcels, mails):
    return [next(at for at, raw in mails if p.message_id.encode() in raw) for p in parcels]


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
