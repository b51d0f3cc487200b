"""Gathers an HTML mail's text into lines, each with the mark of what it stands in."""

import re
from collections.abc import Container, Iterator
from itertools import count, repeat

from pbem.mail.html_roles import Role
from pbem.mail.line_marks import SIGNATURE
from pbem.orders.parser import OWN_QUOTE

# Noncharacters, which no text holds, stand for the spaces that must not be run together.
_KEPT_SPACE, _KEPT_TAB = "\ufdd2", "\ufdd1"
_CONTROL_CODE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufdd3\ufdd4\ufffe\uffff]")
# The first of these that is open gives a line its mark.
_MARKS: dict[Role, str] = {"citation": "> ", "signature": SIGNATURE, "quotation": OWN_QUOTE}
_BULLETS = "*+o-"
_LIST_INDENT = " " * 4
# Or a short mail of nested lists could become many megabytes of spaces.
_MOST_INDENTS = 8
# Word draws a list as paragraphs, with a run of no-break spaces after each number or dot.
_WORD_LIST_ITEM = re.compile(rf"(?:([0-9]{{1,3}}[.)])|[·•-]){_KEPT_SPACE}{{2,}}+ ?")


class Lines:
    """Takes text piece by piece, and breaks and spaces it as a browser would."""

    def __init__(self) -> None:
        self._done: list[str] = []
        # The line that is being written, and at which of its pieces an emphasis began.
        self._pieces: list[str] = []
        self._emphasis: int | None = None
        self._depths = dict.fromkeys(_MARKS, 0)
        self._mark = ""
        # The bullets to come in each open list, and the one that awaits its item's first words.
        self._lists: list[Iterator[str]] = []
        self._bullet = ""

    def write(self, text: str) -> None:
        """Adds text in which a run of spaces and line ends counts as one space."""
        if self._pieces or text.strip(" \n"):
            self._pieces.append(text)

    def write_as_it_is(self, text: str) -> None:
        """Adds text that keeps its spaces and line ends."""
        first, *others = text.replace(" ", _KEPT_SPACE).replace("\t", _KEPT_TAB).split("\n")
        self.write(first)
        for line in others:
            self.break_line()
            self.write(line)

    def break_line(self) -> None:
        """Ends the line, even if it is empty."""
        if not self._end_line():
            self._add("")

    def end_block(self, with_margin: bool) -> None:
        """Ends the line if it has text, and leaves a blank one as a margin."""
        self._end_line()
        if with_margin and (self._done or self._mark):
            self._add("")

    def enter(self, role: Role) -> None:
        """Marks the lines from here on as a citation, a quotation or a signature."""
        self._nest(role, +1)

    def leave(self, role: Role) -> None:
        """Ends what `enter` began."""
        self._nest(role, -1)

    def start_list(self, first_number: int | None) -> None:
        """Opens a list, which has bullets if it has no first number."""
        self.end_item()
        bullet = _BULLETS[len(self._lists) % len(_BULLETS)]
        numbers = map("{}.".format, count(first_number or 0))
        self._lists.append(repeat(bullet) if first_number is None else numbers)

    def end_list(self) -> None:
        """Closes the innermost list."""
        self._lists.pop()

    def start_item(self) -> None:
        """Has the next line start with its bullet or number."""
        bullet = next(self._lists[-1]) if self._lists else _BULLETS[0]
        self._bullet = f"{_LIST_INDENT * min(len(self._lists) - 1, _MOST_INDENTS)}{bullet} "

    def end_item(self) -> None:
        """Gives a bullet that no words have followed a line of its own."""
        if self._bullet:
            self._add(self._bullet.rstrip())
            self._bullet = ""

    def start_emphasis(self) -> None:
        """Notes where bold or italics begin."""
        self._emphasis = len(self._pieces)

    def end_emphasis(self, starred: Container[str]) -> None:
        """Puts stars around the words since then, if they are among `starred` and on one line."""
        start, self._emphasis = self._emphasis, None
        if start is None:
            return
        text = "".join(self._pieces[start:])
        words = text.strip(f" \n\xa0{_KEPT_SPACE}")
        if " ".join(words.replace(_KEPT_SPACE, " ").split()) in starred:
            self._pieces[start:] = [text.replace(words, f"*{words}*")]

    def whole(self) -> str:
        """Returns all the lines as one text."""
        self._end_line()
        return "\n".join(self._done)

    def _nest(self, role: Role, step: int) -> None:
        self._depths[role] += step
        self._mark = next((mark for each, mark in _MARKS.items() if self._depths[each]), "")

    def _end_line(self) -> bool:
        """Returns whether there was a line to end. A no-break space is Outlook's blank line."""
        self._emphasis = None
        if not self._pieces:
            return False
        written, self._pieces = "".join(self._pieces), []
        line = " ".join(_CONTROL_CODE.sub("", written).replace("\xa0", _KEPT_SPACE).split())
        if not line:
            return False
        if drawn := _WORD_LIST_ITEM.match(line):
            line = f"{drawn[1] or '*'} {line[drawn.end() :]}"
        line = self._bullet + line.replace(_KEPT_SPACE, " ").replace(_KEPT_TAB, "\t")
        self._bullet = ""
        # The line above a signature is known by its space.
        is_delimiter = line == "-- " or (line == "--" and "-- " in written)
        self._add("-- " if is_delimiter else line.rstrip())
        return True

    def _add(self, text: str) -> None:
        """Adds a line, unless it is the second blank one in a row."""
        if text or self._done[-1:] != [self._mark]:
            self._done.append(self._mark + text)
