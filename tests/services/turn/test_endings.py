"""A report that ends the campaign reveals the objectives, so it takes a confirmation."""

import pytest

from tests.support.api import Program
from tests.support.table import DESK, HOME

SLIP = {"morale.A": "-8", "text.morale.A": "A slip of the finger."}
OBJECTIVE = "Serve the warrant"


def is_revealed(table):
    mailed = any(OBJECTIVE in mail for mail in table.mails("ana"))
    return mailed or OBJECTIVE in table.browser("ana").get(f"{HOME}/cast")


def test_the_preview_asks_and_a_plain_publish_is_refused(table):
    table.close()
    marta = table.browser("marta")
    preview = marta.get(DESK).press("Preview", SLIP)
    assert "everyone's objectives are then revealed" in preview
    assert "Not published" in marta.post(f"{DESK}/publish", preview.fields())
    assert not is_revealed(table)

    mended = marta.get(DESK).press("Preview", {"morale.A": "-1"})
    assert "revealed" not in mended
    assert "has changed" in preview.press("Yes: Publish and mail")
    marta.get(DESK).press("Preview", SLIP)
    assert "has changed" in mended.press("Publish and mail")
    assert not is_revealed(table)
    preview.press("Yes: Publish and mail")
    assert is_revealed(table)


@pytest.mark.parametrize(
    "confirmation", ["PUBLISH AND END", "PUBLICAR Y TERMINAR", "Publicar y terminar."]
)
def test_a_mail_must_say_that_it_ends_the_campaign(table, confirmation):
    table.close()
    receipt = table.say("marta", "MORALE A -8: A slip.\nPUBLISH")
    assert "Not published" in receipt
    assert "PUBLISH AND END ?" in receipt
    for hesitation in (
        "PUBLISH",
        "PUBLISH AND END ?",
        "PUBLISH AND END no",
        "PUBLISH AND END later",
    ):
        table.say("marta", hesitation)
    assert not is_revealed(table)
    table.answers(table.last("marta").reply(confirmation))
    assert is_revealed(table)
    assert table.verified().seals


def test_a_refused_ending_is_no_free_look_at_the_dice(table):
    table.reach_turn_two().say("bruno", "PARRY #1\nThe ferryman is our cousin.")
    table.close()
    ruled = "RATE #3 average c\nPRECONDITION #2 yes\nMORALE A -8: A slip.\nPUBLISH"
    assert "Not published" in table.say("marta", ruled)
    assert "ratings are locked" in table.say("marta", "RATE #3 strong c")


def test_a_program_must_say_it_too(table):
    table.close()
    marta = Program(table, "marta")
    assert not marta.view["ends_campaign"]
    marta.post("/rulings", 1, text="MORALE A -8: A slip.")
    assert marta.view["ends_campaign"]
    assert not marta.post("/publish", 1).json["ok"]
    assert not is_revealed(table)
    assert marta.post("/publish_and_end", 1).json["phase"] == "ended"
