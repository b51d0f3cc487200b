from pbem.conformance import Conformance


class TestTallTales(Conformance):
    ruleset = "tall-tales"
    teams = {"A": 2, "B": 1, "C": 1}
    settings = {"turns": 3}
