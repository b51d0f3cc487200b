from contextlib import ExitStack

import pytest

from tests.support.threads import code_of, link, wait


@pytest.fixture
def table(make_table, clock):
    return make_table(forum_networks="127.0.0.1").create()


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda fake: stack.enter_context(fake.running())


@pytest.fixture
def joined(table, serve, clock):
    """A thread of that kind, in which Ana has posted her code."""

    def join(kind, fake, **more):
        forum = serve(fake)
        forum.write("zora", "THRUST\nFrom another game.")
        link(table, kind, forum, **more)
        forum.write("zora", f"Hello: {code_of(table, 'ana')}")
        wait(table, clock)
        return forum

    return join
