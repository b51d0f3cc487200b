"""A player's orders, their drafts, and the texts kept for them."""

from collections.abc import Sequence
from typing import Any

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from pbem.engine.texts import canonical
from pbem.engine.values import TEXT_FIELD, Fields
from pbem.i18n import _
from pbem.reports.prose import as_markdown
from pbem.services.channels.web_form.orders import (
    Writer,
    join_argument_parts,
    order_form,
    save_draft,
    submit_order_form,
)
from pbem.services.channels.web_form.proposals import settle_by_button
from pbem.services.channels.web_form.voting import cast_ballot
from pbem.services.core.errors import RefusedError
from pbem.services.texts.kept import kept_for
from pbem.services.views.kept_text import kept_text
from pbem.web.pages import back_to, flash_messages, page, signed_in, site, view_context

routes = Blueprint("orders", __name__)


@routes.route("/c/<slug>/orders", methods=["GET", "POST"])
@routes.route("/c/<slug>/orders/<seat>", methods=["GET", "POST"])
def form(slug: str, seat: str | None = None) -> ResponseReturnValue:
    """Shows the order form of one's own seat or another's, and previews or submits it."""
    writer, fields = Writer(signed_in().id, slug, seat), request.form.to_dict()
    if request.method != "POST":
        if seat is None and view_context(slug)["view"].me.is_arbiter:
            return back_to("review.desk", slug)
        return _form_page(writer)
    try:
        if fields.get("action") == "preview" and seat is None:
            save_draft(site(), writer.person_id, slug, fields)
            return back_to(".form", slug)
        receipt = submit_order_form(site(), writer, fields)
    except RefusedError as refusal:
        return _form_page(writer, [*refusal.args, _("Nothing was recorded. Your text is kept.")])
    if receipt.answers:
        flash_messages("good", [_("Recorded, as shown below. A receipt is on its way by mail.")])
    else:
        flash_messages("good", [_("What you sent is already recorded.")])
    return redirect(url_for(".form", slug=slug, seat=seat), 303)


@routes.post("/c/<slug>/proposals/<int(max=2147483647):proposal_id>")
def proposal(slug: str, proposal_id: int) -> ResponseReturnValue:
    """Settles a proposal as the pressed button says."""
    choice = request.form.get("choice", "")
    try:
        is_new = settle_by_button(site(), signed_in().id, slug, proposal_id, choice)
        flash_messages("good", [_("Done.") if is_new else _("That text had already been settled.")])
    except RefusedError as refusal:
        flash_messages("bad", refusal.args)
    return back_to(".form", slug)


@routes.post("/c/<slug>/ballot")
def vote(slug: str) -> ResponseReturnValue:
    """Casts the person's secret ballot."""
    cast_ballot(site(), signed_in().id, slug, request.form)
    flash_messages("good", [_("Your ballot is cast.")])
    return back_to("campaigns.overview", slug)


@routes.post("/c/<slug>/draft")
def draft(slug: str) -> ResponseReturnValue:
    """Saves the order form as a draft for the page's script, and returns its previews."""
    save_draft(site(), signed_in().id, slug, request.form.to_dict())
    return {"previews": _previews(request.form.to_dict())}


@routes.get("/texts/<int(max=2147483647):kept_id>")
def kept(kept_id: int) -> ResponseReturnValue:
    """Shows a kept text, and the campaigns in which it might be filed."""
    text, views = kept_text(site(), signed_in().id, kept_id)
    return page("kept", kept=text, views=views)


def _previews(fields: Fields) -> dict[str, str]:
    prose = {
        name: text
        for name, text in join_argument_parts(fields).items()
        if name.startswith(TEXT_FIELD)
    }
    return {name: as_markdown(canonical(text)) for name, text in prose.items()}


def _form_page(writer: Writer, refusals: Sequence[str] = ()) -> ResponseReturnValue:
    form = order_form(site(), writer)
    draft = {} if refusals else form.draft
    shown: dict[str, Any] = {"posted": draft} if draft else {}
    if draft.get("version", form.view.version) != form.view.version:
        # What was sent since takes the boxes, so the draft stands above them.
        texts = [text for name, text in draft.items() if name.startswith(TEXT_FIELD) and text]
        shown["typed"] = texts
    return page(
        "orders",
        422 if refusals else 200,
        refusals,
        view=form.view,
        frame=form.frame,
        zone=form.zone,
        kept=kept_for(site(), writer.person_id, writer.slug),
        proposals=form.proposals,
        is_draft=bool(draft),
        previews=_previews(draft),
        **shown,
    )
