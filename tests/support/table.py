"""A site in this process, with the worker's jobs done on the spot."""

import json
from email import message_from_bytes
from pathlib import Path

import yaml
from flask import session

from pbem.config import Settings
from pbem.record.campaign_file import checked_campaign
from pbem.record.verification import read_export, verify
from pbem.services.accounts.people import account
from pbem.services.accounts.registry import person_registered_at
from pbem.services.campaigns.creation import create_campaign
from pbem.services.channels.mail.admission import receive_mail
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.core.site import Job
from pbem.services.operations.sweep import due_jobs, tasks_of
from pbem.web.accounts import start_session
from pbem.web.app import create_app
from pbem.web.proof import note_proof
from pbem.wiring import open_site
from tests.support.mails import Mail, address
from tests.support.pages import Browser
from tests.support.shortcuts import opening

EXAMPLE = Path(__file__).parents[2] / "examples" / "campaign.yaml"
HOME = "/c/last-ferry"
ORDERS, DESK = f"{HOME}/orders", f"{HOME}/review"
TEAM_A, TEAM_B = ("ana", "abel", "alba"), ("berta", "bruno", "blas")
EVERYONE = ("marta", *TEAM_A, *TEAM_B)


def example_campaign(**changes):
    return yaml.safe_load(EXAMPLE.read_text()) | changes


class Table:
    def __init__(self, data_dir, **settings):
        self.settings = Settings(data_dir=data_dir, **{"base_url": "http://localhost"} | settings)
        self.site = open_site(self.settings)
        self.app = create_app(self.site)
        self._browsers = {}
        self.parsed_mails = {}
        self.shortcuts = None

    @opening
    def create(self, start=True, **changes):
        create_campaign(self.site, checked_campaign(example_campaign(**changes)), start)
        self.work()
        return self

    def work(self):
        """Runs whatever the sweep finds, until it finds nothing."""
        tasks = tasks_of(self.site)
        last = None
        for _round in range(20):
            jobs = due_jobs(self.site)
            # A turn that waits for a mailbox or a forum stays due.
            if not jobs or jobs == last == [Job("close_orders", 1)]:
                return
            last = jobs
            for job in jobs:
                tasks[job.task](self.site, *filter(None, [job.campaign_id]))
        raise AssertionError(f"work never ends: {jobs}")

    def mails(self, name=None, subject=""):
        self.work()
        for path in sorted(mail_setup(self.site).mailbox.folder.glob("*.eml")):
            if path.name not in self.parsed_mails:
                self.parsed_mails[path.name] = Mail(path.read_bytes())
        return [
            mail
            for mail in self.parsed_mails.values()
            if (name is None or mail.to == address(name)) and subject in mail.subject
        ]

    def last(self, name, subject=""):
        return self.mails(name, subject)[-1]

    def receive(self, message, sender=None):
        raw = message if isinstance(message, bytes) else message.as_bytes()
        headers = message_from_bytes(raw)
        receive_mail(self.site, headers["From"] if sender is None else sender, [headers["To"]], raw)

    def answers(self, message, sender=None):
        """Delivers a message, and returns the mails that it causes."""
        before = len(self.mails())
        self.receive(message, sender)
        return self.mails()[before:]

    def say(self, name, text, subject=""):
        """Replies to someone's latest mail, and returns the receipt."""
        reply = self.last(name, subject).reply(text)
        asked = reply["Message-ID"]
        (receipt,) = [mail for mail in self.answers(reply) if mail.message["In-Reply-To"] == asked]
        return receipt

    def new_browser(self):
        client = self.app.test_client()

        def request(method, url, fields):
            with client.open(url, method=method, data=fields, follow_redirects=True) as answer:
                return (
                    answer.request.url,
                    answer.status_code,
                    answer.headers,
                    answer.data.decode(errors="replace"),
                )

        browser = Browser(self.site.base_url, request)
        browser.client = client
        return browser

    def browser(self, name):
        """Signed in as if by a link that they had just asked for, but with no mail or page."""
        if name not in self._browsers:
            self.work()
            with self.site.reading() as transaction:
                person = person_registered_at(transaction, address(name))
                signed_in = account(self.site, person.id, None)
            with self.app.test_request_context():
                start_session(signed_in)
                note_proof()
                rights = dict(session)
            browser = self._browsers[name] = self.new_browser()
            with browser.client.session_transaction(base_url=self.site.base_url) as its_session:
                its_session.update(rights)
        return self._browsers[name]

    def close(self):
        self.browser("marta").get(DESK).press("Close orders now")
        self.work()

    def roll(self, ratings):
        self.browser("marta").get(DESK).press("roll", ratings)
        self.work()

    def publish(self, rulings=None):
        preview = self.browser("marta").get(DESK).press("Preview", rulings)
        return preview.press("Publish and mail")

    def export(self):
        return json.loads(self.browser("marta").get(f"{HOME}/record.json").html)

    def verified(self):
        return verify(read_export(json.dumps(self.export()).encode()))

    @opening
    def reach_turn_three(self):
        """Bruno's parry #3 is rolled at even odds, and Berta's thrust #4 awaits Ana."""
        self.reach_turn_two().say("bruno", "PARRY #1\nThe ferryman is our cousin.")
        self.say("berta", "THRUST\nWe seize the tent.")
        self.close()
        self.roll({"strength.3": "average", "scope.3": "c", "precondition.2": "met"})
        self.publish({"text.narration": "The river keeps rising."})
        return self

    @opening
    def reach_turn_two(self):
        """Leaves #1 for Bruno and #2, which depends on it, for Berta: B is defending."""
        self.say("ana", "THRUST\nWe hire the ferry for the whole day.\nREADY")
        self.say("abel", "THRUST\nThe elephant boards first.\nREADY")
        self.say("alba", "PASS")
        self.publish({"assign.1": "B2", "after.2": "1", "text.narration": "Rain falls all night."})
        return self
