"""A campaign's world: its characters, map and cover, and the page that one would show a friend."""

from flask import Blueprint, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from pbem.db.world_tables import Purpose
from pbem.i18n import _
from pbem.services.story import characters, pictures, showing
from pbem.services.story.team_objectives import change_team_objective
from pbem.web.pages import (
    arbiter_context,
    back_to,
    flash_messages,
    form_text,
    page,
    signed_in,
    site,
    uploaded,
    visitor_id,
)
from pbem.web.sending import leave_unsent

routes = Blueprint("world", __name__, url_prefix="/c/<slug>")


@routes.get("/about")
def about(slug: str) -> ResponseReturnValue:
    """Shows the campaign to someone who does not play in it."""
    key = request.args.get("key", "")
    shown = showing.showcase(site(), visitor_id(), slug, key)
    return page("about", shown=shown, key=key or None, base_url=site().base_url)


@routes.get("/about/pictures/<int(max=2147483647):picture_id>")
def picture(slug: str, picture_id: int) -> ResponseReturnValue:
    """Serves a picture of that page, or with ?small a JPEG for the preview of a link."""
    key, small = request.args.get("key", ""), "small" in request.args
    content = showing.shown_picture(site(), visitor_id(), slug, key, picture_id, small)
    response = Response(content, mimetype="image/jpeg" if small else pictures.MEDIA_TYPE)
    response.add_etag()
    return response.make_conditional(request)


@routes.post("/cast/<seat>")
def character(slug: str, seat: str) -> ResponseReturnValue:
    """Saves a character, or removes it or its portrait."""
    who, action = (site(), signed_in().id, slug, seat), request.form.get("action")
    if action in ("remove", "remove_portrait"):
        leave_unsent([f"text.character.{seat}"] if action == "remove_portrait" else [])
        characters.remove(*who, portrait_only=action == "remove_portrait")
    else:
        form = characters.CharacterForm(
            name=request.form.get("name", ""),
            description=form_text(f"character.{seat}"),
            drawn_with=request.form.get("drawn_with", ""),
            picture=uploaded("picture"),
            picture_shows=form_text("description"),
        )
        characters.save_character(*who, form)
    flash_messages("good", [_("Saved.")])
    return redirect(url_for("story.cast", slug=slug), 303)


@routes.get("/world")
def settings(slug: str) -> ResponseReturnValue:
    """Shows an arbiter the map, the cover, the teams' objectives and the link for friends."""
    seen = arbiter_context(slug, reports=1)
    link, is_open = showing.sharing(site(), signed_in().id, slug)
    return page("world", **seen, link=link, is_open=is_open)


@routes.post("/world/<subject>")
def change(slug: str, subject: str) -> ResponseReturnValue:
    """Changes the map, the cover, the link for friends, or a team's objective."""
    who = site(), signed_in().id, slug
    if removed := request.form.get("detach", 0, type=int):
        pictures.detach(*who, removed % 2**31)
    elif subject in (Purpose.MAP, Purpose.COVER):
        pictures.change_displayed(
            *who, Purpose(subject), uploaded("picture"), form_text("description")
        )
    elif subject == "link":
        showing.change_sharing(*who, shared=request.form.get("action") == "share")
    else:
        change_team_objective(*who, subject, form_text(f"objective.{subject}"))
    flash_messages("good", [_("Saved.")])
    return back_to(".settings", slug)
