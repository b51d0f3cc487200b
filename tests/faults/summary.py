"""What a run came to."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tests.faults.readings import Readings, measure_readings

_COLUMNS = ("campaigns", "turns", "mail", "web", "forum")
_VIOLATIONS_SHOWN = 40


@dataclass
class Outcome:
    violations: list = field(default_factory=list)
    faults: dict = field(default_factory=dict)
    # By game and by where it was played: campaigns that ended, their turns, and orders by channel.
    played: dict = field(default_factory=lambda: defaultdict(Counter))
    orders: int = 0
    repeats: int = 0
    readings: Readings = field(default_factory=Readings)
    seconds: float = 0
    stack_cpu: dict = field(default_factory=dict)
    harness_cpu: float = 0

    def count(self, stack, campaigns):
        self.faults = stack.faults.by_kind()
        for people in campaigns:
            row = self.played[people.ruleset, "in a forum" if people.topic else "by mail and web"]
            channels = [order.channel for order in people.orders if order.acknowledged_at]
            row.update(channels)
            row.update(campaigns=int(people.has_ended), turns=people.turn * people.has_ended)
            self.orders += len(channels)
        self.repeats = sum(len(mail.copies) - 1 for mail in list(stack.outside.by_id.values()))
        self.readings, self.stack_cpu = measure_readings(stack.folder), stack.cpu_seconds()

    def lines(self):
        yield from (f"{count:6} {kind}" for kind, count in sorted(self.faults.items()))
        yield f"{sum(self.faults.values()):6} faults in all\n"
        rows = {", ".join(key): row for key, row in sorted(self.played.items())}
        rows["all"] = sum(rows.values(), Counter())
        yield f"{'':54}{'acknowledged orders, by':>30}"
        yield f"{'':34}" + "".join(f"{column:>10}" for column in _COLUMNS)
        for name, row in rows.items():
            yield f"{name:34}" + "".join(f"{row[column]:10}" for column in _COLUMNS)
        yield f"\n{self.orders} orders in {self.seconds:.0f} s; {self.repeats} mails were repeated."
        yield (
            f"{self.readings.in_parallel} of {self.readings.mails} mails were read while another "
            f"worker read one too; at most {self.readings.most_at_once} workers read at once."
        )
        in_stack, each = sum(self.stack_cpu.values()), 1000 / max(1, self.orders)
        parts = ", ".join(f"{kind} {used:.0f}" for kind, used in sorted(self.stack_cpu.items()))
        yield f"The stack took {in_stack * each:.0f} ms of CPU an order (in seconds: {parts})."
        yield f"The harness took {self.harness_cpu * each:.0f} ms of CPU an order.\n"
        yield from self.violations[:_VIOLATIONS_SHOWN]
        yield f"{len(self.violations)} violations"
