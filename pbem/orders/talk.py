"""What people say around their orders: greetings, questions, and answers to an invitation."""

import re
from collections.abc import Sequence
from itertools import dropwhile
from typing import Literal

from pbem.engine.keywords import Keyword
from pbem.engine.texts import fold
from pbem.orders.names import NO_NAMES, Names

_GREETINGS = "hola|holi|buenas|buenos|buen|querid[oa]s?|estimad[oa]s?|hi|hello|hey|dear|good"
_FAREWELLS = (
    "saludos?|salu2|abrazos?|besos?|gracias|atentamente|cordialmente|hasta|chao|ciao|adios|suerte"
    "|cheers|thanks|thank|regards|best|bye|yours|sincerely"
)
_COURTESY = re.compile(
    f"{_GREETINGS}|{_FAREWELLS}|dias?|tardes|noches|a|tod[oa]s?|un|una|y|muchas|mil|fuerte|cordial"
    "|cordiales|luego|pronto|por|favor|porfa|perdon|perdona|ups|uy|ah|oh|ja|(?:ja|je|ha)+|gente"
    "|chic[oa]s|arbitr[oa]|finde|weekend|de|nuevo|que|tal|pues|bueno|ok|okay|vale|recibido|entendido|genial"
    "|perfecto|estupendo|bien|muy|acuerdo|all|everyone|folks|guys|there|morning|evening|afternoon"
    "|you|many|kind|warm|wishes|please|sorry|oops|and|again|arbiter|great|fine|got|it|noted"
)
_GREETING = re.compile(rf"\W*(?:{_GREETINGS})\b")
_FAREWELL = re.compile(rf"\W*(?:(?:un|muchas|many|kind|warm) +)?(?:\w+ +)?(?:{_FAREWELLS})\b")
_WORD = re.compile(r"[^\W_]+")
# Past this, a text is more than a greeting, a yes or a quick question.
_LONGEST_REMARK = 400

_ASKING = re.compile(
    r"(?:^\W*|\b(?:una|otra|tengo|a|one|another|quick) )(?:dudas?|preguntas?|consulta|question)\b"
)
_ABOUT_THE_GAME = re.compile(
    r"\b(?:turnos?|reglas?|plazo|cierra|toca|puedo|debo|tengo que|hay que|argumentos?|arbitr[oa]"
    r"|llegado|correo|entiendo|turn|rules?|deadline|(?:can|may|do|should|must) i|arguments?"
    r"|arbiter|e?mail|understand)\b"
)
_EXCUSE = re.compile(
    r"^(?:perdon\w*|disculp\w+|lo siento|sorry|apologies)\b"
    r"|\b(?:manana|luego|mas tarde|esta noche) (?:os |te )?(?:lo )?(?:mando|envio|escribo)\b"
    r"|\b(?:ll|will) (?:send|write)\b.{0,30}\b(?:tomorrow|later|tonight)\b"
)
_AFTERTHOUGHT = re.compile(
    r"\W*(?:ah,? +)?(?:se me olvid\w+|olvid[eé] decir|añado|una cosa m[aá]s|i forgot(?: to say)?"
    r"|one more thing|(?=(?:y )?adem[aá]s\b|(?:and )?also\b))(?: que)?[ ,:.]*",
    re.I,
)
_LABEL = re.compile(r"([^\n:.?]{2,90})(?::[*_]*\s*|\n\s*(?=[A-ZÁÉÍÓÚÑ¿¡]|\Z)|\n\n)(?=\S)")
_OWN_MOVE = re.compile(
    r"\b(?:mi|nuestr[oa]|my|our) (?:argumento|jugada|turno|argument|move|turn)\b"
)
_ANSWERING = re.compile(r"^(?:\w+ )?(?:contra|paro|bloqueo|respuesta|respondo|against|reply|re)\b")
_REFERRING = re.compile(r"\b(?:lo del?|el del?|argumento|argument|the one)\b")
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")

_NO_PROBLEM = re.compile(
    r"\b(?:no (?:hay|tengo) (?:ningun )?(?:problema|inconveniente)|como no|por que no|no faltare"
    r"|no me (?:lo|la) (?:pierdo|perderia)|no puedo (?:esperar|negarme|decir que no|resistirme)"
    r"|no veo la hora|no (?:problem|worries)|why not|wouldn ?t miss"
    r"|(?:can ?t|cannot|can not) (?:wait|say no|resist))\b"
)
_DECLINES = re.compile(
    r"^no(?: gracias| thanks| thank you| lo siento| sorry| esta vez|$)|^(?:yo )?paso\b|^pass\b"
    r"|\bno (?:voy a poder|puedo|podre|podria|acepto|me apunto|quiero|me interesa|me apetece|juego"
    r"|jugare|voy a jugar|participo|participare|cuent[ea]\w* conmigo|conteis conmigo|tengo tiempo"
    r"|me da (?:la vida|tiempo)|me viene bien|me es posible)\b"
    r"|\b(?:esta vez (?:no|paso)|rechazo|declino|me borro|me bajo|me retiro|me es imposible)\b"
    r"|\b(?:can ?t|cannot|can not|won ?t be able|not this time|count me out|i m out|decline"
    r"|not interested|no time|(?:i|ll|to) pass|sit this one out|rather not|won ?t (?:play|join))\b"
)
_HESITATES = re.compile(
    r"\b(?:no se si|no estoy segur|quiza|tal vez|a lo mejor|me lo pienso|pensarlo|pensarmelo"
    r"|ya te dire|te (?:digo|confirmo|aviso)|depende|quien eres|que es esto|maybe|perhaps|not sure"
    r"|think about|let you know|depends|who is this|what is this)"
)
_FAINT_OPENING = re.compile("ok|okay|vale|venga|va|claro|sure")
_AGREES = re.compile(
    r"^(?:si|yes|yeah|yep|sure|ok|okay|vale|venga|dale|va|claro|listo|lista|ready)\b"
    r"|\b(?:acepto|aceptado|aceptamos|me apunto|apuntame|apuntad[oa]|me uno|me sumo|dentro|adelante"
    r"|(?:cuenta|contad|cuenten) conmigo|encantad[oa]|por supuesto|con gusto|alla vamos|a jugar"
    r"|juego|confirmo|accept|accepted|i m in|i am in|count me in|sign me up|happy to|glad to"
    r"|love to|let s (?:go|play))\b"
)


def words_of(text: str) -> list[str]:
    """Returns a short text's words, folded."""
    return _WORD.findall(fold(text[: 4 * _LONGEST_REMARK]))


def is_courteous_word(word: str, names: Names) -> bool:
    """Says whether a folded word belongs to a greeting, thanks or a name at the table."""
    return word in names.words or bool(_COURTESY.fullmatch(word))


def is_courtesy(text: str, names: Names = NO_NAMES) -> bool:
    """Says whether a text is only greetings, thanks, farewells and the table's names."""
    words = words_of(text)
    return len(text) <= _LONGEST_REMARK and all(is_courteous_word(word, names) for word in words)


def is_farewell(line: str, names: Names) -> bool:
    """Says whether a line is such as "Un saludo, Ana", or a name at the table."""
    if len(line) > 60:
        return False
    opening = _FAREWELL.match(fold(line))
    unknown = [w for w in _WORD.findall(line) if not is_courteous_word(fold(w), names)]
    if opening:
        return all(word[0].isupper() for word in unknown)
    return not unknown and bool(names.words & set(words_of(line)))


def split_courtesies(text: str, names: Names) -> tuple[str, list[str]]:
    """Returns a text without the greeting on its first line and the farewell on its last ones."""
    lines, courtesies = text.split("\n"), []
    if _GREETING.match(fold(lines[0][:20])) and is_courtesy(lines[0], names):
        courtesies.append(lines.pop(0))
    end = len(lines)
    while end and (not lines[end - 1].strip() or is_farewell(lines[end - 1], names)):
        end -= 1
    farewell = "\n".join(lines[end:]).strip()
    # A name that ends a wrapped sentence is the story's.
    if not farewell or not (_FAREWELL.match(fold(farewell)) or not lines[end].strip()):
        return "\n".join(lines).strip(), courtesies
    return "\n".join(lines[:end]).strip(), [*courtesies, farewell]


def is_excuse(text: str) -> bool:
    """Says whether a short text only apologises, or promises an argument for later."""
    return len(text) <= _LONGEST_REMARK // 2 and bool(_EXCUSE.search(" ".join(words_of(text))))


def split_afterthought(text: str) -> str | None:
    """Returns what a text such as "Se me olvidaba: …" adds to an earlier one, if it is such."""
    found = _AFTERTHOUGHT.match(text)
    return text[found.end() :] if found else None


def split_label(text: str, keywords: Sequence[Keyword], names: Names) -> tuple[str, str]:
    """Returns the opening words that only say what a text is, if it has such, and the rest.

    They are too loose to be a heading, as "Mi jugada:" and "Respuesta al #2" are.
    """
    found = _LABEL.match(text)
    words = words_of(found[1]) if found else []
    if not found or not 0 < len(words) <= 12:
        return "", text
    has_target = any(word.isdigit() or word in names.words for word in words)
    wordings = [p for k in keywords if k.argument for p in k.phrases if " " not in p]
    names_a_kind = any((len(w) > 5 and p.startswith(w)) or p == w for w in words for p in wordings)
    said = " ".join(words)
    is_label = _OWN_MOVE.search(said) or (has_target and _ANSWERING.search(said))
    if is_label or (names_a_kind and (has_target or _REFERRING.search(said))):
        return found[0].strip(), text[found.end() :]
    return "", text


def is_question(text: str, names: Names) -> bool:
    """Says whether a text asks the arbiter something, and does not merely hold a question."""
    if len(text) > 2 * _LONGEST_REMARK:
        return False
    folded = " ".join(fold(text).split())
    sentences = [s for s in _SENTENCE.findall(folded) if not is_courtesy(s, names) or "?" in s]
    asked = " ".join(s for s in sentences if "?" in s or "¿" in s)
    told = " ".join(s for s in sentences if "?" not in s and "¿" not in s)
    if _ASKING.search(" ".join(folded.split()[:8])) and (asked or _ABOUT_THE_GAME.search(folded)):
        return True
    if not asked:
        return False
    to_arbiter = any(names.is_arbiter(word) for word in words_of(folded))
    about_the_game = to_arbiter or bool(_ABOUT_THE_GAME.search(folded))
    return not told or (about_the_game and len(told) < max(60, 1.5 * len(asked)))


def answer_to_invitation(text: str, names: Names) -> Literal["agrees", "declines", "neither", ""]:
    """Says what an answer to an invitation says of the seat. Empty if it does not speak of it."""
    words = dropwhile(lambda word: word in names.words or _GREETING.fullmatch(word), words_of(text))
    said = _NO_PROBLEM.sub("acepto", " ".join(words))
    declines, hesitates = _DECLINES.search(said), _HESITATES.search(said)
    doubts = [found.span() for found in (declines, hesitates) if found]
    yeses = [
        found
        for found in _AGREES.finditer(said)
        if not any(start <= found.start() < end for start, end in doubts)
        # "Vale, pero no puedo" agrees to nothing.
        and not (doubts and found.start() == 0 and _FAINT_OPENING.fullmatch(found[0]))
    ]
    # In "Me apunto, pero no puedo los lunes" the yes comes first.
    if yeses and all(yeses[0].start() < start for start, _end in doubts):
        return "agrees"
    if declines and not (hesitates or yeses):
        return "declines"
    return "neither" if doubts or is_question(text, names) else ""
