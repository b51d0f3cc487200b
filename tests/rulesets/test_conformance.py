"""Every ruleset that we ship conforms, and each check fails for a ruleset that breaks it."""

import pytest

from pbem.conformance import Conformance
from tests.rulesets import misbehaving
from tests.support.plugins import examples, installed


@pytest.fixture(autouse=True)
def plugins():
    with examples():
        yield


class TestThrustAndParry(Conformance):
    ruleset = "thrust-and-parry"
    settings = {"rounds": 2, "tracks": [{"name": "Progress"}]}


class TestStres(Conformance):
    ruleset = "stres"
    teams = {"A": 3}
    most_turns = 8

    def test_the_campaigns_reach_a_ballot_and_a_roll(self):
        reports = [turn.report for campaign in self._campaigns for turn in campaign.turns]
        assert any(report.stage == "vote" for report in reports)
        assert any(outcome.dice for report in reports for outcome in report.outcomes)


class TestTallTales(Conformance):
    ruleset = "tall-tales"
    teams = {"A": 2, "B": 1, "C": 1}


class TestTheReleasedExample(Conformance):
    ruleset = "boasting"
    translated = False


@pytest.mark.parametrize(
    ("name", "check", "complaint"),
    [
        ("Moody", "the_rules_are_pure", "another decision each time"),
        ("Scribbler", "the_rules_are_pure", "changes the position"),
        ("Raiser", "refusals_are_explained", "must refuse"),
        ("Speechless", "refusals_are_explained", "cannot word"),
        ("Monoglot", "refusals_are_explained", "not translated"),
        ("Forgetful", "everything_survives_json", "changes when it is stored"),
        ("Hoarder", "no_prose_or_names_are_stored", "holds prose"),
        ("Gossip", "no_prose_or_names_are_stored", "holds a name"),
        ("Careless", "no_prose_or_names_are_stored", "no Decision returned"),
        ("BadExample", "examples_parse", "reads as"),
        ("Cryptic", "templates_render", "shows a hash"),
        ("Endless", "it_is_played_to_the_end", "not over"),
        ("Deaf", "it_is_played_to_the_end", "took no order"),
        ("Fickle", "a_verdict_names_just_the_declared_winners", "wrong about"),
        ("Stubborn", "a_turn_can_be_rewound", "correction is refused"),
        ("Gullible", "recompute_agrees_with_play", "trusts the report"),
        ("Revisionist", "recompute_agrees_with_play", "another report"),
    ],
)
def test_a_broken_ruleset_fails_its_check(name, check, complaint):
    game = getattr(misbehaving, name).name
    suite = type("Suite", (Conformance,), {"ruleset": game, "teams": {"A": 1, "B": 1}})
    with (
        installed({game: f"{misbehaving.__name__}:{name}"}),
        pytest.raises(AssertionError, match=complaint),
    ):
        getattr(suite(), f"test_{check}")()
