import unicodedata

import pytest

from pbem.engine.orders import Order
from pbem.engine.texts import MAX_TEXT_LENGTH
from pbem.forums.markup import from_bbcode, from_markdown
from pbem.i18n import speaking
from pbem.orders.parser import MAX_HEADINGS, MAX_LENGTH, MAX_LINES, Reading, parse


def read(text, arbiter=False):
    reading = parse(text, arbiter)
    assert reading.problems == ()
    return [(order.kind, order.target, order.text) for order in reading.orders]


def test_a_message_is_divided_at_its_headings():
    text = (
        "Buenas:\n\nDETENER #2\nEl río crece.\n1. Llovió.\n\nDD #3: Se rompe el remo.\nLISTO\nAna"
    )
    assert parse(text) == Reading(
        (
            Order("parry", 2, "El río crece.\n1. Llovió.", line=3),
            Order("desperate", 3, "Se rompe el remo.", line=7),
            Order("ready", line=8),
        ),
        (),
        "Buenas:\n\nAna",
    )


@pytest.mark.parametrize(
    ("heading", "kind", "target"),
    [
        ("EMPUJAR\n", "thrust", None),
        ("empujar: ", "thrust", None),
        ("Thrust - ", "thrust", None),
        ("Empujar — ", "thrust", None),
        ("EMPUJAR ", "thrust", None),
        ("EMPUJAR (E): ", "thrust", None),
        ("**EMPUJAR:** ", "thrust", None),
        ("**Empujar**: ", "thrust", None),
        ("*Empujar*\n", "thrust", None),
        ("[B]Empujar:[/B] ", "thrust", None),
        ("\ufeff\u200e  EMPUJAR\xa0:\xa0", "thrust", None),
        ("E: ", "thrust", None),
        ("E #3: ", "thrust", 3),
        ("EMPUJAR #3 ", "thrust", 3),
        ("Empujar 3:\n", "thrust", 3),
        ("DETENER\n", "parry", None),
        ("DETENER 4 ", "parry", 4),
        ("Detener nº 4: ", "parry", 4),
        ("detener n.º 4\r\n", "parry", 4),
        ("DETENER\xa0#4\n", "parry", 4),
        ("DETENER: #4 ", "parry", 4),
        ("DETENER el #4. ", "parry", 4),
        ("DETENER (D) #4: ", "parry", 4),
        ("DETENER #4 (D): ", "parry", 4),
        ("**DETENER** **#4**: ", "parry", 4),
        ("DETENER **#4** ", "parry", 4),
        ("D 4: ", "parry", 4),
        ("D#4 ", "parry", 4),
        ("Defensa  desesperada #6: ", "desperate", 6),
        ("desperate defense 6\n", "desperate", 6),
        ("dd #6: ", "desperate", 6),
        ("ARGUMENTO DE COLABORACIÓN (AC) #5: ", "collaboration", 5),
        (unicodedata.normalize("NFD", "Colaboración #5: "), "collaboration", 5),
        ("AC #5 ", "collaboration", 5),
        ("Equipo: ", "team", None),
    ],
)
def test_ways_to_write_a_heading(heading, kind, target):
    assert read(heading + "Sube la marea.") == [(kind, target, "Sube la marea.")]


@pytest.mark.parametrize(
    "text",
    ["300 enanos cavan.", "*Nadie* duerme.", "—¡Vamos! —dijo.", "06:30, amanece.", "x" * 500],
)
def test_text_on_the_heading_line_is_kept_whole(text):
    assert read(f"EMPUJAR {text}") == read(f"EMPUJAR: {text}") == [("thrust", None, text)]


@pytest.mark.parametrize(
    "lines",
    [
        "Detener la riada no es fácil.",
        "Detener 4 carros no es fácil.",
        "Listo para todo, salta.",
        "Los exploradores cierran el\npaso.",
        "Solo les queda\nempujar\ncon el hombro.",
        "Los centinelas de la muralla ya no saben qué más pueden\ndetener: son demasiados.",
        "Equipo: dos picos\nEstado: cansado\nAyuda\nFin",
        "A: uno\nD: dos\nD) 3 tres\nD: 4\ne: cinco\nE) seis\nE ingenio no falta.\nd 7\nD6: un dado",
        "Saludos del rey.\nGracias\nDe: el rey\n-\n--\n---\nSent ahead, he waits.",
        "PASO A PASO\nFIN DEL MUNDO",
        "MORAL: alta\nTIRAR de la cuerda",
        "PARTY: four\nHARRY: Run!\nTRUST nobody.\nEmpujan: nada.\nEQUIPOS:",
        "Empujar —gritó— no sirve.",
        "1. DETENER al rey es difícil.\n>50 hombres lo guardan.",
        "Listo\nY sigue.",
        "Pasó.",
    ],
)
def test_prose_stays_in_the_story(lines):
    story = f"Amanece.\n{lines}"
    assert read(f"EMPUJAR\n{story}") == [("thrust", None, story)]


@pytest.mark.parametrize(
    "text",
    [
        "Detener la riada no es fácil",
        "Listo para todo, salta",
        "Creo que hay que hablarlo con el\nequipo\nantes de nada",
        "Delegar es de sabios",
        "Retirar las tropas sería un error",
    ],
)
def test_prose_with_no_heading_is_loose(text):
    assert parse(text) == Reading((), (), text)


@pytest.mark.parametrize(
    "ending", [".\nListo", "\n\nlisto.", "!»\nready\n\n", ".\nLista\n-- \nAna", ".\nListo\n> cita"]
)
def test_ready_counts_in_any_case_as_the_last_line(ending):
    assert [kind for kind, *_rest in read("EMPUJAR: Cavan" + ending)] == ["thrust", "ready"]


def test_orders_that_take_no_text():
    reading = parse("Hola,\nDelegar en José María\nretirar nº 3\nEstado\nhelp\nPASO, gracias")
    assert [(order.kind, order.target, order.name) for order in reading.orders] == [
        ("delegate", None, "José María"),
        ("withdraw", 3, None),
        ("status", None, None),
        ("help", None, None),
        ("pass", None, None),
    ]
    assert reading.loose == "Hola,\n\ngracias"


def test_what_ends_an_order():
    cavan = ("thrust", None, "Cavan.")
    assert read("EMPUJAR: Cavan.\nFIN\nPASO") == [cavan]
    assert read("EMPUJAR: Cavan.\n-- \nAna\nEquipo: ventas") == [cavan]
    assert read("EMPUJAR: Cavan.\n> PASO\nAdiós\nLISTO") == [cavan, ("ready", None, "")]


def test_a_heading_may_stand_above_the_quotation_that_it_answers():
    assert read("DETENER #4\n> Cavan.\nHay roca.") == [("parry", 4, "Hay roca.")]


def test_text_copied_from_a_receipt_loses_the_indentation():
    assert read("EMPUJAR\n    Cavan.\n\n    Salen.") == [("thrust", None, "Cavan.\n\nSalen.")]


@pytest.mark.parametrize(
    ("heading", "fix"),
    [
        ("EMPUJRA:", "THRUST"),
        ("Detenr #4", "PARRY"),
        ("THURST", "THRUST"),
        ("DEFENSA #4", "DESPERATE DEFENCE"),
        ("DEFENSA DESPERADA #4", "DESPERATE DEFENCE"),
        ("DETENER #cuatro", "PARRY #4"),
        ("DETENER #4 y #5", "PARRY #4"),
        ("DETENER #" + "9" * 5000, "PARRY #4"),
        ("DETENER (DD) #4", "PARRY #4"),
        ("RETIRAR", "WITHDRAW #4"),
        ("LSITO", "READY"),
    ],
)
def test_a_nearly_right_heading_is_named_and_keeps_its_text_apart(heading, fix):
    reading = parse(f"EMPUJAR: Cavan.\n{heading}\nHay roca.\nLISTO", arbiter=False)
    assert [(order.kind, order.text) for order in reading.orders] == [
        ("thrust", "Cavan."),
        ("ready", ""),
    ]
    [problem] = reading.problems
    assert problem.line == 2
    assert fix in problem.message
    assert problem.text.endswith("Hay roca.")


def test_a_spanish_reader_is_shown_spanish_keywords():
    with speaking("es"):
        assert "RETIRAR #4" in parse("WITHDRAW").problems[0].message


def test_an_argument_needs_text_and_has_a_limit():
    longest = "x" * MAX_TEXT_LENGTH
    reading = parse(f"\nEMPUJAR\nD #1: {longest}\nDD #2: {longest}x")
    assert [order.text for order in reading.orders] == [longest]
    assert [(found.line, found.text) for found in reading.problems] == [(2, ""), (4, longest + "x")]


@pytest.mark.parametrize(
    "excess",
    ["x" * MAX_LENGTH, "x\n" * MAX_LINES, "LISTO\n" * MAX_HEADINGS, "a" + "\u0301\u0316" * 60],
    ids=["length", "lines", "headings", "accents"],
)
def test_a_message_past_a_limit_is_refused_whole(excess):
    reading = parse("PASO\n" + excess)
    assert (len(reading.orders), len(reading.problems)) == (0, 1)


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("VALID #1", Order("valid", 1)),
        ("Válido 1: Íñigo", Order("valid", 1, name="Íñigo")),
        (
            "INVÁLIDO #2 (b): no hay barco",
            Order("invalid", 2, "no hay barco", None, {"ground": "b"}),
        ),
        ("LINK #3 #1", Order("link", 3, details={"after": 1})),
        (
            "VALORAR #4 muy débil c -1: llueve",
            Order("rate", 4, "llueve", None, {"strength": "very_weak", "scope": "c", "adjust": -1}),
        ),
        ("rate 4 average a", Order("rate", 4, details={"strength": "average", "scope": "a"})),
        (
            "RATE #4 strong e - 2 ropes",
            Order("rate", 4, "2 ropes", None, {"strength": "strong", "scope": "e"}),
        ),
        ("ADJUST #4 -2: off course", Order("adjust", 4, "off course", None, {"by": -2})),
        (
            "AJUSTAR #4 +1 si #2 sucede: hay luz",
            Order("adjust", 4, "hay luz", None, {"by": 1, "thrust": 2, "outcome": "happens"}),
        ),
        ("PRECONDICIÓN #3 sí", Order("precondition", 3, details={"met": True})),
        ("PRECONDITION #3: no", Order("precondition", 3, details={"met": False})),
        ("MORALE B −1: hunger", Order("morale", None, "hunger", "B", {"by": -1})),
        ("NARRAR\nAnochece.\nLISTO", Order("narrate", None, "Anochece.\nLISTO")),
        ("PRORROGAR 2 días", Order("extend", details={"duration": "2d"})),
        ("EXTEND 24h", Order("extend", details={"duration": "24h"})),
        ("CERRAR", Order("close")),
        ("roll", Order("roll")),
        ("PUBLICAR", Order("publish")),
        ("ACCEPT 12", Order("accept", 12)),
        ("DESCARTAR #12", Order("discard", 12)),
        ("VERDICT a: both towers", Order("verdict", None, "both towers", "A")),
        ("VEREDICTO empate", Order("verdict", name="draw")),
    ],
)
def test_the_arbiters_commands(line, order):
    assert parse(line, arbiter=True) == Reading((Order(**{**vars(order), "line": 1}),), (), "")


@pytest.mark.parametrize(
    "line",
    [
        "RATE #4 strong",
        "RATE #4 mighty c",
        "ADJUST #4 +1 if #2 wins: x",
        "LINK #3",
        "MORALE B",
        "VERDICT a close thing",
    ],
)
def test_an_incomplete_command_is_a_problem(line):
    reading = parse(line, arbiter=True)
    assert (len(reading.orders), len(reading.problems)) == (0, 1)


def test_forum_quotations_are_not_orders():
    post = "[quote=Ana][quote]PASO[/quote]\nLISTO[/quote][b]DETENER #4[/b]\nHay [i]roca[/i]."
    assert read(from_bbcode(post).own) == [("parry", 4, "Hay roca.")]
    assert read(from_markdown("> PASO\n## Detener \\#4\nHay roca.").own) == [
        ("parry", 4, "Hay roca.")
    ]


def test_an_order_is_found_at_the_end_of_a_very_long_list():
    reading = parse("THRUST\n" + "- mules\n" * 600 + "- TEAM: it is a feint")
    assert [order.kind for order in reading.orders] == ["thrust", "team"]
    assert reading.orders[0].text.count("mules") == 600
