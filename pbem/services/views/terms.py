"""The words that a campaign's game has in place of the server's."""

from sqlalchemy import select

from pbem.db.tables import Campaign
from pbem.i18n import Terms
from pbem.rulesets import installed_rulesets
from pbem.services.core.site import Site


def terms_of(site: Site, slug: str, ruleset: str | None) -> Terms | None:
    """Returns the terms of a campaign's game, or None if the campaign or its game is missing.

    The database is asked only if the caller does not know the `ruleset` already.
    """
    if ruleset is None:
        with site.reading() as transaction:
            named = select(Campaign.ruleset).where(Campaign.slug == slug)
            ruleset = transaction.session.scalar(named)
    return next((rules.terms for rules in installed_rulesets() if rules.name == ruleset), None)
