import textwrap

import pytest

from pbem.mail.own_words import LeftOut, own_words
from pbem.marks import BOTTOM_MARK, TOP_MARK
from pbem.orders.parser import OWN_QUOTE, QUOTATION, parse

ADDRESS = "pbem+abcdefghijklmnopqrstu234@example.org"
LINK = "https://example.org/enter/eyJhIjoxfQ.Zm9vYmFy.c2lnbmF0dXJlLXNpZ25hdHVyZQ?next=/c/torre"
EARLIER = "Los zapadores abren una galería bajo la torre norte y la llenan de leña seca."
OURS = f"""{TOP_MARK}: escribe tus órdenes encima de esta línea

Turno 3 de La Torre. Tu equipo tiene hasta el viernes a las 18:00 para enviar sus órdenes.

    {EARLIER}

Para responder a este argumento, escribe esta línea y tu texto debajo:

DETENER #4

- Cuando no tengas nada más que enviar, escribe:
LISTO

Abrir el turno: {LINK}

{BOTTOM_MARK}: aquí termina el mensaje del juego, y lo que escribas debajo también se leerá
"""
ORDER = "DETENER #4\nLa leña está mojada.\n\n* * *\n\nNo arde."
ATTRIBUTIONS = [
    f"El mar, 3 jun 2025 a las 10:00, pbem (<{ADDRESS}>) escribió:",
    f"On Tue, Jun 3, 2025 at 10:00\u202fAM pbem <\n{ADDRESS}>\nwrote:",
    f" En martes, 3 de junio de 2025, 10:00:00 CEST, pbem <{ADDRESS}> escribió: ",
    "El 3/6/25 a las 10:00, pbem escribió:",
    "pbem escribió:",
    f"{'_' * 32}\nDe: pbem <{ADDRESS}>\nEnviado: martes, 3 de junio de 2025 10:00\n"
    "Para: Ana <ana@example.org>\nAsunto: Turno 3 de\nLa Torre",
    "From: pbem\nSent: Tuesday, June 3, 2025 10:00 AM\nTo: Ana\nSubject: Turn 3",
    f"-------- Mensaje original --------\nAsunto: Turno 3\nFecha: 3/6/25 10:00\nDe: {ADDRESS}",
]


def words(body, sent=()):
    return own_words(body, sent).text


def wrapped(text):
    return "\n".join(textwrap.fill(line.strip(), 50) for line in text.split("\n"))


def marked(text):
    return textwrap.indent(text, "> ", lambda line: True)


def from_html(text):
    return text.replace(f": {LINK}", f"<{LINK}>").replace("\n- ", "\n  *   ").replace("    ", "")


STYLES = [str, wrapped, marked, from_html]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("attribution", ATTRIBUTIONS)
def test_a_reply_above_or_below_our_mail(attribution, style):
    history = f"{attribution}\n\n{style(OURS)}"
    assert words(f"{ORDER}\n\n{history}", [OURS]) == ORDER
    assert words(f"{history}\n{ORDER}", [OURS]) == ORDER


@pytest.mark.parametrize("attribution", ATTRIBUTIONS)
def test_our_marks_are_enough_when_the_sent_mail_is_not_at_hand(attribution):
    body = f"{ORDER}\n{attribution}\n\n{OURS}\nLISTO"
    assert words(body) == f"{ORDER}\n\n{QUOTATION}\n\nLISTO"


@pytest.mark.parametrize("style", STYLES)
def test_orders_typed_between_any_two_paragraphs_count(style):
    paragraphs = style(OURS).replace("\n> \n", "\n\n").split("\n\n")
    for place in range(len(paragraphs) + 1):
        quoted = "\n\n".join([*paragraphs[:place], ORDER, *paragraphs[place:]])
        assert words(f"{ATTRIBUTIONS[5]}\n\n{quoted}", ["Otro correo.", OURS]) == ORDER


def test_orders_typed_right_below_the_attribution_count():
    assert words(f"{ATTRIBUTIONS[0]}\n{ORDER}\n> Turno 3") == ORDER


def test_a_trimmed_quotation_with_orders_below():
    kept = OURS[: OURS.index("Para responder")]
    assert words(f"{ATTRIBUTIONS[5]}\n\n{kept}{ORDER}\nLISTO", [OURS]) == f"{ORDER}\nLISTO"


@pytest.mark.parametrize("above", ["", ATTRIBUTIONS[5]])
def test_our_mail_is_known_without_its_first_and_last_lines(above):
    middle = "\n".join(OURS.split("\n")[2:-2])
    assert words(f"PASO\n\n{above}\n\n{wrapped(middle)}", [OURS + "."]) == "PASO"


def test_a_copy_of_the_players_text_above_the_quotation_is_theirs():
    copy = f"EMPUJAR\n    {EARLIER}"
    assert words(copy, [OURS]) == copy
    assert words(f"{copy}\n\n{ATTRIBUTIONS[5]}\n\n{OURS}", [OURS]) == copy


def test_a_different_mail_of_ours_is_not_taken_for_typing():
    older = OURS.replace(EARLIER, "EMPUJAR\nOtra historia.").replace("Turno 3", "Turno 1")
    assert words(f"PASO\n\n{older}", [OURS]) == "PASO"


def test_the_senders_earlier_mail_is_history():
    earlier = "De: Ana <ana@example.org>\nEnviado: 4 de junio de 2025 9:00\nPara: pbem\n\nE: Cavan."
    for ours in ["", OURS, marked(OURS)]:
        body = f"PASO\n\n{earlier}\n\n{ATTRIBUTIONS[5] if ours else ''}\n\n{ours}"
        assert words(body, [OURS]) == "PASO"


def test_a_line_that_lost_its_quotation_mark_in_wrapping_is_still_ours():
    quoted = marked(OURS).replace(" llenan de", "\nllenan de")
    assert words(f"PASO\n{quoted}", [OURS]) == "PASO"


def test_an_attribution_on_the_same_line_as_our_mark():
    assert words(f"PASO\n{ATTRIBUTIONS[2]}{OURS}", [OURS]) == "PASO"


@pytest.mark.parametrize(
    "lines",
    [
        "El 6 de junio el general escribió:\nResistid.",
        "El 6 de junio de 1944, a las 06:30, el general escribió:\n\nResistid.",
        "On 3 May 2031 at 10:00, the captain wrote:\nHold on.",
        "De: Cuartel general\nPara: Bruna\nFecha: 6 de junio de 1944\nAsunto: Puente\n\nVoladlo.",
        "From: spy@example.org\nTo: chief@example.org\nSubject: Run\n\nThey know.",
        f"{'-' * 40}\nSaludos,\nSent from my tower",
        ">50 hombres esperan.",
        "El 6 de junio de 2025 atacamos.",
    ],
)
def test_a_story_that_looks_like_mail_is_kept(lines):
    story = f"EMPUJAR\n{lines}"
    assert words(story, [OURS]) == story
    for attribution in ATTRIBUTIONS:
        for style in [str, marked]:
            assert words(f"{story}\n{attribution}\n\n{style(OURS)}", [OURS]) == story


def test_an_order_ends_where_history_was_taken_out():
    reading = parse(words(f"E: Cavan.\n\n{ATTRIBUTIONS[0]}\n{marked(OURS)}\nSin virus."))
    assert ([order.text for order in reading.orders], reading.loose) == (["Cavan."], "Sin virus.")


def test_a_phones_footer_is_not_the_senders():
    assert words("E: Cavan.\n\nListo\n\nEnviado desde mi iPhone\n") == "E: Cavan.\n\nListo"


@pytest.mark.parametrize(
    ("above", "below", "sent"),
    [
        ("La carta dice:", "", []),
        ("El 6 de junio de 1944, a las 06:30, el general escribió:", "", []),
        ("Leen la carta.", "", [OURS]),
        ("Leen la carta.", f"{ATTRIBUTIONS[0]}\n{marked(OURS)}", []),
        ("Leen la carta.", f"{ATTRIBUTIONS[5]}\n\n{OURS}", []),
    ],
    ids=["colon", "dated", "not sent", "not in the marked copy", "not in the unmarked copy"],
)
def test_a_quotation_that_is_not_from_our_mail_is_the_senders(above, below, sent):
    kept = words(f"EMPUJAR\n{above}\n> Devuélvase el elefante.\n> PASO\n\n{below}", sent)
    assert kept == f"EMPUJAR\n{above}\n{OWN_QUOTE}> Devuélvase el elefante.\n{OWN_QUOTE}> PASO"


def test_a_piece_of_our_mail_is_left_out_and_listed():
    found = own_words(f"Dicen esto:\n> {EARLIER}\nPASO\n{ATTRIBUTIONS[0]}\n{marked(OURS)}")
    assert found.text == f"Dicen esto:\n\n{QUOTATION}\n\nPASO"
    assert found.left_out == (LeftOut(f"> {EARLIER}", 1, "quotation"),)


def test_an_interrupted_quotation_of_a_mail_that_we_no_longer_have_goes_on():
    body = f"{ATTRIBUTIONS[0]}\n> Un correo de hace meses.\nDigo:\n> Tus objetivos secretos.\nPASO"
    assert words(body, [OURS]) == f"Digo:\n\n{QUOTATION}\n\nPASO"


@pytest.mark.parametrize("style", [str, marked])
def test_the_senders_quotation_may_be_typed_into_our_mail(style):
    above, below = OURS.split("DETENER #4\n")
    body = f"{style(above)}Leen esto.\n> Devuélvase el elefante.\nY callan.\n{style(below)}"
    assert words(body, [OURS]) == f"Leen esto.\n{OWN_QUOTE}> Devuélvase el elefante.\nY callan."
