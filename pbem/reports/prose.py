"""People's prose as HTML: emphasis, lists and line breaks, and nothing that links or embeds."""

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(["emphasis", "list", "newline"])
# The library drops whatever is nested deeper than its limit.
_MAX_LEVEL = _MARKDOWN.options["maxNesting"] - 4


def as_lines(text: str) -> Markup:
    """Returns a text as escaped HTML that keeps its line breaks."""
    return Markup("<br>").join(escape(text).split("\n"))


def as_markdown(text: str) -> Markup:
    """Returns Markdown as HTML, or as plain lines if it is nested too deeply."""
    tokens = _MARKDOWN.parse(text)
    inner = [child for token in tokens for child in token.children or ()]
    if any(token.level > _MAX_LEVEL for token in tokens + inner):
        return Markup("<p>%s</p>") % as_lines(text)
    for token in tokens:
        if token.type == "list_item_open" and token.info:
            # A list keeps the numbers that its author gave it.
            token.attrSet("value", int(token.info))
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}).strip())
