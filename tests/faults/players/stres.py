"""Three people make their STRES characters, with the secret vote, and die in their second scene."""

import re
from functools import partial

from tests.faults.people import People
from tests.faults.ways import WEB_FAILURES, persistently


class Stres(People):
    ruleset = "stres"
    names = ("ana", "leo", "eva")
    box = r"text\.(concept|action)"

    def settings(self):
        return {"teams": {"A": {"players": self.seats(self.names)}}}

    def play_turns(self):
        self.write_orders(self.open_turn(self.names), dict.fromkeys(self.names, "CONCEPT"))
        self.arbitrate(str)
        self._step("POINTS 2/1 2/2 1/2\nREADY")
        for name, call in self.open_turn(self.names).items():
            persistently(self.stack, partial(self._vote, name, call), WEB_FAILURES)
        self.arbitrate(str)
        self._step("MOVE logic +1\nREADY")
        self._step("READY")
        self._scene("PUBLISH")
        deaths = "".join(f"CHANGE social +9 {name}: Despair.\n" for name in self.names)
        self._scene(f"{deaths}PUBLISH AND END")

    def own_violations(self, events):
        # A trait moves only on two votes, so each shows that both the others' ballots counted.
        counts = [event["fields"]["leading"] for event in events if event["kind"] == "counted"]
        raised = [sum(choices == ["up"] for choices in count.values()) for count in counts]
        if raised != [len(self.names)]:
            yield f"a ballot was lost, or the vote counted twice: {counts}"

    def _step(self, words):
        for name, call in self.open_turn(self.names).items():
            self.say(name, call, words)
        self.arbitrate(str)

    def _vote(self, name, call):
        ballot = self.page(name, call, "/orders")
        # There are none if this was the last ballot, and only its answer was lost.
        if votes := [field for field in ballot.fields() if re.fullmatch(r"vote.*mental", field)]:
            assert "ballot is cast" in ballot.press("Cast", dict.fromkeys(votes, "up")).html

    def _scene(self, last_words):
        def rule(block):
            actions = re.findall(r"SIMPLE #\d+", block)
            return "".join(f"{action} mental 4\n" for action in actions) + last_words

        self.write_orders(self.open_turn(self.names), dict.fromkeys(self.names, "ACTION"))
        self.arbitrate(rule, has_rival=False)
