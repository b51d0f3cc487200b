"""Telling the host which games cannot be played."""

from sqlalchemy import select

from pbem.db.tables import Campaign
from pbem.rulesets import broken_rulesets, installed_rulesets
from pbem.services.core.site import Site

ADVICE = "Mend or reinstall its package, and restart pbem. Other games are not affected."


def unavailable_games(site: Site) -> list[str]:
    """Returns a line for each ruleset that does not load, or that a campaign needs and is gone."""
    with site.reading() as transaction:
        campaigns = transaction.session.execute(select(Campaign.ruleset, Campaign.slug)).all()
    working = {ruleset.name for ruleset in installed_rulesets()}
    faults = {name: "is not installed" for name, _slug in campaigns if name not in working}
    faults |= {name: f"does not load: {cause}" for name, cause in broken_rulesets().items()}
    lines = []
    for name, fault in sorted(faults.items()):
        stopped = ", ".join(sorted(slug for game, slug in campaigns if game == name))
        line = f"The ruleset {name} {fault.rstrip('.')}."
        lines.append(f"{line} These campaigns wait for it: {stopped}." if stopped else line)
    return lines
