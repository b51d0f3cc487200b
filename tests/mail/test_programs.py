"""Replies to the server's real mail, as mail programs lay them out."""

import html
import random
import re
import textwrap
from email.message import EmailMessage

import pytest

from pbem.mail.own_words import own_words
from pbem.mail.reading import read_message
from pbem.orders.parser import OWN_QUOTE
from tests.mail.closings import ANA, NOTICES, SIGNATURES, STOCK_LINES
from tests.support.table import Table

SAMPLES = 60
US = "The Last Ferry"
ADDRESS = f"juego+{'a' * 24}@example.org"
SENTENCES = [
    f"El lun, 1 mar 2027 a las 19:00, {US} (<{ADDRESS}>) escribió:",
    f"On Mon, Mar 1, 2027 at 7:00 PM {US} <{ADDRESS}> wrote:",
    f"Missatge de {US} <{ADDRESS}> del dia dl., 1 de març 2027 a les 19:00:",
    f"{US} <{ADDRESS}> escreveu (segunda, 1/03/2027 à(s) 19:00):",
    f"man. 1. mar. 2027 kl. 19:00 skrev {US} <{ADDRESS}>:",
    f"pon., 1 mar 2027 o 19:00 {US} <{ADDRESS}> napisał(a):",
    f"{US} <{ADDRESS}> igorleak hau idatzi zuen (2027 mar. 1, al. (19:00)):",
    f"2027年3月1日(月) 19:00 {US} <{ADDRESS}>:",
    f"El 1/3/27 a las 19:00, {US} escribió:",
    f"El 1 mar 2027, a las 7:00 p. m., {US} <{ADDRESS}> escribió:",
    f"O luns, 1 de mar. de 2027, 19:00, {US} <{ADDRESS}> escribiu:",
    f"---- El lun, 01 mar 2027 19:00:00 +0100 {US} <{ADDRESS}> escribió ----",
    f"Quoting {US} <{ADDRESS}>:",
]
BLOCKS = [
    f"{'_' * 32}\nLähettäjä: {US} <{ADDRESS}>\nLähetetty: maanantai 1. maaliskuuta 2027 19.00\n"
    f"Vastaanottaja: Ana <ana@example.org>\nAihe: [{US}] Turno 3",
    f"Nork: {US}\nBidalia: 2027(e)ko martxoaren 1(a) 19:00\nNori: Ana\nGaia: [{US}] Turno 3",
    f"-------- Missatge original --------\nDe: {US} <{ADDRESS}>\nData: 1/3/27 19:00 (GMT+01:00)\n"
    f"A: ana@example.org\nAssumpte: [{US}] Turno 3",
    f'Gesendet: Montag, 01. März 2027 um 19:00 Uhr\nVon: "{US}" <{ADDRESS}>\nAn: ana@example.org\n'
    f"Betreff: [{US}] Turno 3",
    f"------- Original Message -------\n{SENTENCES[1]}",
]
STORY = [
    "Alquilamos la barca antes del alba y cargamos primero al elefante.",
    "El 6 de junio de 2027, a las 19:00, el general escribió: resistid.",
    "Gracias a la niebla, nadie ve a Ana cruzar el puente de Toledo.",
    "El barquero cobra y solo deja subir a Ana.",
    "El alcalde se despide con un saludo.",
    "El espía llama al 655 444 333 y cuelga sin decir nada.",
    "Conclusión: son 120 000 000 de reales para el EQUIPO A y ninguno para Madrid.",
    "Enviado desde mi torre, el aviso confidencial llega a su destinatario.",
    "De: nadie, dice el sobre que The Last Ferry lleva al mar.",
    "Un saludo basta para que el barquero nos deje pasar",
    "La posición es 40.416775, -3.703790, al norte de Santa María.",
]


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    table = Table(tmp_path_factory.mktemp("site"))
    mail = table.create().reach_turn_three().last("ana")
    table.site.database.close()
    return mail


def read(markup, sent=()):
    message = EmailMessage()
    message.set_content("glued")
    message.add_alternative(markup, subtype="html")
    return own_words(read_message(message.as_bytes()).body, sent, ANA)


def divs(text):
    return "".join(f"<div>{html.escape(line) or '<br>'}</div>" for line in text.split("\n"))


def sheet(mail):
    return re.search(r"(?s)<body[^>]*>(.*)</body>", mail.html)[1]


def wrapped(text, width):
    return "\n".join(
        textwrap.fill(
            line,
            width,
            break_long_words=False,
            break_on_hyphens=False,
            drop_whitespace=line != "-- ",
        )
        for line in text.split("\n")
    )


SAID, HEADERS = html.escape(SENTENCES[0]), divs(BLOCKS[1])
LAYOUTS = {
    "Gmail": '<span class="gmail_signature_prefix">-- </span><br>'
    '<div class="gmail_signature">{sign}</div>'
    f'<div class="gmail_quote"><div class="gmail_attr">{SAID}<br></div>'
    '<blockquote class="gmail_quote">{ours}</blockquote></div>',
    "Apple": '<div id="AppleMailSignature">{sign}</div><div><br>'
    f'<blockquote type="cite">{SAID}<br>'
    '<br></blockquote></div><blockquote type="cite">{ours}</blockquote>',
    "Outlook": '<div id="Signature">{sign}</div><hr>'
    f'<div id="divRplyFwdMsg">{HEADERS}</div>{{ours}}',
    "Samsung": f'<div id="composer_signature">{{sign}}</div>{divs(BLOCKS[2])}{{ours}}',
    "Thunderbird": f'<div class="moz-cite-prefix">{SAID}<br></div><blockquote type="cite">{{ours}}'
    '</blockquote><pre class="moz-signature">-- \n{sign}</pre>',
    "Yahoo": f'<div class="ydp1signature">{{sign}}</div><div class="yahoo_quoted"><div>{SAID}</div>'
    "<div><br></div>{ours}</div>",
    "unmarked blockquote": f'<div id="_rc_sig">{{sign}}</div><p>{SAID}</p>'
    "<blockquote>{ours}</blockquote>",
}


@pytest.mark.parametrize("program", LAYOUTS)
def test_the_html_tells_signature_history_and_the_senders_quotation(ours, program):
    own = "<div>EMPUJAR</div><div>Leen la carta.</div><blockquote>Devuélvanlo.</blockquote>"
    below = LAYOUTS[program].format(sign="La vida es sueño.", ours=sheet(ours))
    for sent in [[], [ours.text]]:
        found = read(own + below, sent)
        assert found.text == f"EMPUJAR\nLeen la carta.\n{OWN_QUOTE}Devuélvanlo."
        assert [piece.evidence for piece in found.left_out] == ["signature"]


def test_orders_typed_inside_the_signatures_element_count():
    typed = f"EMPUJAR\n{STORY[0]}"
    assert (
        read(f'<div id="Signature">{divs(typed)}<div>Sent from my iPad</div></div>').text == typed
    )
    assert read(f'<div>EMPUJAR</div><div id="Signature">{STORY[0]}</div>').text == typed


def test_typing_between_any_two_paragraphs_of_our_html_is_kept(ours):
    typed = f"DETENER #4\n{STORY[0]}"
    quoted = sheet(ours)
    places = [found.end() for found in re.finditer("</p>|</h2>|</ul>", quoted)]
    assert len(places) > 10
    for place in places:
        markup = f"<hr>{HEADERS}{quoted[:place]}{divs(typed)}{quoted[place:]}"
        assert read(markup, [ours.text]).text == typed


@pytest.mark.parametrize("attribution", SENTENCES)
def test_an_attribution_may_be_wrapped_at_any_space(ours, attribution):
    quoted = textwrap.indent(ours.text, "> ", bool)
    for space in re.finditer("(?<!-) ", attribution):
        broken = f"{attribution[: space.start()]}\n{attribution[space.end() :]}"
        for story in [STORY[1], STORY[-2], "Atacamos en 2027", "al mar"]:
            assert own_words(f"{story}\n{broken}\n\n{quoted}", sender=ANA).text == story


@pytest.mark.parametrize("seed", range(5))
def test_the_story_stays_and_all_that_follows_it_goes(ours, seed):
    chance = random.Random(seed)
    for _mail in range(SAMPLES):
        gaps = [chance.choice(["\n", "\n\n"]) for _gap in range(3)]
        paragraphs = [" ".join(chance.sample(STORY, chance.randint(1, 3))) for _ in range(2)]
        story = "EMPUJAR\n" + "\n\n".join(paragraphs)
        closing = chance.choice(["", *SIGNATURES, *STOCK_LINES, *NOTICES])
        attribution = chance.choice(SENTENCES + BLOCKS)
        own = story + (gaps[0] + closing if closing else "") + gaps[1] + attribution + gaps[2]
        sent = chance.choice([[], [ours.text]])
        if chance.random() < 0.25:
            quotation = chance.choice(["{}", "<blockquote type=cite>{}</blockquote>"])
            body = divs(own) + quotation.format(sheet(ours))
            found = read(body, sent)
        else:
            quoted = textwrap.indent(ours.text, chance.choice(["", "> "]), bool)
            body = wrapped(own, chance.randint(45, 90)) + quoted
            found = own_words(body, sent, ANA)
        assert found.text.split() == story.split(), body[: len(own) + 100]
