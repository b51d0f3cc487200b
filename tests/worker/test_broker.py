import threading
from types import SimpleNamespace

import pytest
import redis

from pbem.services.core.site import Job
from pbem_worker.broker import BrokerError, Publisher
from pbem_worker.waking import wake_through
from tests.support.server import eventually
from tests.support.stores import Redis

DEADLINES = [Job("close_orders", campaign_id) for campaign_id in range(1, 51)]


@pytest.fixture
def broker():
    with Redis().running() as running:
        yield running


def waiting(broker):
    with redis.Redis.from_url(broker.url) as client:
        return [client.llen(queue) for queue in ("game", "inbox", "mail", "sweep")]


def test_what_is_queued_already_is_not_queued_again_until_it_is_lost(broker):
    def ask(publisher):
        publisher.send_sweep()
        publisher.send_due([Job("read_mail"), *DEADLINES])
        publisher.send(Job("read_mail"))
        publisher.send(Job("send_mail"))

    first, second = Publisher(broker.url), Publisher(broker.url)
    for publisher in (first, second, first):
        ask(publisher)
    assert waiting(broker) == [50, 1, 1, 1]
    first.send(Job("roll", 99))
    assert waiting(broker) == [51, 1, 1, 1]

    broker.flush()
    ask(first)
    assert waiting(broker) == [50, 1, 1, 1]

    broker.stop()
    with pytest.raises(BrokerError):
        ask(first)
    broker.start()
    ask(first)
    assert waiting(broker) == [50, 1, 1, 1]


def test_waking_does_not_wait_for_a_broker_that_hangs(broker, monkeypatch):
    send, asked, answering = Publisher.send, threading.Event(), threading.Event()

    def hang_then_send(publisher, job):
        asked.set()
        answering.wait(30)
        send(publisher, job)

    monkeypatch.setattr(Publisher, "send", hang_then_send)
    site = SimpleNamespace()
    wake_through(site, broker.url)
    site.wake(Job("read_mail"))
    assert asked.wait(30)
    assert waiting(broker) == [0, 0, 0, 0]
    answering.set()
    eventually(lambda: waiting(broker) == [0, 1, 0, 0], "the job to reach its queue")
