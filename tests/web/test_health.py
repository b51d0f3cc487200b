"""`/healthz` tells whether the database takes writes, without making one for each probe."""

import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from pbem.services.operations.heartbeat import note_alive


def test_it_is_unwell_while_every_write_fails(empty_table, clock):
    site, probe, writes = empty_table.site, empty_table.new_browser(), []
    engine = site.database.engine
    event.listen(engine, "commit", writes.append)

    def statuses():
        return {probe.get("/healthz").status for _probe in range(5)}

    def read_only(connection, _record):
        connection.execute("PRAGMA query_only=ON")

    def break_or_mend(change):
        change(engine, "connect", read_only)
        site.database.close()

    note_alive(site)
    assert statuses() == {200} and len(writes) == 1

    break_or_mend(event.listen)
    with pytest.raises(OperationalError):
        note_alive(site, starting=True)
    assert statuses() == {503}
    break_or_mend(event.remove)
    clock.shift(3)
    assert statuses() == {200} and len(writes) == 2

    # Under `pbem web` only the workers fail, and we see just that their heartbeat has stopped.
    clock.shift(60)
    assert statuses() == {200} and len(writes) == 3
    break_or_mend(event.listen)
    clock.shift(60)
    assert statuses() == {503}
