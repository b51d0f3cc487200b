import pytest
from sqlalchemy import select

from pbem.db.mail_tables import IncomingMail
from pbem.services.channels.mail import inbox

MESSAGE = b"From: ana@example.org\n\nREADY\n"
MBOX_LINE = b"From ana@example.net Mon Mar  1 18:00:00 2027\n"


@pytest.fixture(autouse=True)
def no_envelope_from_outside(monkeypatch):
    for name in ("SENDER", "RECIPIENT", "ORIGINAL_RECIPIENT"):
        monkeypatch.delenv(name, raising=False)


def stored(table):
    columns = select(
        IncomingMail.envelope_sender, IncomingMail.envelope_recipients, IncomingMail.raw
    )
    with table.site.reading() as transaction:
        return transaction.session.execute(columns).all()


def test_a_piped_order_waits_for_the_server(table, pbem):
    order = table.last("ana", "your orders").reply("THRUST\nWe set out.")
    assert pbem("mail", "deliver", input=order.as_bytes().replace(b"\r", b"")).exit_code == 0
    assert "We set out." in table.last("ana")


@pytest.mark.parametrize(
    ("options", "env", "prefix", "sender", "recipients"),
    [
        ([], {}, b"", None, []),
        (["--sender", "", "--recipient", "a@b"], {"SENDER": "x@y"}, b"", "", ["a@b"]),
        (
            [],
            {"SENDER": "", "RECIPIENT": "a@b", "ORIGINAL_RECIPIENT": "c@d"},
            MBOX_LINE,
            "",
            ["c@d", "a@b"],
        ),
        ([], {}, MBOX_LINE, "ana@example.net", []),
        (["--sender", "MAILER-DAEMON"], {}, b"", "", []),
    ],
)
def test_the_envelope(table, pbem, options, env, prefix, sender, recipients):
    pbem("mail", "deliver", *options, env=env, input=prefix + MESSAGE)
    assert stored(table) == [(sender, recipients, MESSAGE)]


@pytest.mark.parametrize(
    "raw",
    [b"", b"\n", MBOX_LINE, MESSAGE + b"x" * 11_000_000],
    ids=["empty", "blank", "mbox", "large"],
)
def test_what_can_never_be_taken_bounces(empty_table, pbem, raw):
    assert pbem("mail", "deliver", input=raw).exit_code == 65
    assert stored(empty_table) == []


def test_every_other_failure_is_temporary(empty_table, pbem, tmp_path, monkeypatch):
    def deliver(*options, **env):
        return pbem("mail", "deliver", *options, input=MESSAGE, env=env)

    assert deliver("--mistyped").exit_code == 75
    assert deliver(PBEM_SMTP_URL="nonsense").exit_code == 75
    assert deliver(PBEM_DATA_DIR=str(tmp_path / "mistyped")).exit_code == 75
    assert not (tmp_path / "mistyped").exists()
    monkeypatch.setattr(inbox, "Arriving", lambda *_mail: {}["a secret"])
    crash = deliver()
    assert crash.exit_code == 75
    assert "secret" not in crash.output
