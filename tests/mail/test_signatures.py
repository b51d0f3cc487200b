import pytest

from pbem.mail.own_words import MAX_ENDING_LENGTH, LeftOut, Sender, own_words
from pbem.orders.parser import QUOTATION, parse
from tests.mail.closings import ANA, NOTICES, SIGNATURES, STOCK_LINES

STORY = "EMPUJAR\nAlquilamos la barca antes del alba."
QUOTED = "On 1 Mar 2027 at 19:00, pbem <pbem@example.org> wrote:\n> Turno 1"


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("closing", [*SIGNATURES, *STOCK_LINES, *NOTICES])
def test_a_closing_block_is_left_out_whole(closing, gap):
    for above in [STORY, STORY.rstrip("."), f"{STORY}\n\nListo"]:
        found = own_words(f"{above}{gap}{closing}", sender=ANA)
        assert found.text == above
        listed = " ".join(piece.text for piece in found.left_out)
        assert listed.split() == closing.split()


@pytest.mark.parametrize("closing", [*SIGNATURES, *STOCK_LINES, *NOTICES])
def test_a_footer_below_our_mail_or_with_no_message_is_left_out(closing):
    assert own_words(f"{STORY}\n\n{QUOTED}\n\n{closing}", sender=ANA).text == STORY
    assert own_words(f"{closing}\n\n{QUOTED}", sender=ANA).text == ""


@pytest.mark.parametrize("closing", [*SIGNATURES, *STOCK_LINES, *NOTICES])
@pytest.mark.parametrize("typed", ["LISTO", "EQUIPO: el pago es falso", "PD: llueve.", "D #4: No."])
def test_what_is_typed_under_a_signature_stays(closing, typed):
    text = own_words(f"{STORY}\n\n{closing}\n\n{typed}", sender=ANA).text
    assert text.replace(f"{QUOTATION}\n\n", "") == f"{STORY}\n\n{typed}"


@pytest.mark.parametrize(
    "ending",
    [
        "Un saludo, Ana",
        "Un saludo,\nAna Ejemplo",
        "Gracias a la niebla, nadie nos ve",
        "Conclusión:\nLa barca es nuestra",
        "Sent from my tower",
        "Enviado desde mi castillo",
        "Enviado desde mi móvil, el aviso llega tarde.",
        "--\nAl alba, el barquero duerme.",
        "--\nLos carros bajan al río",
        "--\nSegunda Parte\n\nAl alba, el barquero duerme.\n--\nY nadie lo ve.",
        "Llamad al 600 123 456",
        "El espía marca el\n600 123 456",
        "El cartel dice:\nTel. 600 123 456",
        "Su número es el +34 600 123 456, y nadie contesta.",
        "Botín: 650 300 120",
        "Total\n750.000.000",
        "650 000 000",
        "40.416775, -3.703790",
        "+40.4167754 -3.7037902",
        "Hora H\n06-06-1944 0630",
        "Infantería 1200 3400 560",
        "T: 1914-1918",
        "Tropas\n650 700 800",
        "--\nAmanece",
        "Este mensaje llega por error al destinatario equivocado, y el duque lo quema.",
        "De acuerdo con el RGPD, el ministro no puede usar esos datos personales.",
        "1. Llueve\n2. 600 123 456",
        "Para: espia@example.org",
        "Este mensaje es confidencial, dice el correo del zar.",
        "La carta acaba así:\nEste mensaje es confidencial y se dirige solo a su destinatario.",
        "El sobre, confidencial, llega por error a otro destinatario.",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_without_evidence_an_ending_stays(ending, gap):
    story = f"{STORY}{gap}{ending}"
    assert own_words(story, sender=ANA).text == story
    assert own_words(f"{story}\n\n{SIGNATURES[0]}", sender=ANA).text == story


def test_a_card_goes_though_the_story_goes_on_below_it():
    found = own_words(f"{STORY}\n\nAna Ejemplo\n600 123 456\n\nY además llueve.", sender=ANA)
    assert found.text == f"{STORY}\n\nY además llueve."
    assert found.left_out == (LeftOut("Ana Ejemplo\n600 123 456", 2, "contact"),)


def test_a_signature_line_still_ends_the_order_above_it():
    reading = parse(own_words(f"{STORY}\n-- \nAna\n\nPD: es un farol.").text)
    assert reading.orders[0].text == "Alquilamos la barca antes del alba."


@pytest.mark.parametrize("message", ["600 123 456", "Ana", "Gracias", "Tel. 600 123 456"])
def test_a_message_that_is_only_a_name_or_a_number_stays(message):
    assert own_words(message, sender=Sender(names=["Ana"], endings=[message])).text == message


def after(earlier, body):
    return own_words(body, sender=Sender(ANA.addresses, ANA.names, [own_words(earlier).ending]))


@pytest.mark.parametrize(
    "block",
    [
        "Un saludo, Ana",
        "Ana Ejemplo\nClub de Rol de Vigo\nLa vida es sueño.",
        "Que rueden los dados,\nAna",
        "El Capitán Trueno\n«Santiago y cierra»",
        "www.example.org/blog",
    ],
)
def test_a_closing_block_that_was_sent_before(block):
    footer = f"{QUOTED}\n\n{NOTICES[0] * 10}"
    found = after(f"DETENER #4\nNo hay barca.\n\n{block}\n\n{footer}", f"{STORY}\n\n{block}")
    assert (found.text, found.left_out) == (STORY, (LeftOut(block, 2, "repeated"),))


@pytest.mark.parametrize(
    "last",
    ["LISTO", "Listo", "Conclusión\nLa barca es nuestra.", "Ana cruza la última", "1. Llueve"],
)
def test_an_argument_that_ends_as_before_has_no_signature(last):
    body = f"{STORY}\n\n{last}"
    assert after(body, body).text == body
    assert after(f"EMPUJAR\nRobamos la barca.\n\n{last}", body).text == body


def test_the_ending_is_bounded():
    ending = own_words(f"{STORY * 100}\n-- \nAna").ending
    assert len(ending) <= MAX_ENDING_LENGTH
    assert ending.endswith("-- \nAna")
