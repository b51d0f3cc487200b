"""Leaves out the lines that mail programs and virus scanners add of their own accord."""

import re
from functools import lru_cache

from pbem.engine.texts import fold
from pbem.mail.signatures.section import Section
from pbem.orders.parser import OWN_QUOTE

_LONGEST = 400
_MOST_WRAPPED_LINES = 5

# All of these are matched against folded text: no capitals and no accents.
_PRODUCT = (
    r"i(?:phone|pad|pod|os)|android\w*|galaxy|samsung|huawei|honor|xiaomi|redmi|xperia|sony|lg"
    r"|motorola|oppo|oneplus|realme|pixel|nokia|bq|blackberry|windows|outlook|hotmail|gmail|yahoo"
    r"|aol|proton ?mail|proton|k-9|thunderbird|blue ?mail|typeapp|aqua ?mail|mymail|fairemail"
    r"|spark|sparrow|edison|mailspring|zoho|gmx|web\.de|mail\.com|mail\.ru|tuta(?:nota)?|yandex"
    r"|libero|orange|movistar|vodafone|telcel|verizon|t-mobile|at&t|smartphone|tablet|tableta"
    r"|movil|mobil|mobile|celular|cellulare|telemovel|handy|mobiltelefon|mi ?mail"
    r"|telefono|telefon|phone|claro|entel|tigo"
)
_SENT = (
    r"sent|get|download|enviad[oa]|enviat|obtener|obten|obtenga|obter|obteniu|descarga|descargar"
    r"|baixar|baixa|baixeu|envoye|obtenir|telecharge[rz]|inviat[oa]|ottieni|scarica|gesendet"
    r"|versendet|herunterladen|beziehen|verstuurd|verzonden|downloaden|skickat|hamta|sendt|hent"
    r"|lahetetty|wyslane|wysłane|wysyłane|pobierz|odeslano|trimis|bidali\w*|gonderildi"
    r"|отправлено|получить"
)
_LINKING = (
    r"from|my|for|on|with|using|via|the|an?|new|app|mail|e-?mail|secure|device|wireless"
    r"|desde|mi|de|del|el|la|un|con|para|en|por|traves|aplicacion|electronico|seguro|dispositivo"
    r"|inteligente|mensaje|este|des|meu|per|amb|l|dispositiu|correo|correu|o|do|no|com"
    r"|pelo|partir|minha|correio|aparelho|mon|depuis|pour|avec|sur|appareil|application"
    r"|courrier|securisee?|messagerie|da|dal|dall|mio|su|posta|von|meinem|mit|fur|der|dem|aus"
    r"|diese|nachricht|wurde|gerat|sichere|vanaf|vanuit|mijn|met|voor|fran|min|fra|til|z|mojego"
    r"|dla|aplikacji|meho|pe|al|nire|tik|etik|umdan|imdan|ista|с|из|моего|для|please|excuse"
    r"|brevity|typos|disculpa|disculpe|brevedad|favor|and|y|lte|pro|plus|note|ultra|lite"
    r"|mini|max|edge|tab|moto|poco|[a-z]?\d+[a-z]?"
)
_HAS_PRODUCT = re.compile(rf"\b(?:{_PRODUCT})\b")
_HAS_SENT = re.compile(rf"\b(?:{_SENT})\b")
_WORD = re.compile(rf"{_PRODUCT}|{_SENT}|{_LINKING}|blue|aqua")
_LINK = re.compile(r"[<(\[]? ?(?:https?://|www\.)\S+ ?[>)\]]?")
_PIECE = re.compile(r"k-9|web\.de|mail\.(?:com|ru)|t-mobile|at&t|e-mail|\w+")
_WHOLE_LINE = re.compile(
    r"\W*(?:(?:从|发自)我的 ?(?:iphone|ipad|华为\w*|小米\w*)\w*|(?:iphone|ipad)から送信"
    r"|(?:sent|enviado) (?:with|con) tuta(?:nota)?\b.{0,100}"
    r"|yahoo mail ?: \w+, \w+,? (?:\w+ )?\w+"
    r"|(?:libre de virus|virus-free|sin virus|no viruses|sem virus|livre de virus|lliure de virus"
    r"|sans virus|garanti sans virus|virenfrei|privo di virus|mail priva di virus|virusvrij)"
    r"\W+(?:www\.)?(?:avast|avg)\.com.*)\W*"
)
_SCANNED = re.compile(
    r"\W*(?:el software de antivirus|l'absence de virus|no virus found|no se encontraron virus"
    r"|(?:this|este|esta|aquest|cet?|quest[ao]|diese|dit|deze) (?:e-?mail|mail|message|mensaje"
    r"|correo|correu|missatge|mensagem|courrier|messaggio|nachricht|bericht))\b"
)
_SCANNER = re.compile(
    r"\b(?:avast|avg|eset|nod32|kaspersky|mcafee|norton|symantec|sophos|bitdefender|mailscanner"
    r"|clamav|trend micro|mimecast|panda)\b|scanned for viruses|en busca de virus"
)


def leave_out_stock_lines(section: Section) -> None:
    """Leaves out the stock lines that close the section or stand alone within it."""
    remaining = section.remaining()
    while count := _wrapped_over(section, remaining):
        section.leave_out(remaining[-count], remaining[-1] + 1, "stock_line")
        remaining = [index for index in remaining if index not in section.evidence]
    # A phone may put the cursor below its line.
    for index in remaining[:-1]:
        line, below = section.lines[index], section.lines[index + 1]
        stands_alone = section.follows_sentence(index) and not below[:1].islower()
        if stands_alone and is_stock_line(line) and not section.is_introduced(index):
            section.leave_out(index, index + 1, "stock_line")


def _wrapped_over(section: Section, indexes: list[int]) -> int:
    """Over how many of the last lines a stock line runs; 0 if there is none."""
    for count in range(1, min(len(indexes), _MOST_WRAPPED_LINES) + 1):
        text = " ".join(section.lines[index] for index in indexes[-count:])
        if is_stock_line(text) and not section.continues_sentence(indexes[-count]):
            return count
    return 0


def is_stock_line(text: str) -> bool:
    """Returns whether all the text is like "Sent from my iPhone", and not "from my tower"."""
    return len(text) <= _LONGEST and OWN_QUOTE not in text and _has_stock_wording(text)


# Each of a section's lines is tried twice.
@lru_cache(maxsize=32)
def _has_stock_wording(text: str) -> bool:
    folded = fold(text)
    if _WHOLE_LINE.fullmatch(folded) or (_SCANNED.match(folded) and _SCANNER.search(folded)):
        return True
    words = _LINK.sub(" ", folded)
    is_all_stock = all(_WORD.fullmatch(word[0]) for word in _PIECE.finditer(words))
    return bool(is_all_stock and _HAS_PRODUCT.search(words) and _HAS_SENT.search(words))
