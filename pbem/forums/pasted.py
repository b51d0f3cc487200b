"""Divides what an arbiter pastes from a forum into posts, each with its author."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from pbem.orders.markup import MARKUPS, QUOTE_TAG

_MAX_HEADER_LENGTH = 300
_PRINTED_BY = re.compile(r"(?:Post by|Publicado por|Mensaje de): (.+) (?:on|en) .*[0-9].*")
_PRINTED_TITLE = re.compile(r"(?:Title|Título): ")
_PRINTED_QUOTE = re.compile(r"(?:Quote from|Cita de|Citado de): |(?:Quote|Citar)$")
_PRINTED_FOOTER = re.compile(r"SMF [0-9.]+ .*©|Text only \| ")
_QUOTED_NAME = re.compile(r"""(?: author)?=(["'])(.*?)\1(?: |$)""", re.I)
_BARE_NAME = re.compile(r"(?: author)?=(.*?)(?: (?:link|date|post_id|time|user_id)=|$)", re.I)
_DISCOURSE_DETAILS = re.compile(r", *(?:post|topic|full|username):")
_DISCOURSE_USERNAME = re.compile(r", *username:([^,]+)")


def split_pasted(text: str, names: Sequence[str], markup: str) -> list[tuple[str, str]]:
    """Returns the author and words of each post. A known author is spelled as in `names`."""
    known = {_folded(name): name for name in names if _folded(name)}
    text = "\n".join(text.splitlines())
    plain = MARKUPS[markup]
    lines = plain(text).split("\n")
    # Only one way of naming authors counts, so that a post cannot pass for two by using another.
    if any(map(_printed_author, lines)) and not QUOTE_TAG.match(text.lstrip()):
        posts = _printed(lines)
    elif QUOTE_TAG.match(text.lstrip()) or not any(_named(line, known) for line in lines):
        posts = [(author, plain(body)) for author, body in _quoted(text, known)]
    else:
        posts = _under_names(lines, known)
    return [
        (known.get(_folded(author), author), words.strip())
        for author, words in posts
        if words.strip()
    ]


def _folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name[:_MAX_HEADER_LENGTH].casefold())
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


def _named(line: str, known: dict[str, str]) -> str | None:
    if len(line) > _MAX_HEADER_LENGTH:
        return None
    bare = line.strip().strip("*").removesuffix(":").strip("*").removeprefix("@")
    return known.get(_folded(line)) or known.get(_folded(bare))


def _under_names(lines: list[str], known: dict[str, str]) -> list[tuple[str, str]]:
    posts: list[tuple[str, list[str]]] = [("", [])]
    for line in lines:
        if author := _named(line, known):
            posts.append((author, []))
        else:
            posts[-1][1].append(line)
    return [(author, "\n".join(body)) for author, body in posts]


def _printed_author(line: str) -> str | None:
    found = _PRINTED_BY.fullmatch(line.strip()) if len(line) <= _MAX_HEADER_LENGTH else None
    return found[1] if found else None


def _printed(lines: list[str]) -> list[tuple[str, str]]:
    posts: list[tuple[str, list[str]]] = [("", [])]
    for line in lines:
        body = posts[-1][1]
        if author := _printed_author(line):
            if body and _PRINTED_TITLE.match(body[-1].lstrip()):
                body.pop()
            posts.append((author, []))
        elif _PRINTED_QUOTE.match(line.strip()):
            # Copied as text, a quotation has no end: nobody can be credited with what follows.
            posts.append(("", [line]))
        elif not _PRINTED_FOOTER.match(line.lstrip()):
            body.append(line)
    return [(author, "\n".join(body)) for author, body in posts]


def _quoted(text: str, known: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each outermost quotation is a post; what lies between them is nobody's."""
    author = ""
    depth = position = 0
    for tag in QUOTE_TAG.finditer(text):
        closes = bool(tag[1])
        if depth == (1 if closes else 0):
            yield author, text[position : tag.start()]
            author = "" if closes else _quoted_author(tag[0][len("[quote") : -1], known)
            position = tag.end()
        depth = max(0, depth - 1) if closes else depth + 1
    # A post that is never closed may be half of one, or hold the posts after it.
    yield "", text[position:]


def _quoted_author(attributes: str, known: dict[str, str]) -> str:
    if quoted := _QUOTED_NAME.match(attributes):
        name = quoted[2]
    else:
        name = bare[1] if (bare := _BARE_NAME.match(attributes)) else ""
    shown = _DISCOURSE_DETAILS.split(name)[0].strip()
    username = _DISCOURSE_USERNAME.search(name)
    return username[1] if username and _folded(username[1]) in known else shown
