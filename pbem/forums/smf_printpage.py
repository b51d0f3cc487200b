"""Reads SMF's print page, which has whole posts but no ids."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pbem.forums.html_words import Words, WordWriter, classes_of, recite

# Only minutes and seconds: the feed may say "Today", and count hours another way.
_CLOCK = re.compile(r"[0-9]((?::[0-9]{2}){1,2})")
_LONGEST_BOLD = 1_000
_ACTION = re.compile(r"^/me ", re.M)


class Stamp(NamedTuple):
    """Identifies a post by what both the feed and the print page say about it."""

    author: str
    clock: str


class PrintedPost(NamedTuple):
    """Holds a whole post from the print page."""

    author: str
    # In the forum's own language and time zone.
    time: str
    words: Words

    @property
    def stamp(self) -> Stamp:
        """Returns what the feed says about this post too."""
        return stamp(self.author, self.time)


def stamp(author: str, time: str) -> Stamp:
    """Returns a post's author and time in a form that is the same in the feed and the page."""
    clock = _CLOCK.search(time)
    return Stamp(" ".join(author.split()), clock[1] if clock else "")


def printed_posts(page: str) -> list[PrintedPost]:
    """Returns the posts of a print page, or of a part of one; none if it is unfamiliar."""
    recite(page, reader := _PageReader())
    return reader.close()


def possible_starts(run: list[Stamp], printed: list[PrintedPost]) -> list[int]:
    """Returns each index in `printed` at which the feed's run of posts could start.

    Newer posts may follow them, because the page is fetched later.
    """
    stamps = [post.stamp for post in printed]
    return [at for at in range(len(stamps)) if stamps[at : at + len(run)] == run]


def with_actions_drawn(words: str, author: str) -> str:
    """Returns printed words with each "/me" as every other page shows it."""
    return _ACTION.sub(lambda _found: f"* {author} ", words)


class _PageReader:
    def __init__(self) -> None:
        self._posts: list[PrintedPost] = []
        self._is_familiar = True
        # How deep we are in a post's header or body, and the header's bold pieces.
        self._depth = 0
        self._bold: list[str] = []
        self._in_bold = False
        self._body: WordWriter | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._depth:
            self._depth += 1
            if self._body:
                self._body.start(tag, attributes)
            elif tag == "strong":
                self._bold.append("")
                self._in_bold = True
        elif "postheader" in classes_of(attributes):
            self._depth, self._bold = 1, []
        elif "postbody" in classes_of(attributes):
            self._depth, self._body = 1, WordWriter()

    def end(self, tag: str) -> None:
        self._depth = max(0, self._depth - 1)
        self._in_bold = self._in_bold and tag != "strong"
        if self._body and self._depth:
            self._body.end(tag)
        elif self._body:
            self._add(self._body.close())
            self._body, self._bold = None, []

    def data(self, text: str) -> None:
        if self._body:
            self._body.data(text)
        elif self._in_bold and len(self._bold[-1]) < _LONGEST_BOLD:
            self._bold[-1] += text

    def close(self) -> list[PrintedPost]:
        return self._posts if self._is_familiar else []

    def _add(self, words: Words) -> None:
        if len(self._bold) < 2:
            self._is_familiar = False
            return
        author, time = (" ".join(piece.split()) for piece in self._bold[-2:])
        own = with_actions_drawn(words.own, author)
        self._posts.append(PrintedPost(author, time, words._replace(own=own)))
