"""What a turn stores, and how long publishing it takes: `python -m benchmarks.publishing`."""

import argparse
import sqlite3
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from unittest.mock import patch

import time_machine

from benchmarks.figures import print_machine, print_table
from benchmarks.play import Story, argument
from pbem.engine.orders import Order
from pbem.engine.protocol import Give
from pbem.services.core.game import Game
from pbem.services.operations.sweep import tasks_of
from pbem.services.turn import lifecycle, pacing
from tests.support.table import Table, example_campaign

USUAL_PLAYERS, USUAL_LENGTH = 3, 2000
_SIZES = {
    "usual": (USUAL_PLAYERS, USUAL_LENGTH),
    "ten times the text": (USUAL_PLAYERS, 10 * USUAL_LENGTH),
    "ten times the players": (10 * USUAL_PLAYERS, USUAL_LENGTH),
}
_LARGEST = {"largest": (50, 20_000)}
# Mail is packed after a week, so the file grows steadily only from then on.
_WARM_UP_TURNS = 6
_BETWEEN_MAILS = timedelta(hours=18)


def play_by_mail(story, clock):
    """Each of three players writes an argument and the arbiter a narration, over three days."""
    leader, *mates = story.acting
    first = 3 * story.turn - 2
    # The first turn has three thrusts, and each later one a parry and two thrusts.
    mails = [(leader, f"DETENER #{first - 1}" if story.turn > 1 else "EMPUJAR")]
    mails += [(mate, "EMPUJAR") for mate in mates]
    for name, heading in mails:
        story.say(name, f"{heading}\n{argument(USUAL_LENGTH)}\nLISTO")
        clock.shift(_BETWEEN_MAILS)
    rating = f"RATE #{first} average c: Puede ser.\n" if story.turn > 1 else ""
    # So that no run of dice ends the story early.
    rest = "MORALE A +1: Descansan.\nMORALE B +1: Descansan."
    story.say("marta", f"{rating}{rest}\nNARRATE\n{argument(USUAL_LENGTH)}\nPUBLISH")
    story.turn += 1
    clock.shift(_BETWEEN_MAILS)
    story.table.work()
    with story.table.site.reading() as transaction:
        if Game.load(transaction, story.slug).status.turn != story.turn:
            raise RuntimeError("the turn was not published")


def file_bytes(table):
    """The whole database file, free pages included."""
    with closing(sqlite3.connect(table.settings.sqlite_file)) as database:
        pages, size = (
            database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "page_size")
        )
    return pages * size


def stored_for_a_turn(table, clock, turns):
    story = Story(table, "stored")
    for _turn in range(_WARM_UP_TURNS):
        play_by_mail(story, clock)
    before = file_bytes(table)
    for _turn in range(turns):
        play_by_mail(story, clock)
    return (file_bytes(table) - before) // turns


def crowded(table, players):
    """Creates a campaign with so many players a side, half of whom read Spanish."""
    teams = example_campaign()["teams"]
    for key, team in teams.items():
        team["players"] = [
            {
                "name": f"Player {key}{number}",
                "email": f"{key.lower()}{number}@example.org",
                "language": ("en", "es")[number % 2],
                "objectives": f"The secret aim of {key}{number}.",
            }
            for number in range(1, players + 1)
        ]
    return table.create(teams=teams, rounds=1000, quiet_time="off")


def write_turn(table, length):
    """Has each acting player write a thrust, and closes the orders."""
    with table.site.writing() as transaction:
        game = Game.load(transaction, "last-ferry")
        for key in game.status.acting:
            game.carry_out(Give(key, Order("thrust", text=argument(length))))
        pacing.close_early(game)
    table.work()


def publish(table):
    with table.site.writing() as transaction:
        lifecycle.publish(Game.load(transaction, "last-ferry"))


@contextmanager
def write_locks(table, timer=time.perf_counter):
    """Yields a list that gets the seconds for which each write transaction is held."""
    held, database = [], table.site.database
    writing = database.writing

    @contextmanager
    def timed(lightly=False):
        start = timer()
        with writing(lightly) as session:
            yield session
        held.append(timer() - start)

    with patch.object(database, "writing", timed):
        yield held


def time_to_publish(table, players, length, repeats, timer):
    """Returns seconds in the write lock, seconds until all mail is written, and bytes stored."""
    crowded(table, players)
    taken = defaultdict(list)
    for turn in range(1 + repeats):
        write_turn(table, length)
        before, start = file_bytes(table), timer()
        with write_locks(table, timer) as held:
            publish(table)
            tasks_of(table.site)["draw_mail"](table.site)
        # The first report has no earlier thrusts to resolve, and is half the size.
        if turn:
            taken["locked"].append(sum(held))
            taken["written"].append(timer() - start)
            taken["stored"].append(file_bytes(table) - before)
    return median(taken["locked"]), median(taken["written"]), max(taken["stored"])


@contextmanager
def new_table():
    with tempfile.TemporaryDirectory() as folder:
        table = Table(Path(folder))
        with closing(table.site.database):
            yield table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=20, help="over which storage is measured")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--small", action="store_true", help="leave out 50 v 50")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    options = parser.parse_args()
    timer = time.process_time if options.cpu else time.perf_counter
    print_machine()
    with new_table() as table, time_machine.travel(datetime.now(UTC)) as clock:
        stored = stored_for_a_turn(table, clock, options.turns)
    print_table(["Game", "kB stored for a turn"], ["3 v 3, by mail", stored / 1000])
    rows, usual = [], None
    for name, (players, length) in (_SIZES if options.small else _SIZES | _LARGEST).items():
        with new_table() as table:
            repeats = 1 if name in _LARGEST else options.repeats
            locked, written, grown = time_to_publish(table, players, length, repeats, timer)
        usual = usual or (locked, written)
        size = f"{name}: {players} v {players}, {length:,} characters"
        times = [locked * 1000, locked / usual[0], written * 1000, written / usual[1]]
        rows.append([size, *times, grown / 1e6])
    heads = ["ms in the write lock", "× usual", "ms until all mail is written", "× usual"]
    print_table(["Publishing", *heads, "MB more in the file"], *rows)


if __name__ == "__main__":
    main()
