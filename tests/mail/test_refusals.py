import pytest

from pbem.mail.refusals import refusal


@pytest.mark.parametrize(
    ("step", "answer", "fault", "permanent"),
    [
        (
            "RCPT",
            "550 5.1.1 <relay@example.org>: User unknown in relay recipient table",
            "recipient",
            True,
        ),
        ("RCPT", "550 <relay@example.org> no such user", "recipient", True),
        ("RCPT", "552 5.2.2 Mailbox over quota", "recipient", True),
        ("RCPT", "450 4.1.2 Domain not found", "recipient", False),
        ("RCPT", "554 5.7.1 Relay access denied", "host", False),
        ("RCPT", "454 4.7.1 Relay access denied", "host", False),
        ("RCPT", "550 relay not permitted", "host", False),
        ("RCPT", "550 5.1.0 Sender address rejected: User unknown", "host", False),
        ("RCPT", "530 Must issue STARTTLS first", "host", False),
        ("RCPT", "421 Closing", "host", False),
        ("DATA", "550 5.4.5 Daily sending quota exceeded", "host", False),
        ("DATA", "554 5.2.0 SubmissionQuotaExceededException", "host", False),
        ("DATA", "550 5.7.26 Unauthenticated mail", "host", False),
        ("DATA", "552 5.3.4 Message size exceeds fixed limit", "message", True),
        ("DATA", "554 Message rejected: Email address is not verified.", "host", False),
        ("RCPT", "550 Unverified address", "recipient", True),
        ("DATA", "554 Rejected", "message", True),
        ("DATA", "451 Try later", "message", False),
    ],
)
def test_whose_fault_it_is(step, answer, fault, permanent):
    refused = refusal(int(answer[:3]), answer[4:], "relay@example.org", to_rcpt=step == "RCPT")
    assert (refused.fault, refused.permanent, str(refused)) == (fault, permanent, answer)
