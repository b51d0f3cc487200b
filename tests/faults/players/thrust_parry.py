"""Two teams of three play two rounds of Thrust & Parry, and the special turn."""

import re

from tests.faults.people import People

_ROUNDS = 2
_TEAMS = {"A": ("a1", "a2", "a3"), "B": ("b1", "b2", "b3")}


class ThrustAndParry(People):
    ruleset = "thrust-and-parry"
    names = (*_TEAMS["A"], *_TEAMS["B"])
    box = r"text\.\w+\.\w+"

    def settings(self):
        teams = {letter: {"players": self.seats(team)} for letter, team in _TEAMS.items()}
        return {"rounds": _ROUNDS, "teams": teams}

    def play_turns(self):
        for letter in "AB" * _ROUNDS:
            report = self._play_turn(_TEAMS[letter])
        # The special turn calls only those who have something to answer.
        if waiting := re.search(r"Waiting for: ([\w, ]*)", " ".join(report.read().text.split())):
            self._play_turn(re.findall(r"\b[ab]\d", waiting[1]))
        self.give_verdict("A")

    def _play_turn(self, names):
        calls = self.open_turn(names)
        offers = {n: re.search(r"“(PARRY #\d+|THRUST)”", call.text) for n, call in calls.items()}
        self.write_orders(calls, {name: offer[1] for name, offer in offers.items() if offer})
        return self.arbitrate(lambda block: block.replace("? ?:", "average c"))
