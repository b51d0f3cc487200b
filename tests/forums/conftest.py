from contextlib import ExitStack

import pytest

from pbem.forums.http import GuardedClient
from tests.support.forum_server import LOOPBACK


@pytest.fixture
def web():
    return GuardedClient(LOOPBACK)


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda fake, **options: stack.enter_context(fake.running(**options))
