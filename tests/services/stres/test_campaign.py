import json
import re

from sqlalchemy import func, select

from pbem.db.chain_tables import JournalEntry
from pbem.db.order_tables import Ballot
from pbem.record.verification import read_export, verify
from tests.support.stres import DESK, GROUP, HOME, ORDERS, close, open_stres, publish, verified


def test_four_players_go_from_the_vote_to_the_end_and_a_verified_export(empty_table):
    table = open_stres(empty_table, calendar={"name": "Day"})
    marta = table.browser("marta")

    def mail(name, text):
        receipt = table.say(name, text, "your orders")
        assert "mending" not in receipt.subject, receipt.text
        return receipt

    def rule(text):
        receipt = table.say("marta", text, "awaits your review")
        assert "mending" not in receipt.subject, receipt.text

    def web(name, typed):
        page = table.browser(name).get(ORDERS).press("I am ready", typed)
        assert page.status == 200, page
        return page

    mail("leo", "CONCEPTO: Vigilante nocturno\nSUGERIR Ana: Botánica insomne\nLISTO")
    web("ana", {"text.concept": "Sleepless botanist"})
    publish(table)
    assert "Botánica insomne" in table.browser("ana").get(ORDERS)

    assert "add up to 11" in table.say("ana", "POINTS 1/1 3/2 1/3", "your orders")
    mail("ana", "POINTS 0/1 3/2 1/3\nREADY")
    web("leo", {"dexterity": "3", "energy": "1"})
    publish(table)

    assert "cast on the web" in table.say("leo", "POINTS 2/2 2/2 1/1", "your orders")
    votes = {"leo": ("up", "down"), "eva": ("up", "same"), "iker": ("same", "up")}
    for name, (mental, social) in votes.items():
        ballot = table.new_browser().sign_in(table.last(name, "your orders").links[0])
        assert ballot.choices("vote.A1.mental") == ["down", "same", "up"]
        ballot.press("Cast", {"vote.A1.mental": mental, "vote.A1.social": social})
    assert table.browser("leo").get(ORDERS).fields()["vote.A1.mental"] == "same"
    table.browser("ana").get(ORDERS).press("Cast")
    table.work()
    with table.site.reading() as transaction:
        assert transaction.session.scalar(select(func.count()).select_from(Ballot)) == 0
        journal = transaction.session.scalars(select(JournalEntry.entry)).all()
    (counted,) = [e["event"] for e in journal if e.get("event", {}).get("kind") == "counted"]
    assert counted["fields"]["leading"]["A1.social"] == ["down", "same", "up"]
    assert list(counted["fields"]) == ["leading"]
    publish(table)

    assert "does not allow" in table.say("ana", "MOVE logic +1", "your orders")
    mail("ana", "MOVER carisma -1\nLISTO")
    publish(table)
    assert "Logic 3 · Memory 3" in table.last("ana", "your orders")
    assert "Charisma 0 · Empathy 3" in table.last("ana", "your orders")

    assert "no room" in table.say("ana", "ASPECT mental +1: Clever", "your orders")
    mail("ana", "ASPECTO social +2: Habla con las plantas\nCORAZA físico 2\nLISTO")
    web("leo", {"text.aspect.physical.0": "Bulletproof"})
    close(table)
    assert "[Recorded]" in table.say("marta", "REJECT #2\nPUBLISH", "awaits your review")
    web("leo", {"text.aspect.physical.0": "Long stride"})
    publish(table, {"text.scene": "Glass breaks in the third greenhouse."})
    assert all("Glass breaks" in table.last(name, "your orders") for name in GROUP)

    receipt = mail("ana", "ACTION\nI bar the door.\nOVEREXERT 1\nSPEND advantage\nREADY")
    assert "Overexertion: +1" in receipt
    mail("eva", "APOYO a Leo\nLe alumbro.\nLISTO")
    web("leo", {"text.action": "I climb to the skylight.", "use.1": "yes"})
    close(table)
    assert "Turn 7 · Day 1" in marta.get(DESK)
    assert "is the name of a player" in marta.get(DESK).press("Save", {"npc.0.name": "leo"})
    desk = marta.get(DESK).press("Save", {"npc.0.name": "The Thing", "npc.0.dexterity": "3"})
    desk = desk.press(
        "Show the grades",
        {"1.kind": "opposed", "1.foe.who": "N1", "1.stance": "defends", "1.foe.tool": "2"}
        | {"3.kind": "simple", "3.difficulty": "4", "3.needed": "20"},
    )
    assert "Grade 0 = Dexterity 0, Permanent stress −2, Overexertion +1" in desk
    assert "Grade 5 = Dexterity 3, “Long stride” +1, Support (Eva) +1" in desk
    assert "Success level: 6 (100" in desk
    desk.press("roll")
    table.work()
    report = publish(table, {"text.narration": "The door gives way."})
    assert "The Thing wins, with level 6, spent as stress." in report
    assert "Ana has died." in table.last("iker", "the report")
    assert "Your character is dead. To come back" in table.last("ana", "your orders")
    assert "■■■ ■■■ ■■■" in table.last("iker", "the report")
    assert "send CONCEPT" in table.say("ana", "ACTION\nI get up.", "the report")
    mail("ana", "CONCEPT: A lost postman\nPOINTS 3/3 1/1 1/1\nREADY")

    mail("leo", "ACTION: I keep climbing.")
    close(table)
    ruling = "SIMPLE #2 físico 4 20 +1: Dry rungs.\nCAMBIAR mental +2 a Eva: She saw it.\nPUBLICAR"
    rule(ruling)
    export = marta.get(f"{HOME}/record.json").html
    reports = [
        e["entry"]["report"] for e in json.loads(export)["entries"] if "report" in e["entry"]
    ]
    first, second = (report["outcomes"][-1] for report in reports[-2:])
    assert second["task"]["total"] == first["level"] + second["level"] > first["level"]
    assert reports[-1]["sheets"]["A3"]["stress"]["mental"] == 2
    assert len(verify(read_export(export.encode())).seals) == 8
    assert "Ana comes back with a new character." in table.last("eva", "the report")

    # The task goes on as it stood, beside a chase that is ruled by mail.
    mail("leo", "ACTION: Higher still.")
    mail("ana", "ACTION: I lead it away.")
    mail("eva", "ACTION: I guess the code.")
    close(table)
    assert "CONTINUE #1 ?" in table.last("marta", "awaits your review")
    shown = marta.get(DESK).fields()
    assert (shown["1.kind"], shown["1.goal"]) == ("simple", "Task 1")
    assert "name of a player" in table.say("marta", "NPC 1/1 1/1 1/1 Eva", "awaits your review")
    rulings = (
        "CONTINUE #1\nOPPOSED #2 physical races The Thing\nCHASE #2 30 The long corridor\n"
        "MODIFIERS #2: tool +1\nSIMPLE #3 mental 30\nGIVE ASPECT mental -1 Eva: Jumpy\nROLL"
    )
    rule(rulings)
    assert "The Thing" in marta.get(DESK).soup.select_one("details.reference").text
    edit = {"edit.1.who": "A4", "edit.1.what": "ask.physical.0"}
    report = publish(
        table,
        edit | {"change.0.what": "@Task 1.needed", "change.0.by": "9", "text.change.0": "Rust."},
    )
    for words in ("the first to 30 wins", "Failed.", "Jumpy (Mental, −1)", "Levels needed +9"):
        assert words in report
    assert "needing 1" not in report

    web("iker", {"text.action": "I hide.", "text.aspect.social.1": "Mumbles"})
    close(table)
    deaths = "".join(f"CHANGE social +9 {name}: Despair.\n" for name in GROUP)
    rulings = f"TELL #2\nRENAME TASK Task 1: The climb\n{deaths}PUBLISH"
    assert "send THE STORY GOES ON" in table.say("marta", rulings, "awaits your review")
    shown = marta.get(DESK).fields()
    assert (shown["ending"], shown["rename.Task 1"]) == ("end", "The climb")
    table.say("marta", "PUBLISH AND END", "awaits your review")
    assert "“Task 1” is now called “The climb”." in table.last("ana")
    assert all(words in table.last("ana") for words in ("Nobody has survived", "Mumbles"))
    assert len(verified(table).seals) == 10
    said = " ".join(mail.text for mail in table.mails())
    assert "game master" in said
    assert re.findall(r".{20}(?<!“)\b(?:[Aa]rbiter|[Tt]eam)\b.{20}", said) == []
