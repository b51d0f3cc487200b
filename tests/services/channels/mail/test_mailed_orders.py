import re
import textwrap
from datetime import timedelta

import pytest

from pbem.orders.parser import parse
from tests.support.mails import address, letter
from tests.support.table import DESK, ORDERS
from tests.support.threads import recorded

THRUST = "THRUST\nWe hire the ferry."


def test_a_receipt_shows_what_was_recorded_and_what_was_not(table):
    receipt = table.say(
        "ana", "Hola:\n\nEMPUJAR\nCruzamos el río.\n\nSaludos al capitán.\nDETENER #7\nNo.\nLISTO"
    )
    assert (
        "Thrust #1 [Recorded]\n\nYour text:\n    Cruzamos el río.\n    \n    Saludos al" in receipt
    )
    assert "[Refused]\n\nThere is nothing to parry in turn 1. Send a THRUST." in receipt
    assert "Left out:\n    Hola:" in receipt
    assert "Held back" in receipt
    assert "Waiting for: Ana, Abel, Alba." in receipt


def test_a_later_mail_rewrites_but_a_second_thrust_in_one_mail_does_not(table):
    assert "no argument left" in table.say("ana", "THRUST\nFirst.\nTHRUST\nSecond.")
    assert recorded(table) == ["First."]
    assert "earlier text no longer counts" in table.say("ana", "THRUST\nThird.")
    assert recorded(table) == ["Third."]
    assert all(text in table.browser("ana").get(ORDERS) for text in ("First.", "Second."))


def test_a_parry_with_no_number_needs_there_to_be_one_thrust(table):
    table.say("ana", THRUST)
    table.say("abel", "THRUST\nWe load it.")
    table.say("alba", "THRUST\nWe sail.")
    table.close()
    table.publish({"assign.1": "B2"})
    assert "against #1 [Recorded]" in table.say("bruno", "PARRY\nIt leaks.")
    asked = table.say("berta", "PARRY\nIt sinks.")
    assert "Shall I record this as “Parry against #2”?" in asked
    assert "“PARRY #3” Alba: “We sail.”" in asked


@pytest.mark.parametrize("name", ["Bruno", "clerk dimsey", "DIMSEY"])
def test_a_delegate_is_found_by_any_name_and_called_again(table, name):
    table.reach_turn_two().say("bruno", "PASS")
    assert "Delegation to Bruno [Recorded]" in table.say("berta", f"DELEGATE {name}")
    assert "“COLLABORATION #2”" in table.last("bruno", "your orders")
    assert "Waiting for: Berta, Bruno" in table.say("berta", "STATUS")


@pytest.mark.parametrize("name", ["berta", "blas"])
def test_every_order_that_a_call_offers_is_understood(table, name):
    offered = re.findall("- “(.+?)”", table.reach_turn_two().last(name).text)
    assert len(offered) >= 2
    for heading in offered:
        reading = parse(f"{heading}\nSome words.", arbiter=False)
        assert (len(reading.orders), reading.problems) == (1, ()), heading


@pytest.mark.parametrize("where", ["above", "below"])
@pytest.mark.parametrize("subject", ["your orders", "Receipt", "report"])
def test_our_own_mail_quoted_without_marks_is_never_an_order(table, where, subject):
    table.reach_turn_two().say("berta", "PARRY #9\nREADY is what we are.\nHELP")
    mail = table.last("berta", subject)
    wrapped = "\n".join(textwrap.fill(line, 72) for line in mail.text.split("\n"))
    history = (
        f"From: pbem <{mail.message['Reply-To']}>\nSent: Monday\nTo: Berta\nSubject: x\n\n{wrapped}"
    )
    own = "THRUST\nWe chain the ferry."
    reply = mail.reply("")
    reply.set_content(f"{own}\n\n{history}" if where == "above" else f"{history}\n\n{own}")
    (receipt,) = table.answers(reply)
    assert re.findall(r"\* (.+) \[", receipt.text) == ["Thrust #3"]
    assert recorded(table)[-1] == "We chain the ferry."


def test_links_tokens_and_objectives_do_not_reach_an_argument(table):
    call = table.last("ana")
    objectives = "Get the whole company across, elephant included."
    table.say(
        "ana", f"THRUST\nSee {call.links[0]} or {call.message['Reply-To']}\n{objectives}\nGo."
    )
    assert recorded(table) == ["See […] or […]\n[…]\nGo."]


def test_the_token_counts_in_any_case_or_by_in_reply_to_alone(table):
    call = table.last("ana")
    table.answers(call.reply(THRUST, To=call.message["Reply-To"].upper(), In_Reply_To=None))
    table.answers(table.last("abel").reply("THRUST\nWe load it.", To="pbem@localhost"))
    assert recorded(table) == ["We hire the ferry.", "We load it."]


def test_a_mail_with_no_token_changes_nothing_but_can_be_filed_with_a_click(table):
    (notice,) = table.answers(letter(THRUST, From=address("ana"), To="pbem@localhost"))
    assert (notice.to, recorded(table)) == (address("ana"), [])
    table.new_browser().sign_in(notice.links[0]).press("Thrust")
    assert recorded(table) == ["We hire the ferry."]


def test_a_token_from_another_address_changes_nothing_and_the_seat_is_told(table):
    held, notice = table.answers(table.last("ana").reply(THRUST, From="ana@elsewhere.example"))
    assert held.to == address("marta")
    assert notice.to == address("ana")
    assert "Recorded as" not in table.browser("ana").get(ORDERS)
    assert "from another address" in notice
    assert "We hire the ferry." in notice


def test_one_players_words_never_reach_another_whose_token_they_used(table):
    notices = table.answers(table.last("berta").reply(THRUST, From=address("ana")))
    assert {mail.to: "We hire" in mail for mail in notices} == {
        address("marta"): True,
        address("ana"): True,
        address("berta"): False,
    }


def test_strangers_robots_and_bounces_get_no_answer(table):
    call = table.last("ana")
    assert not table.answers(letter(THRUST, From="x@example.net", To=f"pbem+{'a' * 24}@localhost"))
    assert not table.answers(call.reply(THRUST, Auto_Submitted="auto-replied"))
    assert not table.answers(call.reply(THRUST), sender="<>")
    assert recorded(table) == []


def test_the_same_message_twice_counts_once(table):
    first = table.last("ana").reply(THRUST)
    table.answers(first)
    table.say("ana", "THRUST\nWe swim.")
    assert not table.answers(first)
    assert recorded(table) == ["We swim."]


def test_team_talk_and_answers_to_it_stay_in_the_team(table):
    notes = table.answers(table.last("ana").reply("TEAM\nI will take the ferry."))
    assert sorted(mail.to for mail in notes) == [address(n) for n in ("abel", "alba", "ana")]
    table.say("abel", "Then I take the elephant.", subject="Team note")
    table.close()
    for seen in (table.last("marta"), table.browser("marta").get(DESK)):
        assert "take the" not in seen


def test_past_thirty_an_hour_receipts_fold_into_one_and_orders_still_count(table, clock):
    call = table.last("ana")
    for number in range(35):
        table.receive(call.reply(f"THRUST\nPlan {number}."))
    assert len(table.mails("ana", "Re: ")) == 30
    assert recorded(table) == ["Plan 34."]
    clock.shift(timedelta(minutes=16))
    (folded,) = table.mails("ana", "latest messages")
    assert "Plan 34." in folded


def test_an_argument_with_no_keyword_keeps_ready_from_closing_the_turn(table):
    receipt = table.say("ana", "I lift the ferry on my back.\n\nREADY")
    assert "You will count as ready as soon as you say yes." in receipt
    assert "Waiting for: Ana," in receipt
    assert "I lift the ferry" in table.browser("marta").get(DESK)
    assert "Ready [Recorded]" in table.say("abel", "Hello all,\n\nREADY")
    assert "Ready [Recorded]" in table.say("alba", "No ideas this week, sorry.\n\nPASS")


def test_a_teammates_draft_is_not_silently_recorded_as_a_gap(table):
    draft = "We paint the elephant grey and call it a rain cloud."
    table.say("abel", f"TEAM\n{draft}")
    receipt = table.say("alba", f"THRUST\n{draft}\nREADY")
    assert "paste them into the web form" in receipt
    assert "[Recorded]" not in receipt
    table.say("abel", "One more thought for the team.", subject="Re: ")
    assert "One more thought" not in table.browser("marta").get(DESK)


def test_an_older_mail_that_arrives_second_replaces_nothing(table, clock):
    table.reach_turn_two()
    clock.shift(timedelta(minutes=1))
    older = table.last("berta").reply("THRUST\nOlder.\nDD #2\nAlso this.")
    clock.shift(timedelta(minutes=1))
    table.say("berta", "THRUST\nNewer.")
    (receipt,) = table.answers(older)
    assert "A mail that you wrote later came first." in receipt
    assert recorded(table)[-2:] == ["Also this.", "Newer."]

    # Whatever the sender's clock says, an answer to that receipt is newer.
    table.answers(receipt.reply("THRUST\nOlder.", Date="Mon, 1 Jan 2001 00:00:00 +0000"))
    assert recorded(table)[-1] == "Older."


def test_anyone_can_have_the_latest_report_again(table):
    assert "No report has been published" in table.say("ana", "REPORT")
    table.reach_turn_two()
    again = table.answers(table.last("blas").reply("INFORME"))
    assert "Rain falls all night." in again[0]
    table.say("berta", "THRUST\nThe clerk writes:\nREPORT\nDIGEST daily\nand signs.")
    assert recorded(table)[-1] == "The clerk writes:\nREPORT\nDIGEST daily\nand signs."


def test_mail_threads_and_has_the_headers_that_bulk_mail_needs(table):
    invitation, call = table.mails("ana")
    reply = call.reply(THRUST, Message_ID=f"<{'x' * 90}@example.org>")
    (receipt,) = table.answers(reply)
    assert call.message["In-Reply-To"] == invitation.message["Message-ID"]
    assert receipt.subject == reply["Subject"]
    thread = [call.message["Message-ID"], reply["Message-ID"]]
    assert receipt.message["References"].split() == thread
    assert receipt.message["Auto-Submitted"] == "auto-replied"
    assert call.message["Auto-Submitted"] == "auto-generated"
    assert call.message["List-Id"] == "<last-ferry.pbem.localhost>"
    assert "List-Unsubscribe" not in call.message


def test_a_late_delegation_gets_its_receipt(table):
    table.reach_turn_two().close()
    assert "Delegation [Refused]" in table.say("berta", "DELEGATE bruno")
