"""A server with no public address: its mail holds no link, and a reply does what a page would."""

import re
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
from sqlalchemy import select

from pbem.db.mail_tables import OutgoingMail
from pbem.marks import TOP_MARK
from pbem.record.verification import read_export, verify
from pbem.resources import TEMPLATES
from pbem.services.accounts.people import allow_creation, send_sign_in_link
from pbem.services.channels.forums.bulletins import posts_to_copy
from pbem.services.channels.mail import enclosures
from pbem.services.channels.mail.outbox import write_to_person, write_to_seat
from pbem.services.core.game import Game
from pbem.services.views import story_parts
from tests.support.building import jump, start
from tests.support.pictures import photo
from tests.support.stres import open_stres
from tests.support.table import EXAMPLE

# Only someone who is at the server's pages can cause these.
FROM_A_PAGE = {"sign_in", "new_address", "address_changed"}
POINTS_TO_A_PAGE = re.compile(r"\b(pages?|buttons?|web|the link|its link|desk|settings)\b", re.I)


@pytest.fixture
def remote(make_table, sink, clock):
    """A table whose mail leaves by SMTP, and whose pages nobody else can open."""
    table = make_table(smtp_url=sink.url, base_url=None)

    def mails(name=None, subject=""):
        table.work()
        return sink.to(name, re.escape(subject)) if name else list(sink.mails)

    table.mails = mails
    return table


def files_of(mail):
    return {
        part.get_filename(): part.get_payload(decode=True)
        for part in mail.message.iter_attachments()
    }


def ask(table, name, text, subject=""):
    """Replies to a mail, and returns the last that its writer gets for it."""
    before = table.last(name, subject)
    return [mail for mail in table.answers(before.reply(text)) if mail.to == before.to][-1]


def assert_no_pages(table):
    for mail in table.mails():
        assert not re.search(r'href="(?!mailto:)|https?://', mail.html + mail.text), mail
        assert mail.message["List-Unsubscribe"] is None
        assert not POINTS_TO_A_PAGE.search(re.sub(r"mailto:\S+", "", mail.text)), mail
        assert mail.preview and not mail.text.startswith(TOP_MARK), mail


def test_a_game_is_played_by_reply_and_no_kind_of_mail_points_to_a_page(remote, clock):
    table = remote.create(start=False, rounds=1, quiet_time="2h")
    for name in ("ana", "abel", "alba", "berta", "bruno", "blas"):
        table.say(name, "yes")
    with_map = table.last("marta").reply("MAP\nThe river\n\nSTART")
    with_map.add_attachment(photo()[0].read(), "image", "jpeg", filename="map.jpg")
    table.answers(with_map)
    assert "The clock is stopped" in table.say("marta", "PAUSE")
    assert "is paused" in table.last("ana")
    assert "The clock is running" in table.say("marta", "Hello,\n\nresume\n\nThanks,\nMarta")

    table.say("ana", "THRUST\nWe swim.")
    assert "Reply TEXTS" in table.say("ana", "THRUST\nWe hire the ferry.\nTEAM\nKeep it quiet.")
    assert "We swim." in ask(table, "ana", "my texts")
    table.say("berta", "MESSAGE all: Good luck!")
    talk = ask(table, "abel", "TALK")
    assert "Keep it quiet." in talk and "Good luck!" in talk and "We swim" not in talk
    assert "Keep it quiet." not in ask(table, "bruno", "TALK")
    table.say("abel", "I think that we should trick them.")
    assert "trick them" not in table.say("marta", "STATUS")
    assert b"Content-ID" in ask(table, "blas", "PICTURES").raw
    table.say("alba", "MORE TIME 1 day")
    table.say("marta", "NUDGE")

    assert "only for a player who is away" in table.say("ana", "WRITE FOR Abel\nTHRUST\nWe sink.")
    entered = table.say("marta", "WRITE FOR Abel\nTHRUST\nThe elephant boards first.\nREADY")
    assert "For Abel: THRUST" in entered and "Marta entered this" in table.last("abel")
    table.say("marta", "CLOSE")
    assert "STOP WAITING" in table.say("marta", "SEND BACK #1 12h: With what money?")
    assert "With what money?" in table.last("ana")
    assert "no longer waits" in table.say("marta", "STOP WAITING")
    rulings = "VALID #1 Bruno\nVALID #2 Berta\nNARRATE\nRain falls all night.\n\nPREVIEW"
    table.answers(table.last("marta").reply(rulings))
    preview = table.last("marta", "Preview")
    assert "PREVIEW" not in preview
    assert "Rain falls all night." in preview and "Rain falls" not in table.last("ana")
    table.say("marta", "PUBLISH")
    assert "MESSAGE report:" in table.last("ana")

    assert "GIVE SEAT A4: name, address" in table.say("marta", "ADD SEAT A")
    assert "the empty seat A4" in ask(table, "marta", "GIVE SEAT A4: Eva, eva@example.org")
    table.say("marta", "yes")
    assert "reply CHRONICLE" in table.last("eva")
    table.say("bruno", "PARRY #1\nThe ferryman is our cousin.")
    table.say("berta", "PASS")
    table.say("blas", "PASO")
    table.say("marta", "CLOSE")
    table.say("marta", "RATE #3 average c: plausible\nNARRATE\nThe river rises.\nPUBLISH")
    assert "No published report" in table.say("bruno", "ASK ABOUT #9: Why?")
    table.say("bruno", "ASK ABOUT #3: Why only average?")
    assert "ANSWER #3 Bruno:" in table.last("marta")
    assert "Is this your answer" in table.say("marta", "Let me think.")
    shown = table.say("marta", "Hello,\nCousins quarrel.\n\nThanks,\nMarta")
    assert "whole table" in shown and "Cousins quarrel." not in table.last("bruno")
    assert "[Recorded]" in table.say("marta", "Yes")
    assert "Thanks" not in table.last("bruno")
    assert "Cousins quarrel." in table.last("bruno")
    assert "No question" in table.say("marta", "ANSWER #3: Again.")
    with table.site.writing() as transaction:
        game = Game.load(transaction, "last-ferry")
        ana, marta = game.seats["A1"], game.arbiter
        for kind in ("bouncing", "overdue", "stalled", "review"):
            write_to_seat(game, marta, kind, player="A1")
        write_to_seat(game, ana, "folded_receipt", limit=30)
        write_to_seat(game, ana, "reminder", proposed=None)
        for kind in ("host_invitation", "account_moved"):
            write_to_person(transaction, ana.person, kind)
    table.answers(table.last("ana", "Last Ferry").reply("READY", From="ana@work.example.org"))
    table.say("ana", "yes")
    table.say("alba", "DIGEST daily 8", "Last Ferry")
    table.say("marta", "BLANK #1: the ferry")
    table.say("marta", "VERDICT A: They crossed.")
    clock.shift(timedelta(days=1))

    chronicle = files_of(ask(table, "berta", "CHRONICLE"))["last-ferry.html"].decode()
    assert all(words in chronicle for words in ("Rain falls", "Cousins quarrel", "data:image/jpeg"))
    verify(read_export(files_of(ask(table, "berta", "RECORD"))["last-ferry.json"]))
    guides = files_of(ask(table, "berta", "rules"))
    assert len(guides) == 3 and not any(b'href="/' in guide for guide in guides.values())
    for name in ("berta", "marta"):
        assert "“TIME ZONE London”" in table.say(name, "HELP")
    ask(table, "blas", "LEAVE THE GAME")
    assert "Has dejado la partida" in table.say("blas", "yes")
    assert "ningún texto" in table.say("blas", "TEXTOS")
    with table.site.writing() as transaction:
        ana = Game.load(transaction, "last-ferry").seats["A1"].person
        write_to_person(transaction, ana, "which_campaign", aside=None)

    assert_no_pages(table)
    with table.site.reading() as transaction:
        sent = set(transaction.session.scalars(select(OutgoingMail.kind)))
    kinds = {path.parent.name for path in (TEMPLATES / "mail").glob("*/body.j2")}
    assert kinds - sent == FROM_A_PAGE
    assert "http" not in str(posts_to_copy(table.site, 1, "last-ferry", "phpbb", None))
    send_sign_in_link(table.site, "marta@example.org", "/")
    assert table.last("marta").links


def test_a_seat_changes_hands_only_on_a_fresh_yes_from_the_registered_address(table, clock):
    give = "GIVE SEAT Ana: Eva <eva@example.org>"
    assert "name and then their address" in table.say("marta", "GIVE SEAT Ana: Eva")
    forwarded = table.last("marta")
    question = ask(table, "marta", give)
    assert "take the seat from Ana, and give it to Eva, at eva@example.org" in question
    table.answers(forwarded.reply("yes"))
    table.answers(question.reply("yes", From="eva@example.org"))
    table.answers(question.reply("yes"))
    assert not table.mails("eva")

    question = ask(table, "marta", give)
    clock.shift(timedelta(hours=2))
    (again,) = table.answers(question.reply("yes"))
    assert "Please confirm" in again and not table.mails("eva")
    table.answers(again.reply("Sí\n\nMarta"))
    assert "invites you" in table.mails("eva")[0] and "Eva has the seat" in table.last("marta")

    assert "Hand the" in table.say("marta", "LEAVE THE GAME")
    ask(table, "abel", "dejar la partida")
    assert "Nothing has changed" in table.say("abel", "no")
    assert "Recorded" in table.say("abel", "THRUST\nWe stay.")


def test_settings_and_a_stand_in_by_reply_in_spanish(table):
    assert "en español" in table.say("ana", "idioma espanol")
    assert "(hora de Bogotá)" in table.say("ana", "Zona horaria: bogota\n\nUn saludo,\nAna")
    assert "Prueba con" in table.say("ana", "ZONA HORARIA Macondo")
    assert "IDIOMA inglés" in table.say("ana", "IDIOMA klingon")
    assert "más recordatorios" in table.say("ana", "RECORDATORIOS no")
    story = table.say("ana", "EMPUJAR\nLeemos el cartel:\nREGLAS\nnadie cruza de noche.")
    assert "nadie cruza" in story and not files_of(story)
    with table.site.writing() as transaction:
        game = Game.load(transaction, "last-ferry")
        assert not game.seats["A1"].person.reminders
        abel, day = game.seats["A2"], timedelta(days=1)
        abel.stand_in, abel.away_from, abel.away_until = "A1", game.now - day, game.now + day
    both = table.say("ana", "EMPUJAR\nRemamos.\n\nESCRIBIR POR Abel\nEMPUJAR\nSube el elefante.")
    assert "Por Abel: EMPUJAR" in both and "Sube el elefante." in table.last("abel")
    status = table.say("ana", "ESTADO")
    assert "Remamos." in status
    assert "encima" in table.say("ana", "ESCRIBIR POR Abel\nEQUIPO\nHola a todos.")


def test_a_large_file_is_zipped_and_a_larger_one_is_not_mailed(table, monkeypatch):
    whole = files_of(ask(table, "ana", "RECORD"))["last-ferry.json"]
    monkeypatch.setattr(enclosures, "MAX_ENCLOSED_BYTES", len(whole) - 1)
    zipped = files_of(ask(table, "ana", "RECORD"))["last-ferry.zip"]
    assert ZipFile(BytesIO(zipped)).read("last-ferry.json") == whole
    monkeypatch.setattr(enclosures, "MAX_ENCLOSED_BYTES", 10)
    refusal = ask(table, "ana", "RECORD")
    assert "cannot be mailed" in refusal and not files_of(refusal)


def test_a_long_story_is_drawn_in_parts_and_mailed_as_one_file(table, monkeypatch):
    whole = files_of(ask(table.reach_turn_three(), "ana", "CHRONICLE"))["last-ferry.html"]
    monkeypatch.setattr(story_parts, "TURNS_IN_A_PART", 1)
    assert files_of(ask(table, "ana", "CHRONICLE"))["last-ferry.html"].split() == whole.split()
    monkeypatch.setattr(enclosures, "MAX_ENCLOSED_BYTES", len(whole) - 1)
    monkeypatch.setattr(enclosures, "MAX_UNZIPPED_BYTES", 10)
    refusal = ask(table, "ana", "CHRONICLE")
    assert "cannot be mailed" in refusal and not files_of(refusal)


def test_a_secret_ballot_is_skipped(remote):
    table = open_stres(remote)
    for _step in ("concept", "points"):
        table.say("marta", "CLOSE")
        table.say("marta", "PUBLISH")
    assert any("secret vote cannot be held" in mail for mail in table.mails("ana"))
    assert "Refused" not in table.say("marta", "PUBLISH")
    assert "your orders" in table.last("ana").subject
    assert files_of(ask(table, "ana", "CHRONICLE"))
    assert_no_pages(table)
    assert "no public address" in table.say("marta", "SHARE")


def test_the_limits_are_told_before_a_campaign_is_created(remote, pbem, sink, tmp_path):
    allow_creation(remote.site, "otto@example.org", True)
    send_sign_in_link(remote.site, "otto@example.org", "/")
    otto = remote.new_browser()
    otto.sign_in(remote.last("otto", "sign in").links[0])
    summary = jump(start(otto, "teaching"), "Summary", {"arbiter.name": "Otto"})
    assert "“End by concession”" in summary and "Make up for" not in summary
    assert "played by mail alone" in summary and "secret vote" not in summary

    settings = {"PBEM_DATA_DIR": str(tmp_path / "other"), "PBEM_SMTP_URL": sink.url}
    stres = EXAMPLE.with_name("stres.yaml")
    assert "secret vote" in pbem("campaign", "create", stres, env=settings).output
    before_mail = pbem("campaign", "create", stres, env={"PBEM_DATA_DIR": str(tmp_path / "new")})
    assert "invitations wait" in before_mail.output and "secret vote" in before_mail.output
    settings["PBEM_BASE_URL"] = "https://games.example.org"
    assert "no public address" not in pbem("campaign", "create", EXAMPLE, env=settings).output


def test_an_arbiter_copies_our_lines_as_they_stand_and_is_offered_no_dead_link(remote):
    table = remote.create(start=False)
    receipt = table.say("marta", "“ADD SEAT A”")
    (line,) = (line for line in receipt.text.splitlines() if "GIVE SEAT A4" in line)
    filled = line.replace("name, address", "Eva, eva@example.org")
    assert "the empty seat A4" in ask(table, "marta", filled)
    assert "[Recorded]" not in table.say("marta", "- “START” Opens the first turn.")

    send_sign_in_link(table.site, "marta@example.org", "/")
    marta = table.new_browser()
    marta.sign_in(table.last("marta", "sign in").links[0])
    lobby = marta.get("/c/last-ferry")
    seats = lobby.follow("Offer the seat by mail")
    assert "Give this link" not in lobby.html + seats.html
    assert "/join/" not in seats.html and "new link" not in seats and "get a link" not in seats
    assert "START [Recorded]" in table.say("marta", "Start\n\nMarta", "is ready")


def test_a_seat_is_retired_by_mail_with_a_thrust_pending_and_orders_ahead(remote):
    table = remote.create(language="es", start=False)
    table.say("marta", "EMPEZAR")
    table.say("abel", "EMPUJAR\nSubimos al barco.")
    portrait = table.last("ana").reply("RETRATO")
    portrait.add_attachment(photo()[0].getvalue(), "image", "jpeg", filename="yo.jpg")
    table.answers(portrait)
    assert re.search(r"Retrato de \w", ask(table, "ana", "IMÁGENES").text)
    table.say("marta", "AÑADIR PLAZA A\nAÑADIR PLAZA B\nCERRAR")
    review = table.last("marta", "revisión")
    assert "Plaza libre" in review and "Empty seat" not in review
    assert "VÁLIDO #1 Plaza libre" not in review
    table.answers(review.reply("PUBLICAR"))

    table.say("abel", "ADELANTAR\nEMPUJAR\nZarpamos.\nMENSAJE Berta: ¿Hay trato?")
    assert "[Registrado]" in table.say("marta", "QUITAR PLAZA Abel")
    farewell = table.last("abel", "Ya no tienes plaza")
    assert "Responde REGLAS" not in farewell
    assert "Ya no tienes plaza en esa partida" in table.answers(farewell.reply("¿Por qué?"))[0]
    for answered in (farewell, table.last("abel")):
        assert "responde TEXTOS" in answered
        assert "Zarpamos." in table.answers(answered.reply("Textos"))[0]
    assert "Zarpamos." not in str(table.answers(farewell.reply("TEXTOS", From="eva@example.org")))
    assert "[Rechazado]" in ask(table, "berta", "Hecho.", "privado de Abel")
    leader = table.mails("berta", "Turno 2")[0]
    assert "Abel: “Subimos" in table.answers(leader.reply("Pero el barco encalla en el puerto."))[0]
    changed = table.say("blas", "IDIOMA inglés\nZONA HORARIA Bogotá")
    assert "now gives every hour" in changed


def test_an_arbiter_steps_in_by_reply_and_gets_one_mail_for_it(empty_table):
    table = empty_table.create(tracks=[{"name": "Río", "start": 2}]).reach_turn_two()
    for command, told in (
        ("NOTE ON TURN 1: It was a barge.\n\nThanks,\nMarta", "It was a barge."),
        ("AMEND morale of B -1: They lost the tent.", "They lost the tent."),
        ("ENMENDAR rio A +2: Sube el agua.", "Río"),
        ("ROUNDS +1", "now lasts"),
        ("ADD SEAT A", "one more seat"),
        ("RETIRE SEAT Alba", "Alba had"),
    ):
        caused = table.answers(table.last("marta").reply(command))
        (receipt,) = (mail for mail in caused if mail.to == "marta@example.org")
        assert "[Recorded]" in receipt and told in table.last("ana"), command
        assert "Thanks" not in table.last("ana")
    with_map = table.last("marta").reply("MAP\nThe tower.")
    with_map.add_attachment(photo()[0].getvalue(), "image", "jpeg", filename="map.jpg")
    table.answers(with_map)
    assert "The tower: http" in table.say("marta", "STATUS").text
    assert "en español" in table.say("abel", "IDIOMA español")
    assert "Name one of these" in table.say("marta", "AMEND Río +1: Whose?")
    assert "has not been published" in table.say("marta", "CORRECT TURN 2: Too soon.")
    assert "[Recorded]" not in table.say("marta", "CORRECT TURN 1")
    table.say("marta", "CLOSE")
    table.say("marta", "PUBLISH")
    report = table.last("ana")
    assert "Alba had" in report and "Alba leaves" not in report
    assert "Only the last" in table.say("marta", "REOPEN TURN 1: Too late.")
    assert "[Recorded]" in table.say("marta", "Corregir el turno 2: Me equivoqué.")
    assert "same texts and dice" in table.last("ana")
    table.say("marta", "PUBLISH")
    table.say("marta", "REOPEN TURN 2: Bruno's mail was lost.")
    assert any("mail was lost" in mail for mail in table.mails("bruno"))
    table.verified()
