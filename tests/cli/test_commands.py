import json

import pytest

from pbem.cli.opening import opened_site
from pbem.config import Settings
from tests.support.table import EXAMPLE


def test_a_campaign_is_created_started_and_exported(pbem, tmp_path):
    assert "/c/last-ferry" in pbem("campaign", "create", EXAMPLE).stdout
    assert pbem("campaign", "start", "last-ferry").exit_code == 0
    export = pbem("campaign", "export", "last-ferry").stdout
    assert [e["entry"]["kind"] for e in json.loads(export)["entries"]] == ["started", "opened"]
    (tmp_path / "export.json").write_text(export)
    assert pbem("verify", tmp_path / "export.json").exit_code == 0


def test_a_slug_is_used_once(pbem):
    pbem("campaign", "create", EXAMPLE, "--start")
    again = pbem("campaign", "create", EXAMPLE)
    assert again.exit_code == 2
    assert "last-ferry" in again.stderr


@pytest.mark.parametrize("command", ["adjudicate", "verify", "campaign create", "campaign export"])
def test_what_is_missing_exits_2(pbem, command):
    result = pbem(*command.split(), "nothing")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("Error: ")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PBEM_HTTP", "everywhere"),
        ("PBEM_BASE_URL", "games.example.org"),
        ("PBEM_MAIL_ADDRESS", "nobody"),
        ("PBEM_SMTP_URL", "smtp://me:hunter2@mail.example.org"),
        ("PBEM_SMTP_URL", "smtps://me:hunter2/x@mail.example.org"),
        ("PBEM_DATABASE_URL", "nonsense"),
    ],
)
def test_a_bad_setting_is_named_and_no_password_is_shown(pbem, name, value):
    result = pbem("campaign", "create", EXAMPLE, env={name: value})
    assert result.exit_code == 2
    assert name in result.stderr
    assert "hunter2" not in result.stderr


def test_the_file_left_behind_by_a_move_to_postgresql_is_not_opened(pbem, postgres, tmp_path):
    moved = {"PBEM_DATABASE_URL": postgres.new_database()}
    pbem("campaign", "create", EXAMPLE, "--start")
    pbem("backup", tmp_path / "there")
    pbem("restore", tmp_path / "there", env=moved)
    export = ("campaign", "export", "last-ferry")
    assert pbem(*export).exit_code == 0

    with opened_site(Settings(database_url=moved["PBEM_DATABASE_URL"]), serving=True):
        pass
    for command in (export, ("backup", tmp_path / "stale")):
        assert "these games have moved to PostgreSQL" in pbem(*command).stderr

    pbem("backup", tmp_path / "back", env=moved)
    (tmp_path / "data/pbem.sqlite").unlink()
    assert pbem("restore", tmp_path / "back").exit_code == 0
    assert pbem(*export).exit_code == 0


@pytest.mark.parametrize("damage", [lambda whole: whole[:5000], lambda _whole: b"Hello" * 1000])
def test_a_damaged_database_is_called_that(pbem, tmp_path, damage):
    pbem("migrate")
    file = tmp_path / "data/pbem.sqlite"
    file.write_bytes(damage(file.read_bytes()))
    assert "the database is damaged" in pbem("migrate").stderr


def test_an_invitation_to_a_site_that_did_not_exist_says_so(pbem):
    assert "This began a new site" in pbem("invite", "ana@example.org").stderr
    assert not pbem("invite", "abel@example.org").stderr


def test_the_terminals_language_is_spoken(pbem):
    script = EXAMPLE.with_name("script.yaml")
    assert "Fuerza básica" in pbem("adjudicate", script, env={"LC_ALL": "es_ES.UTF-8"}).stdout
    assert "Base strength" in pbem("adjudicate", script).stdout
