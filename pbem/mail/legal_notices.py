"""Recognises the notices that companies put under their mail."""

import re

from pbem.engine.texts import fold

# A story may well use one or two of a notice's phrases.
_CONVINCING = 3
_READ_LENGTH = 3_000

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
    r"(?:antes de|abans d'|avant d'|before |no |nao )(?:lo )?(?:imprim|print)"
    r"|consider the environment"
)
# Each with its weight.
_PHRASES = {
    re.compile(rf"\b(?:{pattern})"): weight
    for pattern, weight in {
        _TITLE: 1,
        _THIS_MAIL: 1,
        r"confiden[ct]i[ae]l|privileg|vertraulich|vertrouwelijk|riservat": 1,
        r"destinat[aá](?:ri|ire)|addressee|recipient|intended (?:solely |only )?for|adressat"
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
    rf"\W*(?:p )?(?:{_TITLE}|{_THIS_MAIL}|{_PRINTING}|(?:la|the) informa\w+ (?:cont|incl|in th|transm|de este)"
    r"|(?:el contenido|the contents?) (?:de este|of this)|(?:de conformidad|en cumplimiento|de acuerdo con)"
    r"|(?:le|te) informamos|sus datos|si (?:usted )?(?:no es|ha recibido)|if you (?:are not|have received)"
    r"|(?:please|por favor),? (?:consider|piens|no imprim)|responsable(?: del tratamiento)?:)"
)
_ONLY_TITLE = re.compile(rf"\W*(?:(?:{_TITLE})\W*)+")


def opens_notice(line: str) -> bool:
    return bool(_OPENING.match(fold(line[:120])))


def is_notice_title(line: str) -> bool:
    return len(line) < 80 and bool(_ONLY_TITLE.fullmatch(fold(line)))


def has_legal_phrase(text: str) -> bool:
    return _weight(text) > 0


def is_notice(text: str, opened: bool) -> bool:
    """With none of the usual openings, it takes more to be sure."""
    return _weight(text) >= _CONVINCING + (not opened)


def _weight(text: str) -> int:
    folded = fold(text[:_READ_LENGTH])
    return sum(weight for phrase, weight in _PHRASES.items() if phrase.search(folded))
