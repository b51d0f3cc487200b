"""The same orders, down every channel, come to the same thing."""

import re

import pytest

from tests.support.api import Program
from tests.support.forum_server import LOOPBACK
from tests.support.forums import FakeDiscourse
from tests.support.table import DESK, ORDERS
from tests.support.threads import THREADS, code_of, link, recorded, wait

WRITTEN = "Defensa desesperada contra Abel:\nEl elefante se sienta.\n\nEmpujo: Tomamos la carpa."
FORM = {
    "text.parry.2": "El elefante se sienta.",
    "kind.2": "desperate",
    "text.thrust.new": "Tomamos la carpa.",
}
WITH_TEXT = ("mail", "forum", "paste", "api")


@pytest.fixture
def send(make_table, clock):
    """Berta is to answer Abel's #2. Returns the table, and a way to send her text by a channel."""
    table = make_table(forum_networks=str(LOOPBACK[0])).create().reach_turn_two()

    def by(channel, text):
        if channel == "mail":
            table.say("berta", text)
        elif channel == "api":
            Program(table, "berta").post("/orders", 2, text=text)
        elif channel == "paste":
            pasted = {"text.posts": f"Berta:\n{text}"}
            table.browser("marta").get(THREADS).press("See what", pasted).press("Record these")
        elif channel == "forum":
            with FakeDiscourse().running() as forum:
                link(table, "discourse", forum)
                forum.write("crake", f"{code_of(table, 'berta')}\n{text}")
                wait(table, clock)
        else:
            table.browser("berta").get(ORDERS).press("ready", FORM)
        return table

    return by


def counted(receipt):
    return re.findall(r"\* (.+) \[Recorded\]", receipt.text)


@pytest.mark.parametrize("channel", [*WITH_TEXT, "web"])
def test_the_same_orders_count_and_get_the_same_receipt(send, channel):
    table = send(channel, f"{WRITTEN}\n\nlisto")
    assert recorded(table)[-2:] == ["El elefante se sienta.", "Tomamos la carpa."]
    receipt = [mail for mail in table.mails("berta") if "[Recorded]" in mail][-1]
    assert counted(receipt) == ["Desperate defence #3 against #2", "Thrust #4", "Ready"]
    assert "Waiting for: Bruno, Blas." in receipt


@pytest.mark.parametrize("channel", WITH_TEXT)
def test_what_does_not_count_is_kept_for_its_author_and_holds_back_ready(send, channel):
    table = send(channel, f"{WRITTEN}\n\nRETIRAR #9\nEMPUJAR\nOtra idea.\nLISTO\nUn aparte suelto.")
    page = table.browser("berta").get(ORDERS)
    assert "Otra idea." in page
    assert "Waiting for: Berta, Bruno, Blas." in page
    assert recorded(table)[-1] == "Tomamos la carpa."
    assert "Un aparte suelto." in (table.last("marta") if channel == "mail" else page)


@pytest.mark.parametrize("channel", [*WITH_TEXT, "web"])
def test_an_older_mail_replaces_nothing_that_came_by_any_channel(send, clock, channel):
    older = send("mail", "STATUS").last("berta").reply("THRUST\nAn older plan.")
    clock.shift(60)
    table = send(channel, WRITTEN)
    assert "wrote later came first" in table.answers(older)[-1]
    assert recorded(table)[-1] == "Tomamos la carpa."


@pytest.mark.parametrize("channel", ["forum", "paste"])
def test_a_team_note_in_public_is_refused_with_the_reason(send, channel):
    table = send(channel, "EMPUJAR\nTomamos la carpa.\nEQUIPO\nEs un farol.")
    assert any("Others can read it there" in mail for mail in table.mails("berta"))
    assert not table.mails("bruno", "Team note")
    assert "Es un farol." in table.browser("berta").get(ORDERS)


def test_the_api_stays_literal_but_says_what_would_work(send):
    table = send("api", "Tomamos la carpa, que está sin vigilancia.")
    assert "Tomamos" not in table.browser("marta").get(DESK)
    answer = Program(table, "berta").post("/orders", 2, text="PARRY #1\nHe is our cousin.").json
    assert answer["orders"][0]["refusal"].endswith("It would be taken as COLLABORATION #1.")


def test_an_arbiters_program_can_settle_a_proposal(send):
    table = send("mail", "Tomamos la carpa, que está sin vigilancia.")
    table.close()
    marta = Program(table, "marta")
    assert marta.view["proposals"][0]["readings"][0] == "THRUST"
    assert not marta.post("/publish", 2).json["ok"]
    assert marta.post("/rulings", 2, text="ACCEPT Berta\nPUBLISH").json["ok"]
    assert "Tomamos la carpa" in table.last("ana", "Turn 2: the report")
