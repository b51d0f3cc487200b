"""Texts, mails and forums' answers that are small, and once took seconds or gigabytes."""

from base64 import encodebytes
from datetime import UTC, datetime
from io import BytesIO

from PIL import Image, PngImagePlugin

from pbem.forums.bounds import check_marks
from pbem.forums.browser import Page
from pbem.forums.feeds import parse_feed
from pbem.forums.html_words import read_html
from pbem.forums.pasted import split_pasted
from pbem.forums.posts import ForumError
from pbem.forums.responses import Response
from pbem.mail.attached_pictures import pictures_in
from pbem.mail.reading import Unreadable, read_message
from pbem.reports.prose import as_markdown
from pbem.reports.summaries import sentences
from tests.support.capped import run_capped


def notes_drawn():
    units = ("- - - - - - - a\n", "*a _b ", "![a", "a", '"a. B ')
    notes = [f"{n}\n\n" + unit * (19_900 // len(unit)) for unit in units for n in range(8)]
    return all(as_markdown(n).count("a") == n.count("a") and sentences(n, 400) for n in notes)


def packed_pictures():
    texts = PngImagePlugin.PngInfo()
    texts.add_text("a", "a" * 1_000_000, zip=True)
    texts.chunks *= 50
    Image.new("1", (200, 200)).save(file := BytesIO(), "PNG", pnginfo=texts)
    part = b"--b\nContent-Type: image/png\nContent-Transfer-Encoding: base64\n\n"
    part += encodebytes(file.getvalue())
    return len(pictures_in(b"Content-Type: multipart/mixed; boundary=b\n\n" + part * 100))


def outcomes():
    attributes = " ".join(f"a{n}" for n in range(100_000))
    punycode = {"content-type": "text/html; charset=punycode"}
    embedded = b"Content-Type: text/html\n\n<p>Hi<img src='data:image/png;base64,%b'>"
    tries = {
        "notes": notes_drawn,
        "pictures": packed_pictures,
        "text": lambda: read_message(b"\n" + "\N{ELEPHANT}".encode() + b"word " * 2_000_000),
        "lines": lambda: read_message(b"\n" + "\N{ELEPHANT}\n".encode() * 60_000),
        "embedded": lambda: read_message(embedded % (b"A" * 5_000_000)).body.strip(),
        "paste": lambda: split_pasted("\n" * 25_000, [], "bbcode", datetime.now(UTC), bool),
        "marks": lambda: check_marks(b"[]," * 2_000_000),
        "posts": lambda: parse_feed(f"<feed>{'<entry/>' * 2_000}</feed>", "feed"),
        "open tags": lambda: read_html("<b>" * 200_000 + "</i>" * 200_000),
        "links": lambda: read_html("<b><a href=//a>x" * 7_000).own.count("x"),
        "attributes": lambda: Page("", Response(200, {}, f"<p {attributes}>".encode())).has("p"),
        "charset": lambda: Response(200, punycode, b"a" * 4_000_000).text(),
    }
    found = {}
    for name, attempt in tries.items():
        try:
            found[name] = attempt()
        except (ForumError, Unreadable) as refusal:
            found[name] = str(refusal)[:39]
    return found


def test_each_is_read_or_refused_within_the_caps():
    outcome = run_capped(outcomes, cpu_seconds=10)
    assert outcome.value == {
        "notes": True,
        "pictures": 100,
        "text": "The message has more than 2 MB of text,",
        "lines": "The message has more than 50000 lines. ",
        "embedded": "Hi",
        "paste": [],
        "links": 7_000,
        "charset": "unreadable",
        **dict.fromkeys(("marks", "posts", "open tags", "attributes"), "too_large"),
    }
    assert outcome.peak_mb < 250
