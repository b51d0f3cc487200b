import json
from datetime import UTC, datetime

import pytest
from icalendar import Calendar

from pbem.services.talk.notes import post_note
from tests.services.channels.api.test_tokens import id_of
from tests.support.mails import address, letter
from tests.support.outbox import run, whole_database
from tests.support.programs import outlook
from tests.support.table import HOME, ORDERS


def delete_account(table, name, words="keep"):
    page = table.browser(name).get("/settings").press("Yes: Delete my account", {"words": words})
    run(table, "pack_mail")
    return page


def test_a_person_gets_all_that_they_wrote_and_nothing_of_others(table):
    table.reach_turn_three().say("bruno", "TEAM\nA whisper.\nTHRUST\nOut of turn.")
    data = table.browser("bruno").get("/settings/data.json").html
    assert json.loads(data)["account"]["email"] == "bruno@example.org"
    for words in ("our cousin", "A whisper.", "Out of turn.", "Finish the inventory"):
        assert words in data
    assert "Serve the warrant" not in data


def test_deleting_an_account_leaves_the_story_and_the_record_whole(table):
    link = table.reach_turn_three().last("bruno").links[0]
    table.say("bruno", "TEAM\nA whisper.")
    sign_in = table.mails("bruno")[0].links[0]
    delete_account(table, "bruno")
    assert table.new_browser().get(sign_in).status == 404
    assert table.browser("bruno").get(link).status == 401
    stored = whole_database(table)
    assert not [name for name, rows in stored.items() if "bruno@" in rows or "whisper" in rows]
    # Mail that others sent us may quote the name.
    assert [name for name, rows in stored.items() if "Bruno" in rows] in ([], ["inbox"])
    assert "Parry #3 · [erased] (Clerk Dimsey): The ferryman" in table.browser("ana").get(
        f"{HOME}/turns/2"
    )
    assert len(table.verified().erased) == 1
    assert "[Recorded]" in table.say("ana", "PASS", subject="your orders")


def test_published_words_can_go_too_and_the_dice_still_verify(table):
    table.reach_turn_three()
    delete_account(table, "berta", "erase")
    delete_account(table, "bruno", "erase")
    assert "cousin" not in json.dumps(table.export())
    assert "Thrust #4 For you [erased] (Sergeant Crake): [erased]" in table.browser("ana").get(
        ORDERS
    )
    table.close()
    table.publish()
    assert len(table.verified().erased) == 4


def test_an_arbiter_cannot_leave_a_running_campaign_without_one(table):
    assert "First hand over or end" in delete_account(table, "marta")
    assert table.browser("marta").get(HOME).status == 200


def test_the_calendar_has_ones_own_deadlines_until_one_signs_out_everywhere(table):
    def feed(name):
        return table.browser(name).get("/settings").soup.select_one("input[readonly]")["value"]

    link, calendar_app = feed("ana"), table.new_browser()
    (event,) = Calendar.from_ical(calendar_app.get(link).html).events
    assert event.start.replace(second=0) == datetime(2027, 3, 4, 18, 0, tzinfo=UTC)
    assert not Calendar.from_ical(calendar_app.get(feed("berta")).html).events

    phone = table.new_browser()
    phone.sign_in(table.last("ana").links[0])
    table.browser("ana").get("/settings").press("Yes: Sign out everywhere")
    assert (phone.get(HOME).status, calendar_app.get(link).status) == (401, 404)


@pytest.mark.parametrize("part", ["plain", "html"])
@pytest.mark.parametrize("where", ["under their words", "at the end"])
def test_orders_typed_inside_a_quotation_outlive_an_erasure(table, part, where):
    call = table.reach_turn_three().last("ana", "your orders")
    delete_account(table, "berta", "erase")
    delete_account(table, "bruno", "erase")
    stored = whole_database(table)["outbox"].lower()
    assert not [word for word in ("berta", "seize", "bruno", "cousin") if word in stored]
    after = "We seize the tent." if where == "under their words" else "--&gt;8--"
    if where == "at the end":
        call.text = call.text.replace("-->8--", "PARRY #4\nThe tent is gone.\n\n-->8--")
        at = call.html.rindex("<p", 0, call.html.index(after))
    else:
        call.text = call.text.replace(after, f"{after}\n\nPARRY #4\nThe tent is gone.\n", 1)
        at = call.html.index("</p>", call.html.index(after)) + len("</p>")
    call.html = f"{call.html[:at]}<p>PARRY #4</p><p>The tent is gone.</p>{call.html[at:]}"
    reply = outlook(call, "")
    if part == "plain":
        reply = call.reply("")
        reply.set_content(outlook(call, "").get_body(["plain"]).get_content())
    assert "[Recorded]" in table.answers(reply)[0]
    data = json.loads(table.browser("ana").get("/settings/data.json").html)
    assert [row["text"] for row in data["texts"] if "gone" in row["text"]] == ["The tent is gone."]
    assert not data["kept_texts"]


def test_unread_mail_and_private_messages_go_with_the_account(table):
    for name in ("abel", "alba"):
        table.browser(name).get("/settings").press("Save", {"delivery": "daily"})
    table.say("ana", "TEAM\nMy surgery is on Friday.")
    table.say("alba", "TEAM\nI am only the clown.")
    post_note(table.site, id_of(table, "ana"), "last-ferry", "seat A1", "I am in hospital.")
    assert "hospital" in table.last("marta")
    table.say("marta", "Mind your hip, and get well.")
    assert "Mind your hip" in table.last("ana")
    page = table.browser("ana").get("/settings")
    unread = (
        table.last("ana").reply("My doctor says so."),
        table.last("abel").reply("THRUST\nWe row."),
    )
    for reply in unread:
        table.receive(reply)
    table.receive(letter("No token, but my diagnosis.", From=address("ana"), To="pbem@localhost"))
    page.press("Yes: Delete my account")
    run(table, "draw_mail", "pack_mail")
    stored = whole_database(table)
    for words in ("ana@", "surgery", "hospital", "your hip", "doctor", "diagnosis"):
        assert not [name for name, rows in stored.items() if words in rows], words
    assert "only the clown" in stored["outbox"]
    assert "We row." in table.last("abel")
