"""One campaign's people, who know only what their mail and pages tell them."""

import re
import smtplib
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy.exc import OperationalError

from pbem.record.campaign_file import checked_campaign
from pbem.services.campaigns.creation import create_campaign, start_campaign
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.seats.roster import offer_seat
from tests.support.mails import opened

ROUNDS = 2
ORDERS_PER_TURN = 5
PATIENCE_SECONDS = 240
# The shares of orders that go by the web, are overtaken on their way, and arrive twice.
BY_WEB, OVERTAKEN, REPEATED = 0.1, 0.01, 0.01


@dataclass
class Acknowledged:
    turn: int
    text: str
    at: float
    # None if it came by the web.
    message_id: str | None
    address: str


@dataclass
class People:
    stack: object
    slug: str
    chance: object
    # Its players never say READY, and go on writing across the deadline.
    races_deadline: bool
    orders: list[Acknowledged] = field(default_factory=list)
    turns: int = 0

    def address(self, name):
        return f"{name}@{self.slug}.example.org"

    @property
    def everyone(self):
        return [self.address(name) for name in ("chief", "aide", *team(1), *team(2))]

    def play(self):
        self._create()
        last = False
        called = team(1)
        while not last:
            self.turns += 1
            self._write_orders(called)
            report = self._arbitrate().read()
            last = "the last turn" in report
            # The special turn calls only those who have something to answer.
            waiting = re.search(r"Waiting for: ([\w, ]*)", " ".join(report.text.split()))
            is_special = self.turns == 2 * ROUNDS
            called = waiting[1].split(", ") if is_special and waiting else team(self.turns + 1)
        due = self._expect("chief", "your verdict").read()
        self._mail(opened(due, lambda block: block.replace("?:", "A")))
        self._expect("a1", "The verdict")

    def _create(self):
        site = self.stack.site
        teams = {
            letter: {"players": [{"name": n, "email": self.address(n)} for n in team(turn)]}
            for letter, turn in (("A", 1), ("B", 2))
        }
        file = {
            "slug": self.slug,
            "title": self.slug,
            "ruleset": "thrust-and-parry",
            "rounds": ROUNDS,
            "turn_length": "8s" if self.races_deadline else "1d",
            "arbiter": {"name": "chief", "email": self.address("chief")},
            "teams": teams,
        }

        def appoint():
            with site.reading() as transaction:
                chief = Game.load(transaction, self.slug).arbiter.person_id
            offer_seat(site, chief, self.slug, "assistant", "aide", self.address("aide"))

        for step in (
            lambda: create_campaign(site, checked_campaign(file), start=False),
            appoint,
            lambda: start_campaign(site, self.slug),
        ):
            # A refusal means that an attempt which seemed to fail had gone through.
            with suppress(RefusedError):
                persistently(step)

    def _write_orders(self, names):
        calls = {n: self._expect(n, f"Turn {self.turns}: your orders").read() for n in names}
        headings = {}
        for name, call in calls.items():
            offered = re.findall(r"“(PARRY #\d+|THRUST)”", call.text)
            headings |= {name: offered[0]} if offered else {}
        held_back = []
        for number in range(ORDERS_PER_TURN):
            for name, heading in headings.items():
                text = f"Order {self.slug} {self.turns} {name} {number}."
                if self.chance.random() < BY_WEB:
                    self._by_form(name, calls[name], text)
                    continue
                message = calls[name].reply(f"{heading}\n{text}")
                if self.chance.random() < OVERTAKEN:
                    held_back.append((name, text, message))
                else:
                    self._by_mail(name, text, message)
            if self.races_deadline:
                time.sleep(self.chance.uniform(0.5, 3))
        for late in held_back:
            self.stack.faults["message overtaken"] += 1
            self._by_mail(*late)
        if self.races_deadline:
            self.stack.faults["orders race a deadline"] += 1
        for name in () if self.races_deadline else names:
            self._mail(calls[name].reply("READY"))

    def _by_mail(self, name, text, message):
        self._mail(message)
        self._note(name, text, str(message["Message-ID"]))
        if self.chance.random() < REPEATED:
            self.stack.faults["message repeated"] += 1
            self._mail(message)

    def _by_form(self, name, call, text):
        """One try: a player who gets an error knows that nothing was promised."""
        with suppress(OSError, AssertionError, StopIteration):
            form = self.stack.server.browser().sign_in(call.links[0])
            box = next(field for field in form.fields() if re.fullmatch(r"text\.\w+\.\w+", field))
            if "Recorded, as shown" in form.press("but wait for me", {box: text}):
                self._note(name, text, None)

    def _note(self, name, text, message_id):
        self.orders.append(
            Acknowledged(self.turns, text, time.time(), message_id, self.address(name))
        )

    def _arbitrate(self):
        review = self._expect("chief", f"Turn {self.turns} awaits your review").read()
        rival = None
        if self.chance.random() < 0.2:
            link = self._expect("aide", f"Turn {self.turns} awaits your review").read().links[0]
            self.stack.faults["arbiters race"] += 1
            rival = threading.Thread(target=self._arbitrate_by_web, args=[link])
            rival.start()
            time.sleep(self.chance.uniform(0, 0.8))
        self._mail(
            opened(review, lambda b: b.replace("? ?:", "average c").replace("LISH ?", "LISH"))
        )
        if rival:
            rival.join()
            # The rival may have locked other ratings, or left the roll to a worker.
            self._mail(review.reply("PUBLISH"))
        return self._expect("chief", f"Turn {self.turns}: the report")

    def _arbitrate_by_web(self, link):
        with suppress(OSError, AssertionError):
            browser = self.stack.server.browser()
            browser.sign_in(link)
            desk = browser.get(f"/c/{self.slug}/review")
            if desk.fields().get("version", "").partition(".")[0] != str(self.turns):
                return
            ratings = {n: "weak" for n in desk.fields() if n.startswith("strength.")}
            if ratings:
                desk.press("roll", ratings | {n.replace("strength", "scope"): "c" for n in ratings})
            else:
                desk.press("Preview").press("Publish")

    def _mail(self, message):
        """As a mail server would: again and again, until it gets its 250."""
        persistently(lambda: self.stack.server.send(message))

    def _expect(self, name, subject):
        found = self.stack.outside.first(self.address(name), subject, seconds=PATIENCE_SECONDS)
        if found is None:
            raise TimeoutError(f"{self.slug}: {name} never got “{subject}”")
        return found


def team(turn):
    return [f"{'a' if turn % 2 else 'b'}{number}" for number in (1, 2, 3)]


def persistently(step):
    give_up = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return step()
        except (OSError, smtplib.SMTPException, OperationalError):
            if time.monotonic() > give_up:
                raise
            time.sleep(0.2)
