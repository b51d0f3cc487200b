import errno
import gzip
import json
import shutil
from contextlib import closing

import pytest
from sqlalchemy import func, inspect, select, text

from pbem.db import backup as saving
from pbem.db import database as databases
from pbem.db.database import Database
from pbem.db.tables import Base, Person
from pbem.db.versions import revision_of
from pbem.resources import MIGRATIONS
from pbem.services.accounts.people import allow_creation
from tests.db.make_release import RELEASES, fill
from tests.support.table import HOME, Table

KINDS = ["sqlite", "postgresql"]
SAMPLE = min(RELEASES.glob("*.backup"))


class Host:
    """A data folder and a database, neither of which holds anything yet."""

    def __init__(self, pbem, folder, url):
        self._pbem, self.folder, self.url, self.tables = pbem, folder, url, []

    def run(self, *arguments, **variables):
        variables |= {"PBEM_DATA_DIR": str(self.folder), "PBEM_DATABASE_URL": self.url}
        return self._pbem(*arguments, env=variables)

    def must(self, *arguments, **variables):
        result = self.run(*arguments, **variables)
        assert result.exit_code == 0, result.output

    def refusal(self, *arguments, **variables):
        result = self.run(*arguments, **variables)
        assert result.exit_code == 2, result.output
        return result.stderr

    def open(self):
        self.tables.append(Table(self.folder, database_url=self.url))
        return self.tables[-1]

    def is_untouched(self):
        if self.url:
            with closing(Database(self.url)) as database:
                assert inspect(database.engine).get_table_names() == []
        return not self.folder.exists()


@pytest.fixture
def host(request, pbem, tmp_path, clock):
    hosts = []

    def make(kind="sqlite"):
        url = request.getfixturevalue("postgres").new_database() if kind == "postgresql" else None
        hosts.append(Host(pbem, tmp_path / f"host-{len(hosts)}", url))
        return hosts[-1]

    yield make
    for table in (table for made in hosts for table in made.tables):
        table.site.database.close()


def every_row(table):
    """All but the mark that a restore leaves on campaigns in play."""
    with table.site.database.reading() as session:
        return {
            name: session.execute(
                select(*(c for c in t.c if c.name != "restored")).order_by(*t.primary_key)
            ).all()
            for name, t in Base.metadata.tables.items()
        }


@pytest.mark.parametrize("kind", KINDS)
def test_a_site_moves_to_either_database(host, kind, tmp_path):
    source = host(kind)
    old = fill(source.open())
    source.must("backup", file := tmp_path / "saved")
    assert file.stat().st_mode & 0o777 == 0o600
    rows = every_row(old)
    assert [name for name in rows if not rows[name]] == []
    call, link, erased = old.last("ana", "Turn 3"), old.mails("ana")[0].links[0], old.mails("zoe")
    client = old.app.test_client()
    with client.session_transaction() as session:
        session["proof"] = "of the old key"

    for target in map(host, KINDS):
        target.must("restore", file)
        assert {path.stat().st_mode & 0o077 for path in target.folder.glob("**/*")} == {0}
        new = target.open()
        assert every_row(new) == rows
        assert "[Recorded]" in new.answers(call.reply("PARRY #4\nThe tent is gone."))[0]
        ana = new.new_browser()
        ana.sign_in(link)
        assert "The tent is gone." in ana.get(f"{HOME}/orders")
        returning = new.app.test_client()
        returning.set_cookie(*next((c.key, c.value) for c in client._cookies.values()))
        with returning.session_transaction() as session:
            assert session["proof"] == "of the old key"

        allow_creation(new.site, "newcomer@example.org", True)
        # The highest id went with the erased account.
        assert every_row(new)["people"][-1].id > rows["people"][-1].id + 1
        assert new.new_browser().get(erased[0].links[0]).status == 404


@pytest.mark.parametrize("kind", KINDS)
def test_a_backup_is_one_snapshot_and_holds_up_no_writer(host, kind, tmp_path, monkeypatch):
    source, target = host(kind), host()
    table = source.open().create()
    before, section = every_row(table), saving._section

    def after_an_order(connection, read):
        if read.name == "seats":
            assert "[Recorded]" in table.say("ana", "THRUST\nMeanwhile.")
        return section(connection, read)

    monkeypatch.setattr(saving, "_section", after_an_order)
    source.must("backup", tmp_path / "saved")
    target.must("restore", tmp_path / "saved")
    assert every_row(target.open()) == before != every_row(table)


def test_a_backup_never_overwrites_and_is_whole_or_absent(host, tmp_path, monkeypatch):
    source, shelf = host(), tmp_path / "shelf"
    assert "no such database" in source.refusal("backup", shelf / "a")
    assert source.is_untouched()
    source.open()
    assert "No such file" in source.refusal("backup", shelf / "a")
    shelf.mkdir()
    (shelf / "a").write_text("older")
    assert "never overwritten" in source.refusal("backup", shelf / "a")

    def full_disk(*_arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(saving, "_rows", full_disk)
    assert "No space left" in source.refusal("backup", shelf / "b")
    (source.folder / "secret-key").unlink()
    assert "no secret key" in source.refusal("backup", shelf / "b")
    assert {path.name: path.read_text() for path in shelf.iterdir()} == {"a": "older"}


@pytest.mark.parametrize("kind", KINDS)
def test_restore_takes_empty_tables_but_refuses_any_data(host, kind):
    target = host(kind)
    table = target.open()
    (target.folder / "secret-key").unlink()
    allow_creation(table.site, "first@example.org", True)
    before = every_row(table)
    assert "not empty" in target.refusal("restore", SAMPLE)
    assert every_row(table) == before
    assert not (target.folder / "secret-key").exists()
    with table.site.database.writing() as session:
        for each in reversed(Base.metadata.sorted_tables):
            session.execute(each.delete())
    target.must("restore", SAMPLE)
    assert len(every_row(target.open())["campaigns"]) == 3


def test_restore_refuses_another_key(host, tmp_path):
    target, other = host(), "k" * 20 + "0123456789abcdef" * 3
    assert "PBEM_SECRET_KEY: this key is not" in target.refusal(
        "restore", SAMPLE, PBEM_SECRET_KEY=other
    )
    assert target.is_untouched()
    target.folder.mkdir()
    (target.folder / "secret-key").write_text(other)
    assert "secret-key: this key is not" in target.refusal("restore", SAMPLE)
    assert [path.read_text() for path in target.folder.iterdir()] == [other]


def test_a_key_from_the_environment_is_the_one_that_is_saved(host, tmp_path):
    source, target, key = host(), host(), "k" * 20 + "0123456789abcdef" * 3
    source.open()
    source.must("backup", tmp_path / "saved", PBEM_SECRET_KEY=key)
    target.must("restore", tmp_path / "saved", PBEM_SECRET_KEY=key)
    assert target.open().site.secret_key == key


def edited(edit):
    lines = [json.loads(line) for line in gzip.decompress(SAMPLE.read_bytes()).splitlines()]
    return gzip.compress("".join(json.dumps(line) + "\n" for line in edit(lines)).encode(), 1)


def spoilt_backups():
    whole = SAMPLE.read_bytes()
    yield b"", "cut short"
    yield b"slug: last-ferry\n", "not a pbem backup"
    yield whole[: len(whole) // 2], "cut short"
    yield whole[:-1], "cut short"
    yield whole[:-6] + bytes([whole[-6] ^ 1]) + whole[-5:], "CRC"
    yield whole + whole, "after its end"
    yield edited(lambda lines: lines[:-1]), "cut short"
    yield edited(lambda lines: lines[:-2] + lines[-1:]), "rows are missing"
    yield edited(lambda lines: lines[:3] + lines[2:]), "a row of campaigns is damaged"
    yield edited(lambda lines: [lines[0], {"rows": 0}]), "lacks the table"
    yield edited(lambda lines: [lines[0] | {"revision": "9999"}, *lines[1:]]), "newer pbem"
    yield edited(lambda lines: [lines[0] | {"pbem_backup": 2}, *lines[1:]]), "newer pbem"


@pytest.mark.parametrize("kind", KINDS)
def test_a_spoilt_backup_is_refused_and_leaves_nothing(host, kind, tmp_path):
    target, file = host(kind), tmp_path / "spoilt"
    assert "No such file" in target.refusal("restore", file)
    for content, cause in spoilt_backups():
        file.write_bytes(content)
        refusal = target.refusal("restore", file)
        assert f"{file}: " in refusal
        assert cause in refusal
        assert target.is_untouched(), cause


LATER = """
from alembic import op

revision, down_revision = "later", {head!r}

def upgrade():
    op.execute("ALTER TABLE notes RENAME COLUMN text TO words")
    op.execute("UPDATE notes SET words = upper(words)")
"""


@pytest.mark.parametrize("kind", KINDS)
def test_a_later_release_loads_a_backup_and_then_migrates_it(host, kind, tmp_path, monkeypatch):
    target = host(kind)
    with host().open().site.database.engine.connect() as connection:
        head = revision_of(connection)
    later = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    (later / "versions" / "later.py").write_text(LATER.format(head=head))
    monkeypatch.setattr(databases, "MIGRATIONS", later)
    target.must("restore", SAMPLE)
    with target.open().site.database.reading() as session:
        assert session.scalar(text("SELECT words FROM notes")) == "A WHISPER."
        assert session.scalar(select(func.count(Person.id))) == 10
