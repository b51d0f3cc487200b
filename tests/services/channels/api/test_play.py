"""Playing and arbitrating through the API."""

import pytest
from sqlalchemy import select

from pbem.db.tables import Campaign
from tests.support.api import Program
from tests.support.table import ORDERS


def outcomes(answer):
    return [(order["kind"], order["recorded"]) for order in answer.json["orders"]]


def test_two_turns_by_the_api_alone(table):
    ana, bruno, marta = (Program(table, name) for name in ("ana", "bruno", "marta"))
    assert ana.view["game"]["options"] == [{"kind": "thrust", "target": None}]
    sent = ana.post("/orders", 1, text="THRUST\nWe hire <b>the</b> ferry.\nREADY")
    assert sent.json["ok"] and sent.json["orders"][0]["number"] == 1
    assert not ana.view["awaits_me"]
    assert "We hire <b>the</b> ferry." in table.last("ana").text
    assert marta.post("/close", 1).json["ok"]
    table.work()
    assert marta.post("/rulings", 1, text="VALID #1 Bruno\nNARRATE\nRain falls.").json["ok"]
    assert marta.post("/publish", 1).json["turn"] == 2

    assert bruno.view["game"]["pending"][0]["text"] == "We hire <b>the</b> ferry."
    assert bruno.post("/orders", 2, text="PARRY #1\nHe is our cousin.").json["ok"]
    marta.post("/close", 2)
    table.work()
    early = marta.post("/roll", 2)
    assert outcomes(early) == [("roll", False)]
    assert early.json["missing"] == marta.view["missing"] != []
    marta.post("/rulings", 2, text="RATE #2 average c: Plausible.")
    assert marta.post("/roll", 2).json["phase"] == "narration"
    assert ana.get("/reports/2").status_code == 404
    assert marta.post("/publish", 2).json["ok"]

    assert ana.get("/reports/1").json["report"]["narration"] == "Rain falls."
    (resolved,) = ana.get("/reports/2").json["report"]["resolved"]
    assert resolved["rating"]["reason"] == "Plausible." and resolved["dice"]
    assert table.verified()


def test_a_player_sees_nothing_that_is_not_theirs(table):
    table.reach_turn_two().say("bruno", "PARRY #1\nA standing parry.\nTEAM\nA whisper.")
    programs = {name: Program(table, name) for name in ("ana", "berta", "marta")}
    with table.site.reading() as transaction:
        dice_secret = transaction.session.scalar(select(Campaign.secret))
    readers = {
        "Get the whole company": {"ana", "marta"},
        "Finish the inventory": {"marta"},
        "A standing parry.": {"berta", "marta"},
        "A whisper.": set(),
        "@example.org": set(),
        dice_secret: set(),
    }

    def check():
        for name, program in programs.items():
            seen = "".join(program.get(p).text for p in ("/view", "/reports/1", "/reports/2"))
            seen += program.post("/orders", 2, text="WITHDRAW #99").text
            for secret, allowed in readers.items():
                assert (secret in seen) == (name in allowed), (name, secret)

    check()
    table.close()
    programs["marta"].post("/rulings", 2, text="RATE #3 weak c: A rating.\nPRECONDITION #2 yes")
    readers |= {"A rating.": {"marta"}, '"weak"': {"marta"}}
    check()
    programs["marta"].post("/rulings", 2, text="NARRATE\nA draft story.\nROLL")
    readers |= {"A draft story.": {"marta"}, '"dice":[': {"marta"}}
    check()


def test_refused_text_is_kept_and_holds_back_ready(table):
    text = "Forgot the keyword.\n\nPARRY #9\nNo such thrust.\nTHURST:\nMisspelt.\n\nREADY"
    answer = Program(table, "ana").post("/orders", 1, text=text)
    assert not answer.json["ok"]
    assert outcomes(answer) == [("parry", False), ("ready", False)]
    assert [problem["line"] for problem in answer.json["problems"]] == [5, None]
    page = table.browser("ana").get(ORDERS)
    assert all(words in page for words in ("Forgot the keyword.", "No such thrust.", "Misspelt."))


@pytest.mark.parametrize("text", [" ", "STATUS", "PUBLISH", "a" + "\u0301" * 200, "\0"])
def test_text_that_orders_nothing_is_not_ok(table, text):
    answer = Program(table, "ana").post("/orders", 1, text=text)
    assert answer.status_code == 200 and not answer.json["ok"]


def test_a_stale_request_lands_on_no_other_turn(table):
    ana, marta = Program(table.reach_turn_three(), "ana"), Program(table, "marta")
    stale = ana.post("/orders", 1, text="THRUST\nMeant for turn one.")
    assert (stale.status_code, stale.json["error"]) == (409, "stale")
    assert ana.view["game"]["own"] == []
    assert "Meant for turn one." in table.browser("ana").get(ORDERS)
    assert marta.post("/close", 2).status_code == 409
    table.work()
    assert marta.view["phase"] == "orders"


def test_a_version_guards_against_a_change_made_elsewhere(table):
    ana = Program(table, "ana")
    version = ana.view["version"]
    table.say("ana", "THRUST\nBy mail.")
    assert ana.post("/orders", 1, text="THRUST\nBy bot.", version=version).status_code == 409
    answer = ana.post("/orders", 1, text="THRUST\nBy bot.", version=ana.view["version"])
    assert answer.json["orders"][0]["replaced"]
    assert answer.json["version"] == ana.view["version"]


def test_publishing_waits_for_a_faulty_ruling(table):
    marta = Program(table, "marta")
    table.close()
    answer = marta.post("/rulings", 1, text="VALID #7\nPUBLISH")
    assert outcomes(answer) == [("valid", False), ("publish", False)]
    assert "your request" in answer.json["orders"][1]["refusal"]
    assert marta.view["turns_published"] == 0


def test_each_role_has_its_own_actions(table):
    ana, marta = Program(table, "ana"), Program(table, "marta")
    assert marta.post("/orders", 1, text="CLOSE").status_code == 403
    assert ana.post("/rulings", 1, text="CLOSE").status_code == 403
    assert {ana.post(path, 1).status_code for path in ("/close", "/roll", "/publish")} == {403}
