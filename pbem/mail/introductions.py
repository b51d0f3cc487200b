"""Recognises an attribution or a block of headers in any language, by its place and its facts.

It stands just above a quotation, and holds our name, an address or a date.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from babel.dates import get_day_names, get_month_names
from babel.localedata import clear_caches

from pbem.mail.attributions import ADDRESS, CLOCK, WROTE, YEAR, Attribution

_LONGEST_LINE = 400
_MOST_WRAPPED_LINES = 8
_MOST_HEADER_LINES = 18

_FIELD = re.compile(r"\s*+\**[^\W\d][\w .'-]{0,22}?\**\s?[:：]\**\s*(.*)")
_NAMED_ADDRESS = re.compile(r"[^<\[@]{1,200}(?:<|\[mailto:)[^\s@]{1,128}@")
_WHOLE_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w.-]+")
_WORD = re.compile(r"[^\W\d_]+")
_ENDS_INTRODUCTION = re.compile(r"(?:[:：]|--)\W{0,2}$")
_ENDS_SENTENCE = re.compile(r"(?:[!?…]|(\w*)\.)[\"'”’»)]*$")
_DASHES = r"[-‐–—_=]"
_RULE_OR_BANNER = re.compile(
    rf"{_DASHES}{{10,}}|{_DASHES}{{7,}}+[^-]{{3,40}}{_DASHES}{{7,}}"
    rf"|{_DASHES}{{2,}}+[^-]{{0,25}}(?:orig|oorspr|urspr|forward|reenv|reply)[^-]{{0,25}}{_DASHES}{{2,}}",
    re.I,
)
_OPENERS = "On El En Le Em Il Am Op Den På W Dne Dňa Dana O Missatge Mensaje Quoting Citando"
_OPENER = re.compile(rf"[-\s]*+(?:{'|'.join(_OPENERS.split())}|No dia)\b")
_LINKING_WORDS = (
    "al am às at cest cet da de del dia día dniu do gmt ha het kl la las les om pm por um utc va"
)
_CALENDAR_LANGUAGES = "es en ca gl eu pt fr it de nl sv da nb fi pl cs ro ru tr"


@dataclass(frozen=True)
class Parties:
    """Holds our names and the sender's addresses, by which an attribution is recognised."""

    our_names: Sequence[str]
    senders_addresses: Sequence[str]

    def without_sender(self, text: str) -> str:
        """Returns the text with the sender's own addresses taken out."""
        for address in filter(None, self.senders_addresses):
            text = re.sub(rf"(?<![\w.+-]){re.escape(address)}", "", text, flags=re.I)
        return text


def introduction_above(lines: list[str], first: int, parties: Parties) -> Attribution | None:
    """Returns what introduces the quotation that starts at line `first`, if anything.

    Quoted lines must be given as empty ones.
    """
    last = _text_above(lines, first, reach=6)
    if last is None:
        return None
    found = _header_block(lines, last, parties) or _sentence(lines, last, parties)
    if found is None:
        return None
    for _banner_then_rule in range(2):
        above = _text_above(lines, found.start, reach=3)
        if above is not None and _RULE_OR_BANNER.fullmatch(lines[above].strip()[:_LONGEST_LINE]):
            found = replace(found, start=above)
    return found


def _text_above(lines: list[str], index: int, reach: int) -> int | None:
    nearby = range(index - 1, max(index - 1 - reach, -1), -1)
    return next((above for above in nearby if lines[above].strip(" \t\xa0\ufeff")), None)


def _header_block(lines: list[str], last: int, parties: Parties) -> Attribution | None:
    """Reads upwards to the From line, and past it only for a date or subject that is missing."""
    start = None
    seen: set[str] = set()
    fields = gap = 0
    for index in range(last, max(last - _MOST_HEADER_LINES, -1), -1):
        line = lines[index][:_LONGEST_LINE]
        field = _FIELD.match(line)
        if not field:
            gap += 1
            # A field is not wrapped across a blank line, so what is below one was typed there.
            is_apart = start is not None or any(map(str.strip, lines[index + 1 : index + gap]))
            if gap > 3 or (is_apart and not line.strip()):
                break
            continue
        wrapped = lines[index + 1 : index + 1 + gap]
        value = " ".join([field[1], *(rest[:_LONGEST_LINE].strip() for rest in wrapped)]).strip()
        holds = _held_by_field(value, parties)
        if start is not None and holds in seen | {"other"} and holds != "writer":
            break
        fields, gap = fields + 1, 0
        seen.add(holds)
        if fields > 1 and "writer" in seen:
            start = index
    if start is None or not (fields > 2 or "date" in seen):
        return None
    return Attribution(
        _banner_over(lines, start), last + 1, certain="date" in seen, is_header_block=True
    )


def _banner_over(lines: list[str], start: int) -> int:
    """Fields that tell nothing by themselves belong to the block if a banner opens them."""
    for index in range(start - 1, max(start - 5, -1), -1):
        line = lines[index].strip()[:_LONGEST_LINE]
        if not _FIELD.match(line):
            return index if _RULE_OR_BANNER.fullmatch(line) and _WORD.search(line) else start
    return start


def _held_by_field(value: str, parties: Parties) -> str:
    name = value.strip("\"'* ")
    others = parties.without_sender(value)
    if (
        name in parties.our_names
        or (_NAMED_ADDRESS.match(others) and "<mailto:" not in others.partition(" ")[0])
        or (ADDRESS.search(others) and name.startswith(tuple(parties.our_names)))
    ):
        return "writer"
    if YEAR.search(value) and CLOCK.search(value) and len(value) < 70:
        return "date"
    return "subject" if any(f"[{ours}]" in value for ours in parties.our_names) else "other"


def _sentence(lines: list[str], last: int, parties: Parties) -> Attribution | None:
    if len(lines[last]) > _LONGEST_LINE:
        return None
    start, sentence = last, lines[last].strip()
    for above in range(last - 1, max(last - _MOST_WRAPPED_LINES, -1), -1):
        is_opened = _OPENER.match(sentence) and not sentence.startswith(tuple(parties.our_names))
        is_whole = is_opened and _facts(sentence, parties) & {"year", "clock"}
        if is_whole or not lines[above].strip() or len(lines[above]) > _LONGEST_LINE:
            break
        if _ends_story(lines[above].strip(), parties):
            break
        head = " ".join(line.strip() for line in lines[above:start])
        if _was_wrapped_off(head, sentence, parties):
            start, sentence = above, f"{head} {sentence}"
    facts = _facts(sentence, parties)
    dated = {"year", "clock"} <= facts
    unknown = len(_unknown_words(sentence, parties))
    if _ENDS_INTRODUCTION.search(sentence):
        named = "name" in facts and (unknown <= 2 or "year" in facts)
        plausible = named or (("address" in facts or dated) and unknown <= 6) or len(facts) > 2
    else:
        plausible = "address" in facts and dated and unknown <= 6
    if not plausible:
        return None
    return Attribution(start, last + 1, certain="address" in facts and dated)


def _was_wrapped_off(head: str, rest: str, parties: Parties) -> bool:
    """Whether `head` is an earlier part of the attribution, and not the story's last line."""
    known = _facts(rest, parties)
    gained = _facts(f"{head} {rest}", parties) - known
    unknown = _unknown_words(f"{head} {rest}", parties) - _unknown_words(rest, parties)
    if not unknown:
        first_word = "".join(_WORD.findall(head.split()[0])).casefold()
        is_weekday = first_word in _calendar_words() and head.split()[0][-1] in ".,"
        return bool(gained or _OPENER.match(head) or (is_weekday and not rest[0].isupper()))
    if _WHOLE_ADDRESS.match(rest.lstrip("(<")) and _OPENER.match(head):
        # Between the date and the address stands a name, which need not be ours.
        return not known & {"year", "clock"} and any(map(str.isdigit, head))
    if len(unknown) > (6 if "address" in gained else 3):
        return False
    if "address" in gained or {"year", "clock"} <= gained:
        # No program wraps narrower, so a shorter line above a whole "Ana wrote:" is the story's.
        return len(head) + len(rest.split()[0]) > 40 or not rest[0].isupper()
    completes_date = "year" in gained and "clock" in known
    return len(unknown) <= 2 and (completes_date or ("name" in gained and "address" in known))


def _ends_story(line: str, parties: Parties) -> bool:
    """A full stop may also end "dl." or "p. m."."""
    end = _ENDS_SENTENCE.search(line[-30:])
    if end is None or line.count("(") > line.count(")") or line.endswith(tuple(parties.our_names)):
        return False
    return not end[1] or len(end[1]) > 4 or len(_unknown_words(line, parties)) > 0


def _facts(text: str, parties: Parties) -> set[str]:
    spaced = " ".join(_WHOLE_ADDRESS.sub("", text).split())
    found = {
        "address": ADDRESS.search(text),
        "name": any(name in spaced for name in parties.our_names),
        "year": YEAR.search(spaced),
        "clock": CLOCK.search(spaced),
    }
    return {fact for fact, present in found.items() if present}


def _unknown_words(text: str, parties: Parties) -> set[str]:
    """Those that no attribution is known to have."""
    words = set(_WORD.findall(_WHOLE_ADDRESS.sub("", text).casefold()))
    known = " ".join([_OPENERS, _LINKING_WORDS, "mailto", *parties.our_names])
    words -= set(_WORD.findall(known.casefold()))
    return {word for word in words - _calendar_words() if len(word) > 1 and not WROTE.match(word)}


@cache
def _calendar_words() -> frozenset[str]:
    names: list[str] = []
    for language in _CALENDAR_LANGUAGES.split():
        for names_in in (get_day_names, get_month_names):
            names += names_in("wide", locale=language).values()
            names += names_in("abbreviated", locale=language).values()
        # Babel would keep all that it knows of each language, which is about a megabyte.
        clear_caches()
    return frozenset(_WORD.findall(" ".join(names).casefold()))
