"""How an argument's boxes will look in a report."""

from pbem.engine.texts import canonical
from pbem.engine.values import TEXT_FIELD, Fields
from pbem.reports.prose import as_markdown
from pbem.services.channels.web_form.orders import join_argument_parts


def previews_of(fields: Fields) -> dict[str, str]:
    """Returns each prose field as HTML, by name."""
    joined = join_argument_parts(fields)
    return {
        n: as_markdown(canonical(text)) for n, text in joined.items() if n.startswith(TEXT_FIELD)
    }
