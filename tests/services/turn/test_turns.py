import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from pbem.dice import commitment
from pbem.services.turn import tasks
from tests.support.table import DESK, EVERYONE, HOME, ORDERS, TEAM_A, TEAM_B

TURN = timedelta(days=3, seconds=5)


def recipients(table, subject):
    return sorted(mail.to.partition("@")[0] for mail in table.mails(subject=subject))


def test_only_the_acting_team_is_called(table):
    assert recipients(table, "Turn 1: your orders") == sorted(TEAM_A)


def test_a_call_holds_all_that_it_takes_to_act(table):
    call = table.reach_turn_two().last("bruno", "your orders")
    assert call.preview.startswith("Rain falls all night.")
    assert "Finish the inventory" in call
    assert "We hire the ferry" in call.text.split("An example answer")[0]
    assert "Thursday, March 4, 2027, 18:00 (London time)" in call
    offered = re.findall("- “(.+?)”", call.text)
    assert offered == ["PARRY #1", "DESPERATE DEFENCE #1", "THRUST", "READY"]
    assert "Your answer to #1" in table.new_browser().sign_in(call.links[0])
    assert re.search('href="(.+?)"', call.html)[1] == call.links[0]


def test_each_person_reads_their_own_language_and_hour(table):
    call = table.reach_turn_two().last("blas")
    assert "Turno 2: te toca jugar" in call.subject
    assert "jueves, 4 de marzo de 2027, 13:00 (hora de Bogotá)" in call
    assert "“EMPUJAR”" in call


def test_the_report_reveals_the_secret_that_the_call_promised(table):
    (promised,) = re.findall(r"commitment: (\w+)", table.last("ana").text)
    (secret,) = re.findall(r"secret: (\w+)", table.reach_turn_two().last("ana", "report").text)
    assert commitment(secret) == promised


def test_orders_close_once_everyone_is_ready_and_not_before(table):
    table.say("ana", "THRUST\nWe set out.")
    table.say("abel", "PASS")
    table.say("alba", "READY")
    assert not table.mails("marta", "review")
    table.say("ana", "READY")
    assert "We set out." in table.last("marta", "review")


def test_an_order_without_ready_counts_at_the_deadline(table, clock):
    table.say("ana", "THRUST\nWe set out.")
    table.say("abel", "PASS")
    clock.shift(TURN)
    assert "We set out." in table.last("marta", "review")
    assert recipients(table, "orders are closed") == ["alba", "ana"]
    assert not table.mails(subject="more time")


def test_a_silent_turn_is_extended_once_and_everyone_is_told(table, clock):
    clock.shift(TURN)
    assert recipients(table, " 1: m") == sorted(EVERYONE)
    assert "Sunday, March 7, 2027, 18:00" in table.last("ana", "more time")
    assert not table.mails("marta", "review")
    clock.shift(TURN)
    assert table.mails("marta", "review")
    assert len(table.mails("ana", "more time")) == 1


def test_an_order_just_after_a_silent_deadline_falls_in_the_extension(table, clock):
    reply = table.last("ana").reply("THRUST\nWe set out.")
    clock.shift(TURN)
    table.receive(reply)
    assert "[Recorded]" in table.last("ana", "Re: ")
    assert not table.mails("marta", "review")


def test_a_late_form_does_not_make_silence_of_mail_that_is_still_unread(table, clock):
    form = table.browser("abel").get(ORDERS)
    table.receive(table.last("ana").reply("THRUST\nIn time."))
    clock.shift(TURN)
    form.press("Send", {"text.thrust.new": "Too late."})
    assert "In time." in table.last("marta", "review")
    assert not table.mails("ana", "more time")


def test_an_order_counts_by_when_it_arrived_however_late_it_is_read(table, clock):
    table.say("abel", "PASS")
    early = table.last("ana").reply("THRUST\nIn time.")
    late = table.last("alba").reply("THRUST\nToo late.")
    table.receive(early)
    clock.shift(TURN)
    table.receive(late)
    tasks.close_orders(table.site, 1)
    review = table.last("marta", "review")
    assert "In time." in review
    assert "Too late." not in review
    assert "after orders had closed" in table.last("alba", "Receipt")
    assert "Too late." in table.browser("alba").get(ORDERS)


def test_tasks_that_run_twice_at_once_act_once(table, clock):
    table.reach_turn_two().say("bruno", "PARRY #1\nThe ferryman is our cousin.")
    clock.shift(TURN)
    with ThreadPoolExecutor(4) as workers:
        list(workers.map(lambda _: tasks.close_orders(table.site, 1), range(4)))
        ratings = {"strength.3": "weak", "scope.3": "c", "precondition.2": "met"}
        table.browser("marta").get(DESK).press("roll", ratings)
        list(workers.map(lambda _: tasks.roll(table.site, 1), range(4)))
    assert len(table.mails("marta", "Turn 2 awaits")) == 1
    assert "The story" in table.browser("marta").get(DESK)


def test_the_arbiter_can_extend_but_not_twice_by_one_click(table):
    desk = table.browser("marta").get(DESK)
    desk.press("Extend", {"length": "2d"})
    desk.press("Extend", {"length": "2d"})
    assert "has changed" in desk.press("Extend", {"length": "1d"})
    assert "Saturday, March 6, 2027" in table.last("ana", "more time")
    assert "a unit" in table.browser("marta").get(DESK).press("Extend", {"length": "soon"})


def test_the_special_turn_awaits_only_those_with_something_to_answer(empty_table):
    table = empty_table.create(rounds=1)
    table.close()
    table.publish()
    table.say("berta", "THRUST\nWe seize the tent.")
    table.close()
    table.publish({"assign.1": "A3"})
    assert "Waiting for: Alba." in table.last("ana", "Turn 2: the report")
    assert [mail.to for mail in table.mails(subject="Turn 3: your orders")] == ["alba@example.org"]
    assert "no thrusts" in table.say("alba", "THRUST\nWe flee.")
    table.say("alba", "PASS")
    assert table.mails("marta", "Turn 3 awaits")


def test_a_collapse_ends_the_campaign_with_no_verdict_and_no_call(table):
    table.say("ana", "THRUST\nWe set out.")
    table.close()
    table.publish({"morale.A": "-8", "text.morale.A": "The tent burns."})
    assert "Victory: The Bailiffs." in table.last("ana", "the report · The end")
    assert "[Void]" in table.last("berta")
    assert "no more turns" in table.say("berta", "THRUST\nWe gloat.")
    assert "The campaign is over." in table.browser("marta").get(DESK)


def test_without_start_players_accept_and_the_arbiter_opens_the_first_turn(empty_table):
    table = empty_table.create(start=False)
    assert "has not started" in table.say("ana", "THRUST\nWe set out.")
    assert "Seat accepted" in table.say("abel", "READY")
    table.browser("alba").get(HOME).press("Accept the seat")
    assert not table.mails("marta", "Everyone")
    for name in TEAM_B:
        table.say(name, "LISTO")
    assert not table.mails(subject="your orders")
    table.new_browser().sign_in(table.last("marta", "Everyone").links[0]).press("Open the first")
    assert recipients(table, "your orders") == sorted(TEAM_A)
