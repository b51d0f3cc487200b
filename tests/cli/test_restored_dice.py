"""A backup's secret may have been published since, so nothing that can change may meet it."""

import pytest
from sqlalchemy import update

from pbem.db.tables import Campaign
from pbem.dice import commitment
from pbem.services.operations.heartbeat import note_alive
from pbem.services.turn import tasks
from tests.support.table import DESK, HOME, Table

RATINGS = {"strength.3": "average", "scope.3": "c", "precondition.2": "met"}


@pytest.fixture
def restore(pbem, tmp_path):
    """Restores the one backup into a new folder each time."""
    tables = []

    def run():
        folder = tmp_path / f"restored-{len(tables)}"
        result = pbem("restore", tmp_path / "saved", env={"PBEM_DATA_DIR": str(folder)})
        assert result.exit_code == 0, result.output
        tables.append(Table(folder))
        return tables[-1]

    yield run
    for table in tables:
        table.site.database.close()


@pytest.fixture
def back_up(pbem, tmp_path):
    return lambda: pbem("backup", tmp_path / "saved")


@pytest.fixture
def old(table):
    table.reach_turn_two().say("bruno", "PARRY #1\nThe ferryman is our cousin.")
    return table


def signed_in(new, old):
    new._browsers["marta"] = new.new_browser()
    new._browsers["marta"].sign_in(old.mails("marta")[0].links[0])
    return new


def entries(table, kind):
    return [s["entry"] for s in table.export()["entries"] if s["entry"]["kind"] == kind]


def finish(table):
    if "Close orders now" in table.browser("marta").get(DESK):
        table.close()
    if "strength.3" in table.browser("marta").get(DESK).fields():
        table.roll(RATINGS)
    table.publish()
    assert table.verified().seals[2]
    return entries(table, "reported")[-1]["secret"]


@pytest.mark.parametrize("closed", [False, True])
def test_open_orders_or_ratings_get_new_dice_each_time(old, closed, back_up, restore):
    if closed:
        old.close()
    back_up()
    secrets = {finish(old)}
    for new in (signed_in(restore(), old), signed_in(restore(), old)):
        (told,) = new.mails("ana", "Turn 2 has new dice")
        assert new.mails("blas", "El turno 2 tiene dados nuevos")
        assert "restored from a backup" in new.browser("marta").get(HOME)
        secrets.add(secret := finish(new))
        assert commitment(secret) in told
        assert "restored from a backup" in new.last("ana", "the report")
        assert len(entries(new, "redrawn")) == 1
    assert len(secrets) == 3


def test_a_roll_does_not_wait_for_the_sweep(old, back_up, restore):
    old.close()
    back_up()
    known, new = finish(old), signed_in(restore(), old)
    new.browser("marta").get(DESK).press("roll", RATINGS)
    tasks.roll(new.site, 1)
    assert finish(new) != known


def test_a_turn_that_skipped_its_roll_can_still_change(table, back_up, restore):
    table.reach_turn_two().close()
    back_up()
    assert restore().mails("ana", "Turn 2 has new dice")


@pytest.mark.parametrize("moment", ["asked", "rolled", "correcting"])
def test_a_restore_is_no_second_throw(old, moment, back_up, restore):
    old.close()
    old.browser("marta").get(DESK).press("roll", RATINGS)
    if moment != "asked":
        old.work()
    if moment == "correcting":
        old.publish()
        old.browser("marta").get(f"{HOME}/interventions").press("Yes: Go", {"text.rewind": "Oh."})
    back_up()
    old.work()
    new = signed_in(restore(), old)
    new.work()
    assert finish(new) == finish(old)
    new.work()
    assert entries(new, "redrawn") == []


def test_a_campaign_gets_its_new_dice_when_its_ruleset_returns(old, back_up, restore):
    def play(table, ruleset):
        with table.site.writing() as transaction:
            transaction.session.execute(update(Campaign).values(ruleset=ruleset))

    play(old, "not-installed")
    back_up()
    play(old, "thrust-and-parry")
    known, new = finish(old), restore()
    note_alive(new.site, starting=True)
    assert not new.mails("ana", "new dice")
    play(new, "thrust-and-parry")
    note_alive(new.site, starting=True)
    assert new.mails("ana", "new dice")
    assert finish(signed_in(new, old)) != known
