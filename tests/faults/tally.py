"""The count of faults, to which every thread adds."""

import threading
from collections import Counter
from datetime import datetime


class Tally:
    """Counts each fault once it has struck, and notes when, to be read beside the stack's log."""

    def __init__(self):
        self.total = 0
        self.lines = []
        self._counts, self._lock = Counter(), threading.Lock()

    def add(self, kind, where=""):
        with self._lock:
            self._counts[kind] += 1
            self.total += 1
            self.lines.append(f"{datetime.now().astimezone():%F %T,%f} {kind} {where}")

    def by_kind(self):
        with self._lock:
            return dict(self._counts)


class Mischief:
    """Holds the faults that wait for a mail or a request to strike at, one of each kind at most."""

    def __init__(self, tally):
        self._tally, self._waiting, self._lock = tally, set(), threading.Lock()

    def arm(self, kind):
        with self._lock:
            self._waiting.add(kind)

    def strike(self, *kinds, where):
        """Returns the first of these kinds that was waiting, if any, and counts it."""
        with self._lock:
            kind = next((kind for kind in kinds if kind in self._waiting), None)
            self._waiting.discard(kind)
        if kind:
            self._tally.add(kind, where)
        return kind
