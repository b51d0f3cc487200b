"""Mail for many is owed with the change that causes it, and drawn after the commit."""

from datetime import timedelta

import pytest
from sqlalchemy import event, func, select

from benchmarks.publishing import crowded, publish, write_turn
from pbem.db.mail_tables import OutgoingMail
from pbem.db.mailing_tables import Bundle, Mailing
from pbem.i18n import language
from pbem.reports import abridging
from pbem.reports.mail_blocks import is_marking
from pbem.rulesets.thrust_parry import words
from pbem.services.accounts.personal_data import erase_person
from pbem.services.channels.mail import delivery, mailings
from pbem.services.channels.mail.trouble import stuck_mail
from pbem.services.core import pieces
from pbem.services.core.channel import seats_not_yet_called
from pbem.services.core.game import Game
from pbem.services.story import redrawing_first
from pbem.services.story.cutting import blank
from pbem.services.talk.audiences import EVERYONE as THE_TABLE
from pbem.services.talk.notes import write_note
from pbem.services.turn import lifecycle
from tests.support.outbox import run, whole_database
from tests.support.pictures import photo
from tests.support.table import EVERYONE, TEAM_B


def count(table, rows):
    with table.site.reading() as transaction:
        return transaction.session.scalar(select(func.count()).select_from(rows))


def uncalled(table):
    with table.site.reading() as transaction:
        return {seat.name for seat in seats_not_yet_called(Game.load(transaction, "last-ferry"))}


def erase(table, key):
    with table.site.reading() as transaction:
        person_id = Game.load(transaction, "last-ferry").seats[key].person_id
    erase_person(table.site, person_id, words_too=True)


def publish_undrawn(table):
    """Returns how many mails there were before."""
    table.say("ana", "THRUST\nWe bribe the ferryman, a notorious drunk.\nREADY")
    table.say("abel", "THRUST\nThe elephant boards first.\nREADY")
    table.say("alba", "PASS")
    before = len(table.mails())
    publish(table)
    return before


def test_a_receipt_passes_other_peoples_mail_but_not_its_readers(table, monkeypatch):
    earlier = {mail.to: mail for mail in table.mails()}
    publish_undrawn(table)
    run(table, "draw_mail")
    with table.site.reading() as transaction:
        unsent = select(OutgoingMail).where(OutgoingMail.due_at.is_not(None))
        readers = [m.recipient for m in transaction.session.scalars(unsent.order_by("id"))]
    third, sent = readers[2], []
    monkeypatch.setattr(delivery, "send_letter", lambda _site, _way, mail, _name: sent.append(mail))
    table.receive(earlier[third].reply("STATUS"))
    run(table, "read_mail")
    run(table, "send_mail")
    assert [mail.recipient for mail in sent] == [*readers[:3], third, *readers[3:]]
    assert sent[3].kind == "receipt"


def test_what_is_erased_or_blanked_before_or_during_the_drawing_is_in_no_mail(table, monkeypatch):
    before, draw = publish_undrawn(table), mailings._draw
    erase(table, "B3")
    with table.site.writing() as transaction:
        blank(Game.load(transaction, "last-ferry"), 1, "a notorious drunk")

    def erasing_meanwhile(*arguments):
        monkeypatch.undo()
        drawing = draw(*arguments)
        erase(table, "A2")
        return drawing

    monkeypatch.setattr(mailings, "_draw", erasing_meanwhile)
    reports = [mail for mail in table.mails()[before:] if "the report" in mail.subject]
    assert len(reports) == len({mail.to for mail in reports}) == len(EVERYONE) - 2
    for mail in reports:
        assert "We bribe the ferryman" in mail
        assert not [gone for gone in ("drunk", "boards", "Abel", "Blas") if gone in mail.html]
    stored = whole_database(table)["outbox"]
    assert not [gone for gone in ("boards", "Abel", "Blas") if gone in stored]


def test_a_report_is_rendered_once_for_each_language_and_format_outside_the_lock(
    make_table, monkeypatch
):
    table = crowded(make_table(), 6)
    write_turn(table, 1500)
    publish(table)
    table.work()
    write_turn(table, 1500)
    before, name_of, renders, statements = len(table.mails()), words.outcome_name, [], []

    def counted(outcome):
        renders.append(language.get())
        return name_of(outcome)

    def note(_connection, _cursor, statement, *_rest):
        statements.append(statement)

    monkeypatch.setattr(words, "outcome_name", counted)
    event.listen(table.site.database.engine, "before_cursor_execute", note)
    publish(table)
    assert not renders
    assert len([each for each in statements if each.startswith("SELECT")]) < 30
    monkeypatch.setattr(pieces, "PIECE_SECONDS", 0)
    pauses = []
    mailings.draw_owed_mail(table.site, meanwhile=lambda: pauses.append(is_marking()))
    assert pauses == [False] * 13
    # Six outcomes, each in text and in HTML, for thirteen readers.
    assert sorted(renders) == ["en"] * 12 + ["es"] * 12
    with table.site.reading() as transaction:
        newest = select(func.length(Bundle.content)).order_by(Bundle.id.desc()).limit(2)
        stored = sum(transaction.session.scalars(newest))
    mails = table.mails()[before:]
    assert stored < len(mails[0].raw) / 2
    for mail in mails:
        own = mail.to.partition("@")[0].upper()
        aims = {line.strip() for line in mail.text.split("\n") if "secret aim" in line}
        assert aims == ({f"The secret aim of {own}."} if own.startswith("A") else set())
        assert ("el informe" in mail.subject) == own.endswith(("1", "3", "5"))
    assert len({link for mail in mails for link in mail.links if "/enter/" in link}) == 6

    statements.clear()
    with table.site.writing() as transaction:
        game = Game.load(transaction, "last-ferry")
        write_note(game, game.seats["A1"], THE_TABLE, "Well played.")
    assert len([each for each in statements if not each.startswith("INSERT")]) < 24

    # At so large a table, even the receipt that shows the arbiter all of it waits for the commit.
    table.receive(table.last("marta", "report").reply("EXTEND 1d\nRATE #99 weak c: No.\nSTATUS"))
    run(table, "read_mail")
    assert count(table, select(OutgoingMail).filter_by(kind="receipt", subject="").subquery()) == 1
    receipt = table.last("marta")
    assert ("[Recorded]" in receipt, "[Refused]" in receipt) == (True, True)


def test_mails_tell_what_was_true_in_order_whatever_has_happened_since(table):
    before = publish_undrawn(table)
    assert uncalled(table) == {name.title() for name in TEAM_B}
    with table.site.writing() as transaction:
        game = Game.load(transaction, "last-ferry")
        lifecycle.go_back(game, False, game.store("A slip of mine."))
        lifecycle.publish(game)
    table.receive(table.parsed_mails[min(table.parsed_mails)].reply("STATUS"))
    run(table, "read_mail", "send_mail")
    assert count(table, select(OutgoingMail).filter_by(sent_at=None).subquery()) > 20

    mails = table.mails()[before:]
    first, going_back, second = [mail for mail in mails if mail.to.startswith("berta")]
    assert "Turn 2: your orders" in first.subject
    assert "It is your turn, Berta." in first
    assert ("corrected" in first, "A slip" in first) == (False, False)
    assert "A slip of mine." in going_back
    assert "(corrected)" in second.subject
    with table.site.reading() as transaction:
        sent = select(OutgoingMail.kind, OutgoingMail.id).order_by(OutgoingMail.sent_at)
        arbiters = transaction.session.execute(sent.filter_by(recipient="marta@example.org")).all()
    assert arbiters == sorted(arbiters, key=lambda row: row.id)
    assert (arbiters[-1].kind, uncalled(table), count(table, Mailing)) == ("receipt", set(), 0)


def test_a_mail_that_cannot_be_drawn_is_seen_holds_up_nothing_and_outlives_a_crash(
    table, clock, monkeypatch
):
    before, render = publish_undrawn(table), abridging.render

    def dying(*_arguments):
        raise SystemExit

    def failing_for_berta(template, style, context):
        if context["view"].me.name == "Berta" and "/call/" in template:
            raise ValueError("private words")
        return render(template, style, context)

    monkeypatch.setattr(abridging, "render", dying)
    with pytest.raises(SystemExit):
        table.work()
    monkeypatch.setattr(abridging, "render", failing_for_berta)
    clock.shift(timedelta(seconds=31))
    assert len(table.mails()) == before + len(EVERYONE) - 1
    (stuck,) = stuck_mail(table.site)
    assert (stuck.kind, stuck.reason) == ("call", "could not be drawn (ValueError)")
    assert uncalled(table) == {"Berta"}
    assert "Morale" in table.say("berta", "STATUS")

    monkeypatch.undo()
    clock.shift(timedelta(minutes=2))
    assert len(table.mails("berta", "Turn 1: the report")) == 1
    assert len(table.mails()) == before + len(EVERYONE) + 1
    assert (stuck_mail(table.site), uncalled(table)) == ([], set())


def test_a_mailed_picture_is_redrawn_once_and_outside_the_lock(table, monkeypatch):
    redrawn, was_locked = redrawing_first.redrawn, []

    def watched(*arguments):
        was_locked.append(writing[-1])
        return redrawn(*arguments)

    reply = table.last("ana").reply("THRUST\nWe row.\nPORTRAIT")
    reply.add_attachment(photo()[0].getvalue(), "image", "png", filename="me.png")
    writing, engine = [False], table.site.database.engine
    event.listen(engine, "begin", lambda _connection: writing.append(True))
    for ending in ("commit", "rollback"):
        event.listen(engine, ending, lambda _connection: writing.append(False))
    monkeypatch.setattr(redrawing_first, "redrawn", watched)
    (receipt,) = table.answers(reply)
    assert (was_locked, receipt.text.count("[Recorded]")) == ([False], 2)


def test_a_digest_that_cannot_be_drawn_holds_up_no_other_and_comes_later(table, clock, monkeypatch):
    for name in ("abel", "alba"):
        table.say(name, "DIGEST daily")
    table.say("ana", "TEAM\nWe meet at dawn.")
    render = abridging.render

    def failing_for_abel(template, style, context):
        assert context["links"].person.email != "abel@example.org" or "digest" not in template
        return render(template, style, context)

    monkeypatch.setattr(abridging, "render", failing_for_abel)
    clock.shift(timedelta(days=1))
    assert [mail.to for mail in table.mails(subject="Your digest")] == ["alba@example.org"]
    assert [stuck.recipient for stuck in stuck_mail(table.site)] == ["abel@example.org"]
    monkeypatch.undo()
    clock.shift(timedelta(minutes=16))
    assert "We meet at dawn." in table.last("abel", "Your digest")
    assert stuck_mail(table.site) == []
