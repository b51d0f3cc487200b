"""The odds of a parry whose rating has several conditions."""

import pytest

from pbem.rulesets.thrust_parry.rulings import Adjustment, Condition, Rating
from pbem.rulesets.thrust_parry.words import all_odds, condition
from tests.support.table import DESK

BOTH = "if #2 happens and if #3 is modified → Very strong: 2 or more"


def under_review(table):
    """Berta's parry #4 answers the first of three thrusts."""
    for name in ("ana", "abel", "alba"):
        table.say(name, f"THRUST\n{name} takes the ferry.\nREADY")
    table.publish()
    table.say("berta", "PARRY #1\nThe ferry sinks.")
    table.close()
    return table


def rating_of(*rows):
    conditional = [
        Adjustment(by=by, condition=Condition(thrust=thrust, outcome=outcome))
        for thrust, outcome, by in rows
    ]
    return Rating(strength="average", scope="c", adjustments=conditional)


def test_the_form_the_mails_and_the_report_give_the_odds_when_both_hold(table):
    ruled = "RATE #4 average c\nADJUST #4 +1 if #2 happens: A.\nADJUST #4 +1 if #3 is modified: B."
    assert BOTH in under_review(table).say("marta", ruled)
    assert BOTH in table.browser("marta").get(DESK)
    table.roll({})
    assert BOTH in table.publish()
    assert BOTH in table.last("ana", "Turn 2: the report")
    assert "y si #3" in table.last("blas", "Turno 2: el informe")


def test_two_outcomes_of_one_thrust_never_hold_together():
    cases = rating_of((2, "happens", 1), (2, "lapsed", -1), (3, "modified", 1)).cases
    assert cases[4:] == [{2: "happens", 3: "modified"}, {2: "lapsed", 3: "modified"}]


def test_many_conditions_give_each_alone_and_the_extremes():
    cases = rating_of(*((n, "happens", 1 if n % 2 else -1) for n in range(1, 11))).cases
    assert [sorted(case) for case in cases[11:]] == [[2, 4, 6, 8, 10], [1, 3, 5, 7, 9]]


@pytest.mark.parametrize(
    "rows",
    [
        [(2, "happens", 1), (3, "modified", 1)],
        [(2, "happens", 1), (3, "modified", -2), (2, "lapsed", 2), (2, "happens", 1)],
        [(n, "happens", 1 if n % 2 else -1) for n in range(2, 8)],
    ],
)
def test_the_script_shows_what_the_server_does(table, chromium, rows):
    under_review(table)
    html = table.browser("marta").get(DESK).soup.select_one("[data-scale]")
    script = table.browser("marta").get(DESK).soup.select_one("script[src*=odds]")["src"]
    page = chromium.new_page()
    page.set_content(str(html))
    page.add_script_tag(content=table.browser("marta").get(script).html)
    # The page has two rows and three thrusts, so this adds more of each.
    page.evaluate(
        """rows => {
          const blank = document.querySelector("[data-adjustment]");
          for (const [value, text, by] of rows) {
            const row = blank.parentNode.appendChild(blank.cloneNode(true));
            row.querySelector("[name^=when]").add(new Option(text, value, true, true));
            row.querySelector("[name^=steps]").value = by;
          }
        }""",
        [[f"{n}:{outcome}", condition(n, outcome), by] for n, outcome, by in rows],
    )
    page.select_option("[name='strength.4']", "average")
    page.select_option("[name='scope.4']", "c")
    assert page.locator("output span").all_text_contents() == all_odds(rating_of(*rows))
    page.close()
