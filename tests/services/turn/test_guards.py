"""Each change of phase has one guard, whichever way it is asked for."""

import ast
from datetime import timedelta
from pathlib import Path

import pbem
from tests.services.seats.test_seats import offer
from tests.services.turn.test_lost_time import campaign
from tests.support.table import DESK, HOME, ORDERS
from tests.support.threads import THREADS

TIMERS = {"deadline", "closes_at", "due_at", "remind_at", "paused_at", "phase_since"}


def files_that_set(owners, attributes):
    found = set()
    for path in Path(pbem.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            is_set = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
            if is_set and node.attr in attributes and ast.unparse(node.value).endswith(owners):
                found.add(path.name)
    return found


def test_only_the_life_cycle_changes_the_phase_and_only_the_clock_sets_timers():
    assert files_that_set("campaign", {"phase"}) == {"lifecycle.py"}
    assert files_that_set("campaign", TIMERS) == {"clock.py", "timers.py"}
    assert files_that_set("", {"reopened_until"}) == {"clock.py", "lost_time.py"}


def test_a_refused_order_in_the_narration_changes_nothing(table):
    table.say("ana", "THRUST\nWe fly.")
    table.close()
    before = campaign(table)
    pasted = {"text.posts": "Berta:\nTHRUST\nIt is not my turn."}
    table.browser("marta").get(THREADS).press("See what", pasted).press("Record these")
    assert "[Refused]" in table.last("berta")
    after = campaign(table)
    assert (after.phase, after.position) == ("narration", before.position)


def test_an_assistants_older_mail_does_not_overwrite_their_review(table, clock):
    marta = table.browser("marta")
    offer(table, "assistant", "Olga")
    table.browser("olga").get(HOME).press("Accept")
    table.say("ana", "THRUST\nWe fly.")
    table.close()
    older = table.last("olga", "review").reply("NARRATE\nA first try.")
    clock.shift(timedelta(minutes=5))
    table.browser("olga").get(DESK).press("Save", {"text.narration": "A better one."})
    assert "wrote later came first" in table.answers(older)[0]
    assert marta.get(DESK).fields()["text.narration"] == "A better one."


def test_the_receipt_of_close_says_that_orders_are_closed(table):
    receipt = table.say("marta", "CERRAR")
    assert "Orders are closed." in receipt
    assert "Waiting for: " not in receipt and "Closes orders now" not in receipt


def test_a_turn_with_nothing_to_rate_never_asks_for_a_roll(table):
    table.close()
    form = table.browser("marta").get(f"{HOME}/seats").follow("Enter orders for Ana")
    form.press("wait for me", {"text.thrust.new": "Told to me by phone."})
    assert campaign(table).phase == "narration"
    table.browser("marta").get(DESK).press("Send #1 back", {"text.question.1": "How?"})
    table.browser("ana").get(ORDERS).press("ready", {"text.thrust.1": "By the ferry."})
    assert campaign(table).phase == "narration"
    assert "By the ferry." in table.publish()
    assert table.verified().seals
