"""The example ruleset, which has no template, played by mail and on the web."""

import os
import subprocess
import sys
from io import BytesIO

import pytest

from pbem.record.campaign_file import checked_campaign
from pbem.services.accounts.people import allow_creation
from pbem.services.campaigns.creation import create_campaign
from tests.support.building import CREATE, fill_in, jump
from tests.support.plugins import EXAMPLE, ROOT, examples, open_pages
from tests.support.table import DESK, HOME, ORDERS


@pytest.fixture(autouse=True)
def plugins():
    with examples():
        yield


def run_python(*arguments, **environment):
    done = subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_it_installs_with_its_spanish_and_passes_its_own_test(tmp_path):
    target = tmp_path / "packages"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    run_python("-m", "pip", "install", *offline, "--no-cache-dir", "--target", target, EXAMPLE)
    own_test = tmp_path / "test_tall_tales.py"
    own_test.write_text((EXAMPLE / own_test.name).read_text())
    path = f"{target}{os.pathsep}{ROOT}"
    assert " passed" in run_python("-m", "pytest", "--rootdir", tmp_path, own_test, PYTHONPATH=path)


def person(name, **more):
    return {"name": name.title(), "email": f"{name}@example.org", **more}


def open_tavern(table, turns):
    campaign = {
        "slug": "last-ferry",
        "title": "The Leaky Tankard",
        "ruleset": "tall-tales",
        "turns": turns,
        # Every boast is believed, so that the scores are known.
        "doubt": 1,
        "public": True,
        "arbiter": person("marta"),
        "teams": {
            "A": {"name": "Sailors", "players": [person("ana")]},
            "B": {"name": "Hunters", "players": [person("berta", language="es")]},
            "C": {"name": "Cooks", "players": [person("carlos")]},
        },
    }
    create_campaign(table.site, checked_campaign(campaign), True)
    return table


def test_it_is_played_corrected_and_verified(empty_table):
    table = open_tavern(empty_table, turns=2)
    marta, carlos = table.browser("marta"), table.browser("carlos")

    # The first turn is played by mail.
    assert "Un relato de tus hazañas." in table.last("berta").text
    assert "too sober" in table.say("ana", "WHOPPER\nI swallowed a storm.").text
    assert "I rowed to the moon." in table.say("ana", "BOAST\nI rowed to the moon.\nREADY").text
    room = carlos.get(f"{HOME}/room")
    assert room.status == 200 and "moon" not in room
    open_pages(table, "ana", "/orders")
    table.say("berta", "Presumo: Corrí más que mi flecha.\nLISTO")
    table.say("carlos", "PASS")
    assert "mi flecha" in table.last("marta").text
    assert "The tavern believes it." in table.say("marta", "ROLL").text
    table.say("marta", "NARRATE\nThe landlord yawns.\nPUBLISH")
    (report,) = [mail.text for mail in table.mails("berta") if "Sello" in mail.text]
    assert "moon" in report and "La taberna se lo cree." in report

    # The second is played on the web.
    change = {"name": "C", "by": "5", "text.adjust": "They fed us."}
    marta.get(f"{HOME}/interventions").press("Make the change", change)
    assert "Change a score · Cooks · +5. They fed us." in table.last("ana").text
    carlos.get(ORDERS).press("I am ready", {"kind": "whopper", "text.argument": "My soup sings."})
    table.close()
    table.roll({})
    report = table.publish({"text.narration": "The cat nods."})
    assert "The cat nods." in report and "Whopper #6" in report and "My soup sings." in report

    # A correction plays the turn again with the same dice.
    marta.get(f"{HOME}/interventions").press("Go back", {"text.rewind": "It was the landlord."})
    table.roll({})
    corrected = table.publish({"text.narration": "The landlord nods."})
    assert "The landlord nods." in corrected
    assert corrected.soup.select_one(".die") == report.soup.select_one(".die")

    assert marta.get(DESK).choices("winner") == ["C"]
    marta.get(DESK).press("verdict", {"winner": "C", "text.verdict": "We heard the soup."})
    assert "Victory: Cooks." in table.last("ana").text

    desk = ("/review", "/seats", "/facts", "/interventions", "/settings", "/threads", "/posts")
    open_pages(table, "marta", "/feed.atom", "/turns/1", "/turns/2", *desk)
    open_pages(table, "berta", "/turns/1/rolls/1", "/turns/2/rolls/6", "/turns/2?version=1")
    assert sorted(table.verified().seals) == [1, 2]


@pytest.mark.parametrize(
    "verdict", ["VERDICT C", "verdict c: Tasty.", "VERDICT team C", "VERDICT Cooks"]
)
def test_the_arbiters_mail_offers_and_takes_just_the_declared_winners(empty_table, verdict):
    table = open_tavern(empty_table, turns=1)
    table.say("ana", "BOAST\nI rowed to the moon.")
    table.say("carlos", "BOAST\nMy soup sings.")
    table.close()
    table.say("marta", "PUBLISH")
    offer = table.last("marta", "verdict").text
    assert [name for name in ("A", "B", "C", "draw") if f"VERDICT {name}:" in offer] == [
        "A",
        "C",
        "draw",
    ]
    assert "Choose one of the results" in table.say("marta", "VERDICT B").text
    table.say("marta", verdict)
    assert "Victory: Cooks." in table.last("ana").text


def test_a_refused_text_can_be_sent_as_another_kind(empty_table):
    table = open_tavern(empty_table, turns=1)
    ana = table.browser("ana")
    ana.get(ORDERS).press(
        "I am ready", {"kind": "whopper", "text.argument": "I swallowed a storm."}
    )
    ana.get(ORDERS).press("I am ready", {"kind": "boast"})
    table.say("ana", "WHOPPER\nI drank the sea.")
    assert "Boast" in ana.get(ana.get(ORDERS).soup.find("a", string="Use this text")["href"])
    table.close()
    assert "Boast #1 Ana: I swallowed a storm." in table.browser("marta").get(DESK)


def test_the_default_builder_takes_house_rules_and_a_third_team(empty_table):
    table = open_tavern(empty_table, turns=1)
    allow_creation(table.site, "marta@example.org", True)
    form = table.browser("marta").get("/new/campaign?ruleset=tall-tales").press("from scratch")
    refused = jump(form, "Rules", {"title": "Lies"}).press("Next", {"doubt": "9"})
    assert "The lowest die that is believed: " in refused
    form = jump(refused, "Team B", {"doubt": "2"}).press("Add a team").press("Add a team")
    assert form.url.endswith("/team-D")
    form = form.press("Remove this team")
    assert "Team D" not in form
    typed = {f"teams.{team}.players.0.character": f"Liar {team}" for team in "ABC"}
    built = fill_in(jump(form, "Team A"), typed).press(CREATE)
    file = b"ruleset: tall-tales\ntitle: Red\nturns: 1\nteams: {RED: {players: [{character: Rob}]}}"
    form = table.browser("marta").get("/new").press("the file", {"file": (BytesIO(file), "c.yaml")})
    assert jump(form, "Team RED").fields()["teams.RED.players.0.character"] == "Rob"
    assert "Liar C" in table.browser("marta").get("/c/lies/cast"), built
