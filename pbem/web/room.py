"""The team's room, private messages and absences."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from pbem.i18n import _
from pbem.services.seats.absences import absence_of, declare_absence
from pbem.services.talk.notes import notes_for, post_note
from pbem.web.pages import back_to, flash_messages, form_text, page, signed_in, site, view_context

routes = Blueprint("room", __name__, url_prefix="/c/<slug>")


@routes.route("/room", methods=["GET", "POST"])
def room(slug: str) -> ResponseReturnValue:
    """Shows the notes and messages that the seat may read, and sends a new one."""
    person_id = signed_in().id
    if request.method == "POST":
        audience = request.form.get("audience", "")
        holder = request.form.get(f"holder.{audience}")
        post_note(site(), person_id, slug, audience, form_text("note"), holder)
        return back_to(".room", slug)
    notes, seen = notes_for(site(), person_id, slug), view_context(slug)
    if seen["view"].me.is_arbiter:
        return page("messages", **seen, notes=notes)
    return page("room", **seen, notes=notes, absence=absence_of(site(), person_id, slug))


@routes.post("/absence")
def absence(slug: str) -> ResponseReturnValue:
    """Saves the days on which the player is away, and who stands in."""
    first, last, stand_in = (request.form.get(name, "") for name in ("first", "last", "stand_in"))
    declare_absence(site(), signed_in().id, slug, first, last, stand_in)
    flash_messages("good", [_("Saved.")])
    return back_to(".room", slug)
