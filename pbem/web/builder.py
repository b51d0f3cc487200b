"""Building a campaign in the browser, and changing its settings later."""

from collections.abc import Sequence

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from pbem import i18n
from pbem.engine.values import Fields, Json
from pbem.engine.written import FileFaultError
from pbem.i18n import _
from pbem.record import campaign_form
from pbem.record.campaign_file import CampaignFile, CampaignSettings
from pbem.record.documents import Document, DocumentError, describe
from pbem.rulesets import DEFAULT, installed_rulesets, ruleset_named
from pbem.services.accounts.people import Account
from pbem.services.campaigns import creation
from pbem.services.campaigns.settings import change_settings, settings_of
from pbem.services.core.errors import RefusedError
from pbem.services.story import pictures
from pbem.web.pages import at_desk, back_to, page, signed_in, site, tell, typed, uploaded
from pbem.web.places import place_in_form

routes = Blueprint("builder", __name__)


@routes.route("/new", methods=["GET", "POST"])
def choose() -> ResponseReturnValue:
    account = _creator()
    refusals: list[str] = []
    if request.method == "POST":
        try:
            document = Document(uploaded("file"))
            with document.faults_located():
                return _form(campaign_form.fields_of_campaign(_hosted(document.content, account)))
        except DocumentError as error:
            refusals = str(error).split("\n")
    scenarios = {
        name: campaign_form.scenario(name, account.speaks) for name in campaign_form.SCENARIOS
    }
    return page(
        "choose",
        422 if refusals else 200,
        refusals,
        scenarios=scenarios,
        rulesets=installed_rulesets(),
    )


@routes.route("/new/campaign", methods=["GET", "POST"])
def build() -> ResponseReturnValue:
    account = _creator()
    if request.method != "POST":
        return _form(_starting_point(account))
    fields = request.form.to_dict()
    if "add" in fields:
        return _form(fields | {fields.pop("add"): ""})
    try:
        content = campaign_form.content_of(fields)
        file = campaign_form.hosted_by(content, account.email, fields.get("arbiter.name", ""))
        return back_to("campaigns.overview", creation.build_campaign(site(), account.id, file))
    except (ValidationError, FileFaultError, RefusedError) as error:
        return _form(fields, _faults(error))


@routes.route("/c/<slug>/settings", methods=["GET", "POST"])
def settings(slug: str) -> ResponseReturnValue:
    seen, person_id = at_desk(slug, reports=1), signed_in().id
    if request.method != "POST":
        fields = campaign_form.fields_of(settings_of(site(), person_id, slug))
        return page("campaign_settings", **seen, fields=fields)
    fields = request.form.to_dict()
    try:
        chosen = CampaignSettings.model_validate(campaign_form.content_of(fields))
    except ValidationError as error:
        return page(
            "campaign_settings", 422, _faults(error), **seen, fields=fields, typed=[], posted={}
        )
    change_settings(site(), person_id, slug, chosen)
    tell("good", [_("Saved.")])
    return back_to(".settings", slug)


@routes.post("/c/<slug>/settings/pictures")
def briefing_picture(slug: str) -> ResponseReturnValue:
    if removed := request.form.get("detach", 0, type=int) % 2**31:
        pictures.detach(site(), signed_in().id, slug, removed)
    else:
        pictures.attach(
            site(), signed_in().id, slug, False, uploaded("picture"), typed("description")
        )
    return back_to(".settings", slug)


@routes.post("/c/<slug>/cancel")
def cancel(slug: str) -> ResponseReturnValue:
    creation.cancel_campaign(site(), signed_in().id, slug)
    return redirect(url_for("campaigns.home"), 303)


def _creator() -> Account:
    account = signed_in()
    return account if account.may_create else abort(404)


def _hosted(content: Json, account: Account) -> CampaignFile:
    return campaign_form.hosted_by(content, account.email, account.name)


def _starting_point(account: Account) -> Fields:
    own = {"arbiter.name": account.name if account.name != account.email else ""}
    own |= {"timezone": account.timezone} if account.timezone else {}
    name, language = request.args.get("scenario"), request.args.get("language", account.speaks)
    if name in campaign_form.SCENARIOS and language in i18n.LANGUAGES:
        content = {
            k: v for k, v in campaign_form.scenario(name, language).items() if k != "summary"
        }
        fields = campaign_form.fields_of_campaign(_hosted(content, account))
        # With no zone, the browser suggests its own.
        return {name: value for name, value in fields.items() if name != "timezone"} | own
    return own | {"language": account.speaks, "ruleset": request.args.get("ruleset", DEFAULT)}


def _form(fields: Fields, refusals: Sequence[str] = ()) -> ResponseReturnValue:
    try:
        ruleset = ruleset_named(fields.get("ruleset"))
    except FileFaultError:
        abort(400)
    status = 422 if refusals else 200
    rows = campaign_form.rows_in(fields)
    return page(
        "builder", status, refusals, fields=fields, rows=rows, ruleset=ruleset, typed=[], posted={}
    )


def _faults(error: ValidationError | FileFaultError | RefusedError) -> Sequence[str]:
    if isinstance(error, ValidationError):
        return [
            f"{place_in_form(fault['loc'])}: {describe(fault)}." for fault in error.errors()[:10]
        ]
    if isinstance(error, FileFaultError):
        return [f"{place_in_form(error.place)}: {error}."]
    return error.args
