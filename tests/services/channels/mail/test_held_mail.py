from datetime import timedelta

from tests.support.mails import address
from tests.support.table import DESK, HOME

ELSEWHERE = "ana@elsewhere.example"


def test_the_arbiter_accepts_a_mail_from_another_address(table):
    held, notice = table.answers(table.last("ana").reply("THRUST\nWe set out.", From=ELSEWHERE))
    assert ELSEWHERE in held
    assert "held for the arbiter" in notice
    table.say("marta", "ACCEPT 1")
    assert "Thrust #1 [Recorded]" in table.last("ana")
    assert "No held mail has the number 1" in table.say("marta", "ACCEPT 1")
    assert not [mail for mail in table.mails() if mail.to == ELSEWHERE]


def test_a_discarded_mail_does_nothing(table):
    table.answers(table.last("ana").reply("THRUST\nWe set out.", From=ELSEWHERE))
    assert "We set out." not in table.browser("marta").get(DESK).press("Discard")


def test_held_mail_counts_by_when_it_came_until_the_roll(table, clock):
    table.reach_turn_two().say("berta", "PASS")
    call = table.last("bruno")
    table.answers(call.reply("PARRY #1\nIn time.", From=ELSEWHERE))
    clock.shift(timedelta(days=3, minutes=1))
    assert "Held mail 1" in table.last("marta", "Turn 2 awaits")
    table.answers(call.reply("THRUST\nToo late.", From=ELSEWHERE))
    receipt = table.say("marta", "ACCEPT 1\nACCEPT 2")
    assert "Parry #3 · Bruno (Clerk Dimsey):\n    In time." in receipt
    assert "after orders had closed" in table.last("bruno")


def test_held_mail_shows_the_arbiter_no_link_token_or_team_talk(table):
    call = table.last("ana")
    wrapped = f"On Monday, pbem\n<{call.message['Reply-To']}>\nwrote this, {call.links[0]}"
    table.answers(call.reply(f"THRUST\nWe set out. {wrapped}\nTEAM\nA whisper.", From=ELSEWHERE))
    for seen in (table.last("marta").text, table.browser("marta").get(DESK).text):
        assert "We set out." in seen
        for secret in ("A whisper.", call.message["Reply-To"][5:29], call.links[0][30:60]):
            assert secret not in seen


def test_a_mail_that_cannot_be_decoded_is_held_with_the_cause(table):
    reply = table.last("ana").reply("")
    reply.set_content("EMPUJAR\nCruzamos el río.", charset="latin-1")
    reply.set_param("charset", "utf-8")
    held, notice = table.answers(reply)
    assert all("cannot be read as utf-8" in mail for mail in (held, notice))
    assert "ACCEPT" not in held
    assert "Held mail" not in table.browser("marta").get(DESK).press("Discard")


def bounce_of(mail, action="failed", status="5.1.1", recipient=None):
    headers = mail.raw.partition(b"\r\n\r\n")[0].decode()
    return (
        "From: MAILER-DAEMON@example.org\nTo: pbem@localhost\nSubject: Report\n"
        'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\n\n'
        "--b\nContent-Type: text/plain\n\nAbout your mail.\n"
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.org\n\n"
        f"Final-Recipient: rfc822; {recipient or mail.to}\nAction: {action}\nStatus: {status}\n\n"
        f"--b\nContent-Type: text/rfc822-headers\n\n{headers}\n\n--b--\n"
    ).encode()


def test_a_bounce_shows_to_the_arbiter_and_the_player_alone(table, clock):
    call = table.last("ana")
    assert not table.answers(bounce_of(call, "delayed", "4.4.1"))
    (told,) = table.answers(bounce_of(call, recipient="forwarded@example.net"))
    assert (told.to, told.subject) == (
        address("marta"),
        "[The Last Ferry] Mail is not reaching Ana",
    )
    assert not table.answers(bounce_of(call))
    assert "Mail is not reaching: Ana" in table.browser("marta").get(DESK)
    assert "not reaching ana@example.org" in table.browser("ana").get(HOME)
    assert "reaching" not in table.browser("abel").get(HOME)

    table.say("ana", "STATUS")
    assert "reaching" in table.browser("ana").get(HOME)
    table.say("ana", "STATUS")
    assert "reaching" not in table.browser("ana").get(HOME)


def test_an_address_changes_only_with_the_link_and_the_session(table):
    ana, call = table.browser("ana"), table.last("ana")
    ana.get("/settings").press("confirm", {"email": "Nueva@example.org"})
    link = table.last("nueva").links[0]
    assert table.new_browser().get(link).status == 401
    assert table.browser("abel").get(link).status == 404
    assert "nueva@example.org" in ana.get(link).press("Yes")
    assert "nueva@example.org" in table.last("ana", "has changed")

    assert "has expired" in table.new_browser().get(call.links[0])
    assert "held for the arbiter" in table.answers(call.reply("PASS"))[-1]
    (receipt,) = table.answers(call.reply("PASS", From=address("nueva")))
    assert receipt.to == address("nueva")
