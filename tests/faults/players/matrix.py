"""Three people play three turns of the Matrix Game. One of them opens with a secret argument."""

import re

from tests.faults.people import People

_TURNS = 3
_SCHEMER, _RIVAL = "ana", "berta"


class Matrix(People):
    ruleset = "matrix"
    names = (_SCHEMER, _RIVAL, "blas")
    box = r"text\.argument"

    def settings(self):
        return {"turns": _TURNS, "players": self.seats(self.names)}

    def play_turns(self):
        for turn in range(_TURNS):
            secret = {} if turn else {_SCHEMER: "SECRET"}
            headings = dict.fromkeys(self.names, "ARGUMENT") | secret
            self.write_orders(self.open_turn(self.names), headings, in_private=secret)
            self.arbitrate(lambda block: re.sub(r"(RATE #\d+) \?:", r"\1 average", block))
        self.give_verdict(_RIVAL)

    def own_violations(self, events):
        secret = f"Order {self.slug} 1 {_SCHEMER} "
        reports = [self.expect(_RIVAL, f"Turn {turn}: the report") for turn in range(1, _TURNS + 1)]
        told = [secret in report.read() for report in reports]
        if told != [False] * (_TURNS - 1) + [True]:
            yield f"the secret argument is not in the last report alone: {told}"
        if self.topic and sum(secret in post for post in self.topic.received) > 1:
            yield "the secret argument is in more posts than the last report"
