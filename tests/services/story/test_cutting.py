"""Trimming an argument before the roll, and blanking a passage after publication."""

import json

import pytest

from pbem.record.replay import MismatchError
from pbem.record.verification import read_export, verify
from tests.support.table import DESK, HOME, ORDERS

STEP_IN = f"{HOME}/interventions"


def blank(table, passage, number=""):
    typed = {"text.blank": passage, "number": number}
    return table.browser("marta").get(STEP_IN).press("Yes: Blank it", typed)


def test_a_trimmed_parry_keeps_its_rating_and_the_record_verifies(table):
    table.reach_turn_two().say("bruno", "PARRY #1\nHe is our cousin.\n\nLove to\nthe kids, Bruno")
    table.close()
    table.say("marta", "RATE #3 strong c\nPRECONDITION #2 yes")
    table.say("marta", "TRIM #3: Love to the kids, Bruno\nPUBLISH")
    report = table.last("ana", "Turn 2: the report")
    assert "He is our cousin.\n    \n    [trimmed by the arbiter]" in report
    assert "kids" not in report.text + json.dumps(table.export())
    assert table.mails("bruno", "has trimmed your #3")
    assert "the kids" in table.browser("bruno").get(ORDERS)
    assert len(table.verified().seals) == 2


def test_trimming_at_the_desk_can_only_take_words_out(table):
    table.say("ana", "THRUST\nWe row and row. Bye now.")
    table.close()
    for passage, cause in (("We fly.", "is not there"), ("row", "several places"), ("", "needs")):
        refused = table.browser("marta").get(DESK).press("Trim it", {"text.trim": passage})
        assert (refused.status, cause in refused) == (422, True)
    table.browser("marta").get(DESK).press("Trim it", {"text.trim": "bye now."})
    assert "We row and row. [trimmed by the arbiter]" in table.publish()


def test_nothing_is_trimmed_once_a_die_has_depended_on_it(table):
    table.reach_turn_two().say("bruno", "PARRY #1\nHe is our cousin. Bye.")
    table.close()
    table.say("marta", "RATE #3 strong c\nPRECONDITION #2 yes\nROLL")
    assert "are fixed" in table.say("marta", "TRIM #3: Bye.")


def test_a_blanked_passage_leaves_every_page_and_the_record_still_verifies(empty_table):
    table = empty_table.create(public=True).reach_turn_three()
    seals = table.verified().seals
    blank(table, "our cousin")
    table.say("marta", "BLANK #3: ferryman")
    assert "several places" in blank(table, "the")
    pages = ("", "/turns/2", "/chronicle", "/catch-up", "/timeline", "/feed.atom", "/record.json")
    for page in (table.new_browser().get(HOME + path) for path in pages):
        assert page.status == 200
        assert "cousin" not in page.html and "ferryman" not in page.html
    shown = table.browser("ana").get(f"{HOME}/turns/2")
    assert "The [blanked by the arbiter] is [blanked by the arbiter]." in shown
    assert "has blanked a passage of #3" in shown
    assert len(table.mails("bruno", "has blanked a passage of yours")) == 2
    assert "our cousin" in table.browser("bruno").get(ORDERS)
    verified = table.verified()
    assert (verified.seals, len(verified.blanked)) == (seals, 2)

    export = table.export()
    shown_text = export["entries"][-1]["entry"]["shown"]
    export["texts"][shown_text] = "Something else."
    with pytest.raises(MismatchError, match="was changed"):
        verify(read_export(json.dumps(export).encode()))


def test_a_blanked_turn_can_still_be_corrected_with_the_same_dice(table):
    table.reach_turn_three()
    blank(table, "our cousin", "#3")
    table.browser("marta").get(STEP_IN).press("Yes: Go back", {"text.rewind": "A slip."})
    table.roll({"strength.3": "strong"})
    assert "cousin" not in table.publish()
    table.verified()
