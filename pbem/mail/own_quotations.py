"""Tells a quotation that is part of the sender's text from a piece of an earlier mail."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from pbem.mail.attributions import ADDRESS, CLOCK, YEAR, Attribution
from pbem.mail.sent_mail import letters
from pbem.marks import BOTTOM_MARK, TOP_MARK
from pbem.orders.parser import OWN_QUOTE, QUOTATION, is_bare_heading

# So much of earlier mail is searched, for so many lines of a quotation and letters of a line.
_SEARCHED_LENGTH = 300_000
_SAMPLED_LINES = 8
_SAMPLED_LETTERS = 60
# Fewer letters are found in any mail by chance.
_TELLING_LENGTH = 10


@dataclass(frozen=True)
class Quotation:
    """Holds a run of quoted lines, with the attribution above it."""

    lines: range
    text: str
    attribution: Attribution | None

    @classmethod
    def of(cls, lines: list[str], run: range, attribution: Attribution | None) -> "Quotation":
        """Returns the quotation made of this run of a reply's lines."""
        return cls(run, "\n".join(lines[run.start : run.stop]), attribution)

    @property
    def has_our_mark(self) -> bool:
        """Returns whether it holds the mark of the first or last line of one of our mails."""
        return TOP_MARK in self.text or BOTTOM_MARK in self.text

    @property
    def holds_attribution(self) -> bool:
        """Returns whether it opens with its own attribution, as Apple's programs write it."""
        opening = " ".join(line[:400] for line in self.opening)
        return all(fact.search(opening) for fact in (ADDRESS, YEAR, CLOCK))

    @property
    def is_excerpt(self) -> bool:
        """Returns whether nothing shows it to be a whole mail, or the start of one."""
        return not (self.attribution or self.has_our_mark or self.holds_attribution)

    @property
    def opening(self) -> list[str]:
        """Returns its first lines, without their marks."""
        lines = self.text[:10_000].split("\n")
        bare = (line.lstrip(f"> \t\ufeff{OWN_QUOTE}") for line in lines)
        return list(islice(filter(None, bare), _SAMPLED_LINES))


class _EarlierMail:
    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = list(texts)

    def __bool__(self) -> bool:
        return bool(self._texts)

    @cached_property
    def _letters(self) -> str:
        return letters("\n".join(self._texts)[:_SEARCHED_LENGTH])

    def found_letters(self, quotation: Quotation) -> int:
        """Returns how many of the quotation's letters are here if most are, and otherwise 0."""
        samples = [letters(line)[:_SAMPLED_LETTERS] for line in quotation.opening]
        found = sum(len(sample) for sample in samples if sample in self._letters)
        return found if 2 * found >= sum(map(len, samples)) else 0


def own_quotations(
    lines: list[str], quotations: list[Quotation], sent: Sequence[str]
) -> list[Quotation]:
    """Returns those of a reply's marked quotations that seem not to come from any mail."""
    sent_mail = _EarlierMail(sent)
    copy = _quoted_copy(lines)
    ours = _EarlierMail(["\n".join(lines[copy.start : copy.stop]), *sent] if copy else sent)
    own = []
    # The last attributed quotation, which goes on below whatever was typed into it.
    interrupted = None
    for quotation in quotations:
        if quotation.has_our_mark or _is_attributed(lines, quotation, bool(ours)):
            interrupted = None if BOTTOM_MARK in quotation.text else quotation
        elif interrupted and not sent_mail.found_letters(interrupted):
            # With no copy of that mail, only the HTML can say that this is not more of it.
            if _is_html_quotation(quotation) and not _is_html_quotation(interrupted):
                own.append(quotation)
        elif _is_own(
            lines, quotation, sent_mail if sent and quotation.lines.start in copy else ours
        ):
            own.append(quotation)
    return own


def _quoted_copy(lines: list[str]) -> range:
    """Where the reply quotes our mail, with anything that was typed into it."""
    top = next((index for index, line in enumerate(lines) if TOP_MARK in line), None)
    if top is None:
        return range(0)
    bottom = next((i for i in range(top, len(lines)) if BOTTOM_MARK in lines[i]), len(lines))
    return range(top, bottom)


def _is_attributed(lines: list[str], quotation: Quotation, can_compare: bool) -> bool:
    """A story may also say who wrote something and when, but seldom to the minute."""
    if above := quotation.attribution:
        said = " ".join(lines[above.start : above.end])
        return "@" in said or bool(YEAR.search(said) and (CLOCK.search(said) or not can_compare))
    return quotation.holds_attribution


def _is_own(lines: list[str], quotation: Quotation, ours: _EarlierMail) -> bool:
    if QUOTATION in quotation.text or not quotation.opening:
        return False
    start = quotation.lines.start
    above = next((line for line in reversed(lines[max(0, start - 3) : start]) if line.strip()), "")
    is_typed = not above.lstrip().startswith(">")
    introduced = is_typed and above.rstrip().endswith(":") and not is_bare_heading(above[:200])
    found = ours.found_letters(quotation)
    if introduced or _is_html_quotation(quotation):
        return found < _TELLING_LENGTH
    return bool(ours) and not found


def _is_html_quotation(quotation: Quotation) -> bool:
    return quotation.text.startswith(OWN_QUOTE)
