"""The page on which a seat's API tokens are made and revoked."""

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from pbem.i18n import _
from pbem.services.channels.api.tokens import make_token, revoke_token, tokens_of
from pbem.web.pages import back_to, flash_messages, page, signed_in, site, view_context
from pbem.web.proof import is_proven, proven
from pbem.web.sending import count_as_done

routes = Blueprint("api_tokens", __name__, url_prefix="/c/<slug>")


@routes.route("/tokens", methods=["GET", "POST"])
def tokens(slug: str) -> ResponseReturnValue:
    """Lists the seat's API tokens, revokes one, or makes one and shows it this once."""
    if request.method != "POST":
        return _tokens_page(slug)
    if revoked := request.form.get("revoke", 0, type=int) % 2**31:
        revoke_token(site(), signed_in().id, slug, revoked)
        flash_messages("good", [_("The token is revoked.")])
        return back_to(".tokens", slug)
    account = proven(request.path)
    made = make_token(site(), account.id, slug, request.form.get("name", ""))
    count_as_done()
    # No redirect: the token would have to wait in a cookie or the database.
    response = _tokens_page(slug, made)
    response.headers["Cache-Control"] = "no-store"
    return response


def _tokens_page(slug: str, made: str | None = None) -> Response:
    listed = tokens_of(site(), signed_in().id, slug)
    return page("api_tokens", **view_context(slug), tokens=listed, made=made, proven=is_proven())
