"""The published past, in its several shapes."""

from flask import Blueprint, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from pbem.dice import throw
from pbem.engine.protocol import Rolled
from pbem.engine.texts import hex_digest
from pbem.i18n import _
from pbem.reports.story import PublishedTurn
from pbem.reports.views import SeatView
from pbem.services.campaigns.export import export_for
from pbem.services.story import pictures
from pbem.services.talk.questions import ask
from pbem.services.views.story_parts import LATEST, story_part
from pbem.web.chronicle import chronicle_file, chronicle_page
from pbem.web.downloads import download
from pbem.web.pages import (
    flash_messages,
    form_text,
    page,
    signed_in,
    site,
    view_context,
    visitor_id,
)
from pbem.web.room import comments_on

routes = Blueprint("story", __name__, url_prefix="/c/<slug>")

_TURN = "/turns/<int(max=99999):turn>"


@routes.get(_TURN)
def report(slug: str, turn: int) -> ResponseReturnValue:
    """Shows a published turn's report, or an earlier version of it."""
    seen = view_context(slug, reports=1, until=turn)
    version = _version(seen["view"])
    return page("report", **seen, version=version, comments=comments_on(seen["view"], turn))


@routes.get(f"{_TURN}/rolls/<int:number>")
def roll(slug: str, turn: int, number: int) -> ResponseReturnValue:
    """Shows how each die of one roll follows from the turn's secret."""
    seen = view_context(slug, reports=1, until=turn)
    version = _version(seen["view"])
    rolled = next((r for r in version.index.rolls if r.number == number), None)
    if late := next((u for u in version.index.unsealed if u.passage.number == number), None):
        # Its dice are those of the turn that sealed it.
        rolled, turn = Rolled(number, late.passage.text, late.dice), late.turn
        if turn != version.turn:
            version = view_context(slug, reports=1, until=turn)["view"].reports[0]
    if rolled is None:
        abort(404)
    digest = hex_digest(rolled.text)
    throws = [
        throw(version.secret, slug, turn, number, digest, n + 1) for n in range(len(rolled.dice))
    ]
    return page("roll", **seen, version=version, rolled=rolled, digest=digest, throws=throws)


@routes.post(f"{_TURN}/questions/<int:number>")
def question(slug: str, turn: int, number: int) -> ResponseReturnValue:
    """Sends the arbiters a player's question about a rating."""
    ask(site(), signed_in().id, slug, turn, number, form_text("question"))
    flash_messages("good", [_("Your question is on its way to the arbiter.")])
    return redirect(url_for(".report", slug=slug, turn=turn), 303)


@routes.get("/timeline")
def timeline(slug: str) -> ResponseReturnValue:
    """Shows the campaign's published turns as a timeline."""
    return _part_of_story("timeline", slug)


@routes.get("/catch-up")
def catch_up(slug: str) -> ResponseReturnValue:
    """Shows the story so far, for someone who has been away or has just joined."""
    return _part_of_story("catch_up", slug)


@routes.get("/cast")
def cast(slug: str) -> ResponseReturnValue:
    """Shows the campaign's teams, players and characters."""
    return page("cast", **view_context(slug, reports=1))


@routes.get("/chronicle")
def chronicle(slug: str) -> ResponseReturnValue:
    """Shows the whole story, or with ?download serves it as one file."""
    return chronicle_file(slug) if "download" in request.args else chronicle_page(slug)


@routes.get("/record.json")
def export(slug: str) -> ResponseReturnValue:
    """Serves the campaign's record as a JSON download."""
    return download(export_for(site(), visitor_id(), slug), f"{slug}.json", "application/json")


@routes.get("/pictures/<int(max=2147483647):picture_id>")
def picture(slug: str, picture_id: int) -> ResponseReturnValue:
    """Serves a picture, or 304 if the browser has it already."""
    content = pictures.picture(site(), visitor_id(), slug, picture_id)
    response = Response(content, mimetype=pictures.MEDIA_TYPE)
    response.add_etag()
    return response.make_conditional(request)


def _part_of_story(template: str, slug: str) -> Response:
    """Returns a page of the latest turns, or with ?part=1 of the first."""
    part = story_part(site(), visitor_id(), slug, request.args.get("part", LATEST, type=int))
    return page(template, view=part.view, zone=part.zone, part=part)


def _version(view: SeatView) -> PublishedTurn:
    """Returns the report's latest version, or with ?version=1 the first."""
    latest = view.reports[0]
    wanted = request.args.get("version", 0, type=int)
    return latest.earlier[wanted - 1] if 1 <= wanted <= len(latest.earlier) else latest
