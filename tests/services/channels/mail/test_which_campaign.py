from datetime import timedelta

import pytest

from tests.support.mails import opened

PLAN = "We bribe the ferryman."


@pytest.fixture
def digest(table, clock):
    """Ana's, with a team note from The Last Ferry and a duty in Second Story."""
    table.say("ana", "PASS\nDIGEST daily 20")
    table.say("abel", "TEAM\nAny ideas?")
    table.create(slug="second", title="Second Story")
    clock.shift(timedelta(hours=3))
    return table.last("ana", "digest")


def notes(table):
    return [mail.subject for mail in table.mails("abel") if PLAN in mail]


@pytest.mark.parametrize("choice", ["1", "1.\n\nThanks!", "the last ferry"])
def test_the_writer_is_asked_and_the_words_go_where_they_say(table, digest, choice):
    assert "Reply to this mail" not in digest
    (question,) = table.answers(digest.reply(f"TEAM\n{PLAN}"))
    assert (question.to, PLAN in question, notes(table)) == (digest.to, True, [])
    assert "[Sent]" in table.say("ana", choice)
    assert notes(table) == ["[The Last Ferry] Team note from Ana"]

    (refusal,) = table.answers(question.reply("2"))
    assert "has already gone" in refusal
    assert len(notes(table)) == 1


def test_a_button_chooses_and_an_order_counts(table, digest):
    (question,) = table.answers(digest.reply(f"THRUST\n{PLAN}"))
    (receipt,) = table.answers(opened(question))
    assert all(words in receipt for words in ("Second Story", "[Recorded]", PLAN))


def test_an_unclear_choice_is_asked_again_and_not_for_ever(table, digest):
    table.answers(digest.reply(f"TEAM\n{PLAN}"))
    for unclear in ("yes", "3", "1 or 2"):
        assert PLAN in table.say("ana", unclear)
    assert notes(table) == []
    table.say("ana", "2")
    assert notes(table) == ["[Second Story] Team note from Ana"]

    before = len(table.mails("ana"))
    table.answers(digest.reply("I am away until Monday, and read no mail."))
    for _again in range(6):
        table.answers(table.last("ana").reply("I am away until Monday, and read no mail."))
    assert len(table.mails("ana")) - before == 3


def test_only_the_writer_can_choose(table, digest):
    (question,) = table.answers(digest.reply(f"TEAM\n{PLAN}"))
    table.answers(question.reply("1", From="berta@example.org"))
    table.answers(question.reply("1", From="someone@example.net"))
    assert notes(table) == []


def test_words_from_another_address_are_kept(table, digest):
    (notice,) = table.answers(digest.reply(f"TEAM\n{PLAN}", From="ana@elsewhere.example"))
    assert notice.to == digest.to
    assert PLAN in table.new_browser().sign_in(notice.links[0])


def test_leaving_the_digest_needs_no_campaign(table, digest):
    assert "[Recorded]" in table.answers(digest.reply("DIGEST off"))[0]


def test_an_order_for_a_turn_that_has_passed_is_not_taken_for_the_next(table, digest):
    (question,) = table.answers(digest.reply(f"THRUST\n{PLAN}"))
    for _turn in range(2):
        table.say("marta", "CLOSE", subject="[The Last Ferry]")
        table.say("marta", "CLOSE", subject="[The Last Ferry]")
        table.say("marta", "PUBLISH", subject="[The Last Ferry]")
    receipt = table.answers(question.reply("1"))[-1]
    assert "Turn 3" in receipt
    assert PLAN in receipt
    assert "[Recorded]" not in receipt


def test_a_digest_of_one_campaign_needs_no_question(table, digest, clock):
    table.say("abel", "TEAM\nStill no ideas?", subject="[Second Story]")
    clock.shift(timedelta(days=1))
    table.say("ana", f"TEAM\n{PLAN}", subject="digest")
    assert notes(table) == ["[Second Story] Team note from Ana"]
