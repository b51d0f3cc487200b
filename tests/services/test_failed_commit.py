from contextlib import closing

import pytest
from sqlalchemy.exc import IntegrityError

from pbem.db.database import Database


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
