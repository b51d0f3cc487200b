"""`pbem doctor`: checks the mail settings with a round trip, and says what to fix."""

import smtplib
import ssl
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

import click
from imapclient.exceptions import IMAPClientError, LoginError

from pbem.cli.files import Unusable
from pbem.cli.opening import opened_site
from pbem.cli.rulesets import ADVICE, unavailable_games
from pbem.mail.imap import MailboxError, open_mailbox
from pbem.mail.refusals import SmtpRefusedError
from pbem.mail.servers import is_loopback
from pbem.mail.signing import DkimSigner
from pbem.mail.transport import UnreachableError
from pbem.services.channels.mail.probes import Probe, RoundTrip
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.core.site import Site

_LOOK_EVERY_SECONDS = 0.5
# The most that one string of a TXT record holds.
_TXT_LENGTH = 255
_NO_PLUS = "Set PBEM_PLUS_ADDRESSING=false, or have the mail server deliver name+anything to name."


class Finding(NamedTuple):
    """Holds the result of one check, and what to do about it."""

    verdict: Literal["ok", "note", "FAIL"]
    what: str
    advice: str = ""


@click.command()
@click.option(
    "--wait",
    type=click.FloatRange(min=0),
    default=60,
    show_default=True,
    help="Seconds to wait for the test mails.",
)
def doctor(wait: float) -> None:
    """Check the games, and the mail settings by sending mail to the game's own address.

    Give it the server's settings. It contacts only the servers that they name.
    """
    failed = False
    for finding in _findings(wait):
        click.echo(f"{finding.verdict:<5} {finding.what}")
        if finding.advice:
            click.echo(f"      {finding.advice}")
        failed = failed or finding.verdict == "FAIL"
    if failed:
        raise click.exceptions.Exit(1)


def _findings(wait: float) -> Iterator[Finding]:
    try:
        with opened_site() as site:
            yield from (Finding("FAIL", line, ADVICE) for line in unavailable_games(site))
            yield _links(site)
            if signer := mail_setup(site).dkim:
                yield _dkim(signer)
            yield from _mail(site, wait)
    except Unusable as error:
        yield from (Finding("FAIL", fault) for fault in error.message.splitlines())


def _links(site: Site) -> Finding:
    if is_loopback(urlsplit(site.base_url).hostname or ""):
        return Finding(
            "note",
            f"Links lead to {site.base_url}, which opens on this machine only.",
            "Play by mail works. For the pages and for unsubscribing, set PBEM_BASE_URL.",
        )
    return Finding("ok", f"Links lead to {site.base_url}.")


def _dkim(signer: DkimSigner) -> Finding:
    text = signer.record_text
    strings = (f'"{text[at : at + _TXT_LENGTH]}"' for at in range(0, len(text), _TXT_LENGTH))
    return Finding(
        "ok",
        "The DKIM key loads. Publish this DNS record, which is not checked here:",
        f"{signer.record_name} IN TXT {' '.join(strings)}",
    )


def _mail(site: Site, wait: float) -> Iterator[Finding]:
    can_send, imap = mail_setup(site).mailbox is None, mail_setup(site).imap
    if not can_send:
        yield Finding(
            "FAIL",
            "No mail leaves this machine: it is only captured.",
            "Set PBEM_SMTP_URL, such as smtps://user:password@smtp.example.org",
        )
    if mail_setup(site).address.domain == "localhost":
        yield Finding(
            "FAIL",
            f"Players elsewhere cannot answer {mail_setup(site).address.address}.",
            "Set PBEM_MAIL_ADDRESS to the game's address, and PBEM_IMAP_URL to its mailbox.",
        )
    try:
        with ExitStack() as connections:
            mailbox = connections.enter_context(open_mailbox(imap)) if imap else None
            trip = RoundTrip(site, mailbox)
            if imap:
                yield Finding("ok", f"The mailbox at {imap.host} can be read.")
            if can_send:
                yield from _round_trip(site, trip, wait)
    except MailboxError as error:
        yield Finding(
            "FAIL", f"The mailbox cannot be read: {error}", _advice_for(error, "PBEM_IMAP_URL")
        )
        if can_send:
            yield _sending(site, RoundTrip(site, None))[0]


def _sending(site: Site, trip: RoundTrip) -> tuple[Finding, Probe | None]:
    try:
        probe = trip.send(to_reply_address=False)
    except (UnreachableError, SmtpRefusedError) as error:
        return Finding(
            "FAIL", f"Mail cannot be sent: {error}", _advice_for(error, "PBEM_SMTP_URL")
        ), None
    return Finding(
        "ok", f"The mail server took a mail to {mail_setup(site).address.address}."
    ), probe


def _round_trip(site: Site, trip: RoundTrip, wait: float) -> Iterator[Finding]:
    finding, plain = _sending(site, trip)
    yield finding
    if plain is None:
        return
    plus = None
    if mail_setup(site).address.plus_addressing:
        try:
            plus = trip.send(to_reply_address=True)
        except (UnreachableError, SmtpRefusedError) as error:
            yield Finding("FAIL", f"Mail to a plus address is refused: {error}", _NO_PLUS)
    give_up = time.monotonic() + wait
    while not trip.all_are_back() and time.monotonic() < give_up:
        time.sleep(_LOOK_EVERY_SECONDS)
    yield from _arrival_findings(site, plain, plus, wait)


def _arrival_findings(
    site: Site, plain: Probe, plus: Probe | None, wait: float
) -> Iterator[Finding]:
    if plain.seen is None:
        where = (
            "Check that PBEM_IMAP_URL names the mailbox and the folder where that address arrives."
            if mail_setup(site).imap
            else "Set PBEM_IMAP_URL, or run pbem serve and have your mail server deliver to it."
        )
        advice = f"{where} If mail is only slow, raise --wait."
        yield Finding("FAIL", f"It did not come back within {wait:g} s.", advice)
        return
    yield Finding("ok", f"It came back {plain.seen.route}.")
    if plain.seen.in_junk:
        yield Finding(
            "note",
            "It was taken for spam. pbem reads that folder, but players may not read theirs.",
            "Check SPF, DKIM and DMARC for the game's domain.",
        )
    if plus and plus.seen and plus.recipient in plus.seen.recipients:
        yield Finding("ok", "Plus addressing works.")
    elif plus:
        yield Finding("FAIL", "Mail to a plus address did not come back as sent.", _NO_PLUS)
    elif not mail_setup(site).address.plus_addressing:
        if plain.seen.message_id == mail_setup(site).address.message_id(plain.token):
            yield Finding("ok", "Plus addressing is off; answers will be known by Message-ID.")
        elif mail_setup(site).address.reference(plain.token) in plain.seen.references:
            yield Finding(
                "note",
                "Plus addressing is off and the mail server replaces our Message-ID, so answers "
                "will be known by References, which a few mail programs leave out.",
                "Set PBEM_PLUS_ADDRESSING=true if your mailbox has plus addresses.",
            )
        else:
            yield Finding(
                "FAIL",
                "Plus addressing is off and the mail server replaces our Message-ID.",
                "Answers could not be recognised. Set PBEM_PLUS_ADDRESSING=true, or send "
                "through another server.",
            )


def _advice_for(error: Exception, setting: str) -> str:
    match error.__cause__:
        case ssl.SSLCertVerificationError():
            return (
                f"In {setting}, use the host name that the certificate is for. "
                "For a private authority, name its certificate in SSL_CERT_FILE."
            )
        case smtplib.SMTPAuthenticationError() | LoginError():
            return (
                f"Check the user and password in {setting}. Most providers need an app password; "
                "percent-encode / ? # @ % in it."
            )
        case (
            smtplib.SMTPSenderRefused() | smtplib.SMTPRecipientsRefused() | smtplib.SMTPDataError()
        ):
            return (
                f"Check that PBEM_MAIL_ADDRESS exists, that the user in {setting} may send as it, "
                "and that its quota is not used up."
            )
        case ssl.SSLError() | smtplib.SMTPNotSupportedError():
            return (
                f"Match the scheme in {setting} to the port: smtps:// 465, smtp+starttls:// 587, "
                "imaps:// 993, imap+starttls:// 143."
            )
        case IMAPClientError():
            return f"Check the scheme and the folder in {setting}."
    return f"Check the scheme, host and port in {setting}, and that no firewall is in the way."
