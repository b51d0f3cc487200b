import hashlib
import hmac
import json

import pytest

from pbem.forums.http import GuardedClient
from pbem.services.channels.forums.setup import forum_setup
from tests.support.forum_server import LOOPBACK
from tests.support.forums import FakeDiscord, FakeDiscourse, FakeReceiver, FakeSmf
from tests.support.table import EVERYONE, HOME
from tests.support.threads import THREADS, link, wait


def test_linking_is_announced_and_shows_no_key(table, serve, caplog):
    forum, channel = serve(FakeDiscourse()), serve(FakeDiscord())
    channel.mischief += ["gone"]
    refused = link(table, "discourse", forum, key="a-mistyped-key").expect(422)
    assert "refuses access" in refused
    link(table, "discourse", forum, secret="a-secret-for-the-hook")
    for name in EVERYONE:
        warning = "Tus rivales pueden leer" if name == "blas" else "opponents can read orders"
        assert warning in table.last(name)
    link(table, "discord", channel)
    table.work()
    pages = [table.browser(name).get(THREADS) for name in ("marta", "ana")]
    pages += [
        refused,
        *map(table.browser("marta").get, ("/settings/data.json", f"{HOME}/record.json")),
    ]
    everything = [caplog.text, *(page.html for page in pages), *(m.text for m in table.mails())]
    for secret in (forum.key, "secret-token", "a-mistyped-key", "a-secret-for-the-hook"):
        assert not any(secret in text for text in everything)


def test_a_private_address_is_refused_unless_the_host_allows_it(make_table, serve):
    table, forum, channel = make_table().create(), serve(FakeSmf()), serve(FakeDiscord())
    assert "private network" in link(table, "smf", forum)
    link(table, "discord", channel)
    table.work()
    assert "private network" in table.browser("marta").get(THREADS)
    assert forum.requests == channel.requests == []


@pytest.mark.parametrize("trouble", ["busy", "down", "drop", "timeout"])
def test_discourse_gets_each_post_once_and_in_order(table, serve, clock, trouble):
    forum_setup(table.site).client = GuardedClient(
        LOOPBACK, seconds=1 if trouble == "timeout" else 20
    )
    forum = serve(FakeDiscourse())
    link(table, "discourse", forum)
    forum.mischief += [trouble]
    table.reach_turn_two()
    asked = len(forum.requests)
    wait(table, clock, 0.3)
    assert len(forum.requests) == asked
    wait(table, clock, 7, steps=20)
    warning, first_call, report, second_call = forum.received
    assert "opponents can read" in warning
    assert "Turn 1" in first_call
    assert "Rain falls all night" in report
    assert "Turn 2" in second_call
    assert not any("whole company" in text or "/enter/" in text for text in forum.received)


@pytest.mark.parametrize(("choice", "copies"), [("Skip it", 1), ("Send it again", 2)])
def test_a_discord_post_with_no_answer_waits_for_the_arbiter(table, serve, clock, choice, copies):
    channel = serve(FakeDiscord())
    channel.mischief += ["drop"]
    link(table, "discord", channel)
    table.reach_turn_two()
    wait(table, clock, 10, steps=3)
    (call,) = channel.received
    assert table.mails("marta", "not reaching Discord")
    table.browser("marta").get(THREADS).press(choice)
    wait(table, clock, 1, steps=6)
    assert channel.received.count(call) == copies
    assert any("Rain falls all night" in text for text in channel.received)


def test_a_webhook_is_signed_and_a_repeat_keeps_its_id(table, serve, clock):
    receiver, secret = serve(FakeReceiver()), "sixteen-characters"
    receiver.mischief += ["drop"]
    assert "needs 16 characters" in link(table, "webhook", receiver)
    link(table, "webhook", receiver, secret=secret)
    table.reach_turn_two()
    wait(table, clock)
    for headers, body in receiver.received:
        signed = f"{headers['Pbem-Timestamp']}.".encode() + body
        expected = hmac.new(secret.encode(), signed, hashlib.sha256).hexdigest()
        assert headers["Pbem-Signature"] == f"sha256={expected}"
    first, *events = [json.loads(body) for _headers, body in receiver.received]
    assert first == events[0]
    assert [(e["event"], e["turn"]) for e in events] == [("closed", 1), ("report", 1), ("call", 2)]


def test_an_unlinked_thread_gets_nothing_more(table, serve, clock):
    forum = serve(FakeDiscourse())
    link(table, "discourse", forum)
    table.browser("marta").get(THREADS).press("Unlink")
    asked = len(forum.requests)
    table.reach_turn_two()
    wait(table, clock, 20)
    assert len(forum.requests) == asked
    assert table.mails("berta", "no longer played in")
