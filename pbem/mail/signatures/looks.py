"""Says what one line near the end of a mail looks like: a name, a contact, prose or an order."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pbem.engine.texts import fold
from pbem.orders.parser import OWN_QUOTE, is_bare_heading, parse

# No line of a signature is longer, a legal notice aside.
LONGEST_LINE = 250

# Bare: with nothing on its line to say that it is a way of reaching somebody.
Contact = Literal["senders_address", "labelled", "bare_number", "bare_address"]

_WORD = re.compile(r"[^\W\d_]+")
_PARTICLES = {
    "de",
    "del",
    "la",
    "las",
    "los",
    "y",
    "i",
    "da",
    "do",
    "dos",
    "van",
    "von",
    "of",
    "and",
}
_SENTENCE_END = re.compile(r"[.!?…][\"'”’»)*_]*$")
_SEPARATOR = re.compile(r"[|·•,;()\[\]<>/]| [-–—] ")
_LIST_ITEM = re.compile(r"(?:[-*•+]|\d{1,2}[.)]) |[—–«“\"¿¡]")
_RULE = re.compile(r"\s*[-_=*~—–·.]{2,}\s*")
_LINK = re.compile(r"(?:https?://|www\.)[^\s|]+|<(?:mailto|tel):[^>]*>|\[(?:cid|image):[^\]]*\]")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)*")
_NUMBER = re.compile(r"(?<![\w,.])\(?\+?\(?\d[\d ().\xa0-]{5,22}\d(?!\w)")
_DIALLED = re.compile(r"\(?(?:\+|00)\(?[1-9](?!\d{0,2}\.\d+$)")
# A date, a decimal, a sum, a round figure, or nine digits that no Spanish number starts with.
_NOT_A_PHONE = re.compile(
    r"\d{1,4}[.-]\d\d?[.-]\d{2,4}(?: .*)?|\d+\.\d+(?: .*)?|\d{1,3}(?:\.\d{3})+|.*[ .]000"
    r"|[1-5](?:\D*\d){8}"
)
_YEARS_OR_DATE = re.compile(r"[12]\d{3} ?- ?[12]\d{3}|\d\d?[.-]\d\d?[.-][12]\d{3}")
_LABEL = re.compile(
    r"\b(?:tel[eéè]fon[oe]?s?|t[eé]l[eé]phone|telem[oó]vel|t[eé]l|telfs?|tlfn?o?|tfno?|tf"
    r"|m[oóò][vb]il|m[oó]v|mobile|mob|celular|cell?|phone|ph|fax|fijo|whats ?app|telegram|handy"
    r"|contacto|ext|e-?mail|mail|correo(?: electr[oó]nico)?|correu|web)\b\.?"
    r"(?: (?:fijo|m[oó]vil|directo|oficina|personal|de contacto|de atenci[oó]n(?: al cliente)?))?"
    r"\s*:?"
    r"|\b(?:directo?|oficina|office|centralita)\s*:"
    r"|(?<![\w.])[tmfepwc](?:\s*[:.]|(?= [+(\d]))|[☎☏✆📞📱✉📧]",
    re.I,
)
_TRADE = re.compile(
    r"(?:director|jef[ea]|gerente|responsable|coordinador|t[eé]cnic[oa]|ingenier|abogad|profesor"
    r"|consultor|analista|administra|secretari|presiden|departamento|dpto|[aá]rea de|servicio de"
    r"|asesor|comercial|manager|head of|senior|ceo\b)",
    re.I,
)
_COMPANY = re.compile(r"\b(?:S\.? ?[LA]\.?(?: ?[UP]\.?)?|Inc\.?|Ltda?\.?|LLC|GmbH|C\.V\.)\**$")
_POSTAL = re.compile(
    r"(?:C/|Calle |Avda|Av\.|Avenida |Plaza |Paseo |Carrer ).*\d|.*\b\d{5},? [A-ZÁ]"
)
_FAREWELL = re.compile(
    r"(?:(?:muchas )?gracias(?: y|,) )?(?:(?:recib\w+ )?(?:un|una|um|muchos|muchas|moltes"
    r"|cordiale?s?|fuerte|best|kind|warm|many|with|mit|viele|freundlichen?|met|vriendelijke"
    r"|cordiali|bien|com|os|melhores) )*"
    r"(?:saludos?|salu2|abrazos?|besos?|atentamente|atte|cordialmente|gracias"
    r"|hasta (?:pronto|luego)|salut|salutacions|abracada|atentament|gracies|saudos?|agur"
    r"|cumprimentos|abracos?|obrigad[oa]"
    r"|atenciosamente|regards|wishes|best|cheers|thanks|thank you|sincerely|yours|cordialement"
    r"|saluti|grussen?|gruss|groet(?:en)?|mvh)"
    r"(?: (?:cordial(?:es)?|fuerte|a tod[oa]s|sincerely|faithfully))?\b"
)
_POSTSCRIPT = re.compile(
    r"\W{0,2}(?:(?i:p\.? ?[ds]\.? ?\d?:|p\. ?[ds]\.|pos?t?data\b)|P[DS]\b\.?(?= ))"
)
_CAPITALS = re.compile(r"\W{0,3}([A-ZÁÉÍÓÚÑ]{2,}\b(?: [A-ZÁÉÍÓÚÑ]{2,}\b){0,2}|[A-Z](?= ?#))")


@dataclass(frozen=True)
class Sender:
    """Holds what is known of a mail's sender, by which their signature is recognised."""

    addresses: Sequence[str] = ()
    # Real names: From's display name, and the name at the table.
    names: Sequence[str] = ()
    # The `OwnWords.ending` of each of their last few mails. They are read once, and only if needed.
    endings: Iterable[str] = ()

    @cached_property
    def _name_words(self) -> set[str]:
        mailboxes = (address.partition("@")[0] for address in self.addresses)
        return set(_WORD.findall(fold(" ".join([*self.names, *mailboxes])))) - _PARTICLES

    @cached_property
    def earlier_lines(self) -> set[str]:
        """Returns the folded lines with which their earlier mails closed."""
        lines = {line for ending in self.endings for line in ending.split("\n")}
        return set(map(fold, filter(fits_signature, lines)))

    def is_named_by(self, line: str) -> bool:
        """Returns whether the line is their name, perhaps with a title after a comma or a bar."""
        if not fits_signature(line):
            return False
        name = _SEPARATOR.split(line.strip(" *_-–—").removeprefix("Fdo.").lstrip(": "))[0]
        words = set(_WORD.findall(fold(name))) - _PARTICLES
        if not words & self._name_words or ":" in name or _COMPANY.search(name.strip()):
            return False
        if _SENTENCE_END.search(line) and not _COMPANY.search(line):
            return set(_WORD.findall(fold(line))) - _PARTICLES <= self._name_words
        return words <= self._name_words or _is_capitalised(name)


def fits_signature(line: str) -> bool:
    """Returns whether a line could be in a signature: not too long, and not a quotation."""
    return len(line) <= LONGEST_LINE and not line.startswith(OWN_QUOTE)


def without_prose(ending: str) -> str:
    """Returns those lines of a mail's ending by which a later signature could be known."""
    return "\n".join(filter(fits_signature, ending.split("\n"))).strip()


def is_rule(line: str) -> bool:
    """Returns whether a line is only a row of dashes or similar signs."""
    return fits_signature(line) and bool(_RULE.fullmatch(line))


def is_finished(line: str) -> bool:
    """Returns whether a line ends as a sentence does."""
    return bool(_SENTENCE_END.search(line.rstrip()[-10:]))


def is_label(line: str) -> bool:
    """Returns whether a line is only a label, such as "Tel.", parted from its value by a table."""
    return bool(_LABEL.fullmatch(line.strip(" *")[:40]))


def has_link(line: str) -> bool:
    """Returns whether a line holds a link, or the placeholder of a picture."""
    return bool(_LINK.search(line))


def is_farewell(line: str) -> bool:
    """Returns whether a line is a farewell, such as "Un saludo," or "Gracias, Ana"."""
    if len(line) > 70 or not fits_signature(line):
        return False
    folded = fold(line).lstrip("¡*_ ")
    found = _FAREWELL.match(folded)
    if not found:
        return False
    rest = folded[found.end() :]
    count = len(_WORD.findall(rest))
    signed = rest[:1] in ",.!" and count <= 3 and _is_capitalised(" ".join(line.split()[-count:]))
    return count == 0 or signed


def is_signed(line: str, sender: Sender) -> bool:
    """Returns whether a line starts with a farewell or with the sender's name."""
    return is_farewell(line.partition("(")[0].strip()) or sender.is_named_by(line)


def is_name_or_trade(line: str) -> bool:
    """Returns whether a line is like "Ana Ejemplo", "Jefa de compras" or "Ejemplo S.L."."""
    line = line.strip(" *_")
    if not is_card_line(line) or ":" in line:
        return False
    first = _SEPARATOR.split(line)[0]
    words = first.split()
    capitals = sum(word[0].isupper() for word in words)
    # With a particle it takes three names, or "Huimos de Madrid" would be one.
    is_name = 0 < capitals == len(words) <= 4 or (3 <= capitals <= 5 and _is_capitalised(first))
    return bool(is_name or _TRADE.match(line) or _COMPANY.search(line))


def is_card_line(line: str) -> bool:
    """Returns whether a line could be printed on a visiting card, as a sentence could not."""
    if not fits_signature(line):
        return False
    line = _LINK.sub("", line).strip()
    if _LIST_ITEM.match(line) or (line.endswith(":") and not is_label(line)):
        return False
    line = line.strip("*_<> ")
    if " | " in line or " · " in line or not _WORD.search(line):
        return True
    words = line.split()
    if _COMPANY.search(line) or _POSTAL.match(line):
        return sum(word.islower() and word not in _PARTICLES for word in words) <= 3
    if is_finished(line):
        return False
    if _TRADE.match(line):
        return len(words) <= (4 if line[0].islower() else 16)
    is_domain = len(words) == 1 and "." in line
    return is_domain or (len(words) <= 9 and not line[0].islower())


def is_plainly_card_line(line: str) -> bool:
    """Returns whether it is a name, trade, link or postal address, not just any short line."""
    if not is_card_line(line):
        return False
    is_laid_out = " | " in line or " · " in line or not _WORD.search(line)
    return (
        is_laid_out
        or has_link(line)
        or bool(_POSTAL.match(line))
        or is_name_or_trade(line)
        or _is_capitalised(line)
    )


def contact_in(line: str, sender: Sender) -> Contact | None:
    """Returns the kind of address or number that a line gives, unless it is inside a sentence."""
    if not fits_signature(line):
        return None
    line = _LINK.sub("|", line)
    addresses = {address.lower() for address in _ADDRESS.findall(line)}
    rest = _ADDRESS.sub("|", line)
    numbers = [number for number in _NUMBER.findall(rest) if _could_be_phone(number)]
    if not addresses and not numbers:
        return None
    rest, labels = _LABEL.subn("|", _NUMBER.sub("|", rest))
    is_senders = bool(addresses & {address.lower() for address in sender.addresses})
    pieces = [piece.strip(" .*_-–—") for piece in _SEPARATOR.split(rest)]
    if " | " not in line and " · " not in line:
        if not all(_stands_by_contact(piece, sender) for piece in pieces):
            return None
        if not (is_senders or labels) and re.search(r"\w:", rest):
            return None  # "Botín: 650 300 120"
    if is_senders:
        return "senders_address"
    if labels or any(_DIALLED.match(number) and _digits(number) >= 9 for number in numbers):
        return "labelled"
    if any(9 <= _digits(number) <= 11 and not _NOT_A_PHONE.fullmatch(number) for number in numbers):
        named = [piece for piece in pieces if _WORD.search(piece)]
        if any(sender.is_named_by(piece) or is_farewell(piece) for piece in named):
            return "labelled"
        return "bare_number" if all(" " in piece for piece in named) else None
    return "bare_address" if addresses else None


def mentions_contact(line: str) -> bool:
    """Returns whether a line holds anything like an address or a phone number, anywhere."""
    if not fits_signature(line):
        return False
    numbers = _NUMBER.findall(line)
    is_number = any(_could_be_phone(n) and _digits(n) >= 9 and n[-3:] != "000" for n in numbers)
    return is_number or bool(_ADDRESS.search(line))


def plainly_may_start_order(line: str) -> bool:
    """Returns whether a line opens in capitals or as a postscript, or has a colon."""
    line = line.strip()[:LONGEST_LINE]
    in_capitals = _CAPITALS.match(line) and not _LIST_ITEM.match(line)
    return ":" in line or bool(in_capitals or _POSTSCRIPT.match(line))


def starts_order(line: str, in_card: bool) -> bool:
    """Returns whether a line is a heading or postscript, and not a card's "Equipo: Ventas"."""
    line = line.strip()[:LONGEST_LINE]
    if line.startswith(OWN_QUOTE) or not line:
        return False
    if _POSTSCRIPT.match(line):
        return True
    head, colon, rest = (part.strip(" *") for part in line.partition(":"))
    capitals = _CAPITALS.match(line)
    if colon and rest and is_card_line(rest):
        is_label = not head.isupper() and "#" not in head
        if is_label or (in_card and _is_capitalised(rest)) or _LINK.match(rest):
            return False
    if capitals:
        words = capitals[1].split()
        if any(is_bare_heading(" ".join(words[:count])) for count in range(1, len(words) + 1)):
            return not (in_card and len(words) > 1 and not is_bare_heading(head))
    if colon and in_card and not head.isupper() and not is_finished(rest):
        return False
    return len(head.split()) <= 5 and is_bare_heading(head + colon)


def lacks_text(heading: str) -> bool:
    """Returns whether a heading needs text: "EMPUJAR", but not "LISTO" or "EMPUJAR: Cavan"."""
    return fits_signature(heading) and is_bare_heading(heading) and not parse(heading).orders


def _stands_by_contact(piece: str, sender: Sender) -> bool:
    return (
        not _WORD.search(piece)
        or _is_capitalised(piece)
        or bool(_TRADE.match(piece))
        or is_farewell(piece)
        or sender.is_named_by(piece)
    )


def _is_capitalised(text: str) -> bool:
    words = _WORD.findall(text)
    return (
        bool(words)
        and words[-1][0].isupper()
        and all(w[0].isupper() or w in _PARTICLES for w in words)
    )


def _could_be_phone(number: str) -> bool:
    return 7 <= _digits(number) <= 15 and not _YEARS_OR_DATE.fullmatch(number)


def _digits(number: str) -> int:
    return sum(character.isdigit() for character in number)
