"""Starts each `pbem` command that it is sent as a fork of itself, and answers with its pid.

Hundreds of starts would otherwise be spent importing and compiling templates. Its arguments are
the run's folder, and any guards to switch off.
"""

import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import psutil
from jinja2 import Environment, FileSystemBytecodeCache
from sqlalchemy.orm import configure_mappers

from pbem.cli import main
from pbem.rulesets import ruleset_named
from tests.faults.readings import note_readings
from tests.faults.unguarded import GUARDS
from tests.faults.waits import shorten_waits


def serve(folder, *guards):
    _warm_up(Path(folder))
    shorten_waits()
    note_readings(Path(folder))
    for guard in guards:
        GUARDS[guard]()
    gc.freeze()
    # The system then reaps the dead.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for line in sys.stdin:
        if (pid := os.fork()) == 0:
            _become(line.split())
        os.setpgid(pid, pid)
        print(pid, flush=True)
    # However the harness has ended, it leaves nothing running.
    for process in psutil.Process().children():
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def _warm_up(folder):
    for command in ("worker", "web", "under_gunicorn", "intake", "beat"):
        import_module(f"pbem.cli.{command}")
    for game in ("thrust-and-parry", "stres", "matrix"):
        ruleset_named(game)
    configure_mappers()
    compiled, set_up = folder / "templates", Environment.__init__
    compiled.mkdir()

    def set_up_with_cache(jinja, *arguments, **options):
        set_up(jinja, *arguments, **options)
        # What a template compiles to depends on the environment.
        kind = f"{type(jinja).__module__}.{jinja.autoescape is True}"
        jinja.bytecode_cache = FileSystemBytecodeCache(compiled, f"{kind}.%s")

    Environment.__init__ = set_up_with_cache


def _become(command):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    main(command)


if __name__ == "__main__":
    serve(*sys.argv[1:])
