"""Tells the quoted history in a reply from the lines that its sender wrote."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice

from pbem.mail.attributions import MAX_CANDIDATES, Attribution, find_attributions, names_a_writer
from pbem.mail.introductions import Parties, introduction_above
from pbem.mail.own_quotations import Quotation, own_quotations
from pbem.mail.sent_mail import Comparison, SentMail, letters, letters_by_line
from pbem.marks import BOTTOM_MARK, TOP_MARK
from pbem.orders.parser import OWN_QUOTE

MAX_SENT = 10
# Any further quotation is taken for history, unexamined.
MAX_QUOTATIONS = 200
# A longer unmarked quotation is taken out whole, with no search for typing in it.
MAX_COMPARED_LINES = 10_000
MAX_COMPARED_LENGTH = 500_000

_QUOTED = re.compile(rf"[\s\ufeff]*+[>{OWN_QUOTE}]")
# ">50 men", or the ">From" of a mailbox file.
_NOT_A_QUOTATION = re.compile(r">(?:[0-9=]|From )")


@dataclass(frozen=True)
class History:
    """Says which lines of a reply come from earlier mail."""

    # For each line, whether it is a piece of an earlier mail or introduces one.
    is_history: list[bool]
    # The lines of quotations that are the sender's own.
    own: list[range]
    # Those of history that stand among the sender's lines, with no attribution.
    excerpts: list[range]


def find_history(lines: list[str], sent: Sequence[str], addresses: Sequence[str]) -> History:
    """Returns which lines are history, given our latest mails and the sender's addresses."""
    reply = _Reply(lines, sent[:MAX_SENT], addresses)
    reply.settle_edges()
    quotations = reply.marked_quotations()
    own = own_quotations(lines, quotations, sent[:MAX_SENT])
    reply.restore(own)
    reply.drop_attributions()
    reply.drop_unmarked_quotation()
    is_history = reply.history
    return History(
        is_history,
        own=[found.lines for found in own if not is_history[found.lines.start]],
        excerpts=[
            found.lines
            for found in quotations
            if is_history[found.lines.start] and found.is_excerpt
        ],
    )


class _Reply:
    def __init__(self, lines: list[str], sent: Sequence[str], addresses: Sequence[str]) -> None:
        self._sent_texts = sent
        self._lines = lines
        self.history = [bool(_QUOTED.match(line)) for line in self._lines]
        self._tops = self._marked_by(TOP_MARK)
        self._bottoms = self._marked_by(BOTTOM_MARK)
        unmarked = ["" if quoted else line for line, quoted in self._with_history()]
        for top in self._tops[:1]:
            # Some programs run their attribution and our first line together.
            unmarked[top] = unmarked[top].partition(TOP_MARK)[0]
        self._unmarked = unmarked
        self._attributions = list(find_attributions(unmarked))
        self._first_of_ours = next((i for i, line in enumerate(lines) if TOP_MARK in line), None)
        self._parties = Parties(self._our_names(), addresses)

    @cached_property
    def _sent(self) -> list[SentMail]:
        """Most replies mark their quotation, and never need these."""
        return [SentMail(text) for text in self._sent_texts]

    def settle_edges(self) -> None:
        """Mends the last line of each marked quotation, which its ">" may not tell truly."""
        lines, history = self._lines, self.history
        edges = (
            index
            for index in range(len(lines))
            if history[index] and not (index + 1 < len(lines) and history[index + 1])
        )
        for last in list(islice(edges, MAX_CANDIDATES)):
            if _NOT_A_QUOTATION.match(lines[last]) and not (last and history[last - 1]):
                history[last] = False
            elif last + 1 < len(lines) and self._spills_over(lines[last], lines[last + 1]):
                history[last + 1] = True

    def marked_quotations(self) -> list[Quotation]:
        """Returns the runs of quoted lines, each with the attribution that stands above it."""
        runs: list[range] = []
        start = 0
        for (quoted, _in_html), run in groupby(
            (history, line.startswith(OWN_QUOTE)) for line, history in self._with_history()
        ):
            end = start + sum(1 for _line in run)
            if quoted and len(runs) < MAX_QUOTATIONS:
                runs.append(range(start, end))
            start = end
        for first in [run.start for run in runs] + self._tops[:1]:
            self._note_introduction(first)
        above = {self._first_text(found.end): found for found in self._attributions}
        return [
            Quotation.of(self._lines, run, above.get(self._first_text(run.start))) for run in runs
        ]

    def restore(self, own: list[Quotation]) -> None:
        """Gives these back to the sender, with the lines that introduce them."""
        for quotation in own:
            self.history[quotation.lines.start : quotation.lines.stop] = [False] * len(
                quotation.lines
            )
        introductions = {quotation.attribution for quotation in own}
        self._attributions = [a for a in self._attributions if a not in introductions]

    def drop_attributions(self) -> None:
        history = self.history
        unexplained = []
        for attribution in self._attributions:
            below = self._first_text(attribution.end)
            if below is not None and history[below]:
                self._drop(attribution.start, below)
            elif attribution.certain and self._is_answered_below(attribution):
                self._drop(attribution.start, attribution.end)
            else:
                unexplained.append(attribution)
        self._attributions = unexplained
        if self._first_of_ours is not None:
            self._drop_attribution_above(self._first_of_ours)

    def drop_unmarked_quotation(self) -> None:
        end = len(self._lines)
        top = self._tops[0] if self._tops else end
        above = [found for found in self._attributions if found.certain and found.start <= top]
        if len(above) > 1 or (above and self._holds_marked_copy(above[0].end, top)):
            # An answer to an answer: the sender's earlier orders lie somewhere in it.
            self._drop(above[0].start, end)
        elif self._tops:
            for attribution in above:
                self._drop(attribution.start, min(attribution.end, top))
            self._drop_our_mail(top)
        elif above:
            self._drop(above[0].start, above[0].end)
            self._drop_our_mail(above[0].end, least_wording=60)
        elif not self._bottoms and any(TOP_MARK in line for line in self._lines):
            return  # Our mail is accounted for, under its marks.
        elif (start := self._first_line_of_our_wording()) is not None:
            self._drop_unannounced(start)

    def _our_names(self) -> list[str]:
        """We write under the campaign's title, which is also the line below our first."""
        tops = [text.split("\n", 8)[:8] for text in self._sent_texts]
        if self._first_of_ours is not None:
            tops.append(self._lines[self._first_of_ours : self._first_of_ours + 8])
        titles = (
            next(filter(None, (line.strip(f"> \t*{OWN_QUOTE}") for line in top[1:])), "")
            for top in tops
        )
        return ["pbem", *{title for title in titles if 2 < len(title) <= 200}]

    def _note_introduction(self, first: int) -> None:
        """What is known by its place above a quotation prevails over what is known by its words."""
        glued = first in self._tops[:1] and bool(self._unmarked[first].strip())
        found = introduction_above(self._unmarked, first + glued, self._parties)
        if found is None or any(self.history[found.start : first]):
            return
        apart = [a for a in self._attributions if a.end <= found.start or a.start >= found.end]
        self._attributions = sorted([*apart, found], key=lambda attribution: attribution.start)

    def _drop_our_mail(self, start: int, least_wording: int = 0) -> None:
        """Drop from `start` to our last line, or the end, except for what was typed in between."""
        end = self._bottoms[-1] + 1 if self._bottoms else len(self._lines)
        if end <= start:
            end = len(self._lines)
        compared = self._compare(start) if len(self._tops) <= 1 else None
        if compared and compared[1].wording >= least_wording and _is_same_mail(compared[1]):
            self._keep_only(start, compared[1].typed)
        else:
            self._drop(start, end)
        for mark in self._tops + self._bottoms:
            self.history[mark] = True
        # Below our mail may come another one's history.
        for attribution in self._attributions:
            if attribution.certain and attribution.start >= end:
                self._drop(attribution.start, len(self._lines))
                break

    def _drop_unannounced(self, start: int) -> None:
        """With no first line or attribution, a piece of our mail may be a deliberate copy."""
        if compared := self._compare(start):
            mail, comparison = compared
            if self._bottoms or comparison.wording >= 0.8 * mail.wording_length:
                self._keep_only(start, comparison.typed)

    def _compare(self, start: int) -> tuple[SentMail, Comparison] | None:
        if not self._sent or (by_line := self._letters_from(start)) is None:
            return None
        compared = [(mail, found) for mail in self._sent if (found := mail.compare(by_line))]
        return max(compared, key=lambda pair: (pair[1].matched, -pair[1].replaced), default=None)

    def _letters_from(self, start: int) -> list[str] | None:
        lines = [
            "" if history else line
            for line, history in zip(self._lines[start:], self.history[start:], strict=True)
        ]
        if len(lines) > MAX_COMPARED_LINES or sum(map(len, lines)) > MAX_COMPARED_LENGTH:
            return None
        if lines and TOP_MARK in lines[0]:
            lines[0] = lines[0][lines[0].index(TOP_MARK) :]
        return letters_by_line(lines, "".join(mail.links for mail in self._sent))

    def _first_line_of_our_wording(self) -> int | None:
        by_line = (self._letters_from(0) if self._sent else None) or []
        filled = islice(((i, line) for i, line in enumerate(by_line) if line), MAX_CANDIDATES)
        return next(
            (i for i, line in filled if any(mail.has_wording(line) for mail in self._sent)), None
        )

    def _keep_only(self, start: int, typed: set[int]) -> None:
        """Blank lines and rows of symbols belong to the typing if it goes on after them."""
        was_history = self.history[start:]
        by_line = self._letters_from(start) or []
        self._drop(start, len(self._lines))
        typing_since = None
        for offset, line in enumerate(by_line):
            if offset in typed:
                first = offset if typing_since is None else typing_since
                self.history[start + first : start + offset + 1] = was_history[first : offset + 1]
                typing_since = offset
            elif line:
                typing_since = None

    def _spills_over(self, quoted: str, below: str) -> bool:
        """Whether a program wrapped a line of ours after it had put the ">" on."""
        if len(quoted) + len(below) > 400 or not (rest := letters(below)):
            return False
        joined = letters(quoted) + rest
        return joined != rest and any(mail.has_in_one_line(joined) for mail in self._sent)

    def _drop_attribution_above(self, top: int) -> None:
        """Right above our first line, even a doubtful attribution is one."""
        for attribution in self._attributions:
            if attribution.end == top + 1 or self._first_text(attribution.end) == top:
                self._drop(attribution.start, top)
                return
        above = next((i for i in range(top - 1, -1, -1) if self._lines[i].strip()), None)
        if above is not None and names_a_writer(self._lines[above]):
            self._drop(above, top)

    def _is_answered_below(self, attribution: Attribution) -> bool:
        """Whether the sender typed between an attribution and the marked quotation it opens."""
        following = next((a.start for a in self._attributions if a.start >= attribution.end), None)
        stop = len(self._lines) if following is None else following
        if True not in self.history[attribution.end : stop]:
            return False
        quoted = self._lines[self.history.index(True, attribution.end)]
        # Programs that write a block of headers seldom mark what they quote.
        return TOP_MARK in quoted or not attribution.is_header_block

    def _holds_marked_copy(self, start: int, end: int) -> bool:
        return any(TOP_MARK in line for line in self._lines[start:end])

    def _first_text(self, start: int) -> int | None:
        nearby = range(start, min(len(self._lines), start + 20))
        return next((index for index in nearby if self._lines[index].strip(" \t\xa0\ufeff")), None)

    def _marked_by(self, mark: str) -> list[int]:
        return [
            index
            for index, line in enumerate(self._lines)
            if mark in line and not self.history[index]
        ]

    def _with_history(self) -> Iterable[tuple[str, bool]]:
        return zip(self._lines, self.history, strict=True)

    def _drop(self, start: int, end: int) -> None:
        self.history[start:end] = [True] * (end - start)


def _is_same_mail(comparison: Comparison) -> bool:
    """Another mail of ours shares its wording with this one, but has other text in its places."""
    return comparison.matched > 0 and comparison.replaced <= comparison.matched / 4
