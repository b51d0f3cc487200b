"""The keywords of Thrust & Parry, in both languages, and what each takes."""

from typing import Any

from pbem.engine.keywords import (
    COLON,
    GAP,
    NAME,
    NUMBER_SIGN,
    SIGNED,
    STEPS,
    TARGET,
    TARGET_OR_AUTHOR,
    TEAMMATE,
    WITHDRAW,
    Keyword,
    any_of,
    letter,
    number,
)

_STRENGTHS = {
    "extremely strong": "extremely_strong",
    "extremadamente fuerte": "extremely_strong",
    "very strong": "very_strong",
    "muy fuerte": "very_strong",
    "strong": "strong",
    "fuerte": "strong",
    "average": "average",
    "medio": "average",
    "media": "average",
    "normal": "average",
    "weak": "weak",
    "debil": "weak",
    "flojo": "weak",
    "very weak": "very_weak",
    "muy debil": "very_weak",
    "muy flojo": "very_weak",
    "extremely weak": "extremely_weak",
    "extremadamente debil": "extremely_weak",
    "extremadamente flojo": "extremely_weak",
}
_OUTCOMES = {
    "happens": "happens",
    "sucede": "happens",
    "ocurre": "happens",
    "modified": "modified",
    "is modified": "modified",
    "modificado": "modified",
    "es modificado": "modified",
    "se modifica": "modified",
    "lapsed": "lapsed",
    "lapses": "lapsed",
    "caduca": "lapsed",
    "decae": "lapsed",
}
_ANSWERS = {"yes": True, "si": True, "no": False}


def _lettered(**phrases: str) -> dict[str, str]:
    """Maps each phrase, in a list divided by "|", to the letter that the rules give it."""
    return {phrase: key for key, listed in phrases.items() for phrase in listed.split("|")}


_SCOPES = _lettered(
    a="anula|anula totalmente|lo anula|anula todo|anula del todo|lo anula todo|lo anula del todo"
    "|lo anula totalmente|anula por completo|lo anula por completo|anula el empujar por completo"
    "|anulacion total|contradice|lo contradice|cancels|cancels it|cancels entirely|cancels all"
    "|cancels it entirely|cancels completely|cancels it completely|cancels totally"
    "|cancels the thrust|cancels the thrust entirely|contradicts|contradicts it",
    b="acepta poco|acepta pequeños elementos|acepta pequeñas partes"
    "|solo acepta pequeños elementos|acepta solo pequeños elementos|acepta solo pequeñas partes"
    "|acepta solo detalles|accepts little|accepts small parts|accepts only small parts"
    "|accepts only small parts of it|accepts only details",
    c="invierte|lo invierte|invierte el resultado|da la vuelta|le da la vuelta|cambia el resultado"
    "|da la vuelta al resultado|le da la vuelta al resultado|acepta elementos significativos"
    "|acepta buena parte|acepta buena parte, pero invierte el resultado|reverses|reverses it"
    "|reverses the result|turns it round|turns the result round|turns the result around"
    "|accepts much|accepts much of it|accepts much of it but turns the result round",
    d="cambia mucho|cambios importantes|hace cambios importantes|grandes cambios|cambios grandes"
    "|cambia mucho, pero respeta el resultado|respeta el resultado|mismo resultado|changes much"
    "|changes much but leaves the result|leaves the result|large changes|big changes"
    "|major changes|same result",
    e="cambia detalles|cambia solo detalles|solo cambia detalles|solo detalles|detalles"
    "|pequeños cambios|solo pequeños cambios|hace solo pequeños cambios|cambios pequeños"
    "|cambios menores|cambia poco|changes only details|changes details|only details|details"
    "|small changes|only small changes|minor changes",
)
_GROUNDS = _lettered(
    a="contradice|contradice lo ocurrido|contradice los hechos|contradictorio|contradicts"
    "|contradicts what has happened|contradicts the facts",
    b="imposible|casi imposible|es casi imposible|improbable|muy improbable|inverosimil"
    "|impossible|hardly possible|is hardly possible|unlikely",
    c="absurdo|es absurdo|estupidez|es absurdo en una partida historica|absurd|is absurd"
    "|is absurd in a historical game",
)


# A bare number that runs on into words is the story's: "THRUST 300 dwarves dig".
OWN_THRUST = rf"(?:\(?(?={NUMBER_SIGN}|[0-9]+ *(?:$|:|[-–—] )){number('target')}\)?)?"
PARRIED_THRUST = (
    rf"(?:(?:[-:–—] *(?=#|[0-9]+ *$)|(?:a|al|el|la|the|to) +(?={NUMBER_SIGN}))?"
    rf"\(?{number('target')}\)?)?"
)
ASSIGNMENT = (
    rf"{TARGET_OR_AUTHOR}(?(author)(?= *[.!]? *$| +(?:a|para|to) ))"
    rf"(?: *(?:[-:,–—] *)?(?:(?:a|para|to) +)?{NAME})?"
)
GROUND = TARGET_OR_AUTHOR + GAP + "(?:por +)?" + letter("ground", "abc", _GROUNDS)
PREDECESSOR = rf"{TARGET}{GAP}(?:(?:a|con|tras|to|after) +)?{number('after')}"
RATING = (
    rf"{TARGET_OR_AUTHOR}{GAP}{COLON}(?:(?:como|as) +)?(?P<strength>{any_of(_STRENGTHS)})"
    rf"{GAP}(?:(?:alcance|scope|y|and) +)?{letter('scope', 'a-e', _SCOPES)}"
    rf"(?:{GAP}(?P<adjust>(?![-–] ){SIGNED}))?"
)
ADJUSTMENT = (
    rf"{TARGET_OR_AUTHOR} *(?P<by>{STEPS})"
    rf"(?: +(?:if|si) +{number('thrust')} +(?P<outcome>{any_of(_OUTCOMES)})\b|(?! +(?:if|si)\b))"
)
YES_OR_NO = rf"{TARGET}{GAP}{COLON}(?P<met>{any_of(_ANSWERS)})\b"
MORALE_CHANGE = rf"{COLON}(?P<name>[^\W_][^:]{{0,79}}?) *{COLON}(?P<by>{STEPS})"


def _parry(
    kind: str, spanish: str, english: str, short: str, wordings: str, **slips: Any
) -> Keyword:
    return Keyword(
        kind,
        spanish,
        english,
        PARRIED_THRUST,
        ("#4", "#4"),
        "required",
        short,
        argument=True,
        wordings=wordings,
        answers="thrust",
        **slips,
    )


PLAYERS = (
    Keyword(
        "thrust",
        "EMPUJAR",
        "THRUST",
        OWN_THRUST,
        text="required",
        short="E",
        argument=True,
        wordings="empujo|empujamos|empuje|empujón|thrusting",
        lookalikes="trust|truss|thirst|thrush",
        conjugations="empuja(|n|d|s|ra)|thrusts",
    ),
    _parry(
        "parry",
        "DETENER",
        "PARRY",
        "D",
        "detengo|detenemos|detención|parrying",
        lookalikes="party|perry|pray",
        conjugations="deten(ed|te|ga|erse)",
    ),
    _parry(
        "desperate",
        "DEFENSA DESESPERADA",
        "DESPERATE DEFENCE|DESPERATE DEFENSE",
        "DD",
        "defensa a la desesperada|me defiendo a la desesperada|detengo a la desesperada"
        "|defiendo desesperadamente|desperate parry",
        fragments=r"(defensa|desesperada|desperate)( de\S*)*",
    ),
    _parry(
        "collaboration",
        "COLABORACIÓN|ARGUMENTO DE COLABORACIÓN",
        "COLLABORATION",
        "AC",
        "colaboro|colaboramos|colaborar|collaborate",
        lookalikes="collaborator",
    ),
    Keyword(
        "delegate",
        "DELEGAR",
        "DELEGATE",
        TEAMMATE,
        ("Ana", "Ana"),
        wordings="delego|delego la colaboración|delegar la colaboración|delegate the collaboration",
    ),
    WITHDRAW,
)

ARBITER = (
    Keyword("valid", "VÁLIDO", "VALID", ASSIGNMENT, ("#1 Ana", "#1 Ana")),
    Keyword(
        "invalid",
        "INVÁLIDO",
        "INVALID",
        GROUND,
        ("#2 b: …", "#2 b: …"),
        "optional",
        meanings=_GROUNDS,
        remark=True,
    ),
    Keyword("link", "ENLAZAR", "LINK", PREDECESSOR, ("#3 #1", "#3 #1")),
    Keyword(
        "rate",
        "VALORAR",
        "RATE",
        RATING,
        ("#4 muy fuerte c: …", "#4 very strong c: …"),
        "optional",
        meanings=_STRENGTHS | _SCOPES,
        wordings="valoro|valoración|rating",
        remark=True,
    ),
    Keyword(
        "adjust",
        "AJUSTAR",
        "ADJUST",
        ADJUSTMENT,
        ("#4 +1 si #2 sucede: …", "#4 +1 if #2 happens: …"),
        "optional",
        meanings=_OUTCOMES,
        wordings="ajusto|ajuste|adjustment",
        remark=True,
    ),
    Keyword(
        "precondition",
        "PRECONDICIÓN",
        "PRECONDITION",
        YES_OR_NO,
        ("#3 sí", "#3 yes"),
        meanings=_ANSWERS,
    ),
    Keyword(
        "morale",
        "MORAL",
        "MORALE",
        MORALE_CHANGE,
        ("B -1: …", "B -1: …"),
        "optional",
        remark=True,
        lookalikes="mortal|mural",
    ),
    Keyword(
        "track",
        "MARCADOR",
        "TRACK",
        MORALE_CHANGE,
        ("Avance A +1: …", "Progress A +1: …"),
        "optional",
        own_name=True,
        remark=True,
    ),
)
