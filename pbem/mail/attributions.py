"""Recognises what mail programs write above a quotation: "… wrote:", or a block of headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

# Past this many lookalikes the rest is kept as the sender's text, which bounds the time.
MAX_CANDIDATES = 3_000

_LONGEST_LINE = 400
_MOST_WRAPPED_LINES = 4
_MOST_HEADER_LINES = 15

ADDRESS = re.compile(r"\w@\w")
CLOCK = re.compile(r"(?<![\d.])\d{1,2}[:.h]\d\d(?!\d)")
YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)|\b\d{1,2}[/.-]\d{1,2}[/.-]\d\d\b")
WROTE = re.compile(
    r"wrote|writes|escribi[oó]|escreveu|escriure|[ée]crit|scritto|schrieb|schreef|geschreven|skrev"
    r"|написал|napisał",
    re.I,
)
_OPENING = re.compile(
    r"[-\s]*+(?:(?:On|El|En|Le|Em|Il|Am|Op|Den|På|W dniu) .*\d|(?:\w{2,4}\.?,? )?\d{1,4}[ ./年-])"
)
_FINISHED = re.compile(r"(?<!\bm)[.!?…]$")
_FIELD = re.compile(r"\s*+\**(\w[\w ]{0,18}?) ?\**[:：]")
_FROM = re.compile(r"\s*+\**(?:from|de|von|da|van|från|fra|od|от) ?\**:", re.I)
_SENT = {"sent", "enviado", "enviado el", "enviada", "enviada em", "enviat", "envoyé", "envoyé le"}
_SENT |= {"gesendet", "inviato", "verzonden", "skickat", "sendt", "enviat el"}
_DATE = {"date", "fecha", "data", "datum"}
_OTHER_FIELDS = {"to", "para", "à", "a", "an", "aan", "till", "til", "cc", "reply to"}
_OTHER_FIELDS |= {"subject", "asunto", "assunto", "assumpte", "objet", "oggetto", "betreff"}
_OTHER_FIELDS |= {"onderwerp", "ämne", "emne", "per a", "tema"}
_FIELDS = _SENT | _DATE | _OTHER_FIELDS
_RULE = re.compile(r"\s*+(?:_{20,}|-{20,})\s*$")
_BANNER = re.compile(
    r"\s*+(?:-{2,20} ?(?:original message|forwarded message|mensaje (?:original|reenviado)"
    r"|missatge original|mensagem original"
    r"|message d'origine|messaggio originale|ursprüngliche nachricht) ?-{2,20}"
    r"|begin forwarded message:|inicio del mensaje reenviado:)\s*$",
    re.I,
)


@dataclass(frozen=True)
class Attribution:
    """Locates the lines that introduce a quotation, from `start` up to but not including `end`."""

    start: int
    end: int
    # A story may imitate an attribution. This one has what only a mail program would write.
    certain: bool
    is_header_block: bool = False


def find_attributions(lines: list[str]) -> Iterator[Attribution]:
    """Yields the attributions, from the top down, in lines that have no quotation marks."""
    candidates = (
        index
        for index, line in enumerate(lines)
        if 0 < len(line) <= _LONGEST_LINE
        and (_FROM.match(line) or line.rstrip().endswith((":", "--")))
    )
    covered = 0
    for index in islice(candidates, MAX_CANDIDATES):
        if index >= covered and (found := _header_block(lines, index) or _sentence(lines, index)):
            covered = found.end
            yield found


def names_a_writer(line: str) -> bool:
    """Returns whether a line is the barest attribution, such as "Ana wrote:".

    Only what follows it can tell it from a story.
    """
    return len(line) <= 80 and line.rstrip().endswith(":") and bool(WROTE.search(line))


def _sentence(lines: list[str], last: int) -> Attribution | None:
    if "@" not in lines[last] and ">:" not in lines[last] and not WROTE.search(lines[last][-80:]):
        return None
    for first in range(last, max(last - _MOST_WRAPPED_LINES, -1), -1):
        line = lines[first].strip()
        if not line or len(line) > _LONGEST_LINE or (first < last and _FINISHED.search(line)):
            break
        if not _OPENING.match(line):
            continue
        sentence = " ".join(lines[first : last + 1])
        address = bool(ADDRESS.search(sentence))
        dated = bool(YEAR.search(sentence) or CLOCK.search(sentence))
        if not (address or dated):
            continue
        # The line above may hold the date, if this one only starts with the hour.
        above = lines[first - 1].strip()[:_LONGEST_LINE] if first else ""
        wrapped = not line[0].isupper() and _OPENING.match(above) and YEAR.search(above)
        start = first - 1 if wrapped and not _FINISHED.search(above) else first
        return Attribution(start, last + 1, address and dated and bool(WROTE.search(sentence)))
    if ADDRESS.search(lines[last]) and ("<" in lines[last] or WROTE.search(lines[last])):
        return Attribution(last, last + 1, certain=False)
    return None


def _header_block(lines: list[str], at: int) -> Attribution | None:
    """The block of headers whose From line is `at`."""
    if not _FROM.match(lines[at]):
        return None
    start = at
    while start > max(0, at - 4) and _field(lines[start - 1]) in _FIELDS:
        start -= 1
    end = at + 1
    for index in range(at + 1, min(len(lines), at + _MOST_HEADER_LINES)):
        if _field(lines[index]) in _FIELDS:
            end = index + 1
        elif index - end >= 2 or (not lines[index].strip() and index > end):
            break
    if [bool(line.strip()) for line in lines[end : end + 2]] == [True, False]:
        end += 1  # the rest of a wrapped subject
    block = [line[:_LONGEST_LINE] for line in lines[start:end]]
    fields = {_field(line): line for line in block if _field(line) in _FIELDS}

    above = next((i for i in range(start - 1, max(start - 4, -1), -1) if lines[i].strip()), None)
    banner = above is not None and bool(_BANNER.match(lines[above]))
    rule = above is not None and bool(_RULE.match(lines[above]))
    if len(fields) < 2 and not banner:
        return None
    when = " ".join(line for name, line in fields.items() if name in _SENT | _DATE)
    year, clock = bool(YEAR.search(when)), bool(CLOCK.search(when))
    sent = bool(_SENT & fields.keys())
    if any(ADDRESS.search(line) for line in block):
        certain = banner or rule or sent or year
    else:
        certain = (banner and (sent or year)) or (sent and year and clock)
    first = above if above is not None and (banner or rule) else start
    return Attribution(first, end, certain, is_header_block=True)


def _field(line: str) -> str:
    found = _FIELD.match(line[:40].replace("-", " ", 1) if line[:1] != "-" else "")
    return found[1].lower() if found else ""
