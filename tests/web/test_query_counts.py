"""A page asks the database as many questions however long the story and full the server."""

from sqlalchemy import event

from tests.support.table import DESK, HOME, ORDERS

STORY = ("", "/timeline", "/catch-up", "/chronicle", "/cast", "/room", "/record.json")


def play_turn(table, turn):
    """Each leader parries the other's thrust, and a teammate makes the next."""
    leader, mate = ("ana", "abel") if turn % 2 else ("berta", "bruno")
    thrust = 2 * turn - 1
    if turn > 1:
        table.say(leader, f"PARRY #{thrust - 2}\nNot so, in turn {turn}.")
    table.say(mate, f"THRUST\nWe press on, in turn {turn}.\nTEAM\nOnward.")
    table.close()
    if turn > 1:
        # Off the scale, so that no die decides what the pages show.
        table.roll({f"strength.{thrust - 1}": "extremely_weak", f"scope.{thrust - 1}": "a"})
    assert f"We press on, in turn {turn}." in table.publish({"text.narration": f"Day {turn}."})


def query_counts(table, turn):
    pages = [("berta", f"{HOME}{page}") for page in STORY]
    pages += [("berta", page) for page in ("/", ORDERS)]
    pages += [("marta", page) for page in ("/", "/review", HOME, DESK, f"{HOME}/facts")]
    pages.append(("berta", report := f"{HOME}/turns/{turn - 1}"))
    counts, queries = {}, []

    def note(_connection, _cursor, statement, *_rest):
        queries.append(statement)

    event.listen(table.site.database.engine, "before_cursor_execute", note)
    for name, page in pages:
        browser = table.browser(name)
        queries.clear()
        assert browser.get(page).status == 200
        counts[name, "the last report" if page == report else page] = len(queries)
    event.remove(table.site.database.engine, "before_cursor_execute", note)
    return counts


def test_queries_grow_with_neither_turns_nor_campaigns(empty_table):
    table = empty_table.create(morale=10)
    for turn in range(1, 4):
        play_turn(table, turn)
    early = query_counts(table, 4)
    assert all(early.values())

    for turn in range(4, 12):
        play_turn(table, turn)
    assert query_counts(table, 12) == early

    for number in range(3):
        table.create(**of_strangers(number))
    assert query_counts(table, 12) == early


def test_a_receipt_loads_no_teammates_text_unless_it_shows_it(table):
    table.say("abel", "THRUST\nWe hire the ferry.")
    queries = []
    event.listen(
        table.site.database.engine,
        "before_cursor_execute",
        lambda _connection, _cursor, statement, *_rest: queries.append(statement),
    )
    assert "[Recorded]" in table.say("ana", "THRUST\nWe build a raft.")
    assert not any("FROM texts" in query for query in queries)
    assert "We build a raft." in table.say("ana", "STATUS")
    assert any("FROM texts" in query for query in queries)


def of_strangers(number):
    def person(name):
        return {"name": name, "email": f"{name}.{number}@example.org"}

    teams = {team: {"players": [person(f"{team}{n}") for n in range(3)]} for team in "AB"}
    return {"slug": f"other-{number}", "arbiter": person("otto"), "teams": teams}
