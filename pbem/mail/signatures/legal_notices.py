"""Leaves out the notices that companies put under their mail."""

import re
from itertools import pairwise

from pbem.engine.texts import fold
from pbem.mail.signatures.cards import card_top
from pbem.mail.signatures.section import Section
from pbem.orders.parser import OWN_QUOTE

# A story may well use one or two of a notice's phrases.
_CONVINCING = 3
_READ_LENGTH = 1_500

# All of these are matched against folded text: no capitals and no accents.
_TITLE = (
    r"(?:aviso|avis|nota|advertencia|clausula|informacion|politica|note|mention)s? "
    r"(?:basica )?(?:legale?s?|(?:de|sobre) (?:confiden\w+|privacidad|proteccion de datos))"
    r"|(?:legal|confidentiality|privacy|important) (?:notice|note|warning|disclaimer|statement)"
    r"|disclaimer|vertraulichkeitshinweis|(?:confidencialidad|proteccion de datos)(?= ?[:.-]|$)"
)
_THIS_MAIL = (
    r"(?:this|este|esta|el presente|la presente|aquest|ce|cet|questo|questa|diese|dit|deze) "
    r"(?:e-?mail|mail|message|communication|transmission|mensaje|correo|comunicacion|missatge"
    r"|correu|mensagem|courriel|messaggio|nachricht|bericht)"
)
_PRINTING = (
    r"(?:antes de |abans d'|avant d'|before |no |nao )(?:lo )?(?:imprim|print)"
    r"|consider the environment"
)
# Each with its weight.
_PHRASES = {
    re.compile(rf"\b(?:{pattern})"): weight
    for pattern, weight in {
        _TITLE: 1,
        _THIS_MAIL: 1,
        r"confiden[ct]i[ae]l|privileg|vertraulich|vertrouwelijk|riservat": 1,
        r"destinata(?:ri|ire)|addressee|recipient|intended (?:solely |only )?for|adressat"
        r"|empfanger|geadresseerde": 1,
        r"(?:por|per|par|in|by) (?:err|engano|mistake)|irrtumlich": 1,
        r"prohibi[dt]|proibid|interdit|vietat|nicht gestattet|no autorizad|unauthori[sz]ed": 1,
        r"adjunt[os]|anexos|attachments?\b|pieces jointes|allegat": 1,
        r"(?:rgpd|gdpr|lopd\w*|lssi\w*|dsgvo)\b|2016/679|ley organica \d+/\d{4}": 2,
        r"datos (?:de caracter )?personal|proteccion de datos|personal data|dades personals"
        r"|dados pessoais|responsable del tratamiento|politica de privacidad|privacy policy": 1,
        r"acceso, rectificacion|derechos de acceso|registro mercantil|registered in england": 2,
        _PRINTING: 1,
        r"(?:imprim|print)[^.]{0,160}(?:medio ?ambiente|medi ambient|meio ambiente|environ)"
        r"|(?:medio ?ambiente|environment)[^.]{0,80}(?:imprim|print)"
        r"|(?:medio ?ambiente|medi ambient) es (?:cosa|responsabili)": 2,
    }.items()
}
_OPENING = re.compile(
    rf"\W*(?:p )?(?:{_TITLE}|{_THIS_MAIL}|{_PRINTING}"
    r"|(?:la|the) informa\w+ (?:cont|incl|in th|transm|de este)"
    r"|(?:el contenido|the contents?) (?:de este|of this)"
    r"|de conformidad|en cumplimiento|de acuerdo con|(?:le|te) informamos|sus datos"
    r"|si (?:usted )?(?:no es|ha recibido)|if you (?:are not|have received)"
    r"|(?:please|por favor),? (?:consider|piens|no imprim)|responsable(?: del tratamiento)?:)"
)
# A story may tell of a letter gone astray, or of a law. A notice has both a subject and a reader.
_SUBJECT = re.compile(
    rf"{_TITLE}|confiden|privileg|vertrau|vertrouw|riservat|dat[oa]s?\b|dad[eo]s|print|imprim"
    r"|exclusiv|solely|intended|regist"
)
_TO_THE_READER = re.compile(
    rf"{_TITLE}|{_THIS_MAIL}|{_PRINTING}|destinata|recipient|addressee|\byour?\b|usted"
    r"|informamos|[st]us (?:datos|derechos)|derechos de acceso|registro mercantil|registered in"
)
_ONLY_TITLE = re.compile(rf"\W*(?:(?:{_TITLE})\W*)+")


def leave_out_notices(section: Section) -> None:
    """Leaves out the notice that closes the section, with the name and job title above it."""
    remaining = section.remaining()
    start = notice_start(section, remaining)
    if start is None:
        _leave_out_above_prose(section, remaining)
        return
    section.leave_out(start, remaining[-1] + 1, "legal")
    top = card_top(section, start)
    card = [index for index in section.remaining() if index >= top]
    is_card = len(card) > 1 or any(section.is_signed(index) for index in card)
    if is_card and not any(section.contact(index) for index in card):
        section.leave_out(top, start, "legal")


def notice_start(section: Section, indexes: list[int]) -> int | None:
    """Returns the first line of a notice that runs to the last of these lines, or None."""
    start = None
    for paragraph in reversed(_paragraphs(indexes)):
        text = _folded(section, paragraph)
        if OWN_QUOTE in text:
            break
        if not _weight(text):
            if any(section.is_prose(index) for index in paragraph):
                break
        elif (opening := _opening(section, paragraph, indexes)) is not None:
            start = opening
            if any(section.is_prose(index) for index in paragraph if index < opening):
                break
    return start


def _leave_out_above_prose(section: Section, remaining: list[int]) -> None:
    """With the sender's text below it, a notice is known by the contact above it."""
    for above, paragraph in pairwise(_paragraphs(remaining)):
        is_under_card = any(section.contact(index) for index in above)
        if is_under_card and _opening(section, paragraph, paragraph) == paragraph[0]:
            section.leave_out(paragraph[0], paragraph[-1] + 1, "legal")


def _opening(section: Section, paragraph: list[int], indexes: list[int]) -> int | None:
    """The line of this paragraph at which a notice starts."""
    openings = [
        index
        for index in paragraph
        if _OPENING.match(fold(section.lines[index][:120]))
        and not section.continues_sentence(index)
    ]
    start = (openings or paragraph)[0]
    line = section.lines[start][:_READ_LENGTH]
    if line[0] in '«“"—' or section.is_introduced(start) or section.is_needed_by_heading(start):
        return None
    if not openings and not _weight(fold(line.partition(". ")[0])):
        return None
    # A title has its notice below it; any other paragraph must convince by itself.
    is_title = len(line) < 80 and _ONLY_TITLE.fullmatch(fold(line))
    text = _folded(section, [i for i in (indexes if is_title else paragraph) if i >= start])
    convinces = _weight(text) >= _CONVINCING + (not openings)
    return start if convinces and _SUBJECT.search(text) and _TO_THE_READER.search(text) else None


def _folded(section: Section, indexes: list[int]) -> str:
    return fold(" ".join(section.lines[index][:_READ_LENGTH] for index in indexes)[:_READ_LENGTH])


def _weight(folded: str) -> int:
    return sum(weight for phrase, weight in _PHRASES.items() if phrase.search(folded))


def _paragraphs(indexes: list[int]) -> list[list[int]]:
    paragraphs: list[list[int]] = []
    for index in indexes:
        if not paragraphs or paragraphs[-1][-1] != index - 1:
            paragraphs.append([])
        paragraphs[-1].append(index)
    return paragraphs
