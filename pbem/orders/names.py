"""The names at a table, by which its people point at one another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pbem.engine.texts import fold

# "Los Cautivos" are also "Cautivos", and nobody is called just "the".
_ARTICLES = {"el", "la", "los", "las", "the", "de", "del", "of"}


def distinctive_words(name: str) -> list[str]:
    """Returns the words of a name that tell it from others, folded."""
    return [word for word in re.findall(r"[^\W_]+", fold(name)) if word not in _ARTICLES]


def is_part_of(typed: str, name: str) -> bool:
    """Says whether `typed` is the name, or some words of it in a row."""
    wanted = distinctive_words(typed)
    return bool(wanted) and f" {' '.join(wanted)} " in f" {' '.join(distinctive_words(name))} "


@dataclass(frozen=True)
class Names:
    """Holds the names in use at a table, so that the parser can tell them from other words."""

    # Of players, characters and teams. Empty when a text is read with no campaign.
    table: Sequence[str] = ()
    arbiters: Sequence[str] = ()

    @cached_property
    def words(self) -> frozenset[str]:
        """Returns the distinctive words of all the names, folded."""
        return frozenset(
            w for name in (*self.table, *self.arbiters) for w in distinctive_words(name)
        )

    def knows(self, typed: str) -> bool:
        """Says whether this is a name here or, with no campaign, is written like one."""
        if self.table:
            return any(is_part_of(typed, name) for name in self.table)
        words = typed.split()
        return len(words) == 1 or (0 < len(words) <= 5 and words[-1][0].isupper())

    def is_arbiter(self, typed: str) -> bool:
        """Says whether `typed` is an arbiter's name, or some words of it in a row."""
        return any(is_part_of(typed, name) for name in self.arbiters)


NO_NAMES = Names()
