"""Reports to take elsewhere: as posts to paste in a forum, and as a feed."""

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue

from pbem.reports.forum_markup import DIALECTS
from pbem.services.channels.forums.bulletins import posts_to_copy
from pbem.services.channels.forums.feed import feed_of
from pbem.web.pages import page, site, view_context, visitor_id

routes = Blueprint("bulletins", __name__, url_prefix="/c/<slug>")


@routes.get("/posts")
def posts(slug: str) -> ResponseReturnValue:
    """Shows a report as posts to copy into the chosen kind of forum."""
    wanted, turn = request.args.get("flavour", "smf"), request.args.get("turn", type=int)
    flavour = next((known for known in DIALECTS if known == wanted), None) or abort(404)
    return page(
        "bulletins",
        **view_context(slug),
        posts=posts_to_copy(site(), visitor_id(), slug, flavour, turn),
        flavours=[(known, dialect.name) for known, dialect in DIALECTS.items()],
        flavour=flavour,
        turn=turn,
    )


@routes.get("/feed.atom")
def feed(slug: str) -> ResponseReturnValue:
    """Serves a public campaign's Atom feed, or 304 if the reader has it already."""
    response = Response(feed_of(site(), slug), mimetype="application/atom+xml")
    response.add_etag()
    return response.make_conditional(request)
