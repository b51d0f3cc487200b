"""`python -m tests.db.make_release VERSION` writes that release's database and its backup."""

import gzip
import sqlite3
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import time_machine
from sqlalchemy import update

from pbem.db.backup import save
from pbem.db.forum_tables import Thread
from pbem.db.mail_tables import MailSource
from pbem.forums.http import GuardedClient
from pbem.services.accounts.people import allow_creation
from pbem.services.channels.forums.setup import forum_setup
from pbem.services.core.channel import notify
from pbem.services.core.game import Game
from pbem.services.notices.campaign import ReportRequested
from pbem.services.operations.heartbeat import note_alive
from pbem.services.texts.drafts import put_draft
from tests.support import building, stres
from tests.support.api import Program
from tests.support.forum_server import LOOPBACK
from tests.support.forums import FakeDiscourse
from tests.support.mails import address
from tests.support.member_forums import SmfWithMembers
from tests.support.pictures import photo
from tests.support.table import HOME, ORDERS, Table, example_campaign
from tests.support.threads import THREADS, account_of, code_of, link

RELEASES = Path(__file__).with_name("releases")
PLAYED_AT = datetime(2027, 3, 1, 18, 0, tzinfo=UTC)


def fill(table):
    """Leaves a row in every table, turn 3 open for Ana, a mail owed and a person erased."""
    marta = table.create().reach_turn_three().browser("marta")
    table.say("abel", "Unas palabras sueltas: ¿qué más? 🐘")
    table.say("alba", "TEAM\nA whisper.")
    table.say("berta", "MESSAGE all: Good luck!\nMUTE")
    table.answers(table.last("abel").reply("THRUST\nWe row.", From="abel@elsewhere.example"))
    table.answers(table.last("ana").reply("STATUS", From="ana@elsewhere.example"))
    table.say("ana", "Yes")
    table.browser("alba").get(ORDERS).press("preview", {"text.thrust.new": "Half a thought"})
    table.browser("bruno").get(f"{HOME}/turns/2").press("Ask", {"text.question": "Why so low?"})
    marta.get(f"{HOME}/settings").press("Attach", {"picture": photo(), "text.description": "Map"})
    typed = {"picture": photo(), "text.character.A1": "She reads palms."}
    table.browser("ana").get(f"{HOME}/cast").press("Save", typed)
    Program(table, "alba").post("/orders", 3, key="once", text="READY")
    blas = table.browser("blas")
    blas.get("/settings").press("confirmarla", {"email": address("blas.new")})
    blas.get(table.last("blas.new").links[0]).press("Sí")
    allow_creation(table.site, address("marta"), True)
    building.start(marta, "teaching")
    open_a_vote(table)
    link_a_thread(table)
    share_an_account(table)

    teams = example_campaign()["teams"]
    teams["B"]["players"][-1] |= {"name": "Zoe", "email": "zoe@example.org", "language": "en"}
    table.create(start=False, slug="next-ferry", title="The Next Ferry", teams=teams)
    table.browser("zoe").get("/settings").press("Yes: Delete my account", {"words": "keep"})

    note_alive(table.site)
    with table.site.writing() as transaction:
        game = Game.load(transaction, "last-ferry")
        put_draft(game, game.seats["A2"], {"text.thrust.new": "A returned order."}, turn=3)
        transaction.session.add(
            MailSource(name="pbem@mail.example.org/INBOX", due_at=transaction.now)
        )
    table.work()
    with table.site.writing() as transaction:
        game = Game.load(transaction, "last-ferry")
        notify(ReportRequested(game, game.seats["B1"]))
    return table


def open_a_vote(table):
    players = [{"name": name, "email": address(name)} for name in ("leo", "eva", "iker")]
    stres.open_stres(table, teams={"A": {"players": players}})
    for _step in ("concepts", "points"):
        stres.publish(table)
    table.browser("leo").get(stres.ORDERS).press("Cast", {"vote.A2.mental": "up"})


def link_a_thread(table):
    """With a post that awaits the arbiter, and others of ours that the forum did not take."""
    forum_setup(table.site).client = GuardedClient(LOOPBACK)
    with FakeDiscourse().running() as forum:
        link(table, "discourse", forum)
        forum.mischief += ["gone"]
        table.work()
        forum.write("onlooker", "THRUST\nMay I play?")
        with table.site.writing() as transaction:
            transaction.session.execute(update(Thread).values(read_at=transaction.now))
        table.work()
    forum_setup(table.site).client = GuardedClient()
    pasted = {"text.posts": "zorra:\nTEAM\nThis was never private."}
    page = table.browser("marta").get(THREADS).press("See what", pasted)
    page.press("Update the preview", {"seat.0": "A1"}).press("Record these")


def share_an_account(table):
    """With a private message that waits for its campaign's name, and our question about it."""
    forum_setup(table.site).client = GuardedClient(LOOPBACK)
    with SmfWithMembers().running() as forum:
        table.create(slug="other-ferry", title="The Other Ferry")
        for threads in (THREADS, "/c/other-ferry/threads"):
            typed = {"kind": "smf", "url": forum.url, **account_of(forum)}
            table.browser("marta").get(threads).press("Link it", typed)
            forum.send_message("zora", code_of(table, "ana"))
        forum.send_message("zora", "THRUST\nFor which game?")
        with table.site.writing() as transaction:
            transaction.session.execute(update(Thread).values(read_at=transaction.now))
        table.work()
    forum_setup(table.site).client = GuardedClient()


def main(release):
    # The backup's header names the installed version.
    if release != version("pbem"):
        sys.exit(f"pbem {version('pbem')} is installed. Set the version, and run `make install`.")
    with tempfile.TemporaryDirectory() as folder, time_machine.travel(PLAYED_AT):
        Path(folder, "secret-key").write_text("an-invented-key-that-guards-nothing-at-all")
        site = fill(Table(Path(folder))).site
        with closing(site.database), (RELEASES / f"{release}.backup").open("wb") as file:
            save(site.database, site.secret_key, file)
        with closing(sqlite3.connect(Path(folder, "pbem.sqlite"))) as database:
            script = "\n".join(database.iterdump())
    (RELEASES / f"{release}.sql.gz").write_bytes(gzip.compress(script.encode(), mtime=0))


if __name__ == "__main__":
    main(sys.argv[1])
