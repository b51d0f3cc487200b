"""Drawing mails together: what they share is rendered once, and their blocks are marked.

The marks are the same in text and in HTML, so `abridging.py` can cut both in the same places.
"""

import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

from jinja2.runtime import Macro

from pbem.i18n import _, language
from pbem.reports.story import Member, Story

# No stored text holds a NUL. A block's opening mark has its name in place of one of these signs.
MARK = re.compile("\0([a-z_]+|[|/=])\0")
# Between a passage and its short form; the end of a block; before and after a mail's body.
OR, END, BODY = "|", "/", "="
REPEATED = "repeated"
_INLINE = ("dice",)
# The blocks of people's prose, and which of their arguments it is.
_PASSAGES = {"prose": 0, "quote": 1}
_OPENING_LENGTH = 400


@dataclass
class Shared:
    """Holds what has been rendered for the mails of one campaign and moment."""

    rendered: dict[Hashable, str | None] = field(default_factory=dict)
    _unhashable: list[object] = field(default_factory=list)

    def key(self, macro: Macro, *arguments: object) -> Hashable:
        """Returns what a call of a macro in the present language is known by."""
        return macro, language.get(), *map(self._stand_in, arguments)

    def _stand_in(self, value: object) -> object:
        try:
            hash(value)
        except TypeError:
            if value not in self._unhashable:
                self._unhashable.append(value)
            place = self._unhashable.index(value)
            # The next comparison is then by identity.
            self._unhashable[place] = value
            return Shared, place
        return value


_shared: ContextVar[Shared | None] = ContextVar("shared", default=None)


@contextmanager
def together(shared: Shared | None = None) -> Iterator[None]:
    """Has the mails that are drawn meanwhile, all of one campaign and moment, share their work."""
    token = _shared.set(shared or Shared())
    try:
        yield
    finally:
        _shared.reset(token)


def is_marking() -> bool:
    """Says whether mails are being drawn together, and so with marks."""
    return _shared.get() is not None


def mark(sign: str) -> str:
    """Returns one mark, or nothing while none are made."""
    return f"\0{sign}\0" if is_marking() else ""


def as_block(part: str) -> str:
    """Returns a stored part of a digest so that it can be cut. One from 0.1.0 has no marks."""
    return part if MARK.search(part) else f"\0card\0{part}\0{END}\0"


class Blocks:
    """Offers a format's macros as `f`, and marks where each starts and ends when that is wanted."""

    def __init__(self, macros: Any) -> None:
        self._macros = macros

    def __getattr__(self, name: str) -> Any:
        macro, shared = getattr(self._macros, name), _shared.get()
        if shared is None or name in _INLINE:
            return macro
        if name in _PASSAGES:
            return partial(self._passage, shared, macro)
        return lambda *arguments, **named: _marked(name, macro(*arguments, **named))

    def _passage(self, shared: Shared, macro: Macro, *arguments: Any, **named: Any) -> str:
        key = shared.key(macro, *arguments, *named.items())
        if (drawn := shared.rendered.get(key)) is None:
            drawn, place = macro(*arguments, **named), _PASSAGES[macro.name]
            text = str(arguments[place]) if place < len(arguments) else ""
            if len(text) > 2 * _OPENING_LENGTH:
                opening = text[:_OPENING_LENGTH].rsplit(" ", 1)[0] + " […]"
                short = macro(*arguments[:place], opening, *arguments[place + 1 :], **named)
                rest = self._macros.note(_("The whole text is in the attached file."))
                drawn += mark(OR) + short + rest
            drawn = shared.rendered[key] = _marked(macro.name, drawn)
        return drawn


def _marked(name: str, block: str) -> str:
    return mark(name) + block + mark(END)


def repeated(block: str) -> str:
    """Returns a block that an earlier mail has brought, and that a long one shortens first."""
    return _marked(REPEATED, block)


@dataclass(frozen=True)
class Ready:
    """Stands for a macro whose output is known, and equals any other with the same."""

    output: str

    def __call__(self) -> str:
        """Returns the output."""
        return self.output


def once(macro: Macro, story: Story, *arguments: Any) -> str:
    """Returns what a macro makes of a story, rendered once for all who read it in one language.

    It is tried on what the whole table knows. One that asks for more is rendered for each reader.
    """
    draw: Callable[..., str] = macro
    shared = _shared.get()
    if shared is None:
        return draw(story, *arguments)
    key = shared.key(macro, *arguments)
    if key not in shared.rendered:
        try:
            shared.rendered[key] = draw(_TablesStory.of(story), *arguments)
        except _DependsOnReaderError:
            shared.rendered[key] = None
    rendered = shared.rendered[key]
    return draw(story, *arguments) if rendered is None else rendered


class _DependsOnReaderError(Exception):
    """Is no AttributeError, which a template would take for something undefined."""


class _TablesStory(Story):
    @classmethod
    def of(cls, story: Story) -> Story:
        known = {each.name: getattr(story, each.name) for each in fields(Story)}
        known["members"] = {seat: _as_all_know(each) for seat, each in story.members.items()}
        return cls(**known)

    def __getattr__(self, name: str) -> Any:
        raise _DependsOnReaderError


def _as_all_know(member: Member) -> Member:
    public = ("team", "character", "is_arbiter", "vacant", "accepted", "retired", "in_play")
    return Member(member.seat, member.name, **{name: getattr(member, name) for name in public})
