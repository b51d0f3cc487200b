import hashlib
import hmac
import re

from pbem.services.channels.mail.talk_mail import BURST
from tests.support.pictures import photo
from tests.support.table import DESK, EVERYONE, HOME, ORDERS, TEAM_B
from tests.support.talk import talk_shown, write

ROOM = f"{HOME}/room"


def test_the_room_shows_who_covers_which_thrust_and_the_teams_talk(table, clock):
    table.reach_turn_two().say("bruno", "PARRY #1\nThe ferryman is our cousin.\nTEAM\nBy mail.")
    write(table, "berta", "Your team", "By form.")
    room = talk_shown(table, "berta")
    for words in ("#1 Covered by Bruno.", "#2 Not covered.", "our cousin", "By mail.", "By form."):
        assert words in room
    clock.shift(BURST)
    assert "By form." in table.last("bruno", "Team note")


def test_each_private_message_reaches_its_audience_and_no_other(table):
    marta = table.browser("marta")
    for audience in ("arbiters", "table B", "seat B2"):
        marta.get(ROOM).press("Send", {"audience": audience, "text.note": f"To {audience}."})
    table.say("bruno", "My private answer.", subject="private message")
    table.say("berta", "Our answer.", subject="private message")
    table.browser("ana").get(ROOM).press("Send", {"audience": "seat A1", "text.note": "A word."})
    table.say("marta", "A word back.", subject="from Ana")
    forged = table.browser("ana").get(ROOM).fields() | {"audience": "team B", "text.note": "Boo."}
    assert table.browser("ana").post(ROOM, forged).status == 404
    readers = {
        "To arbiters.": {"marta"},
        "To table B.": {"marta", *TEAM_B},
        "Our answer.": {"marta", *TEAM_B},
        "To seat B2.": {"marta", "bruno"},
        "My private answer.": {"marta", "bruno"},
        "A word back.": {"marta", "ana"},
    }
    seen = {n: talk_shown(table, n) + "".join(m.text for m in table.mails(n)) for n in EVERYONE}
    for words, names in readers.items():
        assert {name for name in EVERYONE if words in seen[name]} == names, words


def test_a_draft_is_previewed_in_its_shape_and_never_counts(table):
    typed = {
        "text.thrust.new": "We *swim*.",
        "text.thrust.new.reason1": "It is warm.",
        "text.thrust.new.reason3": "We are late.",
        "text.thrust.new.conclusion": "So we cross.",
    }
    table.browser("ana").get(ORDERS).press("preview", typed)
    form = table.browser("ana").get(ORDERS)
    assert typed.items() <= form.fields().items()
    assert "<em>swim</em>" in form.html
    assert "swim" not in table.browser("alba").get(ROOM)
    sent = form.press("wait for me")
    assert (
        sent.fields()["text.thrust.1"]
        == "We *swim*.\n\n1. It is warm.\n2. We are late.\n\nSo we cross."
    )
    assert "This is a draft" not in sent

    table.browser("abel").get(ORDERS).press("preview", {"text.thrust.new": "Half a thought"})
    table.close()
    assert "Half a thought" not in table.browser("marta").get(DESK)
    assert "Half a thought" in table.browser("abel").get(ORDERS)


def test_a_draft_does_not_hide_an_order_mailed_since(table):
    table.say("ana", "THRUST\nFirst.")
    table.browser("ana").get(ORDERS).press("preview", {"text.thrust.1": "Drafted."})
    table.say("ana", "THRUST\nMailed.")
    form = table.browser("ana").get(ORDERS)
    assert form.fields()["text.thrust.1"] == "Mailed."
    assert "Drafted." in form


def test_the_form_says_what_a_failed_desperate_defence_would_cost(empty_table):
    table = empty_table.create(morale=2).reach_turn_two()
    assert "from 2 to 1. Your answer" in table.browser("bruno").get(ORDERS)
    table.say("berta", "DD #2\nIt sits down.")
    assert "fail too, to 0. At 0 your team loses" in table.browser("bruno").get(ORDERS)


def test_a_question_on_a_rating_is_kept_with_its_answer(table):
    report = f"{HOME}/turns/2"
    table.reach_turn_three().browser("bruno").get(report).press(
        "Ask", {"text.question": "Why so low?"}
    )
    assert "Why so low?" in table.last("marta")
    assert "Why so low?" not in table.browser("ana").get(report)
    table.browser("marta").get(DESK).press("Answer", {"text.answer": "Cousins quarrel."})
    assert "Cousins quarrel." in table.last("bruno")
    assert "Why so low? The arbiter's answer: Cousins quarrel." in table.browser("ana").get(report)


def test_the_timeline_links_to_every_argument(table):
    ana = table.reach_turn_three().browser("ana")
    links = [a["href"] for a in ana.get(f"{HOME}/timeline").soup.select("a[href*='#argument']")]
    assert [link[-1] for link in links] == list("1234")
    for link in links:
        path, _hash, anchor = link.partition("#")
        assert ana.get(path).soup.find(id=anchor)


def test_the_check_of_a_roll_can_be_redone_by_hand(table):
    report = table.reach_turn_three().browser("ana").get(f"{HOME}/turns/2")
    page = report.follow("Check this roll")
    message, secret = re.search(r"printf %s '(.+?)' .*hexkey:(\w+)", page.text).groups()
    assert (
        message == f"last-ferry:2:1:{hashlib.sha256(b'The ferryman is our cousin.').hexdigest()}:1"
    )
    byte = next(
        b for b in hmac.digest(bytes.fromhex(secret), message.encode(), "sha256") if b < 252
    )
    faces = [shown.soup.select_one(".die").get_text() for shown in (page, report)]
    assert faces == [str(byte % 6 + 1)] * 2


def test_the_chronicle_stands_alone_and_reveals_objectives_only_at_the_end(empty_table):
    table = empty_table.create(rounds=1, public=True, calendar={"name": "Day"})
    typed = {"picture": photo(), "text.description": "The crossing."}
    table.browser("marta").get(f"{HOME}/settings").press("Attach", typed)
    table.reach_turn_two().close()
    table.publish()
    spectator = table.new_browser()
    assert "cannot swim" not in spectator.get(f"{HOME}/chronicle")
    table.browser("marta").get(DESK).press(
        "verdict", {"winner": "A", "text.verdict": "They cross."}
    )
    assert spectator.get(spectator.get(f"{HOME}/chronicle").soup.img["src"]).status == 200
    chronicle = spectator.get(f"{HOME}/chronicle?download")
    for words in ("Turn 2 of 2 · Day 1", "Rain falls", "They cross.", "cannot swim"):
        assert words in chronicle
    assert [tag.get("src", "")[:5] for tag in chronicle.soup.select("[src], [href], form")] == [
        "data:"
    ]
