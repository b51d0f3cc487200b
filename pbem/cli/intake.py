"""`pbem intake`: the mail listeners, as a process of their own."""

import click

from pbem.cli.listeners import mail_sockets, taking_mail, ways_in
from pbem.cli.separate import joined, start_process, watch
from pbem.services.channels.mail.setup import mail_setup
from pbem_worker.waking import wake_through


@click.command()
def intake() -> None:
    """Take mail by SMTP and LMTP, and store it for the workers."""
    settings = start_process()
    with joined(settings) as site, mail_sockets(settings) as sockets:
        wake_through(site, settings.broker_url)
        with taking_mail(site, sockets) as threads:
            click.echo(
                f"Mail in: {mail_setup(site).address.address}, {', '.join(ways_in(sockets))}"
            )
            watch(threads)
