"""A campaign's settings, which its arbiter may change at any time."""

from pbem.db.tables import Campaign
from pbem.engine.schedule import Schedule
from pbem.engine.values import Json
from pbem.record.campaign_file import CampaignSettings
from pbem.record.entries import Retitled
from pbem.services.core.access import load_as_arbiter
from pbem.services.core.channel import notify
from pbem.services.core.site import Site
from pbem.services.notices.announcements import MadePublic
from pbem.services.notices.listing import Listed
from pbem.services.turn import quiet


def settings_of(site: Site, person_id: int, slug: str) -> Json:
    """Returns for an arbiter the settings that can still change in play."""
    with site.reading() as transaction:
        campaign = load_as_arbiter(transaction, person_id, slug).campaign
        plain = (
            "title",
            "briefing",
            "language",
            "timezone",
            "public",
            "listed",
            "calendar",
            "private_messages",
        )
        return {name: getattr(campaign, name) for name in plain} | campaign.schedule


def change_settings(site: Site, person_id: int, slug: str, settings: CampaignSettings) -> None:
    """Saves an arbiter's settings, and puts a new title or briefing on the record.

    A new schedule holds from the next deadline.
    """
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        campaign = game.campaign
        if (settings.title, settings.briefing) != (campaign.title, campaign.briefing):
            game.add_to_record(
                Retitled(
                    title=game.store_setting(settings.title) or "",
                    briefing=game.store_setting(settings.briefing),
                )
            )
        opened = settings.public and not campaign.public
        newly_listed = settings.listed and not campaign.listed
        apply_settings(campaign, settings)
        if newly_listed:
            notify(Listed(game))
        quiet.review_quiet_time(game)
        if opened:
            notify(MadePublic(game))


def apply_settings(campaign: Campaign, settings: CampaignSettings) -> None:
    """Copies the settings onto the campaign's row, and tells nobody."""
    campaign.title, campaign.briefing = settings.title, settings.briefing
    campaign.language, campaign.timezone = settings.language, settings.timezone
    campaign.public, campaign.listed = settings.public, settings.listed
    campaign.private_messages = settings.private_messages
    campaign.schedule = settings.model_dump(mode="json", include=set(Schedule.model_fields))
    campaign.calendar = settings.calendar.model_dump(mode="json")
