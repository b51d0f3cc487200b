"""What a campaign's journal says became of its orders, found by replaying it."""

from collections import Counter

from sqlalchemy import select

from pbem.db.chain_tables import JournalEntry


class History:
    def __init__(self, game):
        query = select(JournalEntry.entry).filter_by(campaign_id=game.campaign.id)
        journal = game.session.scalars(query.order_by(JournalEntry.number)).all()
        self.events = [entry["event"] for entry in journal if entry["kind"] == "game"]
        self.steps = Counter(event["kind"] for event in self.events)
        self.steps.update(entry.get("phase") for entry in journal)
        # Each turn's secret for the dice, which its report gives away.
        self.secrets = [entry["secret"] for entry in journal if entry.get("phase") == "orders"]
        # The hash of each text as it came to stand, and those that stood when their turn closed.
        self.entered, self.stood = [], set()

        rules, standing = game.ruleset, set()
        self.position = rules.load_position(journal[0]["position"])
        for entry in journal:
            if entry["kind"] == "game":
                self.position = rules.apply(self.position, rules.load_event(entry["event"]))
                before, standing = standing, {p.text for p in rules.standing(self.position)}
                self.entered += standing - before
            elif entry.get("phase") == "review":
                self.stood |= standing
