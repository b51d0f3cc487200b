"""A channel needs nothing but its class and a place in the wiring."""

from datetime import timedelta

from pbem.services.core.channel import Channel
from pbem.services.core.game import Game
from pbem.services.core.site import Job
from pbem.services.intake.submission import Policy, Submission
from pbem.services.intake.submit import submit
from pbem.services.notices.campaign import OrdersClosed, SubmissionAnswered


class Pigeons(Channel):
    def __init__(self):
        self.in_flight, self.may_land, self.heard = [], False, []

    def tasks(self):
        return {"land": self.land}

    def due_jobs(self, transaction):
        return [Job("land")] if self.in_flight and self.may_land else []

    def backlog(self, game, instant):
        return "unasked" if self.in_flight else "none"

    def deliver(self, notice):
        self.heard.append(type(notice))

    def land(self, site):
        with site.writing() as transaction:
            game, (text, sent_at) = Game.load(transaction, 1), self.in_flight.pop()
            policy = Policy(prose="refuse", proposes=False, mails="always")
            submit(game, game.seats["A1"], Submission(text=text, received_at=sent_at), policy)


def test_a_new_channel_brings_orders_gets_notices_and_holds_the_turn_open(table, clock):
    pigeons = Pigeons()
    table.site.parts = [*table.site.parts, pigeons]
    with table.site.reading() as transaction:
        pigeons.in_flight.append(("THRUST\nWe fly in.", transaction.now))
    clock.shift(timedelta(days=4))
    table.work()
    assert OrdersClosed not in pigeons.heard
    pigeons.may_land = True
    assert "We fly in." in table.last("marta", "review")
    assert pigeons.heard[:2] == [SubmissionAnswered, OrdersClosed]
