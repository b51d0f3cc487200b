"""No mail is long enough to be clipped, and stored mail shrinks with nothing lost."""

import json
import random
import re
from datetime import timedelta

from bs4 import BeautifulSoup
from sqlalchemy import LargeBinary, Text, cast, func, select

from benchmarks.play import reply_to
from benchmarks.prose import spanish
from benchmarks.publishing import crowded, publish, write_turn
from pbem.db.chain_tables import StoredText
from pbem.db.mail_tables import IncomingMail, OutgoingMail
from pbem.db.mailing_tables import Bundle
from pbem.db.packed import PackableBytes, PackedProse, packed
from pbem.mail.sent_mail import letters
from pbem.reports import abridging
from tests.support.programs import outlook
from tests.support.table import HOME


def html_bytes(mail):
    return len(mail.message.get_body(["html"]).get_payload())


def shown(html):
    return letters(BeautifulSoup(html, "html.parser").body.get_text("\n"))


def whole(mail):
    page, _plain = mail.message.iter_attachments()
    return shown(page.get_content())


def whole_in_plain_text(mail):
    _page, plain = mail.message.iter_attachments()
    assert plain.get_content_type() == "text/plain"
    return letters(plain.get_content())


def texts(table):
    with table.site.reading() as transaction:
        stored = transaction.session.scalars(select(StoredText.text))
        return [letters(text) for text in stored if len(text) > 1000]


def bytes_in(table, *columns):
    with table.site.reading() as transaction:
        sizes = (select(func.sum(func.length(column))) for column in columns)
        return sum(transaction.session.scalar(size) or 0 for size in sizes)


def test_packed_mail_is_small_whole_and_still_known_when_it_is_quoted(table, clock):
    argument, call = spanish(2000, random.Random(1)), table.last("ana")
    reply = reply_to(call, f"THRUST\n{argument}")
    table.answers(reply)
    table.close()
    publish(table)
    call = table.last("berta")
    raw, bodies = cast(IncomingMail.raw, LargeBinary), (OutgoingMail.text, Bundle.content)
    assert bytes_in(table, cast(StoredText.text, Text)) < len(argument)
    table.browser("marta").get(f"{HOME}/review").press("Pause")
    clock.shift(timedelta(days=8))
    table.work()
    assert bytes_in(table, raw) < len(reply.as_bytes()) / 3
    assert bytes_in(table, *bodies) < sum(len(mail.text) for mail in table.mails()) / 8
    assert bytes_in(table, OutgoingMail.html, OutgoingMail.html_lines) == 0
    data = json.loads(table.browser("ana").get("/settings/data.json").html)
    assert data["mails_from_you"] == [reply.as_bytes().decode()]

    at = call.html.rindex("<p", 0, call.html.index("--&gt;8--"))
    call.html = f"{call.html[:at]}<p>PARRY #1</p><p>It sinks.</p>{call.html[at:]}"
    call.text = call.text.replace("-->8--", "PARRY #1\nIt sinks.\n\n-->8--")
    receipt = table.answers(outlook(call, ""))[0]
    assert "[Recorded]" in receipt
    assert re.search(r"Your text:\s+It sinks.\n\n\S", receipt.text)


def test_a_long_mail_keeps_what_its_reader_acts_on_and_attaches_the_rest(make_table, clock):
    table = crowded(make_table(), 3)
    table.say("a1", "LANGUAGE en")
    table.say("b2", "DIGEST weekly")
    for _turn in range(2):
        write_turn(table, 20_000)
        review = table.last("marta")
        publish(table)
        table.work()
    call, written = table.last("a1"), texts(table)
    table.browser("marta").get(f"{HOME}/review").press("Pause")
    clock.shift(timedelta(days=7))
    digest = table.last("b2", "digest")

    assert max(map(html_bytes, table.mails())) < 100_000
    for mail in (call, review, digest):
        assert "The whole text is in the attached file." in mail
        for form in (whole(mail), whole_in_plain_text(mail)):
            assert [text in form for text in written] == [True] * 6
    for mail in (review, digest):
        # The last turn's thrusts stand first, but give way to the new ones.
        old, _heading, new = mail.text.partition("== New thrusts ==")
        assert [sum(text in letters(part) for text in written) for part in (old, new)] == [0, 3]
    assert "Seal of the record" in digest
    assert "PUBLISH ?" in review
    for words in ("What you may send", "READY", "Seal of the record", "The secret aim of A1."):
        assert words in call
    to_answer = re.search(r"Thrust #(\d+) · .*:\n((?:    .*\n)+)", call.text)
    assert letters(to_answer[2]) in written
    assert letters(to_answer[2]) in shown(call.html)

    for reply in (reply_to, outlook):
        receipt = table.answers(reply(call, f"PARRY #{to_answer[1]}\nIt sinks."))[0]
        assert re.search(r"Your text:\s+It sinks.\n\n\S", receipt.text)


def test_where_openings_alone_are_too_long_whole_blocks_go(table, monkeypatch):
    # The opening is played here, under this limit, and copied to no other test.
    table.shortcuts = None
    monkeypatch.setattr(abridging, "MAX_HTML_BYTES", 11_000)
    call = table.reach_turn_three().last("ana")
    assert html_bytes(call) < 11_000
    assert "This mail is too long to show whole." in call
    assert "our cousin" not in call.text + call.html
    assert "ourcousin" in whole(call)
    for words in ("We seize the tent.", "PARRY #4", "What you may send", "Seal of the record"):
        assert words in call
        assert words in call.html


def test_what_is_packed_or_only_looks_it_comes_back_as_it_was():
    for raw in (b"", b"=\r\n", b"7 a=\r\n=\r\nb\n=\n\xff=\r", b"a=\r\n" * 100_000):
        assert PackableBytes().process_result_value(packed(raw), None) == raw
    mimics = {
        PackableBytes(): bytes(packed(b"x")),
        PackedProse(): PackedProse().process_bind_param("x" * 1000, None),
    }
    for column, mimic in mimics.items():
        assert column.process_result_value(column.process_bind_param(mimic, None), None) == mimic


def test_a_digest_keeps_whole_what_it_asks_its_reader_to_answer(make_table, clock):
    table = make_table().create(turn_length="20d")
    table.say("berta", "DIGEST daily")
    for name in ("ana", "abel", "alba"):
        table.say(name, f"THRUST\n{spanish(13_000, random.Random(name))}")
    table.close()
    publish(table)
    clock.shift(timedelta(days=1))
    story, _duty, call = table.last("berta", "digest").text.rpartition("It is your turn, Berta.")
    assert "The whole text is in the attached file." in story
    assert [text in letters(call) for text in texts(table)] == [True] * 3
