"""A bulletin is owed with the change that causes it, and drawn after the commit."""

import pytest
from sqlalchemy.exc import OperationalError

from pbem.services.channels.forums import bulletins, dispatches
from pbem.services.channels.mail import mailings
from pbem.services.channels.mail.trouble import stuck_mail
from pbem.services.core.game import Game
from pbem.services.turn import lifecycle
from tests.support.forums import FakeDiscourse
from tests.support.threads import link, wait


def test_posts_tell_what_was_true_in_order_and_one_that_fails_is_told_of(
    table, serve, clock, monkeypatch
):
    forum, render, drawn = serve(FakeDiscourse()), bulletins.render_posts, []
    link(table, "discourse", forum)
    table.say("ana", "THRUST\nWe hire the ferry.")
    table.close()
    wait(table, clock, 2, steps=4)
    before = len(forum.received)

    def counted(template, *rest):
        drawn.append(template)
        return render(template, *rest)

    monkeypatch.setattr(bulletins, "render_posts", counted)
    with table.site.writing() as transaction:
        game = Game.load(transaction, "last-ferry")
        lifecycle.publish(game)
        lifecycle.go_back(game, True, game.store("A slip of mine."))
    assert drawn == ["reports/bulletins/notice.j2"]
    wait(table, clock, 3, steps=6)
    report, call, going_back, call_again = forum.received[before:]
    assert ("We hire the ferry" in report, "A slip" in report) == (True, False)
    assert ("Turn 2" in call, "gone back" in going_back, "Turn 1" in call_again) == (True,) * 3

    monkeypatch.setitem(dispatches._BULLETINS, "report", lambda *_arguments: 1 / 0)
    table.say("ana", "THRUST\nWe swim.")
    table.close()
    table.publish()
    wait(table, clock, 2, steps=4)
    assert table.mails("marta", "failed to write a post")
    assert "Turn 2" in forum.received[-1]


@pytest.mark.parametrize("drawer", [dispatches, mailings])
def test_a_database_that_fails_during_the_drawing_only_delays_it(
    table, serve, clock, monkeypatch, drawer
):
    def database_is_down(*_arguments):
        raise OperationalError("SELECT", {}, ConnectionError())

    forum = serve(FakeDiscourse())
    link(table, "discourse", forum)
    table.say("ana", "THRUST\nWe hire the ferry.")
    table.close()
    with table.site.writing() as transaction:
        lifecycle.publish(Game.load(transaction, "last-ferry"))
    with monkeypatch.context() as patch:
        patch.setattr(drawer, "game_at", database_is_down)
        with pytest.raises(OperationalError):
            wait(table, clock)
    assert stuck_mail(table.site) == []
    wait(table, clock, 3, steps=6)
    assert sum("Dice secret" in post for post in forum.received) == 1
    assert len(table.mails("ana", "Turn 1: the report")) == 1
