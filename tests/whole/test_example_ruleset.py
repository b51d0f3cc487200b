"""The example ruleset, installed apart and found through its entry point."""

import os
import subprocess
import sys
from pathlib import Path

from pbem.record.campaign_file import checked_campaign
from pbem.services.accounts.people import allow_creation
from pbem.services.campaigns.creation import create_campaign
from tests.support.table import DESK, HOME, ORDERS, Table

ROOT = Path(__file__).parents[2]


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


def test_an_installed_ruleset_is_played_to_a_verified_export(tmp_path):
    target, example = tmp_path / "packages", ROOT / "examples" / "tiny_ruleset"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    run_python("-m", "pip", "install", *offline, "--no-cache-dir", "--target", target, example)
    # Rulesets are looked up once in a process, so the game needs a new one.
    played = run_python(__file__, tmp_path / "data", PYTHONPATH=f"{target}{os.pathsep}{ROOT}")
    assert played.strip() == "verified turns [1, 2]"


def person(name):
    return {"name": name.title(), "email": f"{name}@example.org"}


def open_pages(table, name, *more):
    for path in ("", "/room", "/timeline", "/catch-up", "/cast", "/chronicle", *more):
        page = table.browser(name).get(HOME + path)
        assert page.status == 200, page


def play(table):
    campaign = {
        "slug": "last-ferry",
        "title": "Tall Tales",
        "ruleset": "boasting",
        "turns": 2,
        "public": True,
        "arbiter": person("marta"),
        "teams": {
            "A": {"name": "Sailors", "players": [person("ana")]},
            "B": {"name": "Hunters", "players": [person("berta")]},
        },
    }
    create_campaign(table.site, checked_campaign(campaign), True)
    marta, berta = table.browser("marta"), table.browser("berta")

    # The first turn is played by mail.
    assert "I rowed to the moon." in table.say("ana", "BOAST\nI rowed to the moon.\nREADY").text
    assert "moon" not in berta.get(f"{HOME}/room")
    open_pages(table, "ana", "/orders")
    table.say("berta", "ALARDE\nI outran my own arrow.\nREADY")
    assert "my own arrow" in table.last("marta").text
    assert "Believed:" in table.say("marta", "ROLL").text
    table.say("marta", "NARRATE\nThe landlord yawns.\nPUBLISH")
    assert any("The landlord yawns." in m.text and "moon" in m.text for m in table.mails("berta"))

    # The second is played on the web.
    berta.get(ORDERS).press("I am ready", {"text.boast": "I taught a bear to knit."})
    table.close()
    table.roll({})
    report = table.publish({"text.narration": "The bear nods."})
    assert "The bear nods." in report and "I taught a bear to knit." in report

    # A correction plays the turn again with the same dice.
    marta.get(f"{HOME}/interventions").press("Go back", {"text.rewind": "It was the landlord."})
    table.roll({})
    assert "The landlord nods." in table.publish({"text.narration": "The landlord nods."})

    marta.get(DESK).press("verdict", {"winner": "B", "text.verdict": "We saw the scarf."})
    assert "The tavern drinks to Hunters." in table.last("ana").text

    desk = ("/review", "/seats", "/facts", "/interventions", "/settings", "/threads", "/posts")
    open_pages(table, "marta", "/feed.atom", "/turns/1", "/turns/2", *desk)
    open_pages(
        table, "berta", "/orders", "/turns/1/rolls/1", "/turns/2/rolls/4", "/turns/2?version=1"
    )
    allow_creation(table.site, "marta@example.org", True)
    assert "turns" in marta.get("/new/campaign?ruleset=boasting").fields()
    print("verified turns", sorted(table.verified().seals))


if __name__ == "__main__":
    play(Table(Path(sys.argv[1])))
