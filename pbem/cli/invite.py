"""`pbem invite`: who may create campaigns in the browser."""

import click

from pbem.cli.files import Unusable
from pbem.cli.opening import load_settings, opened_site
from pbem.i18n import _
from pbem.record.campaign_file import checked_address
from pbem.services.accounts.people import allow_creation


@click.command()
@click.argument("email")
@click.option("--revoke", is_flag=True, help="Take the right away. Their campaigns go on.")
def invite(email: str, revoke: bool) -> None:
    """Let the person at EMAIL create campaigns, and mail them a link."""
    try:
        address = checked_address(email)
    except ValueError as error:
        raise Unusable(f"{email}: {error}") from error
    settings = load_settings()
    is_new = not (settings.database_url or settings.sqlite_file.exists())
    with opened_site(settings) as site:
        allow_creation(site, address, not revoke)
    if is_new:
        click.echo(
            _(
                "This began a new site in %(folder)s. If your server is another, give this command "
                "its settings.",
                folder=settings.data_dir,
            ),
            err=True,
        )
    if revoke:
        click.echo(_("%(address)s may no longer create campaigns.", address=address))
    else:
        click.echo(_("%(address)s may create campaigns.", address=address))
