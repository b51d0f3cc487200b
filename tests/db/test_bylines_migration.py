"""The upgrade works out who wrote what from data that kept only seats."""

from importlib import import_module

from alembic.migration import MigrationContext
from alembic.operations import Operations

from pbem.record.entries import Recast
from pbem.services.core.game import Game
from pbem.services.core.history import entries
from tests.services.seats.test_authors import CHRONICLE, appoint_otto, hand_over
from tests.services.seats.test_seats import ROOM, offer
from tests.services.turn.test_corrections import STEP_IN, go_back
from tests.support.bylines import shown_texts
from tests.support.table import DESK, HOME, Table

MIGRATION = import_module("migrations.versions.0005_bylines")


def forget_and_upgrade(table):
    with table.site.writing() as transaction:
        context = MigrationContext.configure(transaction.connection)
        with Operations.context(context) as operations:
            operations.drop_table("bylines")
            for name, columns in MIGRATION._NAME_COLUMNS.items():
                for column in columns:
                    operations.drop_column(name, column)
            MIGRATION.upgrade()


def play(table):
    marta = table.create().browser("marta")
    away = {"first": "2027-03-01", "last": "2027-03-10", "stand_in": "A2"}
    table.browser("alba").get(ROOM).press("Save", away)
    form = table.browser("abel").get(HOME).follow("Write for Alba")
    form.press("I am ready", {"text.thrust.new": "As she wished."})
    offer(table, "A2", "Hugo")
    table.say("ana", "THRUST\nWe row.\nTEAM\nAna's plan.")
    marta.get(ROOM).press("Send", {"audience": "seat A1", "text.note": "For Ana."})
    table.close()
    table.publish({"text.narration": "Marta tells it."})
    go_back(table, "reopen")
    offer(table, "A1", "Nora")
    table.say("nora", "THRUST\nWe swim.\nTEAM\nNora's plan.", "your orders")
    appoint_otto(table)
    hand_over(table)
    table.close()
    otto = table.browser("otto")
    otto.get(DESK).press("Preview", {"text.narration": "Otto tells it."}).press("Publish and mail")
    marta.get(STEP_IN).press("Yes: Add the note", {"text.note": "An afterthought."})
    table.say("berta", "THRUST\nWe wait.", "your orders")


def test_the_upgrade_finds_the_same_authors(either_database, tmp_path, clock):
    table = Table(tmp_path / "data", database_url=either_database)
    play(table)
    pages = (CHRONICLE, f"{HOME}/turns/1?version=1", ROOM)
    before = shown_texts(table), [table.browser("otto").get(page).text for page in pages]
    assert {shown.name for shown in before[0]} == {"Ana", "Alba", "Nora", "Berta", "Marta", "Otto"}
    assert "entered by Abel" in before[1][0]
    forget_and_upgrade(table)
    assert (shown_texts(table), [table.browser("otto").get(page).text for page in pages]) == before
    assert table.verified().seals
    table.site.database.close()


def test_a_recast_that_was_recorded_again_to_backdate_it_is_told_once(table):
    table.close()
    offer(table, "A1", "Nora")
    with table.site.writing() as transaction:
        game = Game.load(transaction, "last-ferry")
        game.add_to_record(entries(game, Recast)[-1].but(turn=1))
    table.publish()
    assert table.browser("abel").get(CHRONICLE).text.count("takes over") == 1
