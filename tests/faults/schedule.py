"""Which fault comes next."""

from functools import partial

from tests.faults import forum, outside

# These wait for a mail or a request to strike at. The figure is how often each is in a round.
_AMBUSHES = {
    outside.HANGS_UP: 1,
    outside.STALLS: 1,
    outside.REFUSES: 2,
    forum.IS_DOWN: 1,
    forum.IS_SLOW: 1,
    forum.HANGS_UP: 2,
}


def rounds_of_faults(stack, chance):
    """Yields round after shuffled round, each with every kind."""

    def kill(*names):
        stack.kill(chance.choice(names), chance.uniform(0, 1))

    faults = [
        *[partial(kill, *stack.workers)] * 3,
        *[partial(kill, name) for name in ("web", "intake", "beat")],
        *[stack.flush_redis] * 2,
        lambda: stack.stop_redis(chance.uniform(0.1, 1)),
        stack.crash_postgres,
    ]
    # From the start, so that each strikes even in the shortest run.
    for kind, times in _AMBUSHES.items():
        stack.mischief.arm(kind)
        faults += [partial(stack.mischief.arm, kind)] * times
    while True:
        yield chance.sample(faults, len(faults))
