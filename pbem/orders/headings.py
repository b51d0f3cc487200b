"""Headings that start with a keyword as it is spelt, and lines that nearly do."""

import re

from pbem.engine.keywords import NUMBER_SIGN, Keyword, any_of, order_from
from pbem.engine.orders import Order
from pbem.engine.texts import fold
from pbem.i18n import _
from pbem.orders.dates import is_only_an_absence
from pbem.orders.lines import Doubt, Heading, Setting, any_phrase, plain, text_after
from pbem.orders.misspellings import meant_keyword
from pbem.orders.privacy import sounds_like_team_talk
from pbem.orders.reply_keywords import REPLY_KINDS

# A dash that hugs the word after it opens Spanish dialogue or joins a compound.
SEPARATOR = re.compile(r" *(?:$|:|\.?[-–—]+(?= |$))|[–—]| +[-–](?![0-9])")
_PUNCTUATION = re.compile(r"[.,;!]+(?= |$)|-| ")
_FULL_STOP = re.compile(r" *[.!]+ *$")
_SIGNED_NUMBER = re.compile(rf" *{NUMBER_SIGN} *(?P<number>[0-9]{{1,9}}\b)?(?<=[0-9])", re.I)
_STRAY_NUMBER = re.compile(r" *(?:(?:,|&|y|and) *)?#", re.I)
_CAPITAL_WORD = re.compile(r" +[A-ZÑ]+\b")
_SMALL_WORD = re.compile(r" +[a-zñ]+\b")
# "EQUIPO A avanza" tells what a side does; "EQUIPO A ver qué os parece" speaks to one's own.
_SIDE = re.compile(r" +[A-D](?:[,;.]|$| +(?!ver\b)[a-zñ]|'s)")
_FIRST_WORDS = re.compile(r" *([^\W\d_]{2,20}(?: [^\W\d_]{2,20}){0,2})\b")
_SET_APART = re.compile(r" *(?:[0-9]+ *)?(?:$|:|[-–—] )")
_BLANKS = re.compile(r"(?:#?[0-9]+|[A-Z])?(?: *\?)+ *:?|[^:?]{1,250} \?:")
# In "SCENE ?: Dawn", the text was written after the ready-made blank instead of over it.
_BLANK_LEFT_IN = re.compile(r" *\? *(?=:)")
_CONSENT = re.compile(r"(?:[ :,-]*(?:yes|si|now|ya|please|por favor))*[ .!:]*", re.I)
_LETTERED_ITEM = re.compile(r"[A-Za-z][:)] ")
_CONTACT = re.compile(r" *: *(?:\S+@\S+|\[…\]|(?:https?://|www\.)\S+|[+(]?[0-9][0-9 ().-]{7,}) *$")


class HeadingReader:
    """Recognises headings that spell out a keyword, or nearly do."""

    def __init__(self, keywords: tuple[Keyword, ...], commands: tuple[Keyword, ...]) -> None:
        """Compiles the keywords' patterns.

        `commands` are the arbiter's keywords, whose ready-made lines have blanks.
        """
        self._commands = commands
        self._correctable = tuple(k for k in keywords if not (k.shy or k.kind in REPLY_KINDS))
        self._by_spelling = {
            fold(spelling): keyword
            for keyword in keywords
            for spelling in (*keyword.spellings, keyword.short)
            if spelling
        }
        self._keyword = re.compile(
            rf" *({any_phrase(self._by_spelling)})(?:(?![^\W_])|(?=[0-9]+:))", re.I
        )
        self._operands = {
            keyword.kind: re.compile(f"(?: *{keyword.operands})", re.I) for keyword in keywords
        }
        self._short_form = short_form_pattern(keywords)

    def read(self, line: str, setting: Setting) -> Heading | Doubt | None:
        """Returns the heading or the doubt that a line starts, or None for prose."""
        head = plain(line)
        if found := self._keyword.match(head):
            return self._after_keyword(found, line, setting)
        return self._misspelt(line, head, setting)

    def is_unfilled(self, written: str) -> bool:
        """Says whether this is a line of the arbiter's ready-made block, left blank or declined."""
        found = self._keyword.match(plain(written))
        if not found or not found[1].isupper():
            return False
        keyword = self._by_spelling[fold(found[1].replace("_", " "))]
        rest = found.string[found.end() :].strip()
        declined = keyword.final and rest.strip(":. ").lower() == "no"
        left_blank = _BLANKS.fullmatch(rest) or (keyword.kind == "accept" and rest.endswith("?"))
        return declined or (keyword in self._commands and bool(left_blank))

    def _after_keyword(
        self, found: re.Match[str], line: str, setting: Setting
    ) -> Heading | Doubt | None:
        head, word = found.string, found[1]
        keyword = self._by_spelling[fold(word.replace("_", " "))]
        if line[found.end() - 1] in "óÓéÉ":  # "Pasó" is another word
            return None
        # No story has a sentence such as "Ausente del 3 al 10 de mayo", so it needs no capitals.
        is_absence = keyword.kind == "away" and word[0].isupper() and setting.after_sentence
        capitals = word.isupper() or (is_absence and is_only_an_absence(head[found.end() :]))
        short_form = self._short_form.match(head, found.end())
        start = short_form.end() if short_form else found.end()
        numbered = bool(_SIGNED_NUMBER.match(head, start))
        operands = self._operands[keyword.kind].match(head, start)
        order = order_from(keyword, operands, line) if operands else None
        if not (
            capitals
            or _counts_without_capitals(keyword, found, numbered, setting)
            or (operands and order and self._is_plainly(keyword, order, operands, setting))
        ):
            return None
        if _is_a_title(keyword, order, head[found.end() :], setting):
            return None
        if operands and order and _names_nobody(keyword, order, operands, capitals, setting):
            operands = order = None
        is_all = keyword.alone and setting.last and not (setting.previous or setting.in_prose)
        if keyword.alone and capitals and is_all and not (operands or setting.in_story):
            return _malformed(keyword, line, "")
        if keyword.shy and (
            not (operands and (capitals or is_all))
            or setting.in_story
            or head[operands.end() :].strip(" .")
        ):
            return None
        if operands is None or order is None:
            rest = head[start:]
            is_prose = setting.in_story and _SMALL_WORD.match(rest) and not re.search("[:#]", rest)
            intended = numbered or (capitals and not is_prose) or not rest.strip()
            if not intended or (not numbered and _is_in_a_sentence(keyword, rest, setting)):
                return None
            return _malformed(keyword, line, line[start:])
        end = len(head[: operands.end()].rstrip())
        if late_short_form := self._short_form.match(head, end):
            short_form, end = late_short_form, late_short_form.end()

        if len(word) == 1 and not _letter_counts(keyword, order, found, end, setting):
            return None
        if _STRAY_NUMBER.match(head, end) or (
            short_form and short_form[1].upper() != keyword.short
        ):
            return _malformed(keyword, line, line[end:]) if capitals or numbered else None

        if keyword in self._commands and not keyword.operands and keyword.text != "none":
            end = blank.end() if (blank := _BLANK_LEFT_IN.match(head, end)) else end
        separator = SEPARATOR.match(head, end)
        is_bare = end == found.end() and not (separator and separator[0].strip())
        if is_bare and _is_in_a_sentence(keyword, head[end:], setting):
            return None
        if not separator and (keyword.text == "none" or numbered or order.name):
            separator = _FULL_STOP.match(head, end)
        if not separator and capitals and not _is_shouted_prose(keyword, head, end, setting):
            separator = _PUNCTUATION.match(head, end)
        if not separator:
            intended = numbered and (capitals or not setting.mid_sentence)
            return _malformed(keyword, line, line[end:], order) if intended else None
        if keyword.final and not _CONSENT.fullmatch(head, end):
            return _malformed(keyword, line, line[end:])
        return Heading(keyword, order, text_after(line, separator))

    def _is_plainly(
        self, keyword: Keyword, order: Order, operands: re.Match[str], setting: Setting
    ) -> bool:
        """Says whether a line is an order and nothing else, by someone who uses no capitals."""
        is_wrapped = setting.wrapped_here and not setting.after_short_line
        if not setting.in_small_letters or is_wrapped or keyword.secret:
            return False
        rest = operands.string[operands.end() :].strip(" .!")
        leads_in = rest.startswith(":") and keyword.text != "none"
        is_titled = keyword.own_name and keyword in self._commands and ":" in operands.string
        if order.details or (order.name and (is_titled or setting.names.knows(order.name))):
            return not rest or (leads_in and keyword in self._commands)
        if rest:
            return leads_in and keyword in self._commands and not keyword.operands
        is_apart = setting.after_sentence or setting.after_short_line or setting.ended_by_hand
        return is_apart and (keyword.final or (keyword.sign_off and setting.last))

    def _misspelt(self, line: str, head: str, setting: Setting) -> Doubt | None:
        first = _FIRST_WORDS.match(head)
        if not first:
            return None
        words = first[1].split()
        for count in range(len(words), 0, -1):
            written = " ".join(words[:count])
            end = first.start(1) + len(written)
            numbered = _SIGNED_NUMBER.match(head, end)
            set_apart = bool(
                numbered or _SET_APART.match(head, end) or self._short_form.match(head, end)
            )
            capitals = written.isupper()
            if not capitals and (not set_apart or (setting.mid_sentence and not numbered)):
                continue
            if not set_apart and setting.runs_on(head[end:]):
                continue
            keyword = meant_keyword(written, bool(numbered), self._correctable)
            if keyword is None:
                continue
            if keyword.argument:
                intended = set_apart or not _CAPITAL_WORD.match(head, end)
            else:
                intended = set_apart and (capitals or keyword.secret)
            if intended:
                message = _(
                    "“%(written)s” is not an order. Did you mean %(keyword)s?",
                    written=line[first.start(1) : end],
                    keyword=keyword.name,
                )
                meant = Order(keyword.kind, int(numbered["number"]) if numbered else None)
                text = line[numbered.end() if numbered else end :].lstrip(":-–— ")
                return Doubt(message, text, meant, private=keyword.secret)
        return None


def short_form_pattern(keywords: tuple[Keyword, ...]) -> re.Pattern[str]:
    """Matches any of the keywords' short forms in brackets, such as "(DD)"."""
    shorts = [keyword.short for keyword in keywords if keyword.short] or ["(?!)"]
    return re.compile(rf" *[(\[] *({any_of(shorts)}) *[)\]]", re.I)


def _counts_without_capitals(
    keyword: Keyword, found: re.Match[str], numbered: bool, setting: Setting
) -> bool:
    after = found.string[found.end() :]
    if setting.in_story and not keyword.argument:
        alone = not after.strip(" .!")
        signs_off = keyword.sign_off and alone and setting.last and setting.after_sentence
        return signs_off or (numbered and bool(keyword.operands) and not setting.mid_sentence)
    if numbered or not setting.mid_sentence:
        return True
    capitalised = found[1][0].isupper()
    if keyword.argument:
        return capitalised or (setting.ended_by_hand and after.lstrip().startswith(":"))
    if setting.in_remark and (capitalised or keyword.operands):
        return True
    return (capitalised or setting.in_remark) and setting.ended_by_hand


def _is_a_title(keyword: Keyword, order: Order | None, rest: str, setting: Setting) -> bool:
    """Tells a story's "AVISAR AL REY" from "AVISAR A ANA", and from a keyword with its colon."""
    if not (keyword.starts_titles and setting.in_story and _CAPITAL_WORD.match(rest)):
        return False
    has_operand = order and keyword.operands and (not order.name or setting.names.knows(order.name))
    return not (has_operand or ":" in rest)


def _names_nobody(
    keyword: Keyword, order: Order, operands: re.Match[str], capitals: bool, setting: Setting
) -> bool:
    """Tells "Delegate Old Tom" from "Delegate nothing to them"."""
    if author := order.details.get("author"):
        return not setting.names.knows(str(author))
    if not order.name or not operands.groupdict().get("name") or setting.names.knows(order.name):
        return False
    if keyword.own_name or order.target is not None or order.name.split()[-1][0].isupper():
        return False
    if keyword.kind == "verdict":
        return not operands.string[operands.end() :].lstrip().startswith(":")
    # What a text is to be accepted as may follow its author's name.
    first = order.name.split()[0]
    if " " not in order.name or (keyword.kind == "accept" and setting.names.knows(first)):
        return False
    if capitals:
        return setting.in_story and not re.search("[:0-9]", operands.string)
    return ":" not in operands.string[operands.start() : operands.start("name")]


def _is_in_a_sentence(keyword: Keyword, rest: str, setting: Setting) -> bool:
    """Says whether a keyword that no colon or number sets apart is just a word of the prose."""
    if keyword.secret:
        if _SIDE.match(rest):
            return True
        # It is worse to publish a note than to ask about a sentence.
        if setting.after_sentence or (rest[:1] in " ," and sounds_like_team_talk(rest)):
            return False
    return setting.runs_on(rest)


def _letter_counts(
    keyword: Keyword, order: Order, found: re.Match[str], end: int, setting: Setting
) -> bool:
    """Says whether a keyword's one-letter form starts an order here.

    A lone letter also starts the items of a lettered list, and the lines of a signature.
    """
    head, after = found.string, found.string[found.end() : end].lstrip()
    if _CONTACT.match(head, found.end()):
        return False
    if "#" in after:
        return True
    in_text = setting.in_story or setting.in_prose
    # "D6: un dado" too.
    if in_text and (_LETTERED_ITEM.match(setting.previous) or head[found.end() :][:1].isdigit()):
        return False
    if found[1].islower() and in_text and setting.previous:
        return False
    if not keyword.answers:
        return head[end:].lstrip().startswith(":")
    return order.target is not None and after[0] not in "-:–—"


def _is_shouted_prose(keyword: Keyword, head: str, end: int, setting: Setting) -> bool:
    """Says whether a keyword in capitals is only the first word of a sentence.

    In "FIN DEL MUNDO", or a story's "LISTO para zarpar", capitals single out no keyword.
    """
    if keyword.text != "none" or keyword.operands:
        return False
    in_text = setting.in_story or setting.in_prose
    return bool(_CAPITAL_WORD.match(head, end) or (in_text and _SMALL_WORD.match(head, end)))


def _malformed(keyword: Keyword, line: str, text: str, order: Order | None = None) -> Doubt:
    message = _(
        "“%(written)s” cannot be read. Write it like this, on a line of its own: %(example)s",
        written=line if len(line) <= 60 else line[:60] + "…",
        example=keyword.example,
    )
    meant = order or Order(keyword.kind) if keyword.argument else None
    return Doubt(message, text.lstrip(":, "), meant, private=keyword.secret)
