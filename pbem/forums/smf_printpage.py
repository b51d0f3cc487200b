"""Reads SMF's print page, which has whole posts but no ids."""

import re
from typing import NamedTuple

from pbem.forums.html_words import split_at_tags, take_element, unescaped, words_of_pieces

# Only minutes and seconds: the feed may say "Today", and count hours another way.
_CLOCK = re.compile(r"[0-9]((?::[0-9]{2}){1,2})")


class Stamp(NamedTuple):
    """Identifies a post by what both the feed and the print page say about it."""

    author: str
    clock: str


class PrintedPost(NamedTuple):
    """Holds a whole post from the print page."""

    stamp: Stamp
    words: str


def stamp(author: str, time: str) -> Stamp:
    """Returns a post's author and time in a form that is the same in the feed and the page."""
    clock = _CLOCK.search(time)
    return Stamp(" ".join(unescaped(author).split()), clock[1] if clock else "")


def printed_posts(page: str) -> list[PrintedPost]:
    """Returns the posts of a print page, or none if the page is broken or unfamiliar."""
    # On a page that broke off, the last post may be half there.
    if "</html>" not in page:
        return []
    posts = []
    bold: list[str] = []
    rest = split_at_tags(page)
    for piece in rest:
        if "postheader" in piece.classes:
            header = take_element(piece, rest)
            bold = [part.text for part in header if part.tag == "strong" and not part.closes]
        elif "postbody" in piece.classes:
            if len(bold) < 2:
                return []
            words = words_of_pieces(iter(take_element(piece, rest)[:-1]))
            posts.append(PrintedPost(stamp(*bold[-2:]), words))
            bold = []
    return posts


def possible_starts(run: list[Stamp], printed: list[PrintedPost]) -> list[int]:
    """Returns each index in `printed` at which the feed's run of posts could start.

    Newer posts may follow them, because feeds are cached.
    """
    stamps = [post.stamp for post in printed]
    return [at for at in range(len(stamps)) if stamps[at : at + len(run)] == run]
