"""Texts and notices keep who wrote them, and the chronicle tells each change once."""

from sqlalchemy import select

from pbem.db.order_tables import KeptText
from pbem.db.tables import Base
from tests.services.seats.test_seats import ROOM, SEATS, offer, seat
from tests.services.turn.test_corrections import STEP_IN, go_back
from tests.support import stres
from tests.support.api import Program, id_of
from tests.support.bylines import shown_texts
from tests.support.mails import address
from tests.support.table import DESK, HOME, ORDERS
from tests.support.talk import talk_shown

CHRONICLE = f"{HOME}/chronicle"


def appoint_otto(table):
    offer(table, "assistant", "Otto")
    table.browser("otto").get(HOME).press("Accept the seat")


def hand_over(table):
    table.browser("marta").get(SEATS).press("Yes: Hand the campaign over")


def concede(table, by="marta"):
    typed = {"name": "B", "text.concede": "We give up."}
    table.browser(by).get(STEP_IN).press("Yes: End the campaign", typed)


def names_of(table, text):
    return {shown.name for shown in shown_texts(table) if shown.text == text}


def kept_by(table, name):
    query = select(KeptText.text).filter_by(person_id=id_of(table, name))
    with table.site.reading() as transaction:
        return set(transaction.session.scalars(query))


def test_notes_and_questions_keep_their_authors(table):
    report = f"{HOME}/turns/2"
    table.reach_turn_three().say("ana", "TEAM\nAna's plan.")
    table.browser("ana").get(report).press("Ask", {"text.question": "Ana's doubt."})
    offer(table, "A1", "Nora")
    table.browser("nora").get(ROOM).press(
        "Send", {"audience": "team A", "text.note": "Nora's plan."}
    )
    assert "Ana asks about" in table.browser("marta").get(DESK)
    table.browser("marta").get(DESK).press("Answer", {"text.answer": "So it is."})
    table.browser("nora").get(report).press("Ask", {"text.question": "Nora's doubt."})

    room = table.browser("abel").get(ROOM).follow("Your team")
    assert [tag.text.split()[0] for tag in room.soup.select(".byline")] == ["Ana", "Nora"]
    page = table.browser("nora").get(report)
    assert "Ana asked: Ana's doubt." in page
    assert "Nora asked: Nora's doubt." in page


def test_two_people_write_for_one_seat_in_one_turn(empty_table):
    table = empty_table.create(arguments_per_turn=2, public=True)
    table.say("ana", "THRUST\nAna's first.\nTHRUST\nAna's second.")
    table.close()
    offer(table, "A1", "Nora")
    assert "#1 · Ana: Ana's first." in table.browser("abel").get(ROOM)
    table.browser("marta").get(DESK).press("Send #2 back", {"text.question.2": "How?"})
    table.browser("nora").get(ORDERS).press("I am ready", {"text.thrust.2": "Nora's own."})
    assert (names_of(table, "Ana's first."), names_of(table, "Nora's own.")) == ({"Ana"}, {"Nora"})
    assert "Ana's second." in kept_by(table, "ana") - kept_by(table, "nora")
    table.publish()

    pages = [table.browser("berta").get(page).text for page in (HOME, CHRONICLE, ORDERS)]
    pages += [table.last("alba", "report").text, table.last("berta", "your orders").text]
    pages += [table.new_browser().get(f"{HOME}/feed.atom").text]
    for page in pages:
        for name, text in (("Ana", "first."), ("Nora", "own.")):
            assert f"{name} (Madame Zora)" in page[: page.index(text)][-110:], page
    thrusts = Program(table, "berta").get("/reports/1").json["report"]["new_thrusts"]
    assert [new["argument"]["author_name"] for new in thrusts] == ["Ana", "Nora"]
    pending = Program(table, "bruno").view["game"]["pending"]
    assert [thrust["author_name"] for thrust in pending] == ["Ana", "Nora"]
    assert table.browser("berta").get(CHRONICLE).text.count("takes over") == 1


def test_an_earlier_version_keeps_its_author_until_they_are_erased(table):
    table.reach_turn_two()
    go_back(table, "reopen")
    offer(table, "A1", "Nora")
    table.browser("nora").get(ORDERS).press("I am ready", {"text.thrust.new": "We swim."})
    table.close()
    assert "Nora (Madame Zora): We swim." in table.publish()
    first = f"{HOME}/turns/1?version=1"
    assert "Ana (Madame Zora): We hire the ferry" in table.browser("abel").get(first)

    table.browser("ana").get("/settings").press("Yes: Delete my account", {"words": "keep"})
    assert "[erased] (Madame Zora): We hire the ferry" in table.browser("abel").get(first)
    with table.site.reading() as transaction:
        for name in ("texts", "bylines", "notes", "record"):
            rows = transaction.session.execute(select(Base.metadata.tables[name]))
            assert not [row for row in rows if "Ana" in row]
    assert table.verified().erased


def test_a_trimmed_argument_stays_its_authors(table):
    table.say("ana", "THRUST\nWe row and we sing.")
    table.close()
    offer(table, "A1", "Nora")
    table.say("marta", "TRIM #1\nand we sing", "awaits")
    assert names_of(table, "We row [trimmed by the arbiter].") == {"Ana"}
    assert "We row and we sing." in kept_by(table, "ana") - kept_by(table, "nora")


def test_what_an_arbiter_did_stays_theirs_after_a_handover(empty_table):
    table = empty_table.create(public=True)
    appoint_otto(table)
    marta, otto = table.browser("marta"), table.browser("otto")
    marta.get(f"{ORDERS}/A1").press("I am ready", {"text.thrust.new": "By phone."})
    marta.get(ROOM).press("Send", {"audience": "table A", "text.note": "From Marta."})
    hand_over(table)
    table.close()
    table.say("marta", "NARRATE Marta tells it.", "awaits")
    otto.get(DESK).press("Preview", {"assign.1": "B2"}).press("Publish and mail")
    marta.get(STEP_IN).press("Yes: Add the note", {"text.note": "An afterthought."})
    assert "A note on turn 1 (Marta)" in table.last("ana")
    concede(table, by="otto")

    chronicle = table.browser("ana").get(CHRONICLE)
    for words in (
        "Otto joins as assistant. Otto takes over from Marta as arbiter. "
        "Marta takes over from Otto as assistant.",
        "entered by Marta",
        "Narrated by Marta.",
        "A note on turn 1 (Marta)",
        "We give up. Ended by Otto.",
    ):
        assert chronicle.text.count(words) == 1, words
    assert "Narrated by Marta." in table.last("ana", "report")
    assert "<author><name>Marta" in table.new_browser().get(f"{HOME}/feed.atom").html
    report = Program(table, "ana").get("/reports/1").json
    assert report["narrator"] == "Marta"
    assert report["report"]["new_thrusts"][0]["argument"]["scribe_name"] == "Marta"
    assert names_of(table, "From Marta.") == {"Marta"}
    assert "Marta tells it." in marta.get("/settings/data.json").html


def test_a_stres_report_names_who_played_each_version(empty_table):
    table = stres.reach_play(stres.open_stres(empty_table))
    marta = table.browser("marta")
    table.say("ana", "ACTION\nI run.", "your orders")
    stres.close(table)
    marta.get(stres.DESK).press("roll", {"1.kind": "simple"})
    table.work()
    stres.publish(table)
    typed = {"how": "reopen", "text.rewind": "Again."}
    marta.get(stres.STEP_IN).press("Yes: Go back", typed)
    typed = {"name": "Nora", "email": address("nora")}
    marta.get(f"{stres.HOME}/seats").press("Yes: Offer the seat", typed, seat("A1"))
    table.say("nora", "ACTION\nI hide.", "your orders")
    shown = {s.text: s.name for s in shown_texts(table, "night-shift")}
    assert (shown["I run."], shown["I hide."]) == ("Ana", "Nora")
    turn = marta.get(f"{stres.HOME}/chronicle").soup.select(".chapter")[-2]
    assert turn.get_text().count("Nora") == turn.get_text().count("takes over") == 1


def test_the_chronicle_tells_a_replacement_by_link_and_what_follows_the_last_turn(empty_table):
    table = empty_table.create(rounds=1)
    link = offer(table, "B3").soup.select_one("input[readonly]")["value"]
    stranger = table.new_browser()
    stranger.get(link).press("Mail me", {"email": address("nora")})
    stranger.sign_in(table.last("nora").links[0]).press("Accept the seat", {"name": "Nora"})
    by_link = "Blas (Young Noll) leaves The Bailiffs. Nora (Young Noll) joins The Bailiffs."
    assert by_link in table.browser("ana").get(CHRONICLE)
    table.reach_turn_two().close()
    table.publish()
    offer(table, "A1", "Olga")
    late = "Olga (Madame Zora) takes over from Ana (Madame Zora) in The"
    assert late in table.browser("abel").get(HOME)
    table.browser("marta").get(DESK).press("verdict", {"winner": "A", "text.verdict": "Across."})

    chronicle = table.browser("abel").get(CHRONICLE).text
    assert (chronicle.count(by_link), chronicle.count(late)) == (1, 1)
    assert "Empty seat" not in chronicle
    assert table.browser("abel").get(HOME).text.count(late) == 1
    assert late in table.last("abel")


def test_the_notices_of_a_conceded_turn_are_in_the_chronicle(table):
    table.reach_turn_two().browser("marta").get(SEATS).press("Make Blas the leader")
    table.browser("marta").get(SEATS).press("Save", {"character": "The Ghost"}, seat("A1"))
    concede(table)
    chronicle = table.browser("ana").get(CHRONICLE).text
    for words in ("now leads The Bailiffs.", "now plays The Ghost.", "Conceded by The Bailiffs."):
        assert chronicle.count(words) == 1, words


def test_the_arbiter_keeps_a_former_players_messages(table):
    marta = table.browser("marta")
    table.browser("ana").get(ROOM).press(
        "Send", {"audience": "seat A1", "text.note": "I am unwell."}
    )
    table.browser("ana").get(ROOM).press(
        "Send", {"audience": "team A", "text.note": "Team secret."}
    )
    marta.get(ROOM).press("Send", {"audience": "seat A1", "text.note": "Get well."})
    offer(table, "A1", "Nora")
    page = marta.get(ROOM).press("Send", {"audience": "seat A1", "text.note": "Welcome."})

    former = marta.get(ROOM).follow("Ana, a former player")
    assert ["Welcome." in page, "Get well." in page] == [True, False]
    assert [words in former for words in ("I am unwell.", "Get well.")] == [True, True]
    assert "Team secret." not in talk_shown(table, "marta")
    assert "Get well." not in talk_shown(table, "nora")
    table.browser("ana").get("/settings").press("Yes: Delete my account", {"words": "keep"})
    assert "Ana" not in marta.get(ROOM)


def test_nobody_is_replaced_after_the_end(table):
    offer(table, "B3")
    stale = table.browser("marta").get(SEATS)
    concede(table)
    typed = {"name": "Nora", "email": address("nora")}
    assert "nobody can be replaced" in stale.press("Yes: Offer the seat", typed, seat("A1"))
    assert table.browser("ana").get(HOME).status == 200
    page = table.browser("marta").get(SEATS)
    assert "Offer the seat" not in page
    assert "/join/" not in page.html


def test_an_adjustment_is_told_as_often_as_it_is_applied(table):
    appoint_otto(table)
    table.reach_turn_two()
    typed = {"name": "A", "by": "-1", "text.adjust": "Wet feet."}
    for _twice in range(2):
        table.browser("otto").get(STEP_IN).press("Yes: Make the change", typed)
    program = Program(table, "ana")
    morale = program.view["game"]["morale"]
    for how in ("correct", "reopen"):
        go_back(table, how)
        assert "Wet feet." not in table.browser("ana").get(CHRONICLE)
        if how == "reopen":
            table.close()
        table.publish()
    assert program.view["game"]["morale"] == morale
    assert table.browser("ana").get(HOME).text.count("Wet feet.") == 2
    table.close()
    table.publish()
    assert table.browser("ana").get(CHRONICLE).text.count("Wet feet. (Otto)") == 2
    assert table.last("ana", "Turn 2: the report").text.count("Wet feet.") == 2
    assert table.verified().seals


def test_a_name_that_first_went_to_a_mistyped_address_can_be_erased(table):
    for email in ("nroa", "nora"):
        typed = {"name": "Nora", "email": address(email)}
        table.browser("marta").get(SEATS).press("Yes: Offer the seat", typed, seat("A1"))
    table.browser("nora").get("/settings").press("Yes: Delete my account", {"words": "keep"})
    assert "Nora" not in table.browser("abel").get(CHRONICLE)
