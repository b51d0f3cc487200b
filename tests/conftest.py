import gc
import os
import shutil
from contextlib import closing
from datetime import UTC, datetime

import pytest
import time_machine
from click.testing import CliRunner
from hypothesis import settings
from playwright.sync_api import sync_playwright

from pbem.cli import main
from pbem.db.database import Database
from tests.support.server import Sink, needs
from tests.support.stores import Postgres
from tests.support.table import Table

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--all-on-postgresql", action="store_true", help="run every service test twice"
    )


def pytest_collection_finish():
    # The collector would otherwise walk every imported module thousands of times.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("PBEM_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PBEM_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pytest.fixture
def clock():
    with time_machine.travel(datetime(2027, 3, 1, 18, 0, tzinfo=UTC)) as traveller:
        yield traveller


@pytest.fixture
def database_url():
    """None is SQLite in the data folder. The service tests run on PostgreSQL too."""


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    """An empty database to copy, which is quicker than migrating one for each test."""
    path = tmp_path_factory.mktemp("migrated") / "pbem.sqlite"
    path.touch(mode=0o600)
    with closing(Database(f"sqlite:///{path}")) as database:
        database.migrate()
    return path


@pytest.fixture
def make_table(tmp_path, database_url, migrated_sqlite):
    tables = []

    def make(**settings):
        if not (database_url or (tmp_path / "data").exists()):
            (tmp_path / "data").mkdir(mode=0o700)
            shutil.copy(migrated_sqlite, tmp_path / "data")
        tables.append(Table(tmp_path / "data", database_url=database_url, **settings))
        return tables[-1]

    yield make
    for table in tables:
        table.site.database.close()


@pytest.fixture
def empty_table(make_table, clock):
    return make_table()


@pytest.fixture
def table(empty_table):
    """The example campaign, with turn 1 open."""
    return empty_table.create()


@pytest.fixture
def sink():
    with Sink().running() as running:
        yield running


@pytest.fixture
def pbem():
    return lambda *arguments, **options: CliRunner().invoke(
        main, list(map(str, arguments)), catch_exceptions=False, **options
    )


@pytest.fixture(scope="module")
def chromium():
    path = needs("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def postgres():
    with Postgres().running() as running:
        yield running
