"""Headings as people word them, and the prose that resembles them. Model-labelled."""

import pytest

from pbem.orders.names import Names
from pbem.orders.parser import OWN_QUOTE, parse

NAMES = Names(
    ("Ana", "Madame Zora", "Berta", "Sergeant Crake", "Bruno", "Los Cautivos"), ("Marta",)
)
STORY = "Sube la marea."


def read(text, arbiter=False, names=NAMES, ruleset="thrust-and-parry"):
    reading = parse(text, arbiter, ruleset, names)
    assert reading.problems == ()
    return [(o.kind, o.target or o.details.get("author"), o.text) for o in reading.orders]


HEADINGS = {
    ("thrust", None): [
        "Argumento tipo EMPUJAR (E):\n",
        "argumento de empujar: ",
        "Argumento tipo E: ",
        "Empujo: ",
        "empujamos:\n",
        "Yo empujo - ",
        "“EMPUJAR”\n",
        '"Empujar": ',
        "«Empujar»\n",
        "[EMPUJAR] ",
        "== EMPUJAR ==\n",
        "⚔️ Empujar:\n",
        "### Empujar\n",
        "1. EMPUJAR: ",
        "- empujar: ",
        "e: ",
        "Madame Zora - EMPUJAR\n",
        "Ana (Madame Zora): EMPUJAR\n",
        "Madame Zora (empujar): ",
        "Turno 1 – Empujar: ",
        "Empujar de Madame Zora: ",
        "Mi empujar para este turno: ",
        "Aquí va mi argumento de empujar:\n",
        "Hola Marta, este es mi empuje: ",
        "Voy a empujar: ",
        "My thrust: ",
        "Here is my thrust for turn 3:\n",
        "I thrust: ",
        "EMPUJAR.- ",
        "(E) ",
        "My thrust is this: ",
        "Gracias! Entonces empujo: ",
    ],
    ("thrust", 3): ["Mi empujar #3: "],
    ("parry", None): ["My parry: ", "Detengo: ", "Argumento DETENER (D)\n"],
    ("parry", 4): [
        "Detengo el 4: ",
        "detengo el 4. ",
        "Detengo el empujar 4: ",
        "Detengo el empujar número 4\n",
        "DETENER contra el #4: ",
        "DETENER el empujar #4 de Berta: ",
        "Detener (contra el 4): ",
        "Argumento tipo DETENER (D) contra el argumento EMPUJAR nº 4:\n",
        "2. DETENER #4\n",
        "d 4: ",
        "D4: ",
        "I parry #4: ",
        "My parry against thrust 4: ",
        "Parry of Berta's thrust #4: ",
    ],
    ("parry", "Berta"): [
        "Detengo el empujar de Berta: ",
        "Detengo el empujar de Berta. ",
        "DETENER el empujar de Berta: ",
        "DETENER a Berta\n",
        "Detengo lo de Berta: ",
        "Detener contra Berta - ",
        "I parry Berta's thrust: ",
        "Parry Berta: ",
        "PARRY the thrust by Berta:\n",
    ],
    ("parry", "sergeant crake"): ["detengo al sergeant crake: "],
    ("desperate", 4): [
        "Defensa Desesperada contra el 4:\n",
        "Hago una defensa desesperada al #4: ",
        "DD contra el 4: ",
        "Desperate defense against 4: ",
    ],
    ("collaboration", 4): [
        "Argumento de Colaboración (AC) contra el 4: ",
        "Colaboro contra el 4: ",
        "Our collaboration on #4:\n",
    ],
    ("team", None): ["Para el equipo: ", "Nota para mi equipo:\n", "For the team: "],
}
EVERY_HEADING = [(text, *order) for order, texts in HEADINGS.items() for text in texts]


@pytest.mark.parametrize("names", [NAMES, Names()], ids=["in a campaign", "with none"])
@pytest.mark.parametrize(("heading", "kind", "target"), EVERY_HEADING)
def test_a_heading_in_natural_words(heading, kind, target, names):
    if names.table or target != "sergeant crake":
        assert read(heading + STORY, names=names) == [(kind, target, STORY)]


@pytest.mark.parametrize(
    ("heading", "kind", "target"),
    [
        ("Detengo el empujar de Berta: ", "parry", "Berta"),
        ("Y mi defensa desesperada contra el 4:\n", "desperate", 4),
        ("Madame Zora - EMPUJAR\n", "thrust", None),
        ("e: ", "thrust", None),
        ("Para el equipo: ", "team", None),
        ("Pregunta para la árbitra: ", "message", None),
    ],
)
def test_a_natural_heading_ends_the_argument_above_it(heading, kind, target):
    assert read(f"D #1: Cavan.\n\n{heading}{STORY}") == [
        ("parry", 1, "Cavan."),
        (kind, target, STORY),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        "Bajan de la sierra por la noche y toman la playa en la que el\nEQUIPO A guarda todo.",
        "Bajan de la sierra por la noche y allí encuentran dormido\nEQUIPO, mulas y guías.",
        "Ha llovido.\nEQUIPO A cruza el río.",
        "Avanzan contra nuestro\nEQUIPO: nadie los para.",
        "La lluvia y el hambre de las tres últimas semanas dejan muy tocada\nMORAL y disciplina.",
        "Los remeros llevan toda la noche trabajando y el barco por fin queda\nLISTO.",
        "Los remeros llevan toda la noche trabajando y el barco por fin queda\nLISTO para zarpar.",
        "Los centinelas de la muralla ya no saben qué más pueden hacer salvo\nDETENER a todos.",
        "La orden es clara:\nEMPUJAR hasta el río.",
        "Llegan al puente.\nFIN de la huida.",
        "Llegan al puente.\nRETIRAR las tropas sería un error.",
        "Empujo la puerta: está abierta.",
        "Empujo.",
        "\nDetengo a Berta.",
        "Detengo al elefante: pesa mucho.",
        "Zora: ¡Empujar, empujar!",
        "Empujó: nada.",
        "\nTodo listo.",
        "Mi equipo: dos mulas y un carro.",
        "Team: two mules",
        "Zora susurra: no se lo digas a nadie.",
        "—No se lo digas a nadie —susurra.",
        "La carta dice que resistan.\n\nP.D.: Traed cuerda.",
        "E: ana@example.org",
        "Gracias a la niebla, cruzan.\n\nConclusión: ganamos.",
    ],
)
@pytest.mark.parametrize("arbiter", [False, None])
def test_a_story_stays_whole(lines, arbiter):
    story = f"Amanece.\n{lines}"
    assert read(f"EMPUJAR\n{story}", arbiter) == [("thrust", None, story)]


@pytest.mark.parametrize(
    "text",
    [
        "No sé si empujar o detener, quizá empujar: tú dirás.",
        "Detengo el empujar de Berta porque la barca hace agua.",
        "No estoy listo todavía",
        "¿Empujar?",
        "Paso por la ventana",
    ],
)
def test_prose_about_orders_is_no_order(text):
    reading = parse(text, False, names=NAMES)
    assert (reading.orders, reading.problems, reading.loose) == ((), (), text)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Listo, ya he terminado", ["ready"]),
        ("Hola Marta,\n\nya estoy lista, gracias\n\nUn saludo,\nAna", ["ready"]),
        ("I'm done for this turn", ["ready"]),
        ("este turno paso", ["pass"]),
        ("esta vez paso, no se me ocurre nada", ["pass"]),
        ("retiro mi argumento", ["withdraw"]),
        ("ayuda por favor", ["help"]),
        ("empujar: Cavan.\n\nlisto\n\nUn saludo,\nAna", ["thrust", "ready"]),
        ("empujar: Cavan.\n\nListo, ya he terminado.", ["thrust", "ready"]),
        ("EMPUJAR\nCavan\nLISTO por mi parte", ["thrust", "ready"]),
        (
            "EMPUJAR\nCavan un túnel bajo la muralla y salen al otro lado\nLISTO",
            ["thrust", "ready"],
        ),
        ("EMPUJAR\nCavan un túnel bajo la muralla y salen\nEQUIPO es un farol", ["thrust", "team"]),
        ("Retiro mi empujar #3", ["withdraw"]),
        ("Delego la colaboración en Bruno.", ["delegate"]),
    ],
)
def test_short_orders_in_natural_words(text, kinds):
    assert [kind for kind, _target, _text in read(text)] == kinds


@pytest.mark.parametrize(
    "private",
    [
        "Team: this is a feint",
        "equipo: el pago es falso",
        "EQIPO: el pago es falso",
        "PD: no se lo digas a Berta, pero es mentira",
        "P.S. the ferry is a decoy",
        "\nChicos, esto es un farol",
        "\nAbel, no se lo digas a nadie, pero es mentira",
        "\n(Off: la barca no existe)",
        "\nMarta, ¿puedo usar el elefante?",
    ],
)
def test_what_may_be_private_joins_no_argument(private):
    reading = parse(f"EMPUJAR\nCavan.\n{private}\nY otra línea.\nLISTO", False, names=NAMES)
    assert [(o.kind, o.text) for o in reading.orders] == [("thrust", "Cavan."), ("ready", "")]
    [problem] = reading.problems
    assert problem.private
    assert problem.text.endswith(f"{private.split()[-1]}\nY otra línea.")


def test_the_senders_own_quotation_is_text_and_never_a_heading():
    text = f"EMPUJAR\nEl bando dice:\n{OWN_QUOTE}LISTO"
    assert read(text) == [("thrust", None, "El bando dice:\nLISTO")]


def test_what_is_below_end_or_in_a_signature_is_set_apart():
    reading = parse("Cavan hondo.\n-- \nAna\nEquipo: ventas\nFIN\nAviso legal.", False)
    assert (reading.loose, reading.unread) == (
        "Cavan hondo.",
        "Ana\nEquipo: ventas\n\nAviso legal.",
    )


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("Concept: Teacher\nSuggest Ana: Coward", [("concept", "Teacher"), ("suggest", "Coward")]),
        (
            "concepto: maestra\nsugiero a ana: cobarde",
            [("concept", "maestra"), ("suggest", "cobarde")],
        ),
        ("Mi personaje: Maestra\nficticia", [("concept", "Maestra"), ("fictional", "")]),
        ("Mi acción: Corro.\n\nApoyo a Ana: Tiro.", [("action", "Corro."), ("support", "Tiro.")]),
    ],
)
def test_another_games_headings_come_from_what_it_declares(text, orders):
    assert [(kind, said) for kind, _target, said in read(text, ruleset="stres")] == orders


@pytest.mark.parametrize(
    ("line", "kind", "target", "name", "details"),
    [
        ("VEREDICTO Los Cautivos: bien", "verdict", None, "Los Cautivos", {}),
        ("veredicto: ganan los cautivos", "verdict", None, "los cautivos", {}),
        ("VEREDICTO equipo B: bien", "verdict", None, "B", {}),
        (
            "VALORAR #6 muy flojo, anula totalmente: bien",
            "rate",
            6,
            None,
            {"strength": "very_weak", "scope": "a"},
        ),
        (
            "Valoro el 6 como fuerte, pequeños cambios -1: bien",
            "rate",
            6,
            None,
            {"strength": "strong", "scope": "e", "adjust": -1},
        ),
        (
            "RATE Bruno very strong, turns the result round",
            "rate",
            None,
            None,
            {"author": "Bruno", "strength": "very_strong", "scope": "c"},
        ),
        (
            "INVÁLIDO Ana, casi imposible: bien",
            "invalid",
            None,
            None,
            {"author": "Ana", "ground": "b"},
        ),
        ("VÁLIDO Madame Zora para Bruno", "valid", None, "Bruno", {"author": "Madame Zora"}),
        ("PRORROGAR 1d 12h", "extend", None, None, {"duration": "1d 12h"}),
        ("EXTEND 1w", "extend", None, None, {"duration": "7d"}),
        ("Prorrogo un día y 12 horas más", "extend", None, None, {"duration": "1d 12h"}),
        ("ACEPTAR Ana", "accept", None, "Ana", {}),
        ("aceptar ana detener #4", "accept", None, "ana detener #4", {}),
        ("RECORTAR #3: bien", "trim", 3, None, {}),
        ("TACHAR 600 000 000", "blank", None, None, {}),
    ],
)
def test_the_arbiters_commands_take_names_and_words(line, kind, target, name, details):
    [order] = parse(line, True, names=NAMES).orders
    assert (order.kind, order.target, order.name, order.details) == (kind, target, name, details)


def test_commands_below_a_ratings_reasons_need_no_capitals():
    text = "valorar 3 fuerte c: son primos\nvalorar 4 flojo a: no\nnarrar: Llueve."
    assert read(text, True) == [
        ("rate", 3, "son primos"),
        ("rate", 4, "no"),
        ("narrate", None, "Llueve."),
    ]


def test_nor_do_they_below_reasons_as_long_as_a_wrapped_line():
    rating = "Valorar #4 fuerte, cambios pequeños: bien visto"
    text = f"{rating}\nMoral Los Cautivos -1: por lentos, como siempre\nvalorar el de Ana: flojo c"
    assert [kind for kind, _target, _text in read(text, True)] == ["rate", "morale", "rate"]
