"""Every release's data must open whole in every later one."""

import gzip
import re
import sqlite3
from contextlib import closing
from datetime import timedelta
from importlib.metadata import version

import pytest
from sqlalchemy import func, select

from pbem.db.backup_file import BackupReader
from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Base
from pbem.services.channels.mail.bundles import Bodies
from pbem.services.channels.mail.setup import mail_setup
from tests.db.make_release import RELEASES
from tests.support.mails import address, letter
from tests.support.table import DESK, HOME, ORDERS, Table

NAMES = sorted(path.stem for path in RELEASES.glob("*.backup"))
PAGES = {
    "ana": ["/", "/settings", HOME, ORDERS, f"{HOME}/room", f"{HOME}/turns/2", f"{HOME}/chronicle"],
    "eva": ["/c/night-shift/orders", "/c/night-shift/turns/2"],
    "marta": [DESK, f"{HOME}/facts", f"{HOME}/seats", f"{HOME}/pictures/1", "/c/next-ferry"],
}


def contents(release):
    with (RELEASES / f"{release}.backup").open("rb") as file:
        backup = BackupReader(file)
        return backup.header, {section.table: len(list(rows)) for section, rows in backup.tables()}


def unpack(release, folder):
    """The data folder as that release left it."""
    folder.mkdir()
    (folder / "secret-key").write_text(contents(release)[0].secret_key)
    with closing(sqlite3.connect(folder / "pbem.sqlite")) as database:
        script = gzip.decompress((RELEASES / f"{release}.sql.gz").read_bytes())
        database.executescript(script.decode())


def test_this_release_has_a_fixture():
    assert version("pbem") in NAMES


@pytest.mark.parametrize("release", NAMES)
def test_a_fixture_has_something_in_every_table(release):
    assert [name for name, count in contents(release)[1].items() if not count] == []


@pytest.mark.parametrize("release", NAMES)
@pytest.mark.parametrize("kept_as", ["database", "backup"])
def test_a_release_opens_whole(release, kept_as, either_database, pbem, tmp_path, clock):
    clock.shift(timedelta(hours=1))
    data, backup = tmp_path / "data", RELEASES / f"{release}.backup"
    if kept_as == "database":
        unpack(release, data)
        if either_database:
            backup = tmp_path / "moving"
            assert pbem("backup", backup).exit_code == 0
    if kept_as == "backup" or either_database:
        result = pbem("restore", backup, env={"PBEM_DATABASE_URL": either_database})
        assert result.exit_code == 0, result.output
    table = Table(data, database_url=either_database)
    with closing(table.site.database):
        check_whole(table, release)


def check_whole(table, release):
    with table.site.database.reading() as session:
        for name, count in contents(release)[1].items():
            rows = session.scalar(select(func.count()).select_from(Base.metadata.tables[name]))
            assert rows == count, name
        old = session.scalars(select(OutgoingMail).order_by(OutgoingMail.id)).all()
        texts = {mail: Bodies(session).text(mail) for mail in old}
    invitation = {name: next(m for m in old if m.recipient == address(name)) for name in PAGES}

    for name, pages in PAGES.items():
        browser = table.new_browser()
        browser.sign_in(re.search(r"http://\S+", texts[invitation[name]])[0])
        assert {page: browser.get(page).status for page in pages} == dict.fromkeys(pages, 200)
    marta = browser
    assert "The ferryman is our cousin." in marta.get(f"{HOME}/turns/2")
    # An upgrade must not turn on a quiet time that its players never heard of.
    quiet_time = "off" if release == "0.1.0" else ""
    assert marta.get(f"{HOME}/settings").fields()["quiet_time"] == quiet_time
    threads = marta.get(f"{HOME}/threads")
    assert "May I play?" in threads
    # Its forums are long gone, and the turn would wait for them.
    while "Unlink" in threads:
        threads = threads.press("Unlink").expect(200)

    reply_to = mail_setup(table.site).address.reply_to(invitation["ana"].token)
    order = letter("PARRY #4\nThe tent is gone.", From=address("ana"), To=reply_to)
    assert "[Recorded]" in table.answers(order)[0]
    marta.get(DESK).press("Close orders now")
    table.roll({"strength.5": "average", "scope.5": "c"})
    assert "The tent is gone." in table.publish()
    assert len(table.verified().seals) >= 3
