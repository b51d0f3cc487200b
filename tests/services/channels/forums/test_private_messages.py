"""Orders by private message to the game's account on SMF."""

import re

import pytest
from sqlalchemy import select

from pbem.db.forum_login_tables import OutgoingMessage
from pbem.record.campaign_file import checked_campaign
from pbem.services.campaigns.creation import create_campaign
from pbem.services.channels.forums.message_writing import write_notice
from pbem.services.channels.forums.places import threads_of
from pbem.services.core.game import Game
from pbem.services.operations.heartbeat import note_alive
from tests.support.mails import address
from tests.support.member_forums import SmfWithMembers
from tests.support.plugins import examples
from tests.support.table import DESK
from tests.support.threads import (
    THREADS,
    THREE_DAYS,
    account_of,
    code_of,
    give_password,
    link,
    recorded,
    wait,
)


@pytest.fixture
def forum(table, serve, clock):
    """Ana, who is zora there, has sent her code by private message."""
    forum = serve(SmfWithMembers("es"))
    forum.send_message("zora", "THRUST\nFrom another game.")
    link(table, "smf", forum, **account_of(forum))
    forum.send_message("zora", f"Hola, mi código: {code_of(table, 'ana')}")
    settle(table, clock)
    return forum


def code_on(table, page):
    return re.search(r"pbem-[0-9a-f]{12}", table.browser("ana").get(page).html)[0]


def settle(table, clock):
    wait(table, clock)
    wait(table, clock, 0.5, steps=4)


def tell(table, clock, forum, text, subject="Hola", sender="zora"):
    """Returns the last answer."""
    forum.send_message(sender, text, subject)
    settle(table, clock)
    return forum.inbox(sender)[-1]


def test_a_player_plays_by_private_message_and_the_thread_learns_nothing(table, forum, clock):
    (welcome,) = forum.inbox("zora")
    assert "You now play as Ana" in welcome.text
    assert "get your calls here" in tell(table, clock, forum, "avisos").text
    forum.on_sending += ["drop"]
    asked = tell(table, clock, forum, "We bribe the ferryman with a barrel, so he waits for us.")
    assert "Shall I record this" in asked.text
    assert recorded(table) == []
    quoting = f"[quote author=heraldo]{asked.text}[/quote]\nSí"
    receipt = tell(table, clock, forum, quoting, f"Re: {asked.subject}")
    assert "Recorded" in receipt.text
    assert len(forum.inbox("zora")) == 4

    # Another member who shows the same name is a stranger, and is told so once.
    for _twice in range(2):
        forum.send_message("zora#2", "THRUST\nWe give up.")
    table.say("ana", "AHEAD\nTHRUST\nWe burn the bridge.")
    status = tell(table, clock, forum, "STATUS")
    assert "burn the bridge" in table.last("ana")
    assert "burn the bridge" not in status.text
    assert ["does not know you" in message.text for message in forum.inbox("zora#2")] == [True]
    assert recorded(table) == ["We bribe the ferryman with a barrel, so he waits for us."]
    assert "Your objectives" in table.last("ana")
    assert "Your objectives" not in status.text

    forum.write("zora", "PARRY #9\nNo.")
    settle(table, clock)
    assert "Refused" in forum.inbox("zora")[-1].text
    assert "see your" in forum.received[-1]
    assert not any("bribe" in post for post in forum.received)
    table.browser("marta").get(DESK).press("Close orders now")
    wait(table, clock, 0)
    table.publish()
    table.say("berta", "THRUST\n" + "The tent burns. " * 1200)
    table.browser("marta").get(DESK).press("Close orders now")
    wait(table, clock, 0)
    table.publish()
    with table.site.writing() as transaction:
        owed = select(OutgoingMessage.text).filter_by(kind="call", turn=3)
        assert transaction.session.scalars(owed).all() == [""]
        game = Game.load(transaction, "last-ferry")
        write_notice(game, threads_of(game)[0], game.seats["A1"], "Later", "Later news.")
    before = len(forum.inbox("zora"))
    wait(table, clock, 3, steps=12)
    first, *others, later = forum.inbox("zora")[before:]
    assert {"Turn 3: your orders" in part.subject for part in (first, others[-1])} == {True}
    assert ("post 1 of" in first.text, "Later news." in later.text) == (True, True)
    assert not any("/enter/" in message.text for message in forum.messages)
    assert "Send my calls" in table.browser("ana").get(THREADS).press("Stop my calls")


def test_a_message_counts_by_when_it_was_sent_and_the_turn_waits_for_it(table, forum, clock):
    forum.send_message("zora", "THRUST\nWe row.")
    forum.password, right, forum.new_member = "otra", forum.password, True
    forum.expire_sessions()
    wait(table, clock, THREE_DAYS + 60)
    forum.send_message("zora", "THRUST\nWe fly.")
    wait(table, clock, 20)
    assert "Close orders now" in table.browser("marta").get(DESK)
    forum.password = right
    give_password(table, forum)
    settle(table, clock)
    assert "Close orders now" not in table.browser("marta").get(DESK)
    assert "We row." in table.mails("ana", "Receipt")[0]
    assert "after orders had closed" in table.last("ana", "Receipt")
    (alert,) = table.mails("marta", "private message could not be sent")
    assert "captcha" in alert


def test_campaigns_share_an_account_and_a_message_finds_its_own(table, forum, clock):
    table.create(slug="second", title="The Last Ferry 2")
    second = table.browser("marta").get("/c/second/threads")
    second.press("Link it", {"kind": "smf", "url": forum.url, **account_of(forum)})
    table.browser("ana").get(THREADS).press("Untie")
    tell(table, clock, forum, f"{code_on(table, THREADS)} y {code_on(table, '/c/second/threads')}")
    assert ["You now play as" in message.text for message in forum.inbox("zora")] == [True] * 3

    asked = tell(table, clock, forum, "THRUST\nWe row.")
    assert "Which campaign?" in asked.subject
    assert "We row." in table.browser("ana").get("/settings/data.json").html
    assert "Which campaign?" in tell(table, clock, forum, "ese", f"Re: {asked.subject}").subject
    receipt = tell(table, clock, forum, "Es para la de ferry 2, gracias", f"Re: {asked.subject}")
    assert "We row." in receipt.text
    tell(table, clock, forum, "THRUST\nWe swim.", "para the last ferry")
    tell(table, clock, forum, "THRUST\nWe sail.", f"Re: {receipt.subject}")
    assert recorded(table) == ["We swim."]
    assert "We sail." in table.browser("marta").get("/c/second/review")
    assert forum.floods == 0

    tell(table, clock, forum, "THRUST\nNobody will place this.")
    assert (
        "is not recorded yet" in tell(table, clock, forum, "READY", f"Re: {receipt.subject}").text
    )
    table.browser("ana").get("/settings").press("Yes: Delete my account", {"words": "keep"})
    # A member gets only so many messages in an hour.
    wait(table, clock, 60)
    assert "does not know you" in tell(table, clock, forum, "the last ferry").text
    assert "Nobody will" not in table.browser("marta").get(DESK)


def test_campaigns_that_share_an_account_do_not_hold_each_other_up(table, forum, clock):
    marta, ana, zoe = ({"name": name, "email": address(name)} for name in ("marta", "ana", "zoe"))
    teams = {"A": {"players": [ana]}, "B": {"players": [zoe]}}
    tavern = {"slug": "tavern", "title": "Tavern", "arbiter": marta, "teams": teams}
    page = "/c/tavern/threads"
    with examples():
        create_campaign(table.site, checked_campaign(tavern | {"ruleset": "boasting"}), start=True)
        typed = {"kind": "smf", "url": forum.url, **account_of(forum)}
        table.browser("marta").get(page).press("Link it", typed)
        tell(table, clock, forum, code_on(table, page))
        forum.password = "otra"
        forum.expire_sessions()
        wait(table, clock)
        assert "cannot sign in" in table.browser("marta").get(page)
        table.browser("marta").get(THREADS).press("Use this account", account_of(forum))
        table.work()
        assert not table.browser("marta").get(page).soup.select(".notice.bad")

    note_alive(table.site, starting=True)
    assert "has stopped" in tell(table, clock, forum, "BOAST\nI caught a whale.", "Tavern").text
    assert "Which campaign?" in tell(table, clock, forum, "THRUST\nWe row.").subject
    tell(table, clock, forum, "ferry")
    assert recorded(table) == ["We row."]
