import pytest

from pbem.forums.connectors import checked_target
from pbem.forums.posts import ForumError

SITE = "https://forum.test"


@pytest.mark.parametrize(
    ("kind", "pasted", "kept"),
    [
        ("discourse", "/t/the-siege/12/7?u=ana", "/t/12"),
        ("discourse", "/t/12/7", "/t/12"),
        ("discourse", "/club/t/2027-siege/12", "/club/t/12"),
        ("phpbb", "/bb/viewtopic.php?f=2&t=7&sid=abc#p9", "/bb/viewtopic.php?t=7"),
        ("phpbb", "/app.php/feed/topic/7", "/viewtopic.php?t=7"),
        ("smf", "/index.php?PHPSESSID=abc&topic=7.15", "/index.php?topic=7.0"),
        ("smf", "/smf/index.php/topic,7.0.html", "/smf/index.php?topic=7.0"),
        ("smf", "/smf/?topic=7.msg31#msg31", "/smf/index.php?topic=7.0"),
        ("discord", "/api/webhooks/1/a-b?wait=0&thread_id=5", "/api/webhooks/1/a-b?thread_id=5"),
        ("webhook", "/hook?a=1#top", "/hook?a=1"),
    ],
)
def test_an_address_is_taken_as_people_paste_it(kind, pasted, kept):
    place = checked_target(kind, f" {SITE}{pasted}\n")
    assert place.url == SITE + kept
    assert checked_target(kind, place.url) == place


@pytest.mark.parametrize(
    ("kind", "path"),
    [
        ("discourse", "/c/games/4"),
        ("phpbb", "/viewtopic.php?p=9&start=7"),
        ("smf", "/index.php?board=3.0"),
        ("discord", "/channels/1/2"),
    ],
)
def test_an_address_that_names_no_thread_is_refused(kind, path):
    with pytest.raises(ForumError, match="address"):
        checked_target(kind, SITE + path)


def test_a_key_cannot_add_a_header():
    with pytest.raises(ForumError, match="address"):
        checked_target("discourse", f"{SITE}/t/12", "key\r\nOther: header")
