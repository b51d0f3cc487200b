"""The backups that the server makes by itself, and going back to one."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from alembic import command

from pbem.cli.operator import host_lines
from pbem.config import Settings
from pbem.db import backup as saving
from pbem.db.database import Database
from pbem.db.versions import revision_of
from pbem.services.accounts.people import allow_creation, creators
from pbem.services.operations import backups
from pbem.services.operations.admission import operator_link
from pbem.services.operations.backup_folder import BackupFolder, Occasion, backup_folder
from pbem.wiring import open_site
from tests.db.test_releases import contents, unpack
from tests.support.table import HOME, Table


def kept(folder):
    return Counter(backup.occasion for backup in folder.backups())


def test_only_a_new_day_pushes_a_backup_out(make_table, clock):
    table = make_table(backup_days=2)
    site, folder = table.site, backup_folder(table.site)
    for _restart in range(3):
        backups.back_up_if_due(site)
    (first,) = folder.backups()
    assert [path.stat().st_mode & 0o077 for path in (folder.path, first.path)] == [0, 0]
    shutil.copy(first.path, folder.path / f"pbem-{first.path.name}")
    (folder.path / "killed.backup.x.part").touch()
    for _click in range(6):
        backups.make_backup(folder, site.database, site.secret_key, Occasion.ON_REQUEST)
    clock.shift(timedelta(days=20))
    backups.back_up_if_due(site)
    assert kept(folder) == {"daily": 2, "on-request": 5, "brought": 1}
    clock.shift(timedelta(hours=15))
    backups.back_up_if_due(site)
    assert kept(folder) == {"daily": 2, "brought": 1}
    assert len(list(folder.path.iterdir())) == 3


def test_people_are_told_how_long_backups_keep_them(make_table, clock):
    table = make_table(backup_days=12).create()
    table.new_browser().get("/settings").expect(401).press("", {"email": "ana@example.org"})
    settings = table.new_browser().sign_in(table.last("ana").links[0])
    assert "backups for up to 12 days" in settings
    assert "backups for up to 12 days" in settings.press("Yes: Delete")


def test_the_thread_reports_a_failure_and_tries_again(empty_table, monkeypatch, caplog):
    folder, saved = backup_folder(empty_table.site), threading.Event()
    folder.path.touch()
    monkeypatch.setattr(backups, "LOOK_EVERY_SECONDS", 0.001)
    monkeypatch.setattr(folder, "prune", saved.set)

    def mend(_record):
        folder.path.unlink()
        return True

    monkeypatch.setattr(backups.log, "filters", [mend])
    with backups.daily_backups(empty_table.site):
        assert saved.wait(60)
    assert "today's backup failed" in caplog.text
    assert (kept(folder), folder.failure) == ({"daily": 1}, None)


def test_the_first_release_is_saved_before_it_is_migrated(pbem, tmp_path, monkeypatch, clock):
    data, old = tmp_path / "data", contents("0.1.0")[0].revision
    unpack("0.1.0", data)
    folder = BackupFolder(data / "backups", 7)
    folder.path.touch()
    refused = pbem("migrate")
    assert refused.exit_code == 2
    assert "was not upgraded" in refused.stderr
    database = Database(f"sqlite:///{data}/pbem.sqlite")
    with closing(database), database.engine.connect() as connection:
        assert revision_of(connection) == old
    folder.path.unlink()

    upgrade = command.upgrade

    def crashing(config, revision):
        if revision == "head":
            raise ZeroDivisionError
        upgrade(config, revision)

    with monkeypatch.context() as loop:
        loop.setattr(command, "upgrade", crashing)
        for _start in range(2):
            with pytest.raises(ZeroDivisionError):
                pbem("migrate")
    assert [pbem("migrate").exit_code for _start in range(2)] == [0, 0]
    assert [backup.revision for backup in folder.backups()] == [old, old]
    elsewhere = {"PBEM_DATA_DIR": str(tmp_path / "new")}
    restored = pbem("restore", folder.backups()[0].path, env=elsewhere)
    assert f"Restored {sum(contents('0.1.0')[1].values())} rows" in restored.stdout


def restart(data, **settings):
    settings = Settings(data_dir=data, **settings)
    site = open_site(settings, serving=True)
    with closing(site.database):
        return "\n".join(host_lines(site, settings)), creators(site), site.secret_key


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_the_host_restores_with_no_shell(kind, request, tmp_path, clock):
    url = request.getfixturevalue("postgres").new_database() if kind == "postgresql" else None
    data, brought = tmp_path / "data", "pbem-0.1.0.backup"
    table = Table(data, database_url=url).create()
    request.addfinalizer(table.site.database.close)
    allow_creation(table.site, "eva@example.org", True)
    host = table.new_browser()
    host.get(operator_link(table.site)).press("Make a backup")
    folder = backup_folder(table.site)
    whole = (Path(__file__).parents[1] / "db/releases/0.1.0.backup").read_bytes()
    (folder.path / brought).write_bytes(whole)
    (folder.path / "cut.backup").write_bytes(whole[:-20])

    def ask(name):
        return host.get("/operator").press("Yes: Restore", {"name": name})

    assert "is damaged" in ask("cut.backup")
    ask(brought).press("Do not restore")
    assert folder.to_restore() is None
    ask(brought)
    clock.shift(timedelta(hours=2))
    said = restart(data, database_url=url, base_url="https://games.example.org")[0]
    assert "restored" not in said
    assert "https://games.example.org/operator/" in said
    assert "http://127.0.0.1:8000/operator/" in said
    ask(brought)
    said, invited, _key = restart(data, database_url=url, secret_key=table.site.secret_key)
    assert "nothing was changed" in said
    assert invited == ["eva@example.org"]

    ask(brought)
    said, invited, key = restart(data, database_url=url)
    assert "was restored" in said
    assert "eva@example.org" not in invited
    assert key == contents("0.1.0")[0].secret_key

    folder.restore_at_next_start(next(b for b in folder.backups() if "before" in b.occasion))
    assert restart(data, database_url=url)[1:] == (["eva@example.org"], table.site.secret_key)
    assert table.browser("ana").get(HOME).status == 200


def test_a_terminated_backup_leaves_nothing(empty_table, pbem, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "_rows", lambda *_: signal.raise_signal(signal.SIGTERM))
    (shelf := tmp_path / "shelf").mkdir()
    assert pbem("backup", shelf / "a").exit_code == 128 + signal.SIGTERM
    assert list(shelf.iterdir()) == []


def test_a_read_only_folder_is_backed_up(migrated_folder):
    # Root may write anywhere, so it becomes nobody once all is imported.
    script = (
        "import os, pbem.cli.backup as b; os.getuid() or os.setuid(65534); b.backup(['../saved'])"
    )
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        data = shutil.copytree(migrated_folder, Path(name) / "data")
        for path in (*data.iterdir(), data):
            path.chmod(0o555)
        settings = os.environ | {"PBEM_DATA_DIR": str(data)}
        subprocess.run([sys.executable, "-c", script], cwd=data, env=settings, check=True)
        assert (Path(name) / "saved").exists()
