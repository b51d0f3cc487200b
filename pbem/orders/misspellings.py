"""Which keyword a mistyped word was meant to be."""

import re
from functools import cache

from pbem.engine.keywords import Keyword
from pbem.engine.texts import fold

# A shorter keyword is one slip away from too many ordinary words.
_SHORTEST = 5

# One slip away from a keyword that every game has, but more likely meant as written.
_LOOKALIKES = (
    "reads?|list|states?|stats|statue"
    "|equip(os|a|e)|estad(os|io)|estando|ayuda[nrds]|list(as|os|on)|tira[nds]"
)


def _slips(word: str) -> list[str]:
    """Returns the word, and each form of it that lacks one letter after the first.

    Words that share one of these differ by a missing, extra, wrong or swapped letter.
    """
    return [word, *(word[:place] + word[place + 1 :] for place in range(1, len(word)))]


@cache
def _by_slip(keywords: tuple[Keyword, ...]) -> dict[str, Keyword]:
    return {
        slip: keyword
        for keyword in keywords
        for spelling in keyword.spellings
        if len(spelling) >= _SHORTEST
        for slip in _slips(fold(spelling))
    }


@cache
def _prose(keywords: tuple[Keyword, ...], in_capitals: bool) -> re.Pattern[str]:
    """Returns the pattern of words that only resemble a keyword."""
    patterns = [_LOOKALIKES, *(keyword.lookalikes for keyword in keywords)]
    if not in_capitals:
        patterns += [keyword.conjugations for keyword in keywords]
    return re.compile("|".join(filter(None, patterns)))


def meant_keyword(written: str, numbered: bool, keywords: tuple[Keyword, ...]) -> Keyword | None:
    """Returns the keyword that `written`, which has no accents, is a misspelling of.

    `numbered` says that a `#n` follows, as it seldom does in prose.
    """
    word = written.lower()
    if numbered:
        for keyword in keywords:
            if keyword.fragments and re.fullmatch(keyword.fragments, word):
                return keyword
    elif _prose(keywords, written.isupper()).fullmatch(word):
        return None
    by_slip = _by_slip(keywords)
    return next((by_slip[slip] for slip in _slips(word) if slip in by_slip), None)
