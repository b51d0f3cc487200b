"""The example ruleset as it was released, which extends nothing and must always play."""

import re

import pytest
from sqlalchemy import select

from pbem.db.mail_tables import OutgoingMail
from pbem.record.campaign_file import checked_campaign
from pbem.services.accounts.people import allow_creation
from pbem.services.campaigns.creation import create_campaign
from tests.support.building import CREATE, fill_in
from tests.support.mails import address
from tests.support.plugins import RELEASED, examples, open_pages
from tests.support.table import DESK, HOME, ORDERS


@pytest.fixture(autouse=True)
def plugins():
    with examples():
        yield


def person(name):
    return {"name": name.title(), "email": f"{name}@example.org"}


def test_it_is_played_to_a_verified_export(empty_table):
    table = empty_table
    campaign = {
        "slug": "last-ferry",
        "title": "Tall Tales",
        "ruleset": "boasting",
        "turns": 2,
        "public": True,
        "arbiter": person("marta"),
        "teams": {
            "A": {"name": "Sailors", "players": [person("ana")]},
            "B": {"name": "Hunters", "players": [person("berta")]},
        },
    }
    create_campaign(table.site, checked_campaign(campaign), True)
    marta, berta = table.browser("marta"), table.browser("berta")

    # The first turn is played by mail.
    assert "I rowed to the moon." in table.say("ana", "BOAST\nI rowed to the moon.\nREADY").text
    assert "moon" not in berta.get(f"{HOME}/room")
    open_pages(table, "ana", "/orders")
    table.say("berta", "ALARDE\nI outran my own arrow.\nREADY")
    assert "my own arrow" in table.last("marta").text
    assert "Believed:" in table.say("marta", "ROLL").text
    table.say("marta", "NARRATE\nThe landlord yawns.\nPUBLISH")
    assert any("The landlord yawns." in m.text and "moon" in m.text for m in table.mails("berta"))

    # The second is played on the web.
    berta.get(ORDERS).press("I am ready", {"text.boast": "I taught a bear to knit."})
    table.close()
    table.roll({})
    report = table.publish({"text.narration": "The bear nods."})
    assert "The bear nods." in report and "I taught a bear to knit." in report

    # A correction plays the turn again with the same dice.
    marta.get(f"{HOME}/interventions").press("Go back", {"text.rewind": "It was the landlord."})
    table.roll({})
    assert "The landlord nods." in table.publish({"text.narration": "The landlord nods."})

    marta.get(DESK).press("verdict", {"winner": "B", "text.verdict": "We saw the scarf."})
    assert "The tavern drinks to Hunters." in table.last("ana").text

    desk = ("/review", "/seats", "/facts", "/interventions", "/settings", "/threads", "/posts")
    open_pages(table, "marta", "/feed.atom", "/turns/1", "/turns/2", *desk)
    open_pages(
        table, "berta", "/orders", "/turns/1/rolls/1", "/turns/2/rolls/4", "/turns/2?version=1"
    )
    allow_creation(table.site, "marta@example.org", True)
    form = marta.get("/new/campaign?ruleset=boasting").press("from scratch")
    typed = {f"teams.{team}.players.0.character": f"Liar {team}" for team in "AB"}
    assert "Liar B" in fill_in(form, typed | {"title": "Lies", "turns": "2"}).press(CREATE)
    assert sorted(table.verified().seals) == [1, 2]


def test_a_campaign_that_the_release_stored_is_played_on(pbem, make_table, clock):
    assert pbem("restore", RELEASED.with_name("0.1.0.backup")).exit_code == 0
    table = make_table()
    with table.site.database.reading() as session:
        to_marta = select(OutgoingMail.text).where(OutgoingMail.recipient == address("marta"))
        link = re.search(r"http://\S+", session.scalar(to_marta.order_by(OutgoingMail.id)))[0]
    marta = table.new_browser()
    marta.sign_in(link)
    assert "I rowed to the moon." in marta.get(f"{HOME}/turns/1")

    marta.get(DESK).press("Close orders now")
    table.roll({})
    assert "I drank the lake." in table.publish({"text.narration": "The fish complain."})
    assert sorted(table.verified().seals) == [1, 2]
