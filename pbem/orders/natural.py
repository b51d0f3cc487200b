"""Headings as people word them: "Mi empujar:", "Zora - EMPUJAR", "Detengo el de Berta:"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from pbem.engine.keywords import DIGITS, NUMBER_SIGN, Keyword, any_of, order_from
from pbem.engine.orders import Order
from pbem.engine.texts import fold
from pbem.orders.headings import SEPARATOR, short_form_pattern
from pbem.orders.lines import Heading, Setting, any_phrase, plain, text_after
from pbem.orders.talk import is_courtesy

_TURN = r"(?:(?:del?|para|en|for|of|in) +)?(?:(?:el|este|this|the) +)?(?:turno|turn)(?: +#?[0-9]+)?"
_ARTICLE = "(?:el|la|lo|al|mi|su|ese|este|the|my|that|this)"
_ARGUMENT = "argumentos?|arguments?"
# What people put before a keyword's wording, in any order.
_LEAD_IN = any_of(
    f"{_ARGUMENT}|mi|mis|nuestr[oa]|el|la|una?|est[aeo]|es|aqui|ahi|alla|va|van|tienes|teneis"
    "|envio|mando|hago|hacemos|hacer|quiero|queremos|voy|vamos|a|uso|usamos|usar|juego|intento"
    "|te|os|orden|jugada|del?|tipo|nuev[oa]|otr[oa]|segund[oa]|primera?|yo|nosotr[oa]s|pues|bueno"
    "|vale|entonces|then|y|ademas|tambien|ahora|como|con|para|nota|mensaje|solo|privad[oa]"
    "|my|our|the|an|here'?s?|is|goes|this|it'?s?|i|we|i'll|we'll|i'm|we're|will|am|going|to|want"
    "|make|use|send|order|move|type|of|new|first|second|and|also|now|as|for|so|well|note|message"
    "|just|only|private".split("|")
)
_DECORATION = re.compile(r"""["“”„«»‹›<>=~_|]|(?<!\w)['‘]|'(?!\w)|[^\w\x00-\u206f]""")
_LIST_MARK = re.compile(r" *(?:[-–•·]+|#{1,6}|[0-9]{1,2}[.)º-]+) +")
# Where a speaker's name or a greeting may end, with the heading after it.
_BREAK = re.compile(r"[,.:!;)\]]+ +| +[-–—/]+ +| *[(\[]| {2,}")
_LONGEST_OPENING, _MOST_BREAKS = 60, 5
_CLOSING_BRACKET = re.compile(r" *[)\]]")
_OF_TURN = re.compile(rf"[ ,(-]*{_TURN}\)?", re.I)
_AS_FOLLOWS = re.compile(
    r" +(?:de hoy|es(?: est[ea]| el siguiente)?|seria|va asi|is(?: this| as follows)?)(?= *:)", re.I
)
_SPACE = re.compile(" ")
_KIND_OF = re.compile("tipo|type|argument", re.I)
_STOP = re.compile(r" *[.,;!]+(?= |$)")
_NAME = r"[^\W\d_][^:#?!,.;()]{0,49}?"
_NAME_END = r"(?= *(?:$|[:.,;()]|[-–—]+ )|\.)"
# Whose argument it is: "Empujar de Zora:", "Thrust (Zora):".
_SIGNED = re.compile(
    rf" +(?:del?|por|by|from) +(?P<by>{_NAME}){_NAME_END}| *\((?P<of>{_NAME})\)", re.I
)
_AGAINST = (
    r"(?:(?:contra|a|de|para|sobre|ante|frente a|en respuesta a|against|to|of|for|on|vs\.?|versus)"
    r" +|del +|(?<=[(\[]))?"
)


class NaturalReader:
    """Recognises headings that are worded as ordinary speech."""

    def __init__(self, keywords: tuple[Keyword, ...], arguments: Sequence[Keyword]) -> None:
        """Compiles the patterns of the keywords' phrases.

        `arguments` are the game's kinds of argument, which any order may speak of.
        """
        # What cannot be undone, or takes nothing, is not open to rewording here.
        usable = [k for k in keywords if (k.operands or k.text != "none") and not k.shy]
        usable = [keyword for keyword in usable if not keyword.literal]
        self._by_phrase = {phrase: keyword for keyword in usable for phrase in keyword.phrases}
        self._by_phrase |= {fold(k.short): k for k in usable if k.short}
        phrases = any_phrase(self._by_phrase)
        self._opening = re.compile(
            rf" *(?P<lead>(?:(?:{_LEAD_IN}|{_TURN})[ ,]+){{0,8}}?)(?P<word>{phrases})(?![^\W_])",
            re.I,
        )
        self._short_form = short_form_pattern(keywords)
        nouns = f"(?:{_ARGUMENT}|{any_phrase(p for k in arguments for p in k.phrases)})"
        noun = rf"(?P<noun>{nouns}(?: +(?:de +)?(?:tipo +)?{nouns})?)"
        thing = rf"{_AGAINST}(?:{_ARTICLE} +)?(?:{noun} +)?"
        number = rf"(?:{NUMBER_SIGN} *)?(?P<target>{DIGITS})"
        self._by_number = re.compile(
            rf"[ ,(\[]*{thing}\(?{number}\)?(?: +(?:de|by|from) +{_NAME}{_NAME_END})?", re.I
        )
        self._by_author = (
            re.compile(
                rf"[ ,(\[]*{_AGAINST}(?P<author>{_NAME})'s?(?: +{noun})?(?: +{number})?\b", re.I
            ),
            re.compile(
                rf"[ ,(\[]*{thing}(?:(?:del?|by|from|of) +)?(?P<author>{_NAME})"
                rf"(?: *\(?{number}\)?)?{_NAME_END}",
                re.I,
            ),
        )
        self._own_argument = re.compile(rf" +(?:mi|my) +{nouns}", re.I)
        self._operands = {
            k.kind: re.compile(
                rf" *(?:{_ARTICLE} +(?={nouns}|[#0-9]))?(?:{nouns} +)?(?:{k.operands})", re.I
            )
            for k in usable
        }

    def read(self, line: str, setting: Setting) -> Heading | None:
        """Returns the heading that starts this line, perhaps after a name or a greeting."""
        head = _DECORATION.sub(" ", plain(line))
        listed = _LIST_MARK.match(head)
        if setting.mid_sentence and not (listed or setting.ended_by_hand or setting.in_remark):
            return None
        first = listed.end() if listed else 0
        breaks = (found.end() for found in _BREAK.finditer(head, first, first + _LONGEST_OPENING))
        for start in (first, *islice(breaks, _MOST_BREAKS)):
            opening = self._opening.match(head, start)
            if opening is None:
                continue
            before = head[first:start]
            heading = self._after(opening, line, before, setting)
            # A speaker's name is part of the heading, but a greeting is the sender's own text.
            if heading and not _is_name(before, setting):
                return replace(heading, before=line[first:start].strip())
            return heading
        return None

    def _after(
        self, opening: re.Match[str], line: str, before: str, setting: Setting
    ) -> Heading | None:
        head, word = opening.string, opening["word"]
        keyword = self._by_phrase[fold(word)]
        # "Empujó" tells a story, and "empujo" gives an order.
        if line[opening.end() - 1] in "óÓéÉ":
            return None
        is_framed = _KIND_OF.search(opening["lead"]) or before.strip() in ("(", "[")
        if len(word) == 1 and not (word.isupper() and is_framed and not setting.in_story):
            return None
        if before.strip() and not _may_stand_before(before, word, setting):
            return None
        start = opening.end()
        if short_form := self._short_form.match(head, start):
            if short_form[1].upper() != keyword.short:
                return None
            start = short_form.end()
        if closing := _CLOSING_BRACKET.match(head, start):
            start = closing.end()
        for order, end, is_sure in self._readings(keyword, head, line, start, setting):
            for trailer in (_OF_TURN, _AS_FOLLOWS, self._short_form, _CLOSING_BRACKET):
                end = found.end() if (found := trailer.match(head, end)) else end
            separator = SEPARATOR.match(head, end) or (_STOP.match(head, end) if is_sure else None)
            if not separator and head[end - 1] in "])" and before.strip() in ("(", "["):
                separator, is_sure = _SPACE.match(head, end), True
            if separator and _is_set_apart(keyword, order, opening, separator, is_sure, setting):
                text = text_after(line, separator) if head[separator.end() :].strip() else ""
                return Heading(keyword, order, text)
        return None

    def _readings(
        self, keyword: Keyword, head: str, line: str, start: int, setting: Setting
    ) -> Iterator[tuple[Order, int, bool]]:
        """Yields each order that the words may give, where they end, and if no story has them."""
        names = setting.names
        if keyword.argument and "<target>" in keyword.operands:
            if found := self._by_number.match(head, start):
                signed = "#" in found[0] or bool(found["noun"])
                if keyword.answers or signed:
                    order = Order(keyword.kind, int(found["target"]))
                    yield order, found.end(), signed or not (setting.in_story or setting.in_prose)
            for pattern in self._by_author if keyword.answers else ():
                found = pattern.match(head, start)
                author = line[found.start("author") : found.end("author")].strip() if found else ""
                # After "the thrust of", even a name that we do not know is somebody's.
                if found and (names.knows(author) or (found["noun"] and len(author.split()) < 4)):
                    if found["target"]:
                        yield Order(keyword.kind, int(found["target"])), found.end(), True
                    else:
                        order = Order(keyword.kind, details={"author": author})
                        yield order, found.end(), bool(found["noun"])
        if keyword.argument or not keyword.operands:
            signed_by = _SIGNED.match(head, start)
            if (
                signed_by
                and not keyword.answers
                and names.knows(signed_by[signed_by.lastindex or 0])
            ):
                yield Order(keyword.kind), signed_by.end(), False
        if keyword.argument and re.fullmatch(keyword.operands, ""):
            yield Order(keyword.kind), start, False
        elif operands := self._operands[keyword.kind].match(head, start):
            order = order_from(keyword, operands, line)
            named = operands.groupdict().get("name") or order.details.get("author")
            if not named or keyword.own_name or names.knows(str(named)):
                is_sure = keyword.text == "none" and not (setting.in_story or setting.in_prose)
                yield order, len(head[: operands.end()].rstrip()), is_sure
        elif keyword.kind == "withdraw" and (own := self._own_argument.match(head, start)):
            yield Order(keyword.kind), own.end(), not (setting.in_story or setting.in_prose)


def _is_name(before: str, setting: Setting) -> bool:
    """Says whether these words are a speaker's name or a turn's, and no greeting."""
    words = re.findall(r"[^\W_]+", re.sub(_TURN, "", before, flags=re.I))
    if words and is_courtesy(before, setting.names) and fold(words[0]) not in setting.names.words:
        return False
    return all(fold(w) in setting.names.words or w[0].isupper() or len(w) < 4 for w in words)


def _may_stand_before(before: str, word: str, setting: Setting) -> bool:
    """Says whether a heading may come after these words on its line."""
    words, is_name = re.findall(r"[^\W_]+", before), _is_name(before, setting)
    if setting.in_story or setting.in_prose:
        # Stories have dialogue too.
        return not words or (is_name and len(words) <= 6 and word.isupper())
    return is_name or is_courtesy(before, setting.names)


def _is_set_apart(
    keyword: Keyword,
    order: Order,
    opening: re.Match[str],
    separator: re.Match[str],
    is_sure: bool,
    setting: Setting,
) -> bool:
    """Says whether these words stand out from the text around them as a heading does."""
    has_colon, capitals = ":" in separator[0], opening["word"].isupper()
    alone = not opening.string[separator.end() :].strip()
    has_operands = order != Order(keyword.kind)
    in_text = setting.in_story or setting.in_prose
    if keyword.secret and not has_operands:
        # "Mi equipo: dos mulas" may be a list, but "Para mi equipo:" is not.
        is_spelling = fold(opening["word"]) in map(fold, keyword.spellings)
        return (has_colon or alone) and (not is_spelling or capitals or not in_text)
    if not keyword.argument and setting.in_story:
        return has_colon and has_operands
    if keyword.text == "none":
        return alone
    if not in_text or is_sure or (capitals and (has_colon or alone or has_operands)):
        return has_colon or alone or is_sure or capitals or not in_text
    starts_paragraph = not setting.previous or setting.in_remark
    if "author" in order.details:
        return has_colon and starts_paragraph
    return has_colon or (alone and starts_paragraph and bool(setting.following))
