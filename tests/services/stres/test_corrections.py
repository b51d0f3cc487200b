"""A correction's dice are public, so the GM's own rolls keep theirs."""

import json

import pytest

from pbem.engine.texts import text_id
from pbem.record.entries import ENTRY
from pbem.record.replay import Replay
from pbem.record.turn_dice import turn_dice
from pbem.rulesets.stres.ruleset import Stres
from tests.support.records import resealed
from tests.support.stres import (
    DESK,
    HOME,
    STEP_IN,
    close,
    open_stres,
    publish,
    reach_play,
    verified,
)

ROOF = {"text.901.text": "The roof falls.", "901.kind": "simple", "901.own.who": "A1"}


@pytest.fixture
def table(empty_table):
    table = reach_play(open_stres(empty_table))
    close(table)
    roll(table, ROOF)
    publish(table)
    return table


def roll(table, fields):
    """Sends the fields whether or not the page offers them, as an older tab would."""
    marta = table.browser("marta")
    page = marta.get(DESK)
    form = page.soup.select_one("button[value=roll]").find_parent("form")
    answer = marta.post(DESK, page.fields(form) | fields | {"action": "roll"})
    table.work()
    return answer


def go_back(table, how="correct"):
    typed = {"how": how, "text.rewind": "Too hard."}
    return table.browser("marta").get(STEP_IN).press("Yes: Go back", typed)


def export_of(table):
    return json.loads(table.browser("marta").get(f"{HOME}/record.json").html)


def rolls(table):
    reports = [e["entry"]["report"] for e in export_of(table)["entries"] if "report" in e["entry"]]
    return [
        [(o["number"], o["text"], o["dice"]) for o in report["outcomes"]]
        for report in reports
        if report["stage"] == "play"
    ]


def test_an_own_roll_is_not_reworded_moved_or_added(table):
    desk = go_back(table)
    assert "The roof falls." in desk
    assert not {"text.901.text", "text.902.text"} & desk.fields().keys()
    another = {name.replace("901", "902"): value for name, value in ROOF.items()}
    roll(table, another | {"text.901.text": "The roof  falls.", "901.difficulty": "2"})
    report = publish(table)
    first, second = rolls(table)
    assert first == second
    assert "Changed after the roll. It was: Simple roll." in report
    assert "Difficulty 4." in table.last("ana", "(corrected)")
    assert verified(table).foreseeable == []


def test_a_roll_that_is_told_and_then_rolled_again_has_its_first_die(table):
    for kind in ("told", "simple"):
        go_back(table)
        roll(table, {"901.kind": kind})
        publish(table)
    first, told, last = rolls(table)
    assert (told, last) == ([], first)
    assert verified(table).seals


def test_new_dice_and_the_next_turn_free_the_texts(table):
    go_back(table)
    roll(table, {})
    change = {"change.0.what": "A1.physical", "change.0.by": "1", "text.change.0": "A tile."}
    assert "It was: No changes by the game master." in publish(table, change)
    close(table)
    assert "text.901.text" in table.browser("marta").get(DESK).fields()
    go_back(table, "reopen")
    close(table)
    roll(table, {"text.901.text": "The floor gives."})
    publish(table)
    assert rolls(table)[-1][0][1] == text_id("The floor gives.")
    assert verified(table).seals


def test_the_server_throws_no_such_die_even_for_rules_that_ask(table, monkeypatch):
    decide = Stres.decide
    monkeypatch.setattr(Stres, "decide", lambda s, p, c: decide(s, p.but(correcting=False), c))
    go_back(table)
    assert "such as that of #901" in roll(table, {"text.901.text": "The roof  falls."})
    assert "such as that of #901" in table.say("marta", "PUBLISH")
    roll(table, ROOF)
    publish(table)
    assert verified(table).seals


def test_verify_refuses_a_reworded_roll_and_names_one_that_an_old_release_let_by(
    table, pbem, tmp_path
):
    go_back(table)
    roll(table, {})
    publish(table)
    export, file = export_of(table), tmp_path / "record.json"
    start, *past, corrected, _opened = [sealed["entry"] for sealed in export["entries"]]
    game = Replay(ENTRY.validate_python(start))
    for entry in past:
        game.follow(ENTRY.validate_python(entry))
    export["texts"][reworded := text_id("The roof  falls.")] = "The roof  falls."
    corrected["report"]["rulings"]["actions"]["901"]["text"] = reworded
    dice = turn_dice(game.slug, corrected["turn"], corrected["secret"])
    told = game.ruleset.load_report(corrected["report"])
    corrected["report"] = game.ruleset.recompute(game.position, told, dice)[0].as_json()
    for exit_code in (1, 0):
        file.write_text(json.dumps(resealed(export)))
        result = pbem("verify", file)
        assert result.exit_code == exit_code
        assert "#901 was rolled for a text written when the dice were public" in result.output
        past[-1].pop("fixed_rolls", None)
