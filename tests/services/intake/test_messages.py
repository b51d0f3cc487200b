"""Talk is delivered at once, and what may be private goes nowhere on a doubt."""

import pytest

from pbem.services.channels.mail.talk_mail import BURST
from tests.support.mails import address
from tests.support.table import DESK, HOME, ORDERS, TEAM_B
from tests.support.talk import mailed
from tests.support.threads import recorded


def test_an_answer_to_a_team_note_reaches_the_team_alone(table, clock):
    table.say("ana", "TEAM\nWho takes the ferry?")
    assert "Note to your team [Sent]" in table.say("abel", "I do, with the elephant.")
    table.say("alba", "Yes")
    clock.shift(BURST)
    assert mailed(table, "I do, with the elephant.") == {"ana", "abel", "alba"}
    assert "Yes" in table.last("ana", "Team note from Alba")
    table.close()
    assert "with the elephant" not in table.browser("marta").get(DESK)


def test_an_argument_sent_in_answer_to_a_note_takes_one_more_word(table):
    table.say("ana", "TEAM\nWho takes the ferry?")
    assert "just this: THRUST" in table.say("abel", "The Strongman carries the ferry uphill.")
    table.say("abel", "thrust")
    assert recorded(table) == ["The Strongman carries the ferry uphill."]


def test_a_question_reaches_the_arbiter_who_answers_by_replying(table):
    receipt = table.say("ana", "Hi Marta,\n\nCan the elephant swim?")
    assert "Message to the arbiter [Sent]" in receipt
    assert "THRUST\n[Write here your text]" in receipt
    table.say("marta", "Only downstream.", "A private message from Ana")
    assert mailed(table, "Only downstream.") == {"ana", "marta"}
    assert "Thanks." in table.answers(table.last("ana").reply("Thanks."))[0]


def test_a_question_off_turn_gets_the_state_and_no_advice_to_thrust(table):
    table.say("berta", "I accept")
    receipt = table.say("berta", "Is it my turn yet?")
    assert "You have nothing to send in this turn" in receipt
    assert "Waiting for: Ana, Abel, Alba." in receipt
    assert "THRUST" not in receipt


def test_what_stands_above_or_below_an_order_is_not_lost(table, clock):
    text = "Sorry I am late, I was ill.\n\nTHRUST\nWe row.\n\nQuestion for the arbiter: Is it deep?"
    table.say("ana", text)
    assert recorded(table) == ["We row."]
    clock.shift(BURST)
    assert mailed(table, "I was ill.") == mailed(table, "Is it deep?") == {"ana", "marta"}


@pytest.mark.parametrize(
    ("answer", "who", "argument"),
    [
        ("yes", {"ana", "abel", "alba"}, "We row."),
        ("no", {"ana"}, "We row."),
        ("for the arbiter", {"ana", "marta"}, "We row."),
        ("RESTORE", {"ana"}, "We row.\nTeam: this is a feint"),
    ],
)
def test_what_may_be_private_waits_for_its_authors_word(table, answer, who, argument):
    asked = table.say("ana", "THRUST\nWe row.\nTeam: this is a feint\nREADY")
    assert asked.text.index("Thrust #1 [Recorded]") < asked.text.index("to your team alone?")
    assert "Waiting for: Abel, Alba." in asked
    assert "feint" not in table.browser("marta").get(DESK)
    table.say("ana", answer)
    assert mailed(table, "this is a feint") == who
    assert recorded(table) == [argument]


def test_an_unanswered_doubt_reaches_nobody_even_in_held_mail(table):
    table.say("ana", "THRUST\nWe row.\n\nPD: no se lo digas a Berta, es un farol")
    text = "THRUST\nWe wade.\nEQIPO: es un farol"
    table.answers(table.last("abel").reply(text, From="abel@elsewhere.example"))
    table.say("marta", "ACCEPT Abel")
    table.close()
    assert "farol" not in table.publish()
    assert mailed(table, "farol") == {"ana", "abel"}
    assert "farol" in table.browser("ana").get(ORDERS)


def test_an_answer_to_a_digest_with_a_note_is_sent_to_no_team_on_a_guess(table, clock):
    table.say("alba", "DIGEST daily 20")
    table.say("ana", "TEAM\nWho takes the ferry?")
    table.say("alba", "PASS")
    clock.shift(3 * 3600)
    assert "to your team alone?" in table.say("alba", "Abel should, he is strong.", "digest")
    assert mailed(table, "he is strong") == {"alba"}


@pytest.mark.parametrize("answer", ["Acepto", "¡Venga, me apunto!", "What fun, thanks!", "👍"])
def test_a_friendly_answer_accepts_the_seat(empty_table, answer):
    table = empty_table.create(start=False)
    for name in ("ana", "abel", "alba", *TEAM_B[:2]):
        assert "Seat accepted [Recorded]" in table.say(name, answer)
    table.say("blas", f"{answer} ¿Cuándo empezamos?" if answer == "Acepto" else answer)
    assert table.mails("marta", "Everyone has accepted")
    assert len(table.mails("marta", "private message")) == (answer == "Acepto")


@pytest.mark.parametrize("answer", ["No, lo siento, esta vez no puedo.", "Paso"])
def test_a_clear_no_tells_the_arbiter_and_can_be_taken_back(empty_table, answer):
    table = empty_table.create(start=False)
    assert "Seat declined" in table.say("ana", answer)
    assert answer in table.last("marta", "Ana declines")
    assert "Seat accepted" in table.say("ana", "Yes")


def test_a_doubtful_answer_accepts_nothing(empty_table):
    table = empty_table.create(start=False)
    assert "To accept the seat, just reply" in table.say("ana", "How long does it last?")
    assert table.last("marta").to == address("marta")
    assert "How long" in table.browser("marta").get(f"{HOME}/room")


def test_in_a_game_that_has_begun_an_invitation_can_be_answered_either_way(table):
    assert "Seat accepted" in table.say("ana", "Count me in!", "invited")
    assert "Seat accepted" in table.say("berta", "Listo", "invited")
    assert "“Thrust”?" in table.say("abel", "The Strongman lifts the ferry.", "invited")


def test_a_clean_receipt_drops_the_subject_of_a_faulty_one_in_either_wording(table):
    for word in ("Confirmación", "Recibo"):
        subject = f"Re: [The Last Ferry] {word}: hay algo que corregir"
        (receipt,) = table.answers(table.last("blas").reply("ESTADO", Subject=subject))
        assert receipt.subject == "[The Last Ferry] Confirmación"
