"""Deciding what one line is: a heading in any form, something doubtful, or prose."""

import re
from functools import cache

from pbem.engine.orders import Order
from pbem.orders.addressing import MESSAGE, MUTE, read_talk
from pbem.orders.headings import HeadingReader
from pbem.orders.lines import Doubt, Heading, Setting, plain, without_bold
from pbem.orders.natural import NaturalReader
from pbem.orders.privacy import PrivacyReader
from pbem.orders.replies import read_reply
from pbem.orders.reply_keywords import ARBITERS_REPLIES, EVERY_REPLY, PLAYERS_REPLIES, REPLY_KINDS
from pbem.orders.talk import words_of
from pbem.orders.vocabulary import ANYONE, END, arbiters_keywords, players_keywords
from pbem.orders.world_keywords import ARBITERS_WORLD, PLAYERS_WORLD
from pbem.rulesets import ruleset_named

_THIS_TIME = re.compile(r"\b(?:vez|turno|semana|hoy|time|turn|week)\b", re.I)
_WORD = re.compile(r"[^\W\d_]+")
_IN_QUOTES = re.compile(r'["“«]([A-ZÁÉÍÓÚÑ]{3}[^"“”«»]*)["”»]\.?')


class LineReader:
    """Decides what each line starts, by the keywords of one game and role."""

    def __init__(self, arbiter: bool | None, ruleset_name: str) -> None:
        ruleset = ruleset_named(ruleset_name)
        orders = () if arbiter else players_keywords(ruleset)
        commands = () if arbiter is False else arbiters_keywords(ruleset)
        keywords = orders + commands + ANYONE
        # A game that has one of these words for a keyword keeps it.
        spellings = {spelling for keyword in keywords for spelling in keyword.spellings}
        self._its_own = spellings & {*MESSAGE.spellings, *MUTE.spellings}
        world = PLAYERS_WORLD if arbiter is False else ARBITERS_WORLD
        replies = {True: ARBITERS_REPLIES, False: PLAYERS_REPLIES, None: EVERY_REPLY}[arbiter]
        self._commands = commands
        self._first_words = {
            plain(spelling).upper().split()[0]
            for keyword in (*replies, *world, *keywords, MESSAGE, MUTE)
            for spelling in keyword.spellings
        }
        self.spelt = HeadingReader(replies + world + keywords, commands)
        self._natural = NaturalReader(keywords, [k for k in ruleset.players_keywords if k.argument])
        self._privacy = PrivacyReader(keywords) if orders else None
        # The orders whose text is a phrase, which a blank line ends.
        self.phrases = {keyword.kind for keyword in orders + world + replies if keyword.remark}
        self.phrases |= {keyword.kind for keyword in commands if keyword.one_paragraph}
        self._wordless = {
            keyword.kind: keyword
            for keyword in orders + ANYONE
            if keyword.text == "none" and not (keyword.operands or keyword.shy or keyword is END)
        }

    def read(self, written: str, setting: Setting, above: list[str]) -> Heading | Doubt | None:
        """Returns the heading or the doubt that a line starts, or None for prose.

        `above` holds the lines of the text that this one would join.
        """
        line = without_bold(written)
        talk = read_talk(line, setting)
        if talk and self._its_own.isdisjoint(talk.keyword.spellings):
            return talk
        if setting.is_dangling:
            return None
        spelt = self.spelt.read(line, setting) or self._in_quotes(line, setting)
        natural = self._natural.read(line, setting)
        if isinstance(spelt, Heading):
            # In "DETENER el de Berta: …" the words before the colon are not the argument's.
            says_more = natural and natural.keyword is spelt.keyword and natural.text != spelt.text
            if not (says_more and natural and spelt.text.endswith(natural.text)):
                return spelt
        found = natural or spelt or self._phrase(line, setting)
        if found or not self._privacy:
            return found
        return self._privacy.read(line, setting, above)

    def has_sign_of_heading(self, line: str) -> bool:
        """Says, much sooner than `read` could, whether a line has a colon or a keyword."""
        return ":" in line or not self._first_words.isdisjoint(_WORD.findall(plain(line).upper()))

    def _in_quotes(self, line: str, setting: Setting) -> Heading | None:
        """Reads a command that was copied from one of our lists with its quotation marks.

        With its meaning still beside it, it may be a piece of our own mail, and does not count.
        """
        quoted = _IN_QUOTES.fullmatch(line)
        if not quoted or setting.in_story or setting.in_prose or setting.in_remark:
            return None
        found = self.spelt.read(quoted[1], setting)
        if not isinstance(found, Heading):
            return None
        is_command = found.keyword in self._commands or found.keyword.kind in REPLY_KINDS
        return found if is_command or found.keyword.text == "none" else None

    def _phrase(self, line: str, setting: Setting) -> Heading | None:
        """Reads a whole line, such as "Listo, ya he terminado", as an order that has no text."""
        if not setting.last or len(line) > 80 or (setting.mid_sentence and setting.may_be_wrapped):
            return None
        # "Esta vez paso, no se me ocurre nada" goes on to say why.
        said, _comma, rest = line.partition(",")
        if setting.in_story or setting.in_prose or not _THIS_TIME.search(said):
            said, rest = line, ""
        reply = read_reply(said, list(self._wordless.values()), setting.names)
        if not reply or len(reply.kinds) != 1 or reply.verdict == "no" or reply.target:
            return None
        keyword = self._wordless.get(reply.kinds[0])
        if keyword is None or "ó" in line.split()[0]:
            return None
        if setting.in_story or setting.in_prose:
            # "Todo listo." ends many a story, so here the keyword must come first.
            first = words_of(line)[0].upper()
            is_apart = not setting.previous or line.split()[0].isupper() or "," in line
            if not (keyword.sign_off and first in keyword.spellings and is_apart):
                return None
        return Heading(keyword, Order(keyword.kind), rest.strip())


line_reader = cache(LineReader)
