"""A player's time runs only while they can act."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from pbem.db.server_tables import Heartbeat
from pbem.db.tables import Campaign
from pbem.services.accounts.people import send_sign_in_link
from pbem.services.operations.heartbeat import note_alive
from tests.services.seats.test_seats import offer
from tests.support.mails import address
from tests.support.server import Sink
from tests.support.table import DESK, EVERYONE, HOME, ORDERS, TEAM_A

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


def campaign(table):
    with table.site.reading() as reading:
        found = reading.session.scalars(select(Campaign)).one()
        found.missed = {seat.name: seat.missed_turns for seat in found.seats if seat.missed_turns}
        return found


def about(length, expected):
    return abs(length - expected) < MINUTE


def wait(table, clock, length, times=1):
    for _time in range(times):
        clock.shift(length)
        table.work()


def browser_of(table, sink, name):
    browser = table.new_browser()
    browser.sign_in(sink.to(name)[0].links[0])
    return browser


def test_the_clock_waits_for_calls_that_cannot_leave(make_table, clock):
    sink = Sink()
    with sink.running():
        table = make_table(smtp_url=sink.url).create(start=False)
        for name in EVERYONE[1:]:
            browser_of(table, sink, name).get(HOME).press("Aceptar" if name == "blas" else "Accept")
        table.work()
    marta = browser_of(table, sink, "marta")
    marta.get(DESK).press("first turn")
    first_deadline = campaign(table).deadline
    wait(table, clock, HOUR)
    assert "not been able to mail the call to Ana, Abel, Alba" in marta.get(DESK)
    wait(table, clock, DAY, times=8)
    assert (campaign(table).phase, campaign(table).missed) == ("orders", {})
    ana = browser_of(table, sink, "ana")
    assert "Orders stay open" in ana.get(HOME)
    assert "We set out." in ana.get(ORDERS).press("wait for me", {"text.thrust.new": "We set out."})

    back = Sink(sink.port)
    with back.running():
        wait(table, clock, 15 * MINUTE)
    assert about(campaign(table).deadline - first_deadline, 8 * DAY + HOUR + 15 * MINUTE)
    assert len([mail for mail in back.to("abel") if "late in mailing" in mail]) == 1
    assert "not been able" not in marta.get(DESK)


def test_the_arbiter_hears_of_one_refused_player_and_the_table_plays_on(make_table, clock):
    class Blocking(Sink):
        async def handle_RCPT(self, server, session, envelope, recipient, options):  # noqa: N802
            envelope.rcpt_tos.append(recipient)
            return "550 5.7.1 Blocked" if recipient == address("ana") else "250 OK"

    with Blocking().running() as sink:
        table = make_table(smtp_url=sink.url).create()
        wait(table, clock, MINUTE)
        (warning,) = [mail for mail in sink.to("marta") if "Ana" in mail.subject]
        assert "reach" in warning.subject + warning.text
        browser_of(table, sink, "abel").get(ORDERS).press("ready", {"text.thrust.new": "We row."})
        wait(table, clock, 3 * DAY)
    assert (campaign(table).phase, campaign(table).missed) == ("narration", {"Alba": [1]})


def test_a_provider_that_refuses_everyone_blames_no_player(make_table, clock):
    class OverQuota(Sink):
        async def handle_RCPT(self, server, session, envelope, recipient, options):  # noqa: N802
            envelope.rcpt_tos.append(recipient)
            return "550 5.4.5 Daily sending quota exceeded" if len(self.mails) >= 7 else "250 OK"

    with OverQuota().running() as sink:
        table = make_table(smtp_url=sink.url).create()
        wait(table, clock, DAY, times=7)
    assert campaign(table).phase == "orders"
    assert not any(seat.person.bounced_at for seat in campaign(table).seats)


def test_sign_in_mail_has_a_small_share_and_game_mail_goes_first(make_table, sink, clock):
    table = make_table(smtp_url=sink.url, send_rate="40/d").create(start=False)
    for _hour in range(3):
        for name in EVERYONE * 5:
            send_sign_in_link(table.site, address(name), "/")
        wait(table, clock, HOUR)
    assert len(sink.mails) == len(EVERYONE) + 4
    table.create(slug="second", title="Second")
    assert [name for name in TEAM_A if "your orders" in sink.to(name)[-1].subject] == list(TEAM_A)


def test_a_sleep_through_most_of_a_turn_is_given_back(table, clock):
    table.say("abel", "PASS")
    note_alive(table.site)
    before = campaign(table).deadline
    clock.shift(3 * DAY - 5 * MINUTE)
    note_alive(table.site)
    assert about(campaign(table).deadline - before, 3 * DAY - 5 * MINUTE)
    assert "was down for part of the turn" in table.last("ana", "more time")


def test_a_short_restart_in_mid_turn_moves_nothing(table, clock):
    note_alive(table.site)
    before = campaign(table).deadline
    clock.shift(10 * MINUTE)
    note_alive(table.site, starting=True)
    assert campaign(table).deadline == before and not table.mails(subject="more time")


def send_back(table, length="2h"):
    table.say("ana", "THRUST\nWe fly.")
    table.close()
    asked = {"text.question.1": "How?", "length.1": length}
    table.browser("marta").get(DESK).press("Send #1 back", asked)
    table.work()


def test_a_sleep_over_the_end_of_a_second_chance_is_given_back(table, clock):
    send_back(table)
    note_alive(table.site)
    clock.shift(5 * HOUR)
    note_alive(table.site)
    wait(table, clock, 2 * HOUR - 5 * MINUTE)
    assert "[Recorded]" in table.say("ana", "THRUST\nWe fly from the cannon.")
    wait(table, clock, 10 * MINUTE)
    assert "after orders had closed" in table.say("ana", "THRUST\nOnce more.")


@pytest.mark.parametrize("path", ["/", HOME, ORDERS])
def test_a_second_chance_shows_its_deadline_on_every_page(table, clock, path):
    send_back(table)
    page = table.browser("ana").get(path)
    assert page.html.count("You can change your orders until Monday, March 1, 2027, 20:00") == 1
    assert "Orders are closed" not in page


def test_a_pause_in_a_review_says_what_is_true_and_gives_back_what_it_took(table, clock):
    table.say("ana", "THRUST\nWe fly.")
    table.close()
    marta = table.browser("marta")
    marta.get(DESK).press("Pause")
    assert "paused. Orders are closed." in table.browser("abel").get(HOME)
    clock.shift(DAY)
    marta.get(DESK).press("Send #1 back", {"text.question.1": "How?", "length.1": "2h"})
    assert "orders can still be sent" in table.browser("ana").get(HOME)
    clock.shift(HOUR)
    marta.get(DESK).press("Resume")
    assert "until Tuesday, March 2, 2027, 21:00" in table.browser("ana").get(HOME)


def test_a_pause_of_seconds_adds_seconds(empty_table, clock):
    table = empty_table.create(deadline_hour=21)
    before = campaign(table).deadline
    for _time in range(3):
        table.browser("marta").get(DESK).press("Pause")
        clock.shift(timedelta(seconds=5))
        table.browser("marta").get(DESK).press("Resume")
    assert about(campaign(table).deadline - before, timedelta())


def test_a_report_just_after_the_usual_hour_adds_no_day(empty_table, clock):
    table = empty_table.create(deadline_hour=18)
    table.close()
    clock.shift(10 * MINUTE)
    table.publish()
    assert "Thursday, March 4, 2027, 18:00" in table.last("berta", "your orders")


def test_a_clock_that_jumped_a_year_ahead_does_no_lasting_harm(table, clock):
    note_alive(table.site)
    before = campaign(table).deadline
    clock.shift(365 * DAY)
    note_alive(table.site)
    table.say("ana", "THRUST\nWe set out.")
    clock.shift(-365 * DAY + MINUTE)
    note_alive(table.site)
    assert abs(campaign(table).deadline - before) < 2 * MINUTE
    clock.shift(MINUTE)
    assert "[Recorded]" in table.say("ana", "THRUST\nWe set out at dawn.")
    wait(table, clock, 3 * DAY + HOUR)
    assert "at dawn" in table.last("marta", "review")


def test_a_clock_that_goes_back_as_a_turn_opens_makes_no_order_late(table, clock):
    note_alive(table.site)
    clock.shift(-HOUR)
    note_alive(table.site)
    assert "[Recorded]" in table.say("ana", "THRUST\nWe set out.")
    clock.shift(MINUTE)
    assert "[Recorded]" in table.say("ana", "THRUST\nWe set out at dawn.")


@pytest.fixture
def stuck(make_table, clock):
    """Turn 2 has opened for team B while no mail can leave. Returns the table and its sink."""
    sink = Sink()
    with sink.running():
        table = make_table(smtp_url=sink.url).create()
        marta = browser_of(table, sink, "marta")
        marta.get(DESK).press("Close orders now")
        table.work()
    marta.get(DESK).press("Preview").press("Publish and mail")
    note_alive(table.site)
    table.work()
    return table, sink


def time_left_once_mail_leaves(table, sink, clock):
    with Sink(sink.port).running():
        wait(table, clock, 15 * MINUTE)
    return campaign(table).deadline - datetime.now(UTC)


def test_an_outage_does_not_wipe_out_what_stuck_calls_are_owed(stuck, clock):
    table, sink = stuck
    wait(table, clock, 68 * HOUR)
    with table.site.writing() as transaction:
        transaction.session.get(Heartbeat, 1).at = transaction.now
    clock.shift(90 * MINUTE)
    note_alive(table.site, starting=True)
    assert abs(time_left_once_mail_leaves(table, sink, clock) - 3 * DAY) < 20 * MINUTE


def test_nor_does_a_pause_or_a_first_try_from_the_web(stuck, clock):
    table, sink = stuck
    wait(table, clock, 4 * DAY)
    for name in ("berta", "bruno", "blas"):
        form = browser_of(table, sink, name).get(ORDERS)
        form.press("sin terminar" if name == "blas" else "wait for me", {"text.thrust.new": name})
    table.work()
    marta = browser_of(table, sink, "marta")
    assert "Close orders now" not in marta.get(DESK).press("Pause")
    clock.shift(20 * MINUTE)
    marta.get(DESK).press("Resume")
    assert abs(time_left_once_mail_leaves(table, sink, clock) - 3 * DAY) < 20 * MINUTE


def test_a_second_chance_starts_when_its_question_leaves(make_table, clock):
    sink = Sink()
    with sink.running():
        table = make_table(smtp_url=sink.url).create()
        marta, ana = browser_of(table, sink, "marta"), browser_of(table, sink, "ana")
        ana.get(ORDERS).press("wait for me", {"text.thrust.new": "We fly."})
        marta.get(DESK).press("Close orders now")
        table.work()
    marta.get(DESK).press("Send #1 back", {"text.question.1": "How?", "length.1": "2h"})
    wait(table, clock, HOUR, times=3)
    assert "not been able to mail the call to Ana" in marta.get(DESK)
    with Sink(sink.port).running() as back:
        wait(table, clock, 15 * MINUTE)
        assert "until Monday, March 1, 2027, 23:15" in back.to("ana")[-1].subject
        wait(table, clock, 2 * HOUR + MINUTE)
    assert "text.thrust.1" not in ana.get(ORDERS).fields()


def test_a_digest_reader_hears_at_once_that_a_pause_is_over(table, clock):
    table.say("abel", "DIGEST daily")
    table.browser("marta").get(DESK).press("Pause")
    clock.shift(7 * DAY)
    table.browser("marta").get(DESK).press("Resume")
    assert "The pause is over" in table.last("abel")


def test_no_more_time_is_promised_if_everyone_got_ready_in_the_pause(table):
    table.browser("marta").get(DESK).press("Pause")
    for name in TEAM_A:
        table.say(name, "PASS")
    table.browser("marta").get(DESK).press("Resume")
    assert table.mails("marta", "review") and not table.mails(subject="more time")


def test_time_that_is_given_back_is_not_spent_on_rest_days(empty_table, clock):
    table = empty_table.create(rest_days=["saturday", "sunday"])
    table.browser("marta").get(DESK).press("Pause")
    clock.shift(4 * DAY)
    table.browser("marta").get(DESK).press("Resume")
    assert "Wednesday, March 10, 2027, 18:00" in table.last("ana", "more time")


def test_a_brief_stop_does_not_start_the_grace_again(empty_table, clock):
    table = empty_table.create(grace="12h")
    table.say("abel", "PASS")
    before = campaign(table).closes_at
    clock.shift(3 * DAY + 2 * HOUR)
    table.browser("marta").get(DESK).press("Pause").press("Resume")
    note_alive(table.site)
    clock.shift(3 * MINUTE)
    note_alive(table.site, starting=True)
    assert about(campaign(table).closes_at - before, timedelta())


def test_a_player_who_came_in_at_the_last_minute_has_missed_nothing(table, clock):
    table.say("abel", "PASS")
    wait(table, clock, 3 * DAY - 10 * MINUTE)
    offer(table, "A1", "Nora")
    table.work()
    wait(table, clock, HOUR)
    assert campaign(table).missed == {"Alba": [1]}
