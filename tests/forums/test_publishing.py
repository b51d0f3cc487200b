import hmac
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from pbem.forums.connectors import PAUSE, checked_target, is_signed, publish, was_published
from pbem.forums.http import GuardedClient
from pbem.forums.posts import ForumError
from tests.support.forum_server import LOOPBACK
from tests.support.forums import FakeDiscord, FakeDiscourse, FakeReceiver

REPORT = "Turn 1: the siege of Añora begins.\n"


@pytest.fixture
def forum(serve):
    return serve(FakeDiscourse())


@pytest.fixture
def topic(forum):
    return checked_target("discourse", forum.url, forum.key, forum.username)


def test_discourse_takes_the_next_post_after_the_pause(web, forum, topic, clock):
    publish(web, topic, REPORT)
    with pytest.raises(ForumError, match="busy"):
        publish(web, topic, REPORT * 2)
    clock.shift(PAUSE["discourse"])
    publish(web, topic, REPORT * 2)
    assert forum.received == [REPORT, REPORT * 2]


def test_a_wrong_key_is_denied(web, topic):
    with pytest.raises(ForumError, match="denied"):
        publish(web, replace(topic, key="wrong"), REPORT)


@pytest.mark.parametrize(("trick", "arrived"), [("timeout", True), ("drop", True), ("down", False)])
def test_after_no_answer_discourse_tells_whether_the_post_arrived(
    web, forum, topic, trick, arrived
):
    forum.write("ana", REPORT)
    forum.mischief.append(trick)
    with pytest.raises(ForumError, match="no_answer"):
        publish(GuardedClient(LOOPBACK, 0.5), topic, REPORT)
    assert was_published(web, topic, REPORT) is arrived


def test_a_post_in_doubt_is_found_however_many_have_followed_it(web, forum, topic, clock):
    for _old in range(250):
        forum.write("ana", "Banter")
    clock.shift(timedelta(days=1))
    tried_at = datetime.now(UTC)
    publish(web, topic, REPORT)
    for _new in range(60):
        forum.write("ana", "Banter")
    assert was_published(web, topic, REPORT, tried_at) is True
    assert was_published(web, topic, REPORT * 2, tried_at) is False
    for _new in range(200):
        forum.write("ana", "Banter")
    assert was_published(web, topic, REPORT, tried_at) is None


def test_discord_is_told_to_mention_nobody_and_embed_nothing(serve, web):
    discord = serve(FakeDiscord())
    place = checked_target("discord", f"{discord.url}?thread_id=5")
    publish(web, place, "@everyone")
    [request] = discord.requests
    assert request.query == "thread_id=5&wait=true"
    assert json.loads(request.body) == {
        "content": "@everyone",
        "allowed_mentions": {"parse": []},
        "flags": 4,
    }
    assert was_published(web, place, "@everyone") is None


def test_discord_refusals_are_told_apart(serve, web):
    discord = serve(FakeDiscord())
    discord.mischief += ["busy", "gone"]
    seen = []
    for _ in range(3):
        with pytest.raises(ForumError) as raised:
            publish(web, checked_target("discord", discord.url), "x" * 2001)
        seen.append((raised.value.cause, raised.value.retry_after))
    assert seen == [("busy", timedelta(seconds=2.5)), ("gone", None), ("rejected", None)]


def test_a_webhook_is_signed_with_its_time(serve, web):
    receiver = serve(FakeReceiver())
    place = checked_target("webhook", receiver.url, "secret")
    publish(web, place, '{"turn": "uñ"}')
    [(headers, body)] = receiver.received
    signed = hmac.new(b"secret", headers["Pbem-Timestamp"].encode() + b"." + body, "sha256")
    assert headers["Pbem-Signature"] == f"sha256={signed.hexdigest()}"
    assert json.loads(body) == {"turn": "uñ"}
    assert was_published(web, place, "{}") is False


def test_only_the_secret_signs_an_incoming_hook():
    def header(secret):
        return f"sha256={hmac.new(secret, b'{}', 'sha256').hexdigest()}"

    assert is_signed("secret", b"{}", header(b"secret"))
    assert not is_signed("secret", b"{ }", header(b"secret"))
    assert not is_signed("secret", b"{}", "sha256=ñ")
    assert not is_signed("", b"{}", header(b""))
