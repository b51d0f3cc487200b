"""Making what someone typed fit to store. People paste from our mails, secrets and all."""

from pbem.engine.texts import MAX_TEXT_LENGTH, canonical
from pbem.engine.values import TEXT_FIELD, Fields
from pbem.i18n import _
from pbem.orders.scrubbing import scrub
from pbem.services.core.errors import RefusedError


def checked_prose(typed: str, required: bool = True) -> str:
    """Returns the text as it is to be stored, or refuses one that is too long or missing."""
    text = canonical(scrub(typed))
    if len(text) > MAX_TEXT_LENGTH:
        raise RefusedError(
            _("Shorten the text to %(limit)s characters.", limit=MAX_TEXT_LENGTH),
            field=TEXT_FIELD,
            typed=typed,
        )
    if required and not text:
        raise RefusedError(_("This needs some text."), field=TEXT_FIELD, typed=typed)
    return text


def scrub_fields(fields: Fields) -> Fields:
    """Returns a form with our secrets taken out of its prose."""
    return {name: scrub(v) if name.startswith(TEXT_FIELD) else v for name, v in fields.items()}
