"""Keeping every mail short enough to be shown whole. What does not fit goes in an attached file.

Long passages give way to their openings: those that were mailed before, and then the others from
the last upwards. Then whole blocks go. The top of the mail, what its reader may send and the small
print stay.
"""

from binascii import b2a_qp
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pbem.i18n import _
from pbem.reports.mail_blocks import BODY, END, MARK, OR, REPEATED, is_marking, together
from pbem.reports.rendering import (
    Format,
    environment,
    inlined,
    mail_styles,
    render,
    render_mail,
    subject_of,
    tidied,
)

# As it travels. Gmail clips a mail at 102 kB, and pictures add a little as it leaves.
MAX_HTML_BYTES = 96_000
# Of what opens a mail, what starts within so many characters of HTML is the last to be cut.
_TOP = 35_000
_SECTION_STARTS = {"title", "heading"}
_WHAT_TO_SEND = {"commands", "keywords"}
# What can be long, and the notes that are about it.
_DISPENSABLE = {"card", "quote", "prose", "facts", "bullets", "picture", "note", REPEATED}


class Drawn(NamedTuple):
    """Holds a mail as it is sent and, if that is abridged, all of it as a page and as text."""

    subject: str
    text: str
    html: str
    whole: Sequence[str] = ()


@dataclass(eq=False)
class _Block:
    name: str
    content: list["str | _Block"] = field(default_factory=list)
    short: list["str | _Block"] | None = None

    @property
    def inner(self) -> list["_Block"]:
        return [part for part in self.content if isinstance(part, _Block)]

    def walk(self) -> Iterator["_Block"]:
        yield self
        for block in self.inner:
            yield from block.walk()


class _Cut(NamedTuple):
    """Says that the block at a place in the body's `walk` is shortened, or else left out."""

    place: int
    shortens: bool


def draw_mail(kind: str, context: Mapping[str, Any]) -> Drawn:
    """Returns a kind of mail, abridged if need be. A part of a digest keeps its marks for later."""
    if not is_marking():
        if not context["in_digest"] and fits((mail := render_mail(kind, context)).html):
            return Drawn(*mail)
        with together():
            return draw_mail(kind, context)
    subject = subject_of(kind, context)
    context, body = {**context, "subject": subject}, f"mail/{kind}/body.j2"
    text, html = render(body, "text", context), render(body, "html", context)
    return Drawn(subject, text, html) if context["in_digest"] else _fitted(subject, text, html)


def fits(html: str) -> bool:
    """Says whether HTML is within the limit once it is quoted-printable, with CRLF."""
    plain = html.encode(errors="replace")
    if not MAX_HTML_BYTES / 4 < len(plain) <= MAX_HTML_BYTES:
        return len(plain) <= MAX_HTML_BYTES
    encoded = b2a_qp(plain)
    return len(encoded) + encoded.count(b"\n") <= MAX_HTML_BYTES


def _fitted(subject: str, marked_text: str, marked_html: str) -> Drawn:
    text, html = _Mail(marked_text, "text"), _Mail(marked_html, "html")

    def styled(cuts: Sequence[_Cut]) -> str | None:
        bare = html.written(cuts)
        return page if len(bare) <= MAX_HTML_BYTES and fits(page := inlined(bare)) else None

    if page := styled([]):
        return Drawn(subject, text.written([]), page)
    cuts = _cuts(html.body)
    # A game's template may give the two formats different blocks.
    if [block.name for block in text.blocks] != [block.name for block in html.blocks]:
        cuts = [_Cut(0, shortens=False)]
    needed = bisect_left(range(len(cuts)), True, key=lambda n: bool(styled(cuts[:n])))
    made = cuts[:needed]
    whole = html.as_file(), text.as_file()
    return Drawn(subject, text.written(made), inlined(html.written(made)), whole)


def _cuts(body: _Block) -> list[_Cut]:
    """Returns every cut that could be made, the least harmful first."""
    place = {block: number for number, block in enumerate(body.walk())}
    needed, top, rest, top_length = set[_Block](), list[_Block](), list[_Block](), 0
    for section in _sections(body.inner):
        names = {block.name for block in section}
        # It opens the mail, or one of a digest's calls, and has what must be answered.
        is_opening = {"title", "lead"} <= names
        is_wanted = is_opening or names & _WHAT_TO_SEND
        for block in section:
            if block.name == "button" or (is_wanted and block.name not in _DISPENSABLE):
                needed.add(block)
            if is_opening and top_length < _TOP:
                top.append(block)
                top_length += len(_joined([block]))
            else:
                rest.append(block)
    old = {each for block in place if block.name == REPEATED for each in block.walk()}
    cuts = []
    for blocks in (rest[::-1], top[::-1]):
        passages = [each for block in blocks for each in [*block.walk()][::-1] if each.short]
        passages.sort(key=lambda passage: passage not in old)
        cuts += [_Cut(place[passage], shortens=True) for passage in passages]
        cuts += [_Cut(place[block], shortens=False) for block in blocks if block not in needed]
    last = sorted(needed, key=lambda block: (len(_joined([block])), place[block]), reverse=True)
    return cuts + [_Cut(place[block], shortens=False) for block in (*last, body)]


def _sections(blocks: Sequence[_Block]) -> list[list[_Block]]:
    sections: list[list[_Block]] = []
    for block in blocks:
        if block.name in _SECTION_STARTS or not sections:
            sections.append([])
        sections[-1].append(block)
    return sections


class _Mail:
    """Holds one format of a marked mail as its head, its body and its foot."""

    def __init__(self, marked: str, style: Format) -> None:
        self._style = style
        self._head, self.body, self._foot = _parsed(marked)
        self.blocks = list(self.body.walk())
        f: Any = environment(style).globals["f"]
        words = _("This mail is too long to show whole. The attached file has all of it.")
        self._gap = MARK.sub("", f.lead(words))

    def written(self, cuts: Sequence[_Cut]) -> str:
        shortened = {self.blocks[cut.place] for cut in cuts if cut.shortens}
        gone = {self.blocks[cut.place] for cut in cuts if not cut.shortens}
        kept: list[str | _Block] = []
        in_gap = False
        for part in [self.body] if self.body in gone else self.body.content:
            if isinstance(part, _Block):
                kept += [part] if part not in gone else [] if in_gap else [self._gap]
                in_gap = part in gone
            elif not in_gap:
                kept.append(part)
        whole = _joined([self._head, *kept, self._foot], shortened)
        return tidied(whole) if self._style == "text" else whole

    def as_file(self) -> str:
        """Returns the whole as a file, less the line that tells where to answer."""
        if self._style == "text":
            return tidied(_joined([self.body, self._foot]))
        head = "".join(part for part in self._head.content if isinstance(part, str))
        head = head.replace("</head>", f"<style>{mail_styles()}</style></head>", 1)
        return head + _joined([self.body, self._foot])


def _parsed(marked: str) -> tuple[_Block, _Block, _Block]:
    head, body, foot = _Block("head"), _Block("body"), _Block("foot")
    following = iter([body, foot])
    # The blocks that are open, each with the list that is being filled.
    unclosed = [(head, head.content)]
    for number, piece in enumerate(MARK.split(marked)):
        block, filling = unclosed[-1]
        if number % 2 == 0:
            filling.append(piece)
        elif piece == BODY:
            section = next(following, foot)
            unclosed = [(section, section.content)]
        elif piece == OR:
            block.short = []
            unclosed[-1] = block, block.short
        elif piece != END:
            filling.append(inner := _Block(piece))
            unclosed.append((inner, inner.content))
        elif len(unclosed) > 1:
            unclosed.pop()
    return head, body, foot


def _joined(parts: Sequence[str | _Block], shortened: set[_Block] | None = None) -> str:
    return "".join(_pieces(parts, shortened or set()))


def _pieces(parts: Sequence[str | _Block], shortened: set[_Block]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, str):
            yield part
        else:
            yield from _pieces(part.short or () if part in shortened else part.content, shortened)
