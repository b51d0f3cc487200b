import pytest

from pbem.services.core.site import Job
from pbem_worker.broker import BrokerError
from pbem_worker.reruns import Reruns

READ = Job("read_mail")


def test_a_queued_or_running_task_gets_no_message_and_misses_no_call():
    published, runs = [], []
    reruns = Reruns(published.append)

    def read():
        runs.append(len(published))
        for _mail in range(3 if len(runs) == 1 else 0):
            reruns.wake(READ)

    for job in (READ, READ, Job("roll", 1), Job("roll", 1)):
        reruns.wake(job)
    reruns.repeating(READ.task, read)()
    assert runs == [3, 3]
    reruns.wake(READ)
    assert published == [READ, Job("roll", 1), Job("roll", 1), READ]


def test_a_job_that_could_not_be_published_is_not_taken_for_queued():
    def refuse(_job):
        raise BrokerError

    reruns = Reruns(refuse)
    for _try in range(2):
        with pytest.raises(BrokerError):
            reruns.wake(READ)
