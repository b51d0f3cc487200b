from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

from sqlalchemy import event, exc

from pbem.db.api_tables import ApiAnswer
from tests.support.api import Program

NOTE = "TEAM\nMeet at the jetty."


def notes_received(table):
    return sum("Meet at the jetty." in mail.text for mail in table.mails("abel"))


def test_the_same_request_gets_the_same_answer_for_a_day(table, clock):
    ana = Program(table, "ana")
    first, second = (ana.post("/orders", 1, "k", text=NOTE) for _ in range(2))
    assert first.json == second.json and notes_received(table) == 1
    assert "Idempotency-Replayed" not in first.headers
    assert second.headers["Idempotency-Replayed"] == "true"
    clock.shift(timedelta(hours=25))
    ana.post("/orders", 1, "k", text=NOTE)
    assert notes_received(table) == 2


def test_a_repeated_publish_is_answered_though_the_turn_has_moved_on(table):
    marta = Program(table, "marta")
    table.close()
    first, second = (marta.post("/publish", 1, "k") for _ in range(2))
    assert first.json["ok"] and second.json == first.json
    assert marta.post("/roll", 1, "k").json["error"] == "key_reused"


def test_a_key_belongs_to_one_request_of_one_token(table):
    ana = Program(table, "ana")
    ana.post("/orders", 1, "k", text="THRUST\nOne.")
    other = ana.post("/orders", 1, "k", text="THRUST\nTwo.")
    assert (other.status_code, other.json["error"]) == (422, "key_reused")
    assert Program(table, "abel").post("/orders", 1, "k", text="THRUST\nThree.").json["ok"]
    assert [a["text"] for a in ana.view["game"]["arguments"]] == ["One.", "Three."]


def test_of_racing_copies_one_acts(table):
    ana, start = Program(table, "ana"), Barrier(6)

    def send(_copy):
        start.wait()
        return ana.post("/orders", 1, "k", text=NOTE)

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(send, range(6)))
    assert all(answer.json == answers[0].json and answer.json["ok"] for answer in answers)
    assert sum("Idempotency-Replayed" in answer.headers for answer in answers) == 5
    assert notes_received(table) == 1


def test_the_change_falls_with_an_answer_that_cannot_be_stored(table):
    def disk_full(*_arguments):
        raise exc.OperationalError("INSERT", {}, OSError())

    ana = Program(table, "ana")
    event.listen(ApiAnswer, "before_insert", disk_full)
    try:
        failed = ana.post("/orders", 1, "k", text="THRUST\nOne.")
    finally:
        event.remove(ApiAnswer, "before_insert", disk_full)
    assert (failed.status_code, failed.headers["Retry-After"]) == (503, "60")
    assert ana.view["game"]["own"] == []
    assert ana.post("/orders", 1, "k", text="THRUST\nOne.").json["ok"]
