"""How long to wait before trying again."""

from dataclasses import dataclass
from datetime import timedelta

# Past this many doublings every wait is the longest one, and the next would overflow.
_MOST_DOUBLINGS = 20


@dataclass(frozen=True)
class Backoff:
    """Doubles the wait at each failure, from the first to the longest."""

    first: timedelta
    longest: timedelta

    def after_failing_for(self, so_far: timedelta) -> timedelta:
        """Returns the wait: as long again as it has been failing."""
        return min(max(so_far, self.first), self.longest)

    def after_attempts(self, attempts: int) -> timedelta:
        """Returns the wait after so many attempts in a row have failed."""
        return self.after_failing_for(self.first * 2 ** min(attempts - 1, _MOST_DOUBLINGS))
