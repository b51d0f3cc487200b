from io import BytesIO

import pytest
from flask import g
from sqlalchemy import event, select

from pbem.db.builder_tables import CampaignDraft
from pbem.record.documents import Document
from pbem.services.accounts.people import allow_creation
from pbem.services.campaigns import drafts
from pbem.web.builder_steps import Steps
from tests.support.building import CREATE, fill_in, jump, start
from tests.support.mails import address
from tests.support.table import EXAMPLE
from tests.support.typing import Tab, all_kept


def marked(page):
    return [box["name"] for box in page.expect(422).soup.select("[aria-invalid]")]


def upload(browser, content):
    return browser.get("/new").press("the file", {"file": (BytesIO(content), "c.yaml")})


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
    form = start(otto, scenario, language)
    summary = jump(form, "Summary", {"arbiter.name": "Otto"})
    teams = Document(summary.follow("Download").html.encode()).content["teams"]
    objectives = [player["objectives"] for team in teams.values() for player in team["players"]]
    assert len(objectives) >= 6
    assert f"{len(objectives)} seats have no address" in summary
    lobby = summary.press(CREATE)
    assert len(lobby.soup.select("input[readonly]")) == len(objectives)
    assert form.fields()["title"] in lobby


def test_from_scratch_with_mistakes_nothing_typed_is_lost(empty_table, otto):
    story = otto.get("/new").press("from scratch: Thrust")
    story = story.press("Next", {"text.briefing": "Two tribes."})
    assert marked(story) == ["title", "arbiter.name"]
    pace = story.press("Next", {"title": "¡Año Uno!", "arbiter.name": "Otto"})
    pace = pace.press("Next", {"turn_length": "soon", "grace": "some"})
    assert marked(pace) == ["turn_length", "grace"]
    assert "Length of a turn: write a whole number" in pace
    assert "Team A has no players yet" in jump(pace, "Summary")
    # Only Next insists.
    story = pace.press("Back", {"grace": ""})
    assert story.fields()["text.briefing"] == "Two tribes."
    rules = jump(story, "Rules").press("Add a track")
    rules = rules.press("Next", {"tracks.0.name": "Fire", "tracks.0.wins": "10", "rounds": "0"})
    assert marked(rules) == ["rounds"]

    team = rules.press("Next", {"rounds": "2"}).press("Add a player").press("Add a player")
    typed = {f"teams.A.players.{n}.character": f"A{n}" for n in range(1, 5)}
    typed |= {"teams.A.players.2.email": "ana@", "text.teams.A.players.1.objectives": "Flee."}
    team = team.press("Remove", typed, within='[id="teams.A.players.1"]').press("Next")
    assert marked(team) == ["teams.A.players.2.email"]
    assert "Flee." in all_kept(otto)
    team = jump(team, "Team B", {"teams.A.players.2.email": address("ana")})
    summary = team.press("Next", {f"teams.B.players.{n}.character": f"B{n}" for n in range(3)})
    assert CREATE not in summary
    summary = jump(summary.follow("Length of a turn"), "Summary", {"turn_length": "2 días"})
    team = summary.follow("Teams › A › Player › 2 › Name: this is missing.")
    team.press("Save for later", {"teams.A.players.2.name": "Ana"})

    other_device = empty_table.new_browser()
    other_device.sign_in(empty_table.mails("otto")[0].links[0])
    summary = jump(other_device.get("/new").follow("Go on with “¡Año Uno!”"), "Summary")
    older, before = otto.get(summary.url), len(empty_table.mails())
    assert not empty_table.mails("ana")
    lobby = summary.press(CREATE)
    told = [shown.get_text() for shown in summary.soup.select("#create li b")]
    assert sorted(mail.to for mail in empty_table.mails()[before:]) == sorted(told)
    assert lobby.url.endswith("/c/ano-uno")
    assert "Ana (A2) Invited" in lobby
    assert "A1" not in lobby
    assert "Two tribes." in empty_table.last("ana", "invited")
    assert summary.press(CREATE).url == lobby.url
    assert "This draft is not here" in older.press(CREATE)
    assert "Too late." in story.press("Next", {"text.briefing": "Too late."})
    assert "Your drafts" not in otto.get("/new")
    again = fill_in(start(otto, "teaching"), {"title": "¡Año Uno!", "arbiter.name": "Otto"})
    assert "already have a campaign with this title" in again.press(CREATE)
    assert "Your drafts" in otto.get("/new")


def test_two_tabs_and_text_that_was_never_sent(empty_table, otto):
    phone = start(otto, "teaching")
    laptop = otto.get(phone.url)
    phone.press("Next", {"title": "Brass", "text.briefing": "By phone.", "arbiter.name": "Otto"})
    summary = jump(laptop, "Summary", {"text.briefing": "By laptop."})
    assert "Briefing By laptop." in summary
    assert summary.soup.h1.text == "Brass"
    assert "By phone." in all_kept(otto)

    # One tab removes a player while the other is being typed in.
    tab = Tab(empty_table, "otto", jump(summary, "Team A").press("Add a player").url)
    otto.get(tab.path).press("Remove", within='[id="teams.A.players.0"]')
    tab.type("teams.A.players.3.name", "Nora")
    tab.type("teams.A.players.3.email", address("nora"))
    refused = summary.press(CREATE)
    assert "The draft has changed" in refused
    assert address("nora") in refused
    assert not empty_table.mails("nora")
    summary = jump(tab.page, "Summary", {"teams.A.players.1.character": "The Mayor"})
    assert "5 seats have no address" in summary

    asked = []
    event.listen(
        empty_table.site.database.engine, "before_cursor_execute", lambda *a: asked.append(a[2])
    )
    otto.get(tab.path)
    assert sum("FROM field_drafts" in query for query in asked) == 1
    assert "Nora Invited" in summary.press(CREATE)


def test_drafts_are_private_limited_and_erased(empty_table, otto, monkeypatch):
    allow_creation(empty_table.site, address("nora"), True)
    nora, first = empty_table.browser("nora"), start(otto, "teaching")
    assert start(otto, "teaching").url == first.url
    typed = {"teams.A.players.0.name": "Nora", "teams.A.players.0.email": "Nora@example.org"}
    team = jump(first, "Team A", {"title": "A surprise"}).press("Add a player", typed)
    token = {"csrf_token": start(nora, "fantasy").fields()["csrf_token"]}
    for page in ("story", "campaign.yaml"):
        assert nora.get(first.url.replace("story", page)).status == 404
    for page in ("story", "create", "discard"):
        assert nora.post(first.url.replace("story", page), token).status == 404
    assert "A surprise" not in nora.get("/settings/data.json")
    assert "A surprise" in otto.get("/settings/data.json")

    monkeypatch.setattr(drafts, "MAX_DRAFTS", 2)
    start(otto, "fantasy")
    full = start(otto, "historical")
    assert "You can keep 2 drafts" in full
    full.press("Yes: Throw it away", within="form.player:not(:has([href*=team]))")
    huge = {f"text.teams.A.players.{n}.objectives": "word " * 70_000 for n in range(3)}
    assert "too large" in jump(start(otto, "historical"), "Team A").press("Next", huge)

    nora.get("/settings").press("Yes: Delete my account", {"words": "keep"})
    assert "Nora" not in otto.get(team.url).html
    otto.get("/settings").press("Yes: Delete my account", {"words": "keep"})
    with empty_table.site.database.reading() as session:
        assert not session.scalars(select(CampaignDraft)).all()


def test_a_file_goes_in_and_out_and_the_uploader_is_the_arbiter(empty_table, otto):
    broken = upload(otto, EXAMPLE.read_bytes().replace(b"rounds", b"ronds"))
    assert "line 7: ronds: unknown key" in broken
    assert marked(broken) == ["file"]
    form = upload(otto, EXAMPLE.read_bytes() + b"rest_days: [saturday, domingo]\n")
    pace = jump(form, "Pace", {"arbiter.name": "Otto"})
    ticked = {name: value for name, value in pace.fields().items() if name != "rest_days.6"}
    team = otto.post(pace.url, ticked | {"go": "team-A"})
    prose = {"text.teams.A.objective": "No: cross.", "text.teams.A.players.0.description": "Tall."}
    file = jump(team, "Summary", prose).follow("Download").html.encode()
    assert Document(file).content["rest_days"] == ["saturday"]
    team = jump(upload(otto, file), "Team A", {"arbiter.name": "Otto"})
    assert prose.items() <= team.fields().items()
    jump(team, "Summary").press(CREATE)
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


def test_each_setting_is_known_to_be_on_the_step_that_shows_it(otto):
    page = start(otto, "teaching")
    with otto.client.application.test_request_context():
        g.account = None
        steps = Steps({"ruleset": "thrust-and-parry"})
    for step in steps.all[:4]:
        shown = page.soup.select(".card :is(input, select, textarea), [name='arbiter.name']")
        names = [box["name"] for box in shown if box.get("type") != "hidden"]
        assert {steps.holding(name) for name in names} == {step}
        page = page.press("Next: ", {"arbiter.name": "Otto"} if "arbiter.name" in names else {})
