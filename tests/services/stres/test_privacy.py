"""Sheets are for the group; votes and suggestions are signed for nobody."""

import json
import re

from sqlalchemy import func, select

from pbem.db.order_tables import Ballot
from tests.support.mails import address
from tests.support.stres import DESK, HOME, ORDERS, STEP_IN, close, open_stres, publish, verified

PAGES = ("", "/timeline", "/catch-up", "/cast", "/chronicle", "/posts", "/feed.atom")
PRIVATE = ("botanist", "marathons", "Dexterity", "Grade ", "■", "□", "Insomniac")


def ballots(table):
    with table.site.reading() as transaction:
        return transaction.session.scalar(select(func.count()).select_from(Ballot))


def api(table, name, path, **body):
    page = table.browser(name).get(f"{HOME}/tokens").press("Make a token", {"name": "My bot"})
    headers = {"Authorization": "Bearer " + page.soup.select_one("input[readonly]")["value"]}
    ask = table.app.test_client().open
    return ask(path, method="POST" if body else "GET", headers=headers, json=body or None).json


def test_spectators_of_a_public_campaign_get_the_story_alone(empty_table):
    table = open_stres(empty_table, public=True)
    table.say("ana", "CONCEPT: Sleepless botanist\nSUGGEST Leo: Insomniac", "your orders")
    for _step in ("concept", "points", "vote"):
        publish(table)
    table.say("ana", "ASPECT physical +1: Runs marathons", "your orders")
    publish(table, {"text.scene": "Glass breaks."})
    assert api(table, "ana", "/api/orders", turn=5, text="ACTION\nI run.\nUSE 1")["ok"]
    close(table)
    table.browser("marta").get(DESK).press("roll", {"1.kind": "simple"})
    table.work()
    publish(table, {"text.narration": "She gets away."})
    change = {"name": "A1.dexterity", "by": "-1", "text.adjust": "A sprain."}
    table.browser("marta").get(STEP_IN).press("Yes: Make the change", change)
    assert "Dexterity: −1" in table.last("leo")
    verified(table)

    stranger = table.new_browser()
    assert "She gets away." in stranger.get(f"{HOME}/feed.atom").html
    for path in (*PAGES, *(f"/turns/{turn}" for turn in range(1, 6)), "/turns/5/rolls/1"):
        page = stranger.get(HOME + path)
        assert page.status < 500, path
        assert [word for word in PRIVATE if word in page.html] == [], path
    assert stranger.get(f"{HOME}/record.json").status == 401
    assert "record.json" not in stranger.get(HOME).html + stranger.get(f"{HOME}/chronicle").html
    assert "marathons" in table.browser("leo").get(f"{HOME}/turns/5")
    posts = table.browser("marta").get(f"{HOME}/posts")
    assert [word for word in PRIVATE if word in posts.html] == []


def test_nobody_is_shown_who_made_a_suggestion(empty_table):
    table = open_stres(empty_table)
    table.say("leo", "SUGGEST Ana: Insomniac", "your orders")
    table.answers(table.last("eva").reply("SUGGEST Ana: Hoarder", From="e@example.net"))
    marta = table.browser("marta")
    assert "Insomniac" not in marta.get(f"{ORDERS}/A2").html
    assert "Hoarder" not in marta.get(DESK).html
    assert not any("Hoarder" in mail for mail in table.mails("marta"))
    assert "Insomniac" not in marta.get("/settings/data.json").html
    seen = api(table, "marta", "/api/view")["game"]
    assert (seen["entries"], seen["suggestions"]) == ([], [])
    assert "Insomniac" not in table.browser("ana").get(ORDERS)
    close(table)
    assert "Add a roll" not in marta.get(DESK)
    publish(table)
    assert '"suggest"' not in marta.get(f"{HOME}/record.json").html


def test_no_vote_is_shown_and_a_ballot_that_will_not_count_is_erased(empty_table):
    table = open_stres(empty_table)
    publish(table)
    publish(table)
    marta = table.browser("marta")

    def vote(name):
        table.browser(name).get(ORDERS).press("Cast", {"vote.A1.mental": "up"})
        assert ballots(table) == 1

    vote("leo")
    assert "vote.A1.mental" not in marta.get(f"{ORDERS}/A2").html
    assert "A1.mental" not in table.browser("leo").get("/settings/data.json").html
    marta.get(STEP_IN).press("Yes: Go back", {"text.rewind": "Too soon."})
    assert ballots(table) == 0
    publish(table)

    table.say("leo", "I vote Ana down in everything.", "your orders")
    table.answers(table.last("eva").reply("I vote Ana down too.", From="e@example.net"))
    assert "vote Ana down" not in marta.get(DESK).html
    assert not any("vote Ana down" in mail for mail in table.mails("marta"))

    vote("leo")
    typed = {"name": "Nora", "email": address("nora")}
    marta.get(f"{HOME}/seats").press("Offer", typed, 'form[action$="/seats/A2"]')
    assert ballots(table) == 0
    vote("eva")
    table.browser("eva").get("/settings").press("Yes: Delete")
    assert ballots(table) == 0
    vote("iker")
    marta.get(STEP_IN).press("Yes: End the campaign", {"text.concede": "Enough."})
    assert ballots(table) == 0
    verified(table)


def test_a_suggestion_below_a_concept_is_no_part_of_it(empty_table):
    table = open_stres(empty_table)
    assert "SUGGEST Leo: …" in table.last("ana", "your orders")
    assert "SUGGEST Ana" not in table.last("ana", "your orders")
    table.say("leo", "Concept: Teacher\nSuggest Ana: Coward", "your orders")
    table.say("eva", "Concepto: Maestra\nSugiero a Ana: Miedosa", "your orders")
    assert not [w for w in ("Coward", "Miedosa") if w in table.browser("iker").get(f"{HOME}/room")]
    publish(table)
    page = table.browser("ana").get(ORDERS)
    assert all(words in page for words in ("Someone suggests", "Coward", "Miedosa"))
    texts = json.loads(table.browser("marta").get(f"{HOME}/record.json").html)["texts"].values()
    assert {"Teacher", "Maestra"} <= set(texts)


def test_nobody_is_shown_who_has_voted(empty_table):
    table = open_stres(empty_table)
    publish(table)
    publish(table)
    marta = table.browser("marta")

    def seen():
        pages = (marta.get(DESK), marta.get(HOME), table.browser("ana").get(f"{HOME}/room"))
        return [re.findall("Ana|Leo|Eva|Iker|Ready", page.soup.main.text) for page in pages]

    before = seen()
    table.browser("leo").get(ORDERS).press("Cast", {"vote.A1.mental": "up"})
    assert seen() == before
    assert "You have finished voting" in table.browser("leo").get(ORDERS)
    assert "cast no ballot" in table.say("eva", "READY", "your orders")
    assert "cast no ballot" in table.browser("eva").get(ORDERS)
    mailed = len(table.mails("leo"))
    table.say("marta", "NUDGE")
    assert len(table.mails("leo")) == mailed
    assert "Mental Up" not in publish(table)
    entries = [e["entry"] for e in json.loads(marta.get(f"{HOME}/record.json").html)["entries"]]
    assert [e["seats"] for e in entries if "seats" in e] == [["A1", "A2", "A3", "A4"]]
