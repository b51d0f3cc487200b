"""`pbem campaign`: the operator's commands. They work while the server runs."""

from pathlib import Path

import click

from pbem.cli.files import reading
from pbem.cli.opening import opened_site
from pbem.i18n import _
from pbem.record.campaign_file import read_campaign_file
from pbem.record.documents import CAMPAIGN_FILE
from pbem.rulesets import ruleset_named
from pbem.services.campaigns import creation
from pbem.services.campaigns.export import export_campaign
from pbem.services.campaigns.limits import limits_of


@click.group()
def campaign() -> None:
    """Create, start and export campaigns."""


@campaign.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--start", is_flag=True, help="Open turn 1 at once.")
def create(file: Path, start: bool) -> None:
    """Create a campaign from FILE and invite everyone."""
    with reading(file, CAMPAIGN_FILE.size) as raw:
        written = read_campaign_file(raw)
    with opened_site() as site:
        for limit in limits_of(site, ruleset_named(written.ruleset)):
            click.echo(limit)
        creation.create_campaign(site, written, start)
    link = f"{site.base_url}/c/{written.slug}"
    click.echo(_("Created %(link)s. The server sends the invitations.", link=link))


@campaign.command()
@click.argument("slug")
def start(slug: str) -> None:
    """Open turn 1 of a campaign."""
    with opened_site() as site:
        creation.start_campaign(site, slug.lower())
    click.echo(_("Turn 1 is open."))


@campaign.command()
@click.argument("slug")
def export(slug: str) -> None:
    """Print a campaign's public record as JSON."""
    with opened_site() as site:
        record = export_campaign(site, slug.lower())
    # As bytes, because JSON is UTF-8 whatever the terminal is.
    click.echo(record.model_dump_json(indent=1).encode())
