"""A function or the server, in a child process that has only so much memory and CPU.

The caps are wide, and only stop a runaway from taking the machine. A test asserts on the peak.
"""

import pickle
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[2]
MEMORY_MB = 1000
CPU_SECONDS = 60


@dataclass
class Outcome:
    value: object
    peak_mb: float
    # Of the call alone, without the imports.
    cpu_seconds: float


def peak_mb(pid="self"):
    """The most that the process ever held. `ru_maxrss` would count its parent's, too."""
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def cap(pid, memory_mb=MEMORY_MB, cpu_seconds=CPU_SECONDS):
    import resource

    resource.prlimit(pid, resource.RLIMIT_DATA, (memory_mb * 2**20,) * 2)
    resource.prlimit(pid, resource.RLIMIT_CPU, (cpu_seconds,) * 2)


def run_capped(function, *arguments, memory_mb=MEMORY_MB, cpu_seconds=CPU_SECONDS):
    """Calls a module's function in a new interpreter. Its arguments and value are pickled.

    The child imports the function's module, so what that imports counts towards the peak.
    """
    _needs_linux()
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "result"
        caps = [str(memory_mb), str(cpu_seconds)]
        child = subprocess.run(
            [sys.executable, "-m", __name__, function.__module__, function.__name__, result, *caps],
            input=pickle.dumps(arguments),
            cwd=ROOT,
            capture_output=True,
        )
        assert child.returncode == 0, (child.returncode, child.stderr.decode()[-3000:])
        return Outcome(*pickle.loads(result.read_bytes()))


@contextmanager
def serving_capped(server, *command, memory_mb=MEMORY_MB, cpu_seconds=CPU_SECONDS):
    """Runs a `Server` under the caps, and yields a function that gives its peak so far."""
    _needs_linux()
    with server.running(*command):
        cap(server.process.pid, memory_mb, cpu_seconds)
        yield lambda: peak_mb(server.process.pid)


def allow_descriptors(count):
    """Lets the test itself hold that many sockets. A server that it starts later inherits this."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(count, hard)), hard))


def _needs_linux():
    if sys.platform != "linux":
        import_module("pytest").skip("the caps and the peak are Linux's")


def _call(module, name, result, memory_mb, cpu_seconds):
    cap(0, int(memory_mb), int(cpu_seconds))
    function = getattr(import_module(module), name)
    arguments = pickle.load(sys.stdin.buffer)
    start = time.process_time()
    value = function(*arguments)
    Path(result).write_bytes(pickle.dumps((value, peak_mb(), time.process_time() - start)))


if __name__ == "__main__":
    _call(*sys.argv[1:])
