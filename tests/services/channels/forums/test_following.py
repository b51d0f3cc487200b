import hashlib
import hmac

import pytest

from pbem.reports.forum_posts import OWN_MARK
from pbem.services.campaigns.creation import cancel_campaign
from tests.support.forums import FakeDiscourse, FakePhpbb, FakeSmf
from tests.support.mails import address
from tests.support.table import DESK, HOME
from tests.support.threads import LONG, THREADS, THREE_DAYS, code_of, link, recorded, wait


def threads(table):
    return table.browser("marta").get(THREADS)


def test_a_code_ties_one_account_and_its_posts_are_orders(table, joined, clock):
    forum = joined("discourse", FakeDiscourse(), summaries="yes")
    assert "zora" in table.last("ana", "now posts for your seat")
    forum.write("thief", f"{code_of(table, 'ana')}\nTHRUST\nWe surrender.")
    forum.write("zora", "[quote]\nTHRUST\nQuoted.\n[/quote]\n**THRUST**\nWe hire the ferry.")
    table.say("abel", "THRUST\nA private plan.")
    wait(table, clock, 3, steps=3)
    assert recorded(table) == ["A private plan.", "We hire the ferry."]
    assert "[Recorded]" in table.last("ana")
    assert "We surrender." in threads(table)
    assert "recorded" in forum.received[-1]
    assert "Abel" not in forum.received[-1]


def test_an_edit_rewrites_until_the_deadline_and_is_only_shown_after_it(table, joined, clock):
    forum = joined("discourse", FakeDiscourse())
    number = forum.write("zora", "THRUST\nWe swim.")
    wait(table, clock)
    forum.edit(number, "Second thoughts.")
    wait(table, clock)
    assert recorded(table) == []
    forum.edit(number, "THRUST\nWe wade.")
    wait(table, clock)
    forum.edit(number, "THRUST\nWe row.")
    wait(table, clock, THREE_DAYS)
    forum.edit(number, "THRUST\nWe fly.")
    wait(table, clock, 15)
    desk = table.browser("marta").get(DESK)
    assert "We row." in desk
    assert not any(text in desk for text in ("We swim.", "We wade.", "We fly."))
    assert "We fly." in threads(table)
    assert table.mails("ana", "changes nothing")


def test_a_new_turn_does_not_wait_out_the_slow_reading_of_the_review(table, joined, clock):
    forum = joined("discourse", FakeDiscourse())
    table.close()
    wait(table, clock)
    table.publish()
    forum.write("bea", f"{code_of(table, 'berta')}\nTHRUST\nWe seize the tent.")
    wait(table, clock)
    assert recorded(table) == ["We seize the tent."]


def test_the_thread_is_read_once_more_before_orders_close(table, joined, clock):
    forum = joined("discourse", FakeDiscourse())
    table.say("abel", "PASS")
    wait(table, clock, THREE_DAYS - 3)
    forum.write("zora", "THRUST\nJust in time.")
    forum.mischief += ["down"]
    wait(table, clock, 1)
    assert table.mails("marta", "cannot close")
    assert "cannot be read" in threads(table)
    forum.write("zora", "THRUST\nToo late.")
    wait(table, clock, 1)
    assert "Just in time." in table.last("marta")
    assert "after orders had closed" in table.mails("ana", "needs mending")[-1]


def test_a_post_that_tells_no_time_near_the_deadline_is_the_arbiters_call(table, joined, clock):
    forum = joined("smf", FakeSmf(version="2.0"))
    table.say("abel", "PASS")
    wait(table, clock, THREE_DAYS - 3)
    forum.write("zora", "THRUST\nAbout then.")
    wait(table, clock, 6, steps=3)
    assert "awaits you on the Forums page" in table.browser("marta").get(DESK).press("Preview")
    threads(table).press("Confirm")
    assert "About then." in table.browser("marta").get(DESK)


def test_a_display_name_needs_confirming_and_a_late_edit_does_not_count(table, joined, clock):
    forum = joined("phpbb", FakePhpbb(statistics=False))
    table.say("abel", "PASS")
    number = forum.write("zora", "THRUST\nWe row.")
    wait(table, clock)
    assert recorded(table) == []
    assert table.mails("marta", "Forum posts await you")
    wait(table, clock, THREE_DAYS)
    forum.edit(number, "THRUST\nWe fly.")
    wait(table, clock, 15)
    threads(table).press("Confirm")
    desk = table.browser("marta").get(DESK)
    assert "We row." in desk
    assert "We fly." not in desk


def test_the_arbiter_ties_an_account_by_confirming_its_post(table, joined, clock):
    forum = joined("smf", FakeSmf())
    forum.write("strongman", "THRUST\nI lift the elephant.")
    wait(table, clock)
    threads(table).press("Confirm", {"seat": "A2"})
    forum.write("strongman", "THRUST\nI lift the ferry.")
    wait(table, clock)
    assert recorded(table) == ["I lift the ferry."]


@pytest.mark.parametrize("printpage", [True, False])
def test_a_cut_post_is_had_whole_or_not_at_all(table, joined, clock, printpage):
    joined("smf", FakeSmf(printpage=printpage)).write("zora", LONG)
    wait(table, clock)
    assert recorded(table) == ([LONG.removeprefix("THRUST\n")] if printpage else [])
    assert ("only its beginning" in threads(table)) != printpage
    assert bool(table.mails("ana", "could not be read")) != printpage


def test_the_arbiter_hears_once_of_posts_that_left_the_feed_unread(table, joined, clock):
    forum = joined("phpbb", FakePhpbb())
    for count, alerts in ((10, 0), (10, 0), (16, 1), (0, 1)):
        for _post in range(count):
            forum.write("onlooker", "Go on!")
        wait(table, clock)
        assert len(table.mails("marta", "may have been missed")) == alerts
    assert "may have been missed" not in threads(table).press("I have read it")


def test_our_own_posts_are_never_orders(table, joined, clock):
    forum = joined("smf", FakeSmf())
    for author in ("marta", "zora"):
        forum.write(author, f"THRUST\nWrite your argument.\n{OWN_MARK}")
    wait(table, clock)
    assert recorded(table) == []
    assert threads(table).text.count("one of our own posts") == 1
    assert "Confirm" not in threads(table)


def test_a_seats_last_holder_no_longer_posts_for_it(table, joined, clock):
    forum = joined("discourse", FakeDiscourse())
    typed = {"name": "Nora", "email": address("nora")}
    table.browser("marta").get(f"{HOME}/seats").press("Offer", typed, 'form[action$="/A1"]')
    forum.write("zora", "THRUST\nI am still here.")
    wait(table, clock)
    assert recorded(table) == []
    assert code_of(table, "nora") in table.browser("nora").get(THREADS).html
    forum.write("norita", f"{code_of(table, 'nora')}\nTHRUST\nI am new.")
    wait(table, clock)
    assert recorded(table) == ["I am new."]
    assert "first post this code" in table.browser("nora").get(THREADS).press("Untie")


def test_only_a_signed_webhook_has_the_thread_read_early(table, joined, clock):
    secret, body = "sixteen-characters", b'{"post": {}}'
    forum = joined("discourse", FakeDiscourse(), secret=secret)
    forum.write("zora", "THRUST\nAt once.")
    for key, status, standing in (("another", 404, []), (secret, 204, ["At once."])):
        signature = "sha256=" + hmac.new(key.encode(), body, hashlib.sha256).hexdigest()
        headers = {"X-Discourse-Event-Signature": signature}
        answer = table.app.test_client().post("/hooks/1", data=body, headers=headers)
        wait(table, clock, 0.2)
        assert (answer.status_code, recorded(table)) == (status, standing)


def test_a_post_in_time_is_not_lost_when_orders_close_on_an_unread_thread(table, joined, clock):
    forum = joined("discourse", FakeDiscourse())
    table.say("abel", "PASS")
    wait(table, clock, THREE_DAYS - 3)
    forum.write("zora", "THRUST\nJust in time.")
    forum.mischief += ["down"]
    wait(table, clock, 1)
    forum.write("zora", "THRUST\nToo late.")
    table.close()
    wait(table, clock, 1)
    assert "Too late." not in threads(table)
    threads(table).press("Confirm")
    assert "Just in time." in table.browser("marta").get(DESK)


def test_a_lobby_takes_no_posted_order_and_can_be_called_off(make_table, serve, clock):
    table, forum = make_table(forum_networks="127.0.0.1").create(start=False), serve(FakeSmf())
    link(table, "smf", forum)
    forum.write("zora", f"{code_of(table, 'ana')}\nTHRUST\nToo early.")
    forum.write("onlooker", "THRUST\nMe too.")
    wait(table, clock)
    assert "has not started" in table.last("ana")
    cancel_campaign(table.site, 1, "last-ferry")
    wait(table, clock)
    assert "called off" in table.last("ana")
