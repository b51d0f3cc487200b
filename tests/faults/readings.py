"""Measuring whether different workers read mail at the same time."""

import os
import time
from dataclasses import dataclass

from pbem.services.channels.mail.sorting import act_on
from tests.faults.patching import replace

_FILE = "readings.log"


@dataclass
class Readings:
    mails: int = 0
    # Those that were acted on while another process was acting on one too.
    in_parallel: int = 0
    most_at_once: int = 0


def note_readings(folder):
    """Has each process of the stack note from when to when it acts on a mail."""
    notes = os.open(folder / _FILE, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)

    def timed(*arguments, **options):
        began = time.monotonic()
        status = act_on(*arguments, **options)
        os.write(notes, f"{began} {time.monotonic()} {os.getpid()}\n".encode())
        return status

    replace("pbem.services.channels.mail.sorting:act_on", timed)


def measure_readings(folder):
    lines = (folder / _FILE).read_text().splitlines()
    spans = sorted(tuple(map(float, line.split())) for line in lines)
    under_way, in_parallel, most = [], set(), 0
    for span in spans:
        under_way = [earlier for earlier in under_way if earlier[1] > span[0]] + [span]
        workers = len({pid for _began, _ended, pid in under_way})
        most = max(most, workers)
        in_parallel.update(under_way if workers > 1 else ())
    return Readings(len(spans), len(in_parallel), most)
