import stat

from bs4 import BeautifulSoup

from pbem.services.channels.mail.setup import mail_setup
from pbem.services.operations.admission import operator_link
from tests.support.mails import address
from tests.support.table import DESK, EVERYONE, HOME, ORDERS, TEAM_B, example_campaign

UNPUBLISHED = f"{HOME}/turns/2"
PAGES = ["/", "/review", "/settings", "/texts/1", HOME, ORDERS, DESK, f"{DESK}/preview"]
PAGES += [f"{HOME}/record.json", f"{HOME}/turns/1", UNPUBLISHED]
PAGES += [f"{HOME}/{page}" for page in ("room", "timeline", "catch-up", "cast", "chronicle")]
PAGES += [f"{HOME}/{page}" for page in ("seats", "facts", "interventions", "settings", "orders/B2")]
PAGES += ["/settings/data.json"]


def pages_of(table, name):
    """Each page that they are served, and each refusal, which must be as safe."""
    pages = {path: table.browser(name).get(path) for path in PAGES}
    return {path: p.expect(404 if p.status == 404 else 200) for path, p in pages.items()}


def served_to_nobody(visits):
    return [path for path in PAGES if all(pages[path].status == 404 for pages in visits)]


def all_that_reaches(table, name, visit):
    pages = [page.html for page in visit.values()]
    table.say(name, "STATUS")
    mails = [f"{m.message.items()} {m.text} {m.html}" for m in table.mails(name)]
    return "\n".join(pages + mails)


def test_each_secret_reaches_only_those_whose_it_is(table):
    table.reach_turn_two()
    table.say("bruno", "THRUST\nA withdrawn plan.")
    table.say("bruno", "WITHDRAW #3\nPARRY #1\nAn unpublished parry.\nTEAM\nA whisper.")
    table.close()
    table.roll(
        {
            "strength.4": "weak",
            "scope.4": "c",
            "precondition.2": "met",
            "text.reason.4": "A rating.",
        }
    )
    table.browser("marta").get(DESK).press("Save", {"text.narration": "A draft."})
    readers = {
        "A withdrawn plan.": {"bruno"},
        "An unpublished parry.": {*TEAM_B, "marta"},
        "A whisper.": set(TEAM_B),
        "A rating.": {"marta"},
        "A draft.": {"marta"},
        **{address(name): {name} for name in EVERYONE},
        **{str(table.last(name).message["Reply-To"])[5:29]: {name} for name in EVERYONE},
    }
    for team in example_campaign()["teams"].values():
        readers |= {p["objectives"][:25]: {p["name"].lower(), "marta"} for p in team["players"]}
    visits = {name: pages_of(table, name) for name in EVERYONE}
    assert served_to_nobody(visits.values()) == [UNPUBLISHED]
    seen = {name: all_that_reaches(table, name, visits[name]) for name in EVERYONE}
    for secret, allowed in readers.items():
        assert {name for name in EVERYONE if secret in seen[name]} == allowed, secret


def test_a_stranger_cannot_tell_a_campaign_from_none(table):
    outsider = {"name": "Otto", "email": address("otto")}
    table.reach_turn_two().create(slug="other", arbiter=outsider)
    for browser, status in ((table.new_browser(), 401), (table.browser("otto"), 404)):
        for path in (path for path in PAGES if path.startswith(HOME)):
            real, unreal = browser.get(path), browser.get(path.replace("last-ferry", "nothing"))
            assert real.expect(status).text == unreal.expect(status).text


def test_no_get_changes_the_database(table):
    table.reach_turn_two().say("berta", "Some loose words.")
    browsers = [table.browser(name) for name in ("berta", "marta")] + [table.new_browser()]
    links = [link for mail in table.mails() for link in mail.links]
    with table.site.database.engine.connect() as watcher:
        raw = watcher.connection.driver_connection
        before = raw.execute("PRAGMA data_version").fetchone()
        assert all(browser.get(url).status < 500 for browser in browsers for url in PAGES + links)
        assert raw.execute("PRAGMA data_version").fetchone() == before


def test_every_post_needs_the_csrf_token(table):
    urls = table.app.url_map.bind("localhost")
    posts = [rule for rule in table.app.url_map.iter_rules() if "POST" in rule.methods]
    # These act on a key, a signature or a token, and never on a cookie.
    exempt = ("accounts.stop_mail", "threads.hook", "api.")
    posts = [rule for rule in posts if not rule.endpoint.startswith(exempt)]
    assert len(posts) > 10
    for rule in posts:
        url = urls.build(rule.endpoint, dict.fromkeys(rule.arguments, 1), "POST")
        if rule.endpoint == "accounts.enter":
            # It looks at its key first.
            url = table.last("ana").links[0]
        assert "That form has expired" in table.browser("marta").post(url, {})


def test_players_text_stays_text_in_pages_mails_and_headers(empty_table):
    nasty = "</textarea><script>x</script><img src=x>\"' {{ 7*7 }} %(a)s =?utf-8?q?=0ABcc:_x?="
    campaign = example_campaign(title=f"T\nBcc: x@example.net {nasty}", briefing=nasty)
    campaign["teams"]["A"]["name"] = nasty
    campaign["teams"]["A"]["players"][0] |= {"name": nasty, "objectives": f"Win {nasty}."}
    table = empty_table.create(**campaign)
    form = table.browser("ana").get(ORDERS).press("ready", {"text.thrust.new": nasty})
    assert form.fields()["text.thrust.1"] == nasty
    # Refused, and so kept for its author.
    table.say("berta", f"THRUST\n{nasty}")
    table.say("ana", f"TEAM\n{nasty}")
    table.close()
    table.publish({"text.narration": f"{nasty}\n== Morale ==", "text.reason.1": nasty})
    visits = [pages_of(table, name) for name in ("ana", "berta", "marta")]
    assert served_to_nobody(visits) == [UNPUBLISHED]
    pages = [page for visit in visits for page in visit.values()]
    for html in [p.html for p in [form, *pages] if "json" not in p.url] + [
        m.html for m in table.mails()
    ]:
        assert not BeautifulSoup(html, "html.parser").select("script:not([src]), img[src=x]")
    for mail in table.mails():
        assert "Bcc" not in mail.message
        assert len(mail.message["From"].addresses) == 1
    report = table.last("berta", "report")
    assert nasty in BeautifulSoup(report.html, "html.parser").get_text()
    assert report.text.count("\n== Morale ==") == 1


def test_pages_carry_a_content_security_policy(table):
    for page in (table.browser("ana").get(HOME), table.new_browser().get("/nowhere")):
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]
        assert "unsafe" not in page.headers["Content-Security-Policy"]


def test_only_the_operator_reads_the_captured_mail(table):
    key = table.last("marta").links[0].partition("/enter/")[2]
    marta, link = table.browser("marta"), operator_link(table.site, "/mailbox")
    assert marta.get(f"/mailbox/{key}").status == 404
    for path in ("/mailbox", "/mailbox/000000001.html"):
        assert marta.get(path).status == 401
    assert "Hello, Marta." in table.new_browser().get(link).follow("is ready")
    assert marta.get(link).status == 401
    folder = mail_setup(table.site).mailbox.folder
    private = [folder.parent, folder, *folder.iterdir(), *folder.parent.glob("*")]
    assert [p for p in private if p.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)] == []
