"""Forms that are too large, and stories too long for one page."""

from io import BytesIO
from urllib.parse import urlencode

from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.services.views import story_parts
from pbem.web.forms import reading
from tests.support.table import DESK, HOME, ORDERS


def test_a_form_that_is_too_large_keeps_its_words(table):
    ana = table.browser("ana")
    pasted = "Our plan. " + "x" * 3_000_000
    refused = ana.get(ORDERS).press("ready", {"text.thrust.new": pasted}).expect(422)
    assert "far too long" in refused and len(refused.html) < 1_000_000
    assert ana.get(ORDERS).fields()["text.thrust.new"] == pasted[:400_000]
    piled = ana.get(ORDERS).press("ready", {"text.thrust.new": "x" + "\u0301" * 1000})
    assert "too many accents" in piled.expect(413)

    table.say("abel", "THRUST\nThe elephant boards first.")
    table.close()
    marta, photo = table.browser("marta"), (BytesIO(bytes(10_000_001)), "huge.jpg")
    typed = {"text.narration": "Llueve, señor.", "picture": photo, "text.description": "A map."}
    refused = marta.get(DESK).press("Preview", typed).expect(422)
    assert "larger than 10 MB" in refused and refused.soup.select("[aria-invalid][name=picture]")
    assert marta.get(DESK).fields()["text.narration"] == "Llueve, señor."

    berta = table.browser("berta")
    form, parts = "application/x-www-form-urlencoded", "multipart/form-data; boundary=b"
    part = b'--b\r\nContent-Disposition: form-data; name="a"\r\n\r\n\r\n'
    for browser, path, body, kind in (
        (berta, "/sign-in", b"email=" + b"a" * 20_000, form),
        (table.new_browser(), ORDERS, b"text.a=" + b"a" * 500_000, form),
        (table.new_browser(), "/hooks/1", b" " * 500_001, "application/json"),
        (berta, "/drafts", b" " * 2_000_001, "application/json"),
        (berta, ORDERS, b"a=&" * 20_001, form),
        (berta, ORDERS, part * 20_001 + b"--b--", parts),
        (berta, ORDERS, (b"text.a=" + b"a" * 400_000 + b"&") * 6, form),
    ):
        answer = browser.client.post(path, data=body, content_type=kind)
        assert answer.status_code == 413 and len(answer.data) < 10_000, path


@settings(max_examples=30, deadline=None)
@given(st.lists(st.tuples(st.text(min_size=1, max_size=5), st.text())), st.integers(1, 9))
def test_a_form_reads_the_same_however_its_bytes_arrive(fields, size):
    class Trickle(BytesIO):
        def read(self, _wanted):
            return super().read(size)

    body, parser = urlencode(fields).encode(), reading.BoundedRequest({}).make_form_data_parser()
    _stream, form, _files = parser.parse(Trickle(body), "application/x-www-form-urlencoded", None)
    assert sorted(form.items(multi=True)) == sorted(fields)


def test_a_long_story_comes_in_parts_and_its_file_is_whole(empty_table, monkeypatch):
    ana = empty_table.create(public=True).reach_turn_three().browser("ana")
    whole = ana.get(f"{HOME}/chronicle?download")
    monkeypatch.setattr(story_parts, "TURNS_IN_A_PART", 1)
    file = ana.get(f"{HOME}/chronicle?download")
    assert file.text == whole.text and "Rain falls" in file
    assert file.html.count("<html") == file.html.count("</html>") == 1
    for name in ("chronicle", "timeline", "catch-up"):
        first = ana.get(f"{HOME}/{name}?part=-3")
        assert "Rain falls" in first and "keeps rising" not in first
        last = ana.get(first.soup.select("a[href*='part=']")[1]["href"])
        assert "keeps rising" in last and "Rain falls" not in last
    feed = ana.get(f"{HOME}/feed.atom").html
    assert "keeps rising" in feed and feed.count("<entry>") == 1
    # The latest turns come first, below a chart of them all.
    timeline = ana.get(f"{HOME}/timeline")
    assert "keeps rising" in timeline and len(timeline.soup.polyline["points"].split()) == 3
