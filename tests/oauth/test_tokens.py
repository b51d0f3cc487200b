import gzip
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.policy import SMTP

import pytest
from sqlalchemy import select

from pbem.db.mail_tables import MailSource
from pbem.db.tables import Campaign
from pbem.mail.imap import MailboxError, open_mailbox
from pbem.mail.oauth.problems import SignInError
from pbem.mail.oauth.store import FILE_NAME
from pbem.mail.servers import imap_server, smtp_server
from pbem.mail.transport import UnreachableError
from pbem.services.channels.mail.microsoft import resume_mail
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.channels.mail.trouble import stuck_mail
from tests.support.dovecot import USER
from tests.support.mails import letter
from tests.support.microsoft import CLIENT_ID

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)


def sign_in(table, microsoft):
    [account] = mail_setup(table.site).accounts
    microsoft.enter(account.begin_sign_in().user_code, USER.upper())
    assert account.finish_sign_in()
    resume_mail(table.site)
    return account


@pytest.fixture
def table(make_table, settings, clock):
    return make_table(**settings)


def sign_in_trouble(site):
    return mail_setup(site).accounts[0].trouble()


def time_left(table):
    with table.site.reading() as transaction:
        return transaction.session.scalar(select(Campaign.deadline)) - transaction.now


def test_a_game_outlives_its_tokens_and_a_revocation_costs_no_mail_and_no_time(
    table, microsoft, sink, dovecot, clock, caplog, pbem, tmp_path
):
    table.create()
    whole_turn = time_left(table)
    assert not sink.mails
    assert sign_in_trouble(table.site).problem == "signed_out"
    sign_in(table, microsoft)
    microsoft.revoke()
    clock.shift(2 * MINUTE)
    table.work()
    assert "Microsoft has revoked the sign-in" in caplog.text
    assert all("sign in again" in mail.reason for mail in stuck_mail(table.site))

    microsoft.is_down = True
    clock.shift(whole_turn + HOUR)
    table.work()
    assert sign_in_trouble(table.site).problem == "revoked"
    microsoft.is_down = False
    sign_in(table, microsoft)
    clock.shift(MINUTE)
    table.work()
    assert sign_in_trouble(table.site) is None
    assert not stuck_mail(table.site)
    assert time_left(table) > whole_turn - 5 * MINUTE

    # An order that arrives during a revocation counts, though it is read after the deadline.
    microsoft.revoke()
    dovecot.deliver(sink.to("ana", "your orders")[-1].reply("THRUST\nWe set out."))
    clock.shift(whole_turn + HOUR)
    table.work()
    with table.site.reading() as transaction:
        assert "sign in again" in transaction.session.scalar(select(MailSource.error))
    sign_in(table, microsoft)
    clock.shift(MINUTE)
    table.work()
    assert any("We set out." in mail for mail in sink.to("ana"))

    assert (tmp_path / "data" / FILE_NAME).stat().st_mode & 0o777 == 0o600
    assert pbem("backup", tmp_path / "saved").exit_code == 0
    seen = gzip.decompress((tmp_path / "saved").read_bytes()) + caplog.text.encode()
    assert not [secret for secret in microsoft.secrets if secret[:30].encode() in seen]


def test_open_connections_renew_their_token_and_ride_out_a_short_outage(
    table, microsoft, sink, dovecot, clock
):
    sign_in(table, microsoft)
    setup = mail_setup(table.site)
    mail = letter("Hello.")
    mail.add_alternative("<p>Hello.</p>", subtype="html")
    with closing(setup.transport()) as transport, open_mailbox(setup.imap) as mailbox:

        def send():
            transport.send(USER, "ana@example.org", mail.as_bytes(policy=SMTP), "1")

        send()
        dovecot.deliver(letter("Read an hour later."))
        *_older, arrival = mailbox.new_arrivals({}, datetime.now(UTC))[0]
        clock.shift(HOUR + MINUTE)
        assert b"Read an hour later." in mailbox.message(arrival)
        assert microsoft.renewals == 1
        send()

        microsoft.is_down = True
        clock.shift(57 * MINUTE)
        send()
        assert sign_in_trouble(table.site) is None
        clock.shift(5 * MINUTE)
        with pytest.raises(UnreachableError, match="Nothing has been revoked"):
            send()
        assert sign_in_trouble(table.site).problem == "unreachable"
        microsoft.is_down = False
        send()
    assert (len(sink.mails), microsoft.renewals, sign_in_trouble(table.site)) == (4, 2, None)


def test_a_rejected_token_is_replaced_once_and_never_repeated_in_an_error(
    table, microsoft, sink, monkeypatch
):
    sign_in(table, microsoft)
    setup = mail_setup(table.site)
    microsoft.access_tokens.clear()
    with open_mailbox(setup.imap):
        assert microsoft.renewals == 1
    monkeypatch.setattr(microsoft, "owner_of", lambda token: None)
    with pytest.raises(MailboxError, match="AUTHENTICATIONFAILED"), open_mailbox(setup.imap):
        pass
    with pytest.raises(UnreachableError, match=r"^535 5.7.3 Not valid: …$"):
        setup.transport().send(USER, USER, b"", "1")
    assert sink.endings_of_failures == [b"", b""]
    assert microsoft.renewals == 3


_RENEW = """
import sys, pathlib
from pbem.mail.oauth.account import MicrosoftAccount, MicrosoftApp, TokenStore
address, client_id, authority, folder = sys.argv[1:]
store = TokenStore(pathlib.Path(folder))
account = MicrosoftAccount(address, MicrosoftApp(client_id, authority), store)
old = account.grant()
assert "msal" not in sys.modules
print(flush=True)
input()
print(account.grant(rejected=old).access_token)
"""


def test_threads_and_processes_spend_a_refresh_token_once(make_table, settings, microsoft):
    account = sign_in(make_table(**settings), microsoft)
    old = account.grant()
    command = [sys.executable, "-c", _RENEW, USER, CLIENT_ID, microsoft.authority]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([*command, account.store.data_dir], **pipes) as other,
        ThreadPoolExecutor(5) as pool,
    ):
        other.stdout.readline()
        theirs = pool.submit(other.communicate, "\n")
        ours = {grant.access_token for grant in pool.map(account.grant, [old] * 4)}
        assert ours == {theirs.result()[0].strip()} != {old.access_token}
    assert microsoft.renewals == 1


def test_a_damaged_token_file_is_named(table, tmp_path):
    (tmp_path / "data" / FILE_NAME).write_text("Not a database, by any means. " * 9)
    with pytest.raises(SignInError, match=f"{FILE_NAME} cannot be used"):
        mail_setup(table.site).accounts[0].grant()
    assert sign_in_trouble(table.site).problem == "storage"


@pytest.mark.parametrize(
    ("url", "fault"),
    [
        (f"imap://me@example.org?client_id={CLIENT_ID}", "unencrypted"),
        (f"smtp://me@example.org?client_id={CLIENT_ID}", "unencrypted"),
        (f"imaps://me:secret@example.org?client_id={CLIENT_ID}", "no password"),
        (f"smtps://example.org?client_id={CLIENT_ID}", "needs a user"),
        ("imaps://me@example.org?client_id=pbem", "not like"),
    ],
)
def test_a_url_that_cannot_use_tokens_safely_is_refused(url, fault):
    with pytest.raises(ValueError, match=fault):
        (imap_server if url.startswith("imap") else smtp_server)(url)


def test_an_answer_longer_than_any_of_oauths_is_not_read(table, monkeypatch):
    monkeypatch.setattr("pbem.mail.oauth.session.MAX_ANSWER_BYTES", 50)
    with pytest.raises(SignInError, match="AnswerTooLarge"):
        mail_setup(table.site).accounts[0].begin_sign_in()
