"""One campaign's people, who know only what their mail and pages tell them.

Each game's file in `players` says what they write. One thread plays them all, so the order in
which their orders were acknowledged is the order in which they reached the server.
"""

import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy.exc import OperationalError

from pbem.record.campaign_file import checked_campaign
from pbem.services.campaigns.creation import create_campaign, start_campaign
from pbem.services.channels.forums.freshness import request_reading
from pbem.services.channels.forums.linking import Link, link_thread
from pbem.services.channels.forums.places import threads_of
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.seats.roster import offer_seat
from pbem.services.turn.timers import set_deadline
from tests.faults.ways import (
    PATIENCE_SECONDS,
    WEB_FAILURES,
    Letter,
    Received,
    persistently,
    wait_for_the_next_second,
)
from tests.support.mails import opened

# The shares of rewrites that go by the web or are overtaken, and of mails that arrive twice.
BY_WEB, OVERTAKEN, REPEATED = 0.1, 0.007, 0.007
# The shares of turns in which orders race the deadline, and two arbiters each other.
RACES_DEADLINE, ARBITERS_RACE = 0.15, 0.1


@dataclass
class Order:
    turn: int
    name: str
    text: str
    # "mail", "web" or "forum".
    channel: str
    # None for a form that was refused, or whose answer was lost.
    acknowledged_at: float | None = None
    message_id: str | None = None
    # A later mail of its writer arrived before it.
    overtaken: bool = False


class People:
    ruleset: str
    names: tuple[str, ...]
    # The order form's box for the order that they rewrite, as a pattern.
    box: str

    def __init__(self, stack, slug, chance, in_forum, rewrites):
        """`rewrites` is called in each turn, to say how often a seat rewrites its order."""
        self.stack, self.slug, self.chance, self._rewrites = stack, slug, chance, rewrites
        self.topic = stack.forum.new_topic(slug) if in_forum else None
        self.orders, self.acknowledged, self.turn, self.has_ended = [], 0, 0, False
        # Of the turns in which orders raced it.
        self.deadlines = {}
        self._browsers = {}

    def settings(self):
        """Returns the game's own part of the campaign file."""
        raise NotImplementedError

    def play_turns(self):
        """Plays from the first call to the end."""
        raise NotImplementedError

    def own_violations(self, events):
        """Returns what went wrong that only this game can tell, given its journal's events."""
        return ()

    def play(self):
        self._create()
        if self.topic:
            self._move_to_the_forum()
        self.play_turns()
        self.has_ended = True

    def address(self, name):
        return f"{name}@{self.slug}.example.org"

    def seats(self, names):
        return [{"name": name, "email": self.address(name)} for name in names]

    def expect(self, name, subject):
        found = self.stack.outside.first(self.address(name), subject, PATIENCE_SECONDS)
        if found is None:
            raise TimeoutError(f"{name} never got “{subject}”")
        return found

    def open_turn(self, names):
        """Waits for the next turn's calls, and returns them by name."""
        self.turn += 1
        subject = f"Turn {self.turn}: your orders"
        return {name: Received(self.expect(name, subject).raw) for name in names}

    def say(self, name, call, words):
        """Sends what is not counted as an order, such as READY."""
        if self.topic:
            self.stack.forum.write(self.slug, name, words)
        else:
            call.answer(words).send(self.stack)

    def write_orders(self, calls, headings, in_private=()):
        """Has each seat send an order under its heading, and then rewrite it in a burst."""
        rewrites = self._rewrites()
        races = bool(rewrites and headings and not self.topic) and self._happens(RACES_DEADLINE)
        ways = {n: "forum" if self.topic and n not in in_private else "mail" for n in headings}
        for name, heading in headings.items():
            self._send(calls[name], heading, self._order(name, ways[name]), is_last=not rewrites)
        if races:
            self._bring_deadline_near()
        for name, heading in headings.items():
            for left in reversed(range(rewrites)):
                is_last = not (left or races)
                may_use_form = not self.topic and name not in in_private
                self._rewrite(name, calls[name], heading, ways[name], may_use_form, is_last)
                time.sleep(self.chance.uniform(0, 0.2) if races else 0)
        # After a race it comes too late, unless the game has seen cause to give more time.
        for name in calls if races else sorted(calls.keys() - headings.keys()):
            self.say(name, calls[name], "READY")

    def arbitrate(self, fill_in, has_rival=True):
        """Has the arbiter send the review mail's block, filled in, and returns the report."""
        subject = f"Turn {self.turn} awaits your review"
        review, rival = Received(self.expect("chief", subject).raw), None
        if has_rival and self._happens(ARBITERS_RACE):
            rival = threading.Thread(
                target=self._arbitrate_by_web, args=[self.expect("aide", subject).read()]
            )
            rival.start()
            self.stack.faults.add("arbiters race", self.slug)
            time.sleep(self.chance.uniform(0, 0.8))
        ruling = opened(review, lambda block: fill_in(block).replace("PUBLISH ?", "PUBLISH"))
        Letter.of(ruling).send(self.stack)
        if rival:
            rival.join()
            # The rival may have locked other ratings, or left the roll to a worker.
            review.answer("PUBLISH").send(self.stack)
        return self.expect("chief", f"Turn {self.turn}: the report")

    def give_verdict(self, winner):
        due = self.expect("chief", "your verdict").read()
        Letter.of(opened(due, lambda block: block.replace("?:", winner))).send(self.stack)
        self.expect(self.names[0], "The verdict")

    def page(self, name, mail, path):
        """Opens a page of the campaign, after signing in by the mail's link the first time."""
        if name not in self._browsers:
            browser = self.stack.server.browser()
            first = browser.sign_in(mail.links[0]).expect(200)
            self._browsers[name] = browser
            if first.url.endswith(path):
                return first
        return self._browsers[name].get(f"/c/{self.slug}{path}").expect(200)

    def _happens(self, share):
        return self.chance.random() < share

    def _create(self):
        site, (chief,) = self.stack.site, self.seats(["chief"])
        file = {"slug": self.slug, "title": self.slug, "ruleset": self.ruleset, "arbiter": chief}
        file |= {"turn_length": "1d", **self.settings()}
        aide = "assistant", "aide", self.address("aide")
        for step in (
            lambda: create_campaign(site, checked_campaign(file), start=False),
            lambda: offer_seat(site, self._chief_id(), self.slug, *aide),
            lambda: start_campaign(site, self.slug),
        ):
            # A refusal means that an attempt which seemed to fail had gone through.
            with suppress(RefusedError):
                persistently(self.stack, step)

    def _chief_id(self):
        with self.stack.site.reading() as transaction:
            return Game.load(transaction, self.slug).arbiter.person_id

    def _move_to_the_forum(self):
        site, topic = self.stack.site, self.topic

        def link():
            with site.reading() as transaction:
                is_linked = bool(threads_of(Game.load(transaction, self.slug)))
            if not is_linked:
                asked = Link("discourse", topic.url, topic.key, topic.username, "", summaries=True)
                link_thread(site, self._chief_id(), self.slug, asked)
            # This process has the product's real waits.
            with site.writing() as transaction:
                game = Game.load(transaction, self.slug)
                request_reading(game, threads_of(game)[0], game.now)

        # It is refused while the forum is down.
        persistently(self.stack, link, (OperationalError, RefusedError))
        for name in self.names:
            told = self.expect(name, "will be published in Discourse").read()
            self.stack.forum.write(self.slug, name, re.search(r"pbem-[0-9a-f]{12}", told.text)[0])

    def _order(self, name, channel):
        text = f"Order {self.slug} {self.turn} {name} {len(self.orders)}."
        self.orders.append(Order(self.turn, name, text, channel))
        return self.orders[-1]

    def _acknowledge(self, order):
        order.acknowledged_at = time.time()
        self.acknowledged += 1

    def _rewrite(self, name, call, heading, channel, may_use_form, is_last):
        if may_use_form and self._happens(BY_WEB):
            self._send_form(call, self._order(name, "web"))
        elif channel == "mail" and not self._was_overtaken() and self._happens(OVERTAKEN):
            self._overtake(name, call, heading)
        else:
            self._send(call, heading, self._order(name, channel), is_last)
            return
        if is_last:
            call.answer("READY").send(self.stack)

    def _send(self, call, heading, order, is_last=False):
        words = f"{heading}\n{order.text}" + "\nREADY" * is_last
        if order.channel == "forum":
            self.stack.forum.write(self.slug, order.name, words)
            self._acknowledge(order)
        else:
            self._mail(order, call.answer(words))

    def _mail(self, order, letter):
        letter.send(self.stack)
        order.message_id = letter.message_id
        self._acknowledge(order)
        if self._happens(REPEATED):
            letter.send(self.stack)
            self.stack.faults.add("message repeated", order.text)

    def _was_overtaken(self):
        return any(order.overtaken and order.turn == self.turn for order in self.orders)

    def _overtake(self, name, call, heading):
        slow = self._order(name, "mail")
        slow.overtaken, letter = True, call.answer(f"{heading}\n{slow.text}")
        wait_for_the_next_second()
        self._send(call, heading, self._order(name, "mail"))
        self._mail(slow, letter)
        self.stack.faults.add("message overtaken", slow.text)

    def _send_form(self, call, order):
        """One try: a player who gets an error knows that nothing was promised."""
        wait_for_the_next_second()
        with suppress(*WEB_FAILURES):
            form = self.page(order.name, call, "/orders")
            # There is none once orders have closed.
            boxes = [field for field in form.fields() if re.fullmatch(self.box, field)]
            answer = boxes and form.press("but wait for me", {boxes[0]: order.text})
            if answer and "Recorded, as shown" in answer.html:
                self._acknowledge(order)

    def _bring_deadline_near(self):
        """Stands for a day's wait."""
        deadline = datetime.now(UTC) + timedelta(seconds=self.chance.uniform(0.3, 2))

        def move():
            with self.stack.site.writing() as transaction:
                game = Game.load(transaction, self.slug)
                if game.campaign.deadline != deadline:
                    set_deadline(game, deadline)
                    # Or the seconds that the calls took would be given back as an hour.
                    game.campaign.time_returned_at = game.now

        persistently(self.stack, move)
        self.deadlines[self.turn] = deadline.timestamp()
        self.stack.faults.add("orders race a deadline", self.slug)

    def _arbitrate_by_web(self, mail):
        with suppress(*WEB_FAILURES):
            desk = self.page("aide", mail, "/review")
            fields = desk.fields()
            if fields.get("version", "").partition(".")[0] != str(self.turn):
                return
            choices = {"strength": "weak", "scope": "c"}
            ratings = {f: choices[kind] for f in fields if (kind := f.split(".")[0]) in choices}
            if ratings:
                desk.press("roll", ratings)
            else:
                desk.press("Preview").press("Publish")
