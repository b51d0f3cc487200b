from io import BytesIO

import pytest

from pbem.services.accounts.people import allow_creation
from tests.support.mails import address
from tests.support.table import EXAMPLE

CREATE = "Create, and send"


@pytest.fixture
def otto(empty_table):
    allow_creation(empty_table.site, address("otto"), True)
    return empty_table.browser("otto")


def test_only_those_whom_the_operator_invites_may_create(table, pbem):
    table.new_browser().get("/").press("Mail me", {"email": address("otto")})
    assert not table.mails("otto")
    assert table.browser("marta").get("/new").status == 404
    pbem("invite", "Marta@example.org")
    assert table.browser("marta").get("/new").status == 200
    pbem("invite", "marta@example.org", "--revoke")
    assert table.browser("marta").get("/new").status == 404


def test_the_operator_can_open_creation_to_all(make_table):
    table = make_table(open_creation=True)
    table.new_browser().get("/").press("Mail me", {"email": address("otto")})
    assert "Start from scratch" in table.browser("otto").get("/").follow("A new campaign")


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("scenario", ["teaching", "historical", "fantasy"])
def test_each_scenario_is_ready_to_play(otto, scenario, language):
    form = otto.get(f"/new/campaign?scenario={scenario}&language={language}")
    objectives = [text for name, text in form.fields().items() if name.endswith(".objectives")]
    assert len(objectives) >= 6
    assert all(objectives)
    lobby = form.press(CREATE, {"arbiter.name": "Otto"})
    assert len(lobby.soup.select("input[readonly]")) == len(objectives)
    assert form.fields()["title"] in lobby


def test_from_scratch_with_mistakes_nothing_typed_is_lost(empty_table, otto):
    typed = {
        "title": "¡Año Uno!",
        "text.briefing": "Two tribes.",
        "arbiter.name": "Otto",
        "turn_length": "soon",
    }
    typed |= {f"teams.{t}.players.{n}.character": f"{t}{n}" for t in "AB" for n in range(3)}
    typed |= {"teams.A.players.0.email": address("ana")}
    form = (
        otto.get("/new")
        .follow("Start from scratch")
        .press("Add a player", typed)
        .press("Add a track")
    )
    form = form.press(CREATE, {"tracks.0.name": "Fire", "tracks.0.wins": "10"}).expect(422)
    assert "Length of a turn: write a whole number" in form
    assert typed.items() <= form.fields().items()
    form = form.press(CREATE, {"turn_length": "2 días"})
    assert "Teams › A › Player › 1 › Name: this is missing." in form
    lobby = form.press(CREATE, {"teams.A.players.0.name": "Ana"})
    assert lobby.url.endswith("/c/ano-uno")
    assert "Ana (A0) Invited" in lobby
    assert "Two tribes." in empty_table.last("ana", "invited")
    assert form.press(CREATE, {"teams.A.players.0.name": "Ana"}).url == lobby.url
    again = form.press(CREATE, {"teams.A.players.0.name": "Anna"})
    assert "already have a campaign with this title" in again


def test_from_a_file_the_uploader_is_the_arbiter(empty_table, otto):
    broken = EXAMPLE.read_bytes().replace(b"rounds", b"ronds")
    assert "line 7: ronds: unknown key" in otto.get("/new").press(
        "the file", {"file": (BytesIO(broken), "c.yaml")}
    )
    form = otto.get("/new").press("the file", {"file": (BytesIO(EXAMPLE.read_bytes()), "c.yaml")})
    form.press(CREATE, {"arbiter.name": "Otto"})
    assert "Otto te invita" in empty_table.last("blas")
    assert not empty_table.mails("marta")


def test_a_campaign_in_its_lobby_can_be_called_off(empty_table):
    table = empty_table.create(start=False)
    table.say("ana", "READY\nTEAM\nHello all.")
    assert "no seat yet" in table.browser("marta").get("/c/last-ferry/settings").press("Yes: Call")
    assert "called off" in table.last("ana").subject


def test_opening_a_campaign_to_spectators_is_announced(table):
    spectator = table.new_browser()
    assert spectator.get("/c/last-ferry").status == 401
    table.browser("marta").get("/c/last-ferry/settings").press("Save", {"public": "yes"})
    assert "can now read" in table.last("ana").subject
    assert spectator.get("/c/last-ferry").status == 200
