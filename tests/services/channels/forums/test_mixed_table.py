from tests.support.forums import FakeDiscourse
from tests.support.table import HOME, ORDERS, example_campaign
from tests.support.threads import code_of, link, wait


def test_a_campaign_with_one_player_by_forum_one_by_mail_and_one_by_web(make_table, serve, clock):
    teams = example_campaign()["teams"]
    teams["A"]["players"][2:] = teams["B"]["players"][1:] = []
    table = make_table(forum_networks="127.0.0.1").create(teams=teams, rounds=2, smallest_team=1)
    forum = serve(FakeDiscourse())
    link(table, "discourse", forum)

    def in_the_thread():
        wait(table, clock, 3, steps=8)
        return "\n".join(forum.received)

    def by_web(text, number):
        form = table.browser("berta").get(ORDERS)
        box = next(b["name"] for b in form.soup.select("textarea") if b["name"].endswith(number))
        form.press("ready", {box: text})

    forum.write("zora", f"{code_of(table, 'ana')}\nTHRUST\nWe hire the ferry\nREADY")
    table.say("abel", "THRUST\nThe elephant boards first\nREADY")
    assert "elephant boards" not in in_the_thread()
    table.publish({"text.narration": "Rain falls"})
    assert "elephant boards" in in_the_thread()

    by_web("The ferryman is our cousin", "1")
    table.work()
    table.roll({"strength.3": "average", "scope.3": "c"})
    table.publish({"text.narration": "The river rises"})
    assert "our cousin" in in_the_thread()

    forum.write("zora", "THRUST\nWe cast off\nREADY")
    table.say("abel", "PASS")
    in_the_thread()
    table.publish({"text.narration": "Night comes"})
    by_web("We cut the rope", "4")
    table.work()
    table.roll({"strength.5": "weak", "scope.5": "c"})
    table.publish({"text.narration": "Dawn breaks"})
    table.browser("marta").get(f"{HOME}/review").press("verdict", {"winner": "A"})

    thread = in_the_thread()
    told = ("Rain falls", "The river rises", "We cast off", "We cut the rope", "Victory")
    assert sorted(told, key=thread.index) == list(told)
    assert "whole company" not in thread
    assert "We cut the rope" in table.last("abel", "Turn 4")
    assert len(table.verified().seals) == 4
