"""People's prose as HTML: emphasis, lists and line breaks, and nothing that links or embeds."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup, escape

from pbem.engine.texts import MAX_TEXT_LENGTH

# The library's time goes by these, so a text with more is shown as it was typed.
MAX_LIST_ITEMS = 200
MAX_EMPHASIS_MARKS = 1_000
MAX_LINES = 2_500

_ITEM = r"(?:[-+*]|[0-9]{1,9}[.)])(?!\S)"
_ITEMS_OF_A_LINE = re.compile(rf"(?<![^\r\n])(?:[ \t]*+{_ITEM})++")
_WORDS = re.compile(r"[^\n*_]+")


def _take_words(state: StateInline, silent: bool) -> bool:
    """Passes over plain text. The library's own rule stops at every mark that it could know."""
    words = _WORDS.match(state.src, state.pos, state.posMax)
    if words:
        state.pending += "" if silent else words[0]
        state.pos = words.end()
    return bool(words)


_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(["emphasis", "list", "newline"])
_MARKDOWN.inline.ruler.at("text", _take_words)
# The library drops whatever is nested deeper than its limit.
_MAX_LEVEL = _MARKDOWN.options["maxNesting"] - 4


def as_lines(text: str) -> Markup:
    """Returns a text as escaped HTML that keeps its line breaks."""
    return Markup(str(escape(text)).replace("\n", "<br>"))


def as_markdown(text: str) -> Markup:
    """Returns Markdown as HTML, or as plain lines if it has too many marks or too many levels."""
    draw = _remembered if len(text) <= MAX_TEXT_LENGTH else _drawn
    drawn = draw(text) if _has_few_marks(text) else None
    return Markup("<p>%s</p>") % as_lines(text) if drawn is None else drawn


def _has_few_marks(text: str) -> bool:
    if sum(map(text.count, "*_")) > MAX_EMPHASIS_MARKS or sum(map(text.count, "\r\n")) > MAX_LINES:
        return False
    return sum(len(line.split()) for line in _ITEMS_OF_A_LINE.findall(text)) <= MAX_LIST_ITEMS


def _drawn(text: str) -> Markup | None:
    tokens = _MARKDOWN.parse(text)
    inner = [child for token in tokens for child in token.children or ()]
    if any(token.level > _MAX_LEVEL for token in tokens + inner):
        return None
    for token in tokens:
        if token.type == "list_item_open" and token.info:
            # A list keeps the numbers that its author gave it.
            token.attrSet("value", int(token.info))
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}).strip())


# One text is drawn for each of its readers, and a digest's again with each that joins it.
_remembered = lru_cache(maxsize=64)(_drawn)
