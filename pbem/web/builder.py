"""Building a campaign in the browser, and changing its settings later."""

from collections.abc import Sequence
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from pbem import i18n
from pbem.engine.protocol import Ruleset
from pbem.engine.values import Fields, Json
from pbem.engine.written import FileFaultError
from pbem.i18n import _
from pbem.record import campaign_form
from pbem.record.campaign_file import CampaignFile, CampaignSettings
from pbem.record.documents import Document, DocumentError, describe_fault
from pbem.record.scenarios import scenarios
from pbem.rulesets import default_ruleset, installed_rulesets, ruleset_named
from pbem.services.accounts.people import Account
from pbem.services.campaigns import creation
from pbem.services.campaigns.settings import change_settings, settings_of
from pbem.services.channels.web_form.drafts import drafts_on
from pbem.services.core.errors import RefusedError
from pbem.services.story import pictures
from pbem.web.forms.state import posted_form
from pbem.web.pages import (
    arbiter_context,
    back_to,
    flash_messages,
    form_text,
    page,
    signed_in,
    site,
    uploaded,
)
from pbem.web.places import place_in_form
from pbem.web.proof import proven
from pbem.web.sending import leave_unsent

routes = Blueprint("builder", __name__)


@routes.route("/new", methods=["GET", "POST"])
def choose() -> ResponseReturnValue:
    """Shows the scenarios and games to start from, and takes an uploaded campaign file."""
    account = _creator()
    refusals: list[str] = []
    if request.method == "POST":
        try:
            document = Document(uploaded("file"))
            with document.faults_located():
                return _form(campaign_form.fields_of_campaign(_hosted(document.content, account)))
        except DocumentError as error:
            refusals = str(error).split("\n")
    return page(
        "choose",
        422 if refusals else 200,
        refusals,
        scenarios=scenarios(account.speaks),
        rulesets=installed_rulesets(),
    )


@routes.route("/new/campaign", methods=["GET", "POST"])
def build() -> ResponseReturnValue:
    """Shows the form of a new campaign, and creates it."""
    account = _creator()
    if request.method != "POST":
        return _form(_starting_point(account))
    fields = request.form.to_dict()
    if "add" in fields:
        return _form(fields | {fields.pop("add"): ""})
    try:
        content = campaign_form.content_of(fields)
        file = campaign_form.campaign_from_form(
            content, account.email, fields.get("arbiter.name", "")
        )
        return back_to("campaigns.overview", creation.build_campaign(site(), account.id, file))
    except (ValidationError, FileFaultError, RefusedError) as error:
        return _form(fields, _faults(error, _ruleset_of(fields)), _field_at_fault(error))


@routes.route("/c/<slug>/settings", methods=["GET", "POST"])
def settings(slug: str) -> ResponseReturnValue:
    """Shows and saves the settings that can still change in play."""
    seen, person_id = arbiter_context(slug, reports=1), signed_in().id
    if request.method != "POST":
        fields = campaign_form.fields_of(settings_of(site(), person_id, slug))
        return page("campaign_settings", **seen, fields=fields)
    fields = request.form.to_dict()
    try:
        chosen = CampaignSettings.model_validate(campaign_form.content_of(fields))
    except ValidationError as error:
        return page(
            "campaign_settings",
            422,
            _faults(error, seen["view"].ruleset),
            _field_at_fault(error),
            **seen,
            fields=fields,
        )
    change_settings(site(), person_id, slug, chosen)
    flash_messages("good", [_("Saved.")])
    return back_to(".settings", slug)


@routes.post("/c/<slug>/settings/pictures")
def briefing_picture(slug: str) -> ResponseReturnValue:
    """Attaches a picture to the briefing, or removes one."""
    if removed := request.form.get("detach", 0, type=int) % 2**31:
        leave_unsent(request.form)
        pictures.detach(site(), signed_in().id, slug, removed)
    else:
        pictures.attach(
            site(), signed_in().id, slug, False, uploaded("picture"), form_text("description")
        )
    return back_to(".settings", slug)


@routes.post("/c/<slug>/cancel")
def cancel(slug: str) -> ResponseReturnValue:
    """Cancels a campaign."""
    account = proven(url_for("campaigns.overview", slug=slug))
    creation.cancel_campaign(site(), account.id, slug)
    return redirect(url_for("campaigns.home"), 303)


def _creator() -> Account:
    account = signed_in()
    return account if account.may_create else abort(404)


def _hosted(content: Json, account: Account) -> CampaignFile:
    return campaign_form.campaign_from_form(content, account.email, account.name)


def _starting_point(account: Account) -> Fields:
    own = {"arbiter.name": account.name if account.name != account.email else ""}
    own |= {"timezone": account.timezone} if account.timezone else {}
    name, language = request.args.get("scenario"), request.args.get("language", account.speaks)
    game = request.args.get("ruleset")
    for scenario in scenarios(language) if language in i18n.LANGUAGES else ():
        if scenario.name == name and game in (None, scenario.ruleset.name):
            fields = campaign_form.fields_of_campaign(_hosted(scenario.content, account))
            # With no zone, the browser suggests its own.
            return {key: value for key, value in fields.items() if key != "timezone"} | own
    return own | {"language": account.speaks, "ruleset": game or default_ruleset().name}


def _ruleset_of(fields: Fields) -> Ruleset[Any]:
    try:
        return ruleset_named(fields.get("ruleset"))
    except FileFaultError:
        abort(400)


def _form(fields: Fields, refusals: Sequence[str] = (), at_fault: str = "") -> ResponseReturnValue:
    ruleset, posted = _ruleset_of(fields), posted_form() if request.method == "POST" else None
    # Each starting point has its own draft, which may have more players than it.
    start = [ruleset.name, request.args.get("scenario", ""), request.args.get("language", "")]
    name = "-".join(filter(None, ["new", *start]))[:200]
    name = posted.state.name if posted and posted.state.name.startswith("new-") else name
    drafts = drafts_on(site(), signed_in().id, request.path)
    drafted = {draft.field: "" for draft in drafts if draft.form == name and not draft.sent}
    shown: Json = {"fields": fields, "rows": campaign_form.rows_in(drafted | dict(fields))}
    status = 422 if refusals else 200
    return page("builder", status, refusals, at_fault, **shown, ruleset=ruleset, form_name=name)


def _field_at_fault(error: ValidationError | FileFaultError | RefusedError) -> str:
    if isinstance(error, RefusedError):
        return error.field
    place = error.errors()[0]["loc"] if isinstance(error, ValidationError) else error.place
    return ".".join(map(str, place))


def _faults(
    error: ValidationError | FileFaultError | RefusedError, ruleset: Ruleset[Any]
) -> Sequence[str]:
    labels = ruleset.setting_labels()
    if isinstance(error, ValidationError):
        return [
            f"{place_in_form(fault['loc'], labels)}: {describe_fault(fault)}."
            for fault in error.errors()[:10]
        ]
    if isinstance(error, FileFaultError):
        return [f"{place_in_form(error.place, labels)}: {error}."]
    return error.args
