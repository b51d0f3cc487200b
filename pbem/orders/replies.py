"""Short replies, whose every word we know: "sí", "es un empujar", "Listo, ya he terminado"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from pbem.engine.keywords import Keyword
from pbem.orders.names import Names
from pbem.orders.talk import is_courteous_word, words_of

Verdict = Literal["yes", "no"]

_LONGEST = 200
_DRAWN_OUT = re.compile(r"\b(s[ií](?=[ií])|no(?=o)|yes(?=s))[iíos]+\b", re.I)

_YES = (
    "si|sip|sep|simon|va|sale|yes|yeah|yep|correcto|exacto|exactamente|efectivamente|claro|confirmo|confirmado"
    "|confirmar|afirmativo|adelante|dale|eso es|asi es|de acuerdo|esta bien|acepto|registralo"
    "|por supuesto|correct|right|exactly|sure|confirm|confirmed|go ahead|of course|indeed"
)
# Agreement when it is all that is said, and mere politeness otherwise.
_FAINT_YES = {"ok", "okay", "vale", "perfecto", "bien", "fine"}
_NO = "no|nop|nope|not|que va|negativo"
_MESSAGE = (
    "mensaje|pregunta|duda|comentario|para el arbitro|para la arbitra|al arbitro|message|question"
    "|comment|for the arbiter|to the arbiter"
)
_FILLER = re.compile(
    "es|era|son|una?|el|la|los?|al|del?|a|mi|mi[oa]|es[aeo]|est[aeo]|como|contra|para|sobre|tipo"
    "|argumento|texto|orden|numero|n|ya|yo|he|estoy|estamos|ahora|todo|nada|mas|parte|turno|vez"
    "|semana|hoy|solo|que|quiero|queria|decir|pero|mejor|entonces|senora?|but|rather|then|direccion|correo|tambien|soy|fui"
    "|it|s|is|was|that|this|an|the|my|mine|as|against|for|to|of|on|type|argument|text|order|number"
    "|i|m|am|ve|have|now|all|me|turn|time|week|just|with|meant|address|too"
)


@dataclass(frozen=True)
class Reply:
    """Holds what a short answer about a proposal says: yes or no, and which order is meant."""

    verdict: Verdict | None
    # The kinds of order that it names, in their order; "message" is one for the arbiter.
    kinds: tuple[str, ...] = ()
    # The argument that it points at, by number or by a word of its author's name.
    target: int | None = None
    author: str | None = None


def read_reply(text: str, keywords: Sequence[Keyword], names: Names) -> Reply | None:
    """Returns what a short text says, or None if it has any word that we do not know."""
    if len(text) > _LONGEST or "?" in text:
        return None
    words = words_of(_DRAWN_OUT.sub(r"\1", text).replace("👍", " yes "))
    meanings = _meanings(tuple(keywords))
    verdicts: set[str] = set()
    kinds: list[str] = []
    numbers, author = [], None
    previous = ""
    for phrase in _phrases(words, meanings):
        meaning = meanings.get(phrase)
        if meaning in ("yes", "no"):
            verdicts.add(meaning)
        elif meaning:
            # The second in "a parry of Berta's thrust" is what is answered.
            if meaning not in kinds and not _answers(kinds, meaning, keywords):
                kinds.append(meaning)
        elif phrase.isascii() and phrase.isdigit() and len(phrase) < 10:
            numbers += [int(phrase)] if previous not in ("turno", "turn") else []
        elif phrase in names.words and previous in ("de", "a", "contra", "against", "to", "of"):
            author = phrase
        elif not (_FILLER.fullmatch(phrase) or is_courteous_word(phrase, names)):
            return None
        previous = phrase
    if len(verdicts) > 1 or len(numbers) > 1:
        return None
    # "No es un empujar" names what it is not; "No, es un empujar" what it is.
    if "no" in verdicts and not re.match(r"\W*no\w* *[,.:;!\n]", text, re.I):
        kinds = []
    verdict: Verdict | None = None
    if verdicts or _FAINT_YES & set(words):
        verdict = "no" if "no" in verdicts else "yes"
    if not (verdict or kinds or numbers or author):
        return None
    return Reply(verdict, tuple(kinds), numbers[0] if numbers else None, author)


@cache
def _meanings(keywords: tuple[Keyword, ...]) -> dict[str, str]:
    named = {
        " ".join(words_of(phrase)): keyword.kind
        for keyword in keywords
        for phrase in (*keyword.phrases, keyword.short)
        if phrase
    }
    # "Desesperada" is enough for a keyword of several words.
    named |= {
        word: keyword.kind
        for keyword in keywords
        for spelling in keyword.spellings
        for word in words_of(spelling)
        if " " in spelling and word not in named and not _FILLER.fullmatch(word)
    }
    listed = {"yes": _YES, "no": _NO, "message": _MESSAGE}
    return {p: meaning for meaning, phrases in listed.items() for p in phrases.split("|")} | named


def _phrases(words: list[str], known: dict[str, str]) -> Iterator[str]:
    """Divides the words into the longest phrases that are known, and single words."""
    start = 0
    while start < len(words):
        runs = (" ".join(words[start : start + length]) for length in range(5, 1, -1))
        phrase = next((run for run in runs if run in known), words[start])
        start += phrase.count(" ") + 1
        yield phrase


def _answers(kinds: list[str], kind: str, keywords: Sequence[Keyword]) -> bool:
    return any(keyword.kind in kinds and keyword.answers == kind for keyword in keywords)
