"""A fixed number of places for senders, shared out so that squatters keep nobody out for long."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from ipaddress import IPv6Address, ip_address, ip_network
from time import monotonic

# How far a sender may fall behind: RFC 5321's five minutes, or less if another needs the place.
PATIENCE_SECONDS = 300
PATIENCE_WHEN_FULL_SECONDS = 10
# Whoever sends a mail more slowly than this falls behind, as does whoever sends none.
SLOWEST_BYTES_A_SECOND = 10_000
# One address on the internet can have one place in so many.
_SHARES = 5


@dataclass(eq=False)
class Visitor:
    """Tells where a connection is from, and how well it keeps up."""

    origin: str | None
    hang_up: Callable[[], None]
    # While its mail is being stored, the delay is ours.
    waits_for_us: bool = False
    _kept_up_until: float = field(default_factory=monotonic)

    @property
    def seconds_behind(self) -> float:
        """Returns how much of its time it has not spent on sending mail."""
        return 0 if self.waits_for_us else monotonic() - self._kept_up_until

    def note_sent(self, size: int) -> None:
        """Credits it with the time that so many bytes of a mail may take."""
        earned = size / SLOWEST_BYTES_A_SECOND
        self._kept_up_until = min(self._kept_up_until + earned, monotonic())

    def start_afresh(self) -> None:
        """Forgets how far behind it was."""
        self._kept_up_until = monotonic()


class Places:
    """Lets in so many visitors at once."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._taken: set[Visitor] = set()

    def take(self, newcomer: Visitor) -> bool:
        """Gives the newcomer a place, a squatter's if need be, and says whether there was one."""
        held = Counter(visitor.origin for visitor in self._taken if visitor.origin)
        own = held[newcomer.origin] if newcomer.origin else 0
        if own >= max(1, self._most // _SHARES):
            return False
        if len(self._taken) >= self._most:
            crowding = {origin for origin, places in held.items() if places > own + 1}
            squatters = [
                visitor
                for visitor in self._taken
                if visitor.seconds_behind > PATIENCE_WHEN_FULL_SECONDS
                or (visitor.origin in crowding and not visitor.waits_for_us)
            ]
            if not squatters:
                return False
            self._turn_out(max(squatters, key=lambda visitor: visitor.seconds_behind))
        self._taken.add(newcomer)
        return True

    def leave(self, visitor: Visitor) -> None:
        """Frees a visitor's place, if it has one."""
        self._taken.discard(visitor)

    def turn_out_the_idle(self) -> None:
        """Hangs up on those who have fallen too far behind."""
        for visitor in [each for each in self._taken if each.seconds_behind > PATIENCE_SECONDS]:
            self._turn_out(visitor)

    def _turn_out(self, visitor: Visitor) -> None:
        self.leave(visitor)
        visitor.hang_up()


def origin_of(peer: object) -> str | None:
    """Returns the address or IPv6 network of a peer on the internet, and None for a local one.

    A local peer is the host's own mail server or proxy, which speaks for every sender.
    """
    if not isinstance(peer, tuple):
        return None
    address = ip_address(peer[0])
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    if address.is_loopback or not address.is_global:
        return None
    return str(address if address.version == 4 else ip_network((address, 64), strict=False))
