from contextlib import closing, suppress

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, select
from sqlalchemy.exc import IntegrityError

from pbem.db.chain_tables import JournalEntry
from pbem.db.database import Database
from pbem.db.tables import Base, Campaign
from pbem.record.chain import GENESIS, next_hash
from pbem.rulesets import ruleset_named


def test_the_migrations_build_exactly_the_models(either_database, tmp_path):
    database = Database(either_database or f"sqlite:///{tmp_path}/pbem.sqlite")
    with closing(database):
        database.migrate()
        with database.engine.connect() as connection:
            context = MigrationContext.configure(connection, opts={"compare_server_default": True})
            assert compare_metadata(context, Base.metadata) == []
            # Alembic does not compare primary keys.
            for name, table in Base.metadata.tables.items():
                built = inspect(connection).get_pk_constraint(name)["constrained_columns"]
                assert built == table.primary_key.columns.keys()


def test_sqlite_commits_durably(empty_table):
    with suppress(ZeroDivisionError), empty_table.site.database.writing(lightly=True):
        raise ZeroDivisionError
    with empty_table.site.database.engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2


def test_the_journal_is_a_chain_that_replays_to_the_stored_position(table):
    table.reach_turn_two().say("berta", "DD #2\nIt will not board.")
    with table.site.database.reading() as session:
        campaign = session.scalar(select(Campaign))
        rows = session.scalars(select(JournalEntry).order_by(JournalEntry.number)).all()
    rules, head = ruleset_named(campaign.ruleset), GENESIS
    position = rules.load_position(rows[0].entry["position"])
    for row in rows:
        assert row.hash == (head := next_hash(head, row.entry))
        if row.entry["kind"] == "game":
            position = rules.apply(position, rules.load_event(row.entry["event"]))
    assert (position.as_json(), head) == (campaign.position, campaign.journal_head)
    assert len(position.arguments) == 1


@pytest.mark.parametrize("lightly", [False, True])
def test_sqlite_writes_again_after_a_commit_that_it_refused(tmp_path, lightly):
    with closing(Database(f"sqlite:///{tmp_path}/pbem.sqlite")) as database:
        with database.writing_rows() as connection:
            connection.exec_driver_sql(
                "CREATE TABLE t (id INTEGER PRIMARY KEY,"
                " parent REFERENCES t DEFERRABLE INITIALLY DEFERRED)"
            )
        with pytest.raises(IntegrityError), database.writing_rows(lightly) as connection:
            connection.exec_driver_sql("INSERT INTO t VALUES (1, 9)")
        with database.writing_rows(lightly) as connection:
            connection.exec_driver_sql("INSERT INTO t VALUES (2, NULL)")
        with database.writing_rows() as connection:
            assert connection.exec_driver_sql("SELECT id FROM t").scalars().all() == [2]
            assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2
