from pbem.reports.forum_posts import OWN_MARK
from tests.support.threads import THREADS, recorded

PASTED = f"""[quote author=ANA link=topic=7.msg31#msg31 date=1262304000]
[quote author=Abel]THRUST
An old plan.[/quote]
[b]EMPUJAR[/b]
Cruzamos el río.[/quote]
[quote author=fortachón link=topic=7.msg32#msg32 date=1262304001]THRUST
I lift the ferry.[/quote]
[quote author=Alba]THRUST
Write your argument.
{OWN_MARK}[/quote]
""".replace("\n", "\r\n")


def preview(table, text=PASTED):
    return table.browser("marta").get(THREADS).press("See what", {"text.posts": text})


def test_pasted_posts_count_once_the_arbiter_confirms_whose_they_are(table):
    page = preview(table)
    assert {k: v for k, v in page.fields().items() if "seat" in k} == {"seat.0": "A1", "seat.1": ""}
    assert not any("An old plan" in card.get_text() for card in page.soup.select(".card"))
    assert recorded(table) == []
    for _twice in range(2):
        page.press("Record these", {"seat.1": "A2"})
    assert recorded(table) == ["Cruzamos el río.", "I lift the ferry."]
    (receipt,) = table.mails("abel", "Receipt")
    assert "Marta entered this for you" in receipt


def test_a_preview_of_one_turn_does_not_land_in_the_next(table):
    page = preview(table)
    refused = table.reach_turn_two() and page.press("Record these")
    assert refused.status == 422
    assert "Cruzamos el río." in refused


def test_the_arbiter_hears_of_a_pasted_order_that_is_refused(table):
    answer = preview(table, "Berta:\nTHRUST\nIt is not my turn.").press("Record these")
    assert "A receipt tells why to: Berta." in answer
    assert "[Refused]" in table.last("berta")


def test_a_paste_can_be_mended_from_its_preview(table):
    page = preview(table, "ANA:\nTHURST\nWe row.")
    assert page.soup.select_one("textarea").get_text() == "ANA:\nTHURST\nWe row."
    page = page.press("See what", {"text.posts": "ANA:\nTHRUST\nWe row."})
    assert "ana" not in [heading.get_text() for heading in page.soup.select("h2, h3")]
    page.press("Record these")
    assert recorded(table) == ["We row."]
