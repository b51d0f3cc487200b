"""Short replies, questions and answers to an invitation. Model-labelled."""

import pytest

from pbem.orders.names import Names
from pbem.orders.replies import Reply, read_reply
from pbem.orders.talk import answer_to_invitation, is_question, split_courtesies
from pbem.orders.vocabulary import players_keywords
from pbem.rulesets import ruleset_named

NAMES = Names(("Ana", "Berta"), ("Marta",))
KEYWORDS = players_keywords(ruleset_named("thrust-and-parry"))


@pytest.mark.parametrize(
    ("texts", "reply"),
    [
        ("Sí|si|¡SÍ!|yes please|Vale|Sí, eso es. Gracias\n\nUn saludo,\nAna|👍", Reply("yes")),
        ("no|No, gracias|no es un empujar", Reply("no")),
        ("EMPUJAR|es un empujar|It's a thrust|e", Reply(None, ("thrust",))),
        ("No, es una defensa desesperada contra el 4", Reply("no", ("desperate",), 4)),
        ("detengo el empujar de Berta", Reply(None, ("parry",), None, "berta")),
        ("sí y listo", Reply("yes", ("ready",))),
        ("el #4|4", Reply(None, (), 4)),
        ("No, era una pregunta para el árbitro", Reply("no", ("message",))),
        ("Si llueve, cruzamos|No hay barca|¿sí?|gracias|sí no|el 4 y el 5", None),
    ],
)
def test_replies(texts, reply):
    for text in texts.split("|"):
        assert read_reply(text, KEYWORDS, NAMES) == reply, text


@pytest.mark.parametrize(
    ("texts", "said"),
    [
        (
            "Acepto|¡Venga, me apunto!|Hola Marta, sí, claro|Count me in|No me lo pierdo"
            "|Me apunto, pero no puedo los lunes|Can't wait!|Acepto. ¿Cuándo empezamos?",
            "agrees",
        ),
        (
            "No|No, gracias|Lo siento, esta vez no puedo|Hola Marta, no me apunto|Paso"
            "|Vale, pero no voy a poder|Sorry, I can't this time|No acepto",
            "declines",
        ),
        (
            "¿Cuánto dura?|No sé si podré|Maybe, I'll let you know|No puedo hoy, pero me apunto",
            "neither",
        ),
        ("¡Qué buena pinta!|Gracias por invitarme", ""),
    ],
)
def test_answers_to_an_invitation(texts, said):
    for text in texts.split("|"):
        assert answer_to_invitation(text, NAMES) == said, text


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Hola Marta:\n¿puedo usar el elefante?\nGracias", True),
        ("marta una duda puedo usar el elefante", True),
        ("No entiendo bien esto. ¿Cuándo cierra el turno?", True),
        ("Is it my turn?", True),
        ("Cruzamos el río de noche, con las luces apagadas. ¿Quién nos va a ver?", False),
        ("Sin duda el barquero acepta una moneda.", False),
        ("Zora pregunta al barquero por una barca y se la lleva.", False),
        (
            "Cargamos el elefante en la barca al alba y remamos sin parar. " * 3 + "¿Vale, Marta?",
            False,
        ),
    ],
)
def test_a_question_is_told_from_a_story_that_holds_one(text, asks):
    assert is_question(text, NAMES) is asks


def test_only_a_greeting_and_a_farewell_on_lines_of_their_own_are_courtesies():
    assert split_courtesies("Hola Marta,\n\nCruzan.\n\nUn saludo,\nAna", NAMES) == (
        "Cruzan.",
        ["Hola Marta,", "Un saludo,\nAna"],
    )
    for story in ("Buenas noticias: cruzan.\nGracias a la niebla.", "La barca la lleva\nAna"):
        assert split_courtesies(story, NAMES) == (story, [])
