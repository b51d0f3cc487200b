"""`pbem mail`: the way in for a mail server's pipe."""

import os
import re
import sys
from collections.abc import Sequence

import click

from pbem.i18n import _

# From sysexits.h. A mail server keeps the mail on the second, and bounces it on any other.
EX_DATAERR = 65
EX_TEMPFAIL = 75

_MBOX_LINE = re.compile(rb"From (?![ \t]*:)(\S*)[^\n]{0,998}\n")
_MBOX_LINE_ROOM = 2048


class _NotDelivered(click.ClickException):
    exit_code = EX_TEMPFAIL


class _Undeliverable(click.ClickException):
    exit_code = EX_DATAERR


class _PipeCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise _NotDelivered(error.format_message()) from error


@click.group()
def mail() -> None:
    """Take mail from a mail server."""


@mail.command(cls=_PipeCommand)
@click.option("--sender", help="The envelope's sender; empty for a bounce. Default: $SENDER.")
@click.option(
    "--recipient",
    "recipients",
    multiple=True,
    help="The envelope's recipient. Default: $ORIGINAL_RECIPIENT and $RECIPIENT.",
)
def deliver(sender: str | None, recipients: Sequence[str]) -> None:
    """Store the message on standard input. The server need not be running.

    Exits 0 once it is stored, 65 if it is empty or too large, and 75 if it should be tried again.
    """
    # Not click's `envvar`, which takes the empty sender of a bounce for no sender at all.
    sender = os.environ.get("SENDER") if sender is None else sender
    from_postfix = map(os.environ.get, ("ORIGINAL_RECIPIENT", "RECIPIENT"))
    try:
        _store(sender, recipients or list(dict.fromkeys(filter(None, from_postfix))))
    except _Undeliverable:
        raise
    except click.ClickException as error:
        raise _NotDelivered(error.message) from error
    except (Exception, KeyboardInterrupt) as error:
        # What we print can end up in a bounce, so it gives no details.
        raise _NotDelivered(
            _("could not store the message (%(kind)s)", kind=type(error).__name__)
        ) from error


def _store(sender: str | None, recipients: Sequence[str]) -> None:
    # Imported here, so that a broken installation also defers the mail instead of bouncing it.
    from pbem.cli.opening import load_settings, opened_site
    from pbem.mail.mime import MAX_MESSAGE_BYTES
    from pbem.services.channels.mail.admission import receive_mail

    raw = sys.stdin.buffer.read(MAX_MESSAGE_BYTES + _MBOX_LINE_ROOM)
    if mbox := _MBOX_LINE.match(raw, endpos=_MBOX_LINE_ROOM - 1):
        sender = mbox[1].decode(errors="replace") if sender is None else sender
        raw = raw[mbox.end() :]
    if len(raw) > MAX_MESSAGE_BYTES:
        raise _Undeliverable(
            _("the message is larger than %(size)s MB", size=MAX_MESSAGE_BYTES // 1024**2)
        )
    if not raw.strip():
        raise _Undeliverable(_("the message is empty"))
    settings = load_settings()
    # A new database would swallow the mail, where no server would ever look for it.
    if not (settings.database_url or settings.sqlite_file.exists()):
        raise _NotDelivered(
            "PBEM_DATA_DIR: "
            + _(
                "%(folder)s has no database; give the server's data folder",
                folder=settings.data_dir,
            )
        )
    with opened_site(settings) as site:
        receive_mail(site, "" if sender == "MAILER-DAEMON" else sender, recipients, raw)
