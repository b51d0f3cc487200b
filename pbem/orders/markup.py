"""Turns a forum post into the plain text that the parser reads."""

import re
from collections.abc import Callable

from pbem.orders.parser import QUOTATION

# A name may have brackets of its own: [quote author=[GM] Ana link=…].
QUOTE_TAG = re.compile(
    r"\[(/?)quote(?:[ =](?:[^\[\]\n]|\[(?!/?quote)[^\[\]\n]{0,40}\]){0,400}+)?\]", re.I
)
_STYLE_TAG = re.compile(
    r"\[/?(?:[biu]|color|size|font|center|left|right|nobbc)(?:=[^\[\]\n]{0,40})?\]", re.I
)
_TITLE_MARK = re.compile(r"^#{1,6} +", re.M)
_ESCAPED = re.compile(r"\\([#*_.\-\[\]()])")


def from_bbcode(post: str) -> str:
    """Returns a BBCode post as plain text, without its quotations and style tags."""
    return _STYLE_TAG.sub("", _without_quote_tags(post))


def from_markdown(post: str) -> str:
    """Returns a Markdown post without its [quote] blocks, title marks and escapes."""
    # Forums that use Markdown often keep [quote] for their reply button.
    return _ESCAPED.sub(r"\1", _TITLE_MARK.sub("", _without_quote_tags(post)))


MARKUPS: dict[str, Callable[[str], str]] = {"bbcode": from_bbcode, "markdown": from_markdown}


def _without_quote_tags(post: str) -> str:
    """Replaces each [quote] block with a mark.

    A quotation that is never closed runs to the end: quoted lines must not become orders.
    """
    kept = []
    depth = position = 0
    for tag in QUOTE_TAG.finditer(post):
        if depth == 0:
            kept.append(post[position : tag.start()])
            if not tag[1]:
                kept.append(f"\n{QUOTATION}\n")
        depth = max(0, depth - 1) if tag[1] else depth + 1
        position = tag.end()
    return "".join(kept) + ("" if depth else post[position:])
