"""Saving drafts for the pages' script, and finding every text that was kept."""

from datetime import UTC, datetime
from typing import Annotated

from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf
from pydantic import BaseModel, Field, ValidationError

from pbem.engine.texts import piles_accents
from pbem.i18n import _
from pbem.record.json_size import has_more_values_than
from pbem.services.channels.web_form import drafts
from pbem.services.channels.web_form.orders import Writer, why_unsendable
from pbem.services.channels.web_form.sending import was_sent
from pbem.services.core.digests import digest_of
from pbem.services.core.errors import CampaignStoppedError, NotFoundError, RefusedError
from pbem.services.texts.kept import all_kept_for
from pbem.services.views.kept_text import kept_text
from pbem.web.forms.previews import previews_of
from pbem.web.forms.reading import MAX_FIELDS
from pbem.web.forms.state import FormState, Short, posted_form
from pbem.web.pages import page, signed_in, site, visitor_id

routes = Blueprint("drafts", __name__)


class Save(BaseModel):
    """Holds the fields that one tab has changed in one form."""

    person: int
    state: FormState
    token: Short
    tab: Short
    sequence: Annotated[int, Field(ge=0, lt=2**31 - 1)]
    fields: Annotated[dict[Short, str], Field(max_length=drafts.MAX_FIELDS_IN_DRAFT)]
    # What the boxes that have a preview hold, changed or not.
    previewed: Annotated[dict[Short, str], Field(max_length=200)] = {}


@routes.get("/drafts")
def session_for_script() -> ResponseReturnValue:
    """Tells a page whose session has ended who is signed in now, and their forms' token."""
    return {"person": visitor_id(), "csrf": generate_csrf()}


@routes.post("/drafts")
def save() -> ResponseReturnValue:
    """Saves a draft, and says whether its form could still be sent."""
    account = signed_in()
    if has_more_values_than(MAX_FIELDS, request.get_data()):
        abort(413)
    try:
        saving = Save.model_validate_json(request.get_data())
    except ValidationError:
        abort(422)
    if account.id != saving.person:
        abort(401)
    texts = [*saving.fields.values(), *saving.previewed.values()]
    if sum(map(len, texts)) > 4 * drafts.MAX_DRAFT_LENGTH or any(map(piles_accents, texts)):
        abort(413)
    if was_sent(site(), saving.person, saving.token):
        return {"wasSent": True}
    form = saving.state.drawn
    try:
        has_kept_another = drafts.autosave(
            site(), saving.person, form, saving.fields, saving.tab, saving.sequence
        )
    except drafts.TooManySavesError:
        abort(429)
    except RefusedError as refusal:
        return {"warning": " ".join(refusal.args)}, 422
    other = _("Draft saved. Another version, from another tab or device, is among your kept texts.")
    return {
        "savedAt": datetime.now(UTC).timestamp(),
        "seen": [digest_of(text) for text in saving.fields.values()],
        "isUnchanged": all(digest_of(text) == form.base_of(n) for n, text in saving.fields.items()),
        "warning": _why_unsendable(saving),
        "remark": other if has_kept_another else None,
        "previews": previews_of(saving.previewed),
    }


@routes.post("/drafts/put-away")
def put_away() -> ResponseReturnValue:
    """Moves the drafts that have no box any longer to the kept texts."""
    account, state = signed_in(), (posted_form() or abort(400)).state
    digests = [name.removeprefix("draft.") for name in request.form]
    drafts.put_away(site(), account.id, state.page, digests)
    return redirect(state.url, 303)


@routes.get("/texts")
def all_kept() -> ResponseReturnValue:
    """Lists every draft and kept text of the person's, whatever became of its campaign."""
    account, skipped = signed_in(), request.args.get("after", 0, type=int) % 2**31
    texts, has_more = all_kept_for(site(), account.id, skipped)
    after = skipped + sum(text.id is not None for text in texts) if has_more else None
    return page("all_kept", texts=texts, after=after, zone=account.timezone or "UTC")


@routes.get("/texts/<int(max=2147483647):kept_id>")
def kept(kept_id: int) -> ResponseReturnValue:
    """Shows a kept text, and the campaigns in which it might be filed."""
    text, views = kept_text(site(), signed_in().id, kept_id)
    return page("kept", kept=text, views=views)


def _why_unsendable(saving: Save) -> str | None:
    state = saving.state
    if not (state.slug and state.version):
        return None
    _campaign, orders, seat = state.page.partition(f"/c/{state.slug}/orders")
    writer = Writer(saving.person, state.slug, seat.strip("/") or None)
    try:
        return why_unsendable(site(), writer, state.version, gives_orders=bool(orders))
    except (NotFoundError, CampaignStoppedError):
        return _("This form can no longer be sent. Your text is kept.")
