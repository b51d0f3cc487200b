"""A person's campaigns, each one's front page, and taking or leaving a seat."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from pbem.services.accounts.people import send_sign_in_link
from pbem.services.campaigns.creation import start_campaign
from pbem.services.seats import invitations, roster
from pbem.services.views.seat_view import all_views, stopped_titles
from pbem.web.pages import back_to, link_sent, page, signed_in, site, view_context, visitor

routes = Blueprint("campaigns", __name__)


@routes.get("/")
def home() -> ResponseReturnValue:
    account = visitor()
    if account is None:
        return page("sign_in", next_path="/")
    stopped = stopped_titles(site(), account.id)
    return page("home", campaigns=all_views(site(), account.id), stopped=stopped)


@routes.get("/c/<slug>")
def overview(slug: str) -> ResponseReturnValue:
    return page("overview", **view_context(slug, reports=1))


@routes.post("/c/<slug>/accept")
def accept(slug: str) -> ResponseReturnValue:
    invitations.accept_seat(site(), signed_in().id, slug)
    return back_to(".overview", slug)


@routes.post("/c/<slug>/leave")
def leave(slug: str) -> ResponseReturnValue:
    roster.leave_seat(site(), signed_in().id, slug)
    return redirect(url_for(".home"), 303)


@routes.post("/c/<slug>/start")
def start(slug: str) -> ResponseReturnValue:
    start_campaign(site(), slug, signed_in().id)
    return back_to(".overview", slug)


@routes.route("/join/<token>", methods=["GET", "POST"])
def join(token: str) -> ResponseReturnValue:
    offer, account = roster.offer_for_token(site(), token), visitor()
    if request.method != "POST":
        return page("join", offer=offer)
    if account is None:
        send_sign_in_link(site(), request.form.get("email", ""), request.path, welcome=True)
        return link_sent()
    return back_to(
        ".overview", roster.join(site(), account.id, token, request.form.get("name", ""))
    )
